"""Sub-agents. A child's run is one attempt at its parent's call, and no worker holds it."""

import json
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from interlock.core.attempts import Attempt, Ending, Fault
from interlock.core.keys import child_id
from interlock.core.machine import ENDED, State
from interlock.core.policy import Policy, Retry
from interlock.core.text import dumps
from interlock.journal import attempts, results
from interlock.journal.calls import Call
from interlock.journal.run import Run
from interlock.journal.tables import effects, runs

_UNSTARTED = Fault(
    Ending.UNAVAILABLE, {"message": "the sub-agent's workflow closed before it began"}
)


class Flying(NamedTuple):
    call: Call
    attempt: Attempt
    child: str


def flying(run: Run) -> Flying | None:
    """The call that waits for a child."""
    for call in run.open_calls()[:1]:
        for attempt in attempts.load(run, call.key) if call.key else ():
            if attempt.ending is None and attempt.token.startswith(attempts.CHILD):
                return Flying(
                    call, attempt, child_id(run.id, call.step, attempt.key, attempt.number)
                )
    return None


def collect(run: Run, closed: str | None = None) -> None:
    """End the attempt if its child has ended.

    `closed` names a workflow that has closed; None says that none will be started any more.
    """
    if not (found := flying(run)):
        return
    call, attempt, id = found
    child = run.db.execute(
        select(runs.c.context_snapshot, runs.c.output).where(runs.c.id == id)
    ).first()
    outcome: str | Fault
    if child is None and closed in (id, None):
        outcome = _UNSTARTED  # for good: admission looks at this attempt under the same lock
    elif child and (state := State.model_validate(child.context_snapshot)).phase in ENDED:
        outcome = _stopped(run, id, state.failure.type) if state.failure else dumps(child.output)
    else:
        return
    policy = Policy(
        dependency=attempt.dependency or "", effect=call.effect or "write", retry=Retry(), timeout=0
    )
    results.save(run, call, attempt.token, policy, outcome)


def _stopped(run: Run, child: str, how: str) -> str | Fault:
    """The parent's model is told that nothing happened only if the child's ledger says so."""
    made = select(effects.c.tool, effects.c.arguments, effects.c.status).where(
        effects.c.run_id == child
    )
    writes = run.db.execute(made.order_by(effects.c.step, effects.c.slot)).all()
    if not writes:
        message = f"The sub-agent was stopped ({how}). It changed nothing."
        return Fault(Ending.REJECTED, {"message": message})
    if any(write.status != "applied" for write in writes):
        return Fault(
            Ending.BROKEN, {"message": f"Run {child} ended with a write of unknown outcome."}
        )
    applied: list[dict[str, Any]] = [
        {"tool": write.tool, "arguments": json.loads(write.arguments or "null")} for write in writes
    ]
    return dumps(
        {"note": f"The sub-agent was stopped ({how}) after these writes.", "writes": applied}
    )


def orphans(db: Connection, task_queue: str) -> list[str]:
    """Open runs whose parent has ended. Temporal forgets a child when it resets its parent."""
    parent = runs.alias()
    query = select(runs.c.id).join(parent, parent.c.id == runs.c.parent_id)
    open_ = query.where(runs.c.ended_at.is_(None), runs.c.task_queue == task_queue)
    # Said outright, so that Postgres reads the index of children and not every run that waits.
    children = open_.where(runs.c.parent_id.is_not(None), parent.c.ended_at.is_not(None))
    return list(db.scalars(children.limit(100)))
