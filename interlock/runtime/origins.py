"""What a new run begins with, when the journal has it: a parent, a source, a record or a call."""

from dataclasses import dataclass, field, replace
from typing import Any

from interlock.agents.agent import Agent
from interlock.agents.gateway import Gateway
from interlock.agents.tools.sub_agent import SubAgentTool
from interlock.agents.tools.tool import Tool
from interlock.contracts.calls import Call
from interlock.contracts.machine import State
from interlock.contracts.payloads import MAX_ANCESTORS, Principal, Start
from interlock.contracts.rollouts import DEFAULT, variant_for
from interlock.errors import Refused
from interlock.journal import run_rows
from interlock.journal.rows import GatewayCallRow, root_of
from interlock.journal.stores import gateway_call_rows, rollout_rows, session_rows, undo_rows
from interlock.journal.tables import AnyRow, Connection
from interlock.journal.transaction import RunTransaction
from interlock.runs import dry_runs, forks, sub_agents
from interlock.runtime.shared import Runtime, run_id
from interlock.telemetry.context import Trace

_OF_A_DRY_RUN = {"dry_run", "recorded_run", "recorded_at"}


@dataclass(frozen=True)
class Origin:
    input: Any
    principal: Principal
    columns: dict[str, Any] = field(default_factory=dict)
    entries: int = 0  # of the transcript, for a fork
    task: tuple[Agent, Tool[..., Any], Call] | None = None  # the call that has a child's input
    config: dict[str, Any] = field(default_factory=dict)  # in which it differs from its agent's
    call: GatewayCallRow | None = None
    shown: Any = None  # the input as a recorded run's model got it
    variant: str = ""  # of a fork's source


def find(db: Connection, runtime: Runtime, start: Start) -> Origin:
    """Raises Refused. It locks the parent or the source, for the rest of the transaction."""
    origin = _find(db, runtime, start)
    if start.variant:
        origin = replace(origin, config=origin.config | {"variant_named": True})
    if not (start.dry_run or origin.config.get("dry_run")):
        return origin
    if start.undo is not None or (start.dry_run and start.parent is not None):
        raise Refused("An undo cannot be a dry run, and a sub-agent is one only if its parent is.")
    config = origin.config | {"dry_run": True, "undo_on_failure": False}
    columns = {"dry_run": True, "recorded_run": config.get("recorded_run") or None}
    return replace(origin, config=config, columns=origin.columns | columns)


def definition(db: Connection, runtime: Runtime, start: Start, origin: Origin) -> Agent:
    """The agent of a new run, or the variant of it that the run is to have. Raises Refused."""
    agent, variants = runtime.agents[start.agent], runtime.agents.variants
    if start.variant not in (None, DEFAULT) and start.undo is None:
        if (agent.name, start.variant) not in variants:
            runtime.leave_to_its_workers(db, agent.name, start.variant)
            has = ", ".join([DEFAULT, *(each for name, each in variants if name == agent.name)])
            raise Refused(
                f"The agent {agent.name} has no variant {start.variant!r}. It has: {has}."
            )
        return variants[agent.name, start.variant]
    if start.variant or start.undo is not None:
        return agent
    if origin.variant and (agent.name, origin.variant) not in variants:
        runtime.leave_to_its_workers(db, agent.name, origin.variant)
    if not any(name == agent.name for name, _ in variants):
        return agent
    if origin.config.get("recorded_run"):
        chosen = runtime.evaluated_variant
    elif start.fork:
        chosen = origin.variant
    else:
        # By the root, so that all the calls of a sub-agent in one run meet the same variant.
        root = root_of(run_id(), origin.columns.get("ancestors"))
        rollout = rollout_rows.in_force(db, agent.name)
        chosen = variant_for(agent.name, root, rollout.shares) if rollout else None
    return variants.get((agent.name, chosen or ""), agent)


def _find(db: Connection, runtime: Runtime, start: Start) -> Origin:
    sources = (start.parent, start.fork, start.undo, start.recorded_run)
    named = [each for each in sources if each is not None]
    is_gateway = isinstance(runtime.agents[start.agent], Gateway)
    if start.call or (is_gateway and start.undo is None):
        return _of_call(db, start, is_gateway)
    if not named:
        return Origin(start.input, start.principal or Principal())
    if start.input is not None or start.principal or len(named) > 1:
        raise Refused(
            "This start takes its input and principal from the journal. Leave both out, and give "
            "only one of `fork`, `undo`, `parent` and `recorded_run`."
        )
    if start.undo is not None:
        return _of_undo(RunTransaction.locked(db, start.undo), start.agent)
    if start.recorded_run is not None:
        return _of_record(db, start, start.recorded_run)
    if start.fork is None:
        return _of_child(runtime, RunTransaction.locked(db, start.parent or ""), start.agent)
    source, entries = forks.source(db, start.fork)
    _check_agent(source, start)
    columns = {"forked_from": [*(source.forked_from or ()), source.id], "mask": source.mask}
    # A simulated result must never ground a real write, so the fork of a dry run is one too.
    its = State.model_validate(source.context_snapshot).config
    config = its.model_dump(include=_OF_A_DRY_RUN)
    principal = Principal.model_validate(source.principal)
    return Origin(source.input, principal, columns, entries, config=config, variant=its.variant)


def _of_record(db: Connection, start: Start, recorded_run: str) -> Origin:
    if not start.dry_run:
        raise Refused("Only a dry run can be answered from a record. Add `dry_run`.")
    source, shown = dry_runs.recorded(db, recorded_run)
    _check_agent(source, start)
    config = {"recorded_run": source.id, "recorded_at": source.created_at}
    principal = Principal.model_validate(source.principal)
    return Origin(source.input, principal, {"mask": source.mask}, config=config, shown=shown)


def _check_agent(source: AnyRow, start: Start) -> None:
    if source.workflow_name != start.agent:
        raise Refused(
            f"Run {source.id} belongs to the agent {source.workflow_name}. Give that agent's name."
        )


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
    config = parent.state.config.model_dump(include={"session", "session_name", *_OF_A_DRY_RUN})
    return Origin(None, principal, columns, task=task, config=config)
