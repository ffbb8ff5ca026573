"""What a new run begins with, when the journal has it: a sub-agent, a fork, an undo or a call."""

from dataclasses import dataclass, field, replace
from typing import Any

from interlock.agents.agent import Agent
from interlock.agents.gateway import Gateway
from interlock.agents.tools.sub_agent import SubAgentTool
from interlock.agents.tools.tool import Tool
from interlock.contracts.calls import Call
from interlock.contracts.payloads import MAX_ANCESTORS, Principal, Start
from interlock.errors import Refused
from interlock.journal import run_rows
from interlock.journal.rows import GatewayCallRow
from interlock.journal.stores import gateway_call_rows, session_rows, undo_rows
from interlock.journal.tables import Connection
from interlock.journal.transaction import RunTransaction
from interlock.runs import forks, sub_agents
from interlock.runtime.shared import Runtime, run_id
from interlock.telemetry.context import Trace


@dataclass(frozen=True)
class Origin:
    input: Any
    principal: Principal
    columns: dict[str, Any] = field(default_factory=dict)
    entries: int = 0  # of the transcript, for a fork
    task: tuple[Agent, Tool[..., Any], Call] | None = None  # the call that has a child's input
    config: dict[str, Any] = field(default_factory=dict)  # in which it differs from its agent's
    call: GatewayCallRow | None = None


def find(db: Connection, runtime: Runtime, start: Start) -> Origin:
    """Raises Refused. It locks the parent or the source, for the rest of the transaction."""
    named = [each for each in (start.parent, start.fork, start.undo) if each is not None]
    is_gateway = isinstance(runtime.agents[start.agent], Gateway)
    if start.call or (is_gateway and start.undo is None):
        return _of_call(db, start, is_gateway)
    if not named:
        return Origin(start.input, start.principal or Principal())
    if start.input is not None or start.principal or len(named) > 1:
        raise Refused(
            "A fork, an undo or a sub-agent takes its input and principal from the journal. Leave "
            "both out, and give only one of `fork`, `undo` and `parent`."
        )
    if start.undo is not None:
        return _of_undo(RunTransaction.locked(db, start.undo), start.agent)
    if start.fork is None:
        return _of_child(runtime, RunTransaction.locked(db, start.parent or ""), start.agent)
    source, entries = forks.source(db, start.fork)
    if source.workflow_name != start.agent:
        raise Refused(
            f"Run {source.id} belongs to the agent {source.workflow_name}. Give that agent's name."
        )
    columns = {"forked_from": [*(source.forked_from or ()), source.id], "mask": source.mask}
    return Origin(source.input, Principal.model_validate(source.principal), columns, entries)


def _of_call(db: Connection, start: Start, is_gateway: bool) -> Origin:
    if not is_gateway:
        raise Refused(f"{start.agent} is an agent, not a gateway. Start a run of it instead.")
    call = gateway_call_rows.find(db, run_id())
    if call is None or call.start != start:
        raise Refused(
            f"{start.agent} is a gateway, which has no model to start. Call one of its tools, with "
            "`client.call` or `interlock call`."
        )
    principal = Principal.model_validate(call.principal)
    config = {"session": call.session_id, "session_name": session_rows.name(db, call.session_id)}
    return Origin(None, principal, config=config, call=call)


def _of_undo(source: RunTransaction, agent: str) -> Origin:
    due = source.row.ended_at and source.row.workflow_name == agent
    if not (due and undo_rows.admit(source.lock(), run_id(), source.id)):
        raise Refused(
            f"No undo of run {source.id} is waiting to start under this id. Use `interlock runs "
            "undo`."
        )
    config = {"undo_of": source.id, "max_steps": 10**9, "max_stalls": 0}
    config |= dict.fromkeys(("stream", "conversational", "undo_on_failure", "gateway"), False)
    whole = run_rows.find(source.lock(), source.id)
    input = whole.input if whole else None
    return Origin(input, source.principal, {"mask": source.row.mask}, config=config)


def _of_child(runtime: Runtime, parent: RunTransaction, agent: str) -> Origin:
    found = sub_agents.running(parent).get(run_id())
    tool = runtime.find_tool(parent, found.call) if found else None
    if not (found and isinstance(tool, SubAgentTool)):
        raise Refused(f"Run {parent.id} does not wait for a sub-agent with this id.")
    ancestors = [*(parent.row.ancestors or ()), [parent.id, parent.state.config.agent]]
    if tool.agent.name != agent or len(ancestors) > MAX_ANCESTORS:
        raise Refused(f"The sub-agents of run {parent.id} have changed since it made this call.")
    scopes = tuple(s for s in parent.principal.scopes if tool.grants is None or s in tool.grants)
    trace = Trace.of(parent)
    columns = {
        "parent_id": parent.id,
        "ancestors": ancestors,
        "forked_from": parent.row.forked_from,
        "mask": parent.mask.for_a_child(),
        "traceparent": trace and replace(trace, anchor=trace.attempt(found.attempt)).traceparent,
    }
    principal = parent.principal.model_copy(update={"scopes": scopes})
    task = runtime.agent(parent), tool, found.call
    config = parent.state.config.model_dump(include={"session", "session_name"})
    return Origin(None, principal, columns, task=task, config=config)
