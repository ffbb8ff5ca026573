"""What a new run begins with, when the journal has it: a sub-agent's run, or a fork."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import Connection

from interlock.activities.runtime import Runtime, run_id
from interlock.core.errors import Refused
from interlock.core.payloads import MAX_ANCESTORS, Principal, Start
from interlock.journal import children, forks
from interlock.journal.run import Run
from interlock.telemetry.context import Trace


@dataclass(frozen=True)
class Origin:
    input: Any
    principal: Principal
    columns: dict[str, Any] = field(default_factory=dict)
    entries: int = 0  # of the transcript, for a fork
    mended: Any = None  # a child's input, after the guardrail has mended its spelling


def find(db: Connection, runtime: Runtime, start: Start) -> Origin:
    """Raises Refused. It locks the parent or the source, for the rest of the transaction."""
    if start.parent is None and start.fork is None:
        return Origin(start.input, start.principal or Principal())
    if start.input is not None or start.principal or (start.parent and start.fork):
        raise Refused("A fork or a sub-agent takes its input and principal from the journal.")
    if start.fork is None:
        return _of_child(runtime, Run.lock(db, start.parent or ""), start.agent)
    source, entries = forks.source(db, start.fork)
    if source.workflow_name != start.agent:
        raise Refused(f"Run {source.id} is of the agent {source.workflow_name}: name that one.")
    columns = {"forked_from": [*(source.forked_from or ()), source.id], "mask": source.mask}
    return Origin(source.input, Principal.model_validate(source.principal), columns, entries)


def _of_child(runtime: Runtime, parent: Run, agent: str) -> Origin:
    flying = children.flying(parent)
    tool = runtime.find_tool(parent, flying.call) if flying else None
    if not (flying and flying.child == run_id() and tool and tool.delegate):
        raise Refused(f"Run {parent.id} does not wait for a sub-agent with this id.")
    ancestors = [*(parent.row.ancestors or ()), [parent.id, parent.state.terms.agent]]
    if tool.delegate.name != agent or len(ancestors) > MAX_ANCESTORS:
        raise Refused(f"The sub-agents of run {parent.id} have changed since it made this call.")
    scopes = tuple(s for s in parent.principal.scopes if tool.grants is None or s in tool.grants)
    trace = Trace.of(parent)
    columns = {
        "parent_id": parent.id,
        "ancestors": ancestors,
        "forked_from": parent.row.forked_from,
        "mask": parent.mask.for_a_child(),
        "traceparent": trace and replace(trace, anchor=trace.attempt(flying.attempt)).traceparent,
    }
    # As the model wrote it: a validator such as dollars to cents cannot run twice.
    given, frozen = (
        json.loads(text or "")["input"] for text in (flying.call.raw, flying.call.arguments)
    )
    principal = parent.principal.model_copy(update={"scopes": scopes})
    return Origin(given, principal, columns, mended=frozen)
