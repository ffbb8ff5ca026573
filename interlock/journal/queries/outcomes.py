"""What became of a person's action: of the call that it was about, and of its run."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, Select, Table, select

from interlock.contracts.events import EventType
from interlock.contracts.machine import ALARMS, ENDED, WORKING, Phase, Reason
from interlock.contracts.payloads import OUTPUT_TOOL, safe_name
from interlock.journal.clauses import same_call
from interlock.journal.queries import obstacles, views, writes
from interlock.journal.queries.views import TENANT, RunInfo, SubAgentRun, matching
from interlock.journal.stores import approval_rows
from interlock.journal.tables import AnyRow, approvals, calls, dead_letters, effects, events, runs

Held = dict[str, str | None]  # as `obstacles.of_runs` gives it
CallOutcome = Literal[
    "waiting",
    "in_flight",
    "pending",
    "applied",
    "returned",
    "undone",
    "reversed",
    "unknown",
    "recalled",
    "stopped",
    "denied",
    "expired",
    "asked_again",
    "replaced",
    "not_applied",
]
_OF_CALL: dict[CallOutcome, str] = {
    "waiting": "has not run yet",
    "in_flight": "was sent, and has no result yet",
    "pending": "was accepted, and its result comes later",
    "applied": "was applied",
    "returned": "has returned",
    "undone": "was applied, and has been undone since",
    "reversed": "was applied, and has been reversed since",
    "unknown": "may or may not have been applied",
    "recalled": "was not sent, because the same write had already been made",
    "stopped": "was stopped, and did not run",
    "denied": "did not run",
    "expired": "did not run, because nobody decided in time",
    "asked_again": "needs a new approval",
    "replaced": "was edited by an operator afterwards, so it did not run with these arguments",
    "not_applied": "was not applied",
}
_OF_RUN = {
    Phase.AWAITING_APPROVAL: "waits for an approval",
    Phase.AWAITING_INPUT: "has replied, and waits for its user",
    Phase.COMPLETED: "has completed",
    Phase.FAILED: "has ended as failed",
    Phase.CANCELLED: "was cancelled",
}
_OF_WAIT = {
    "hold": "is on hold: {}",
    "pause": "is paused: {}",
    "result": "waits for {}",
    "write": "waits for another write: {}",
    "authorization": "waits for its user to sign in: {}",
}


class ActionOutcome(BaseModel):
    """What has become of an action so far, such as an approval, a retry or a cancel."""

    run_id: str
    phase: Phase  # the run's phase now
    reason: Reason | None  # why the run is parked, if it is now
    message: str  # the whole outcome in words
    moving: bool  # whether a worker is at work on it, so that it is worth asking again soon
    step: int | None = None  # the call's step, after a decision on an approval or a dead letter
    call: CallOutcome | None = None  # what became of that call
    approval: str | None = None  # the id of an approval that asks about the call again
    other_run: str | None = None  # the run that had already made the write


class LetterOutcome(ActionOutcome):
    """An `ActionOutcome` for the decision on a dead letter."""

    letter: int  # the dead letter's id
    action: str | None  # the action that closed it, or `None` while it is open


def of_run(db: Connection, run_id: str) -> ActionOutcome:
    """After a cancel, an undo, or anything else that is about the run as a whole."""
    run = views.run(db, run_id)
    held = obstacles.of_runs(db, [run.id, run.undo or run.id])
    said, moving = _standing("The dry run" if run.dry_run else "The run", run, held)
    if run.undo and (undo := views.runs_by_id(db, [run.undo]).get(run.undo)):
        of_undo, moving = _standing("Its undo", undo, held)
        said = f"{said} {of_undo}"
    elif run.undoing:
        said, moving = f"{said} Its undo has not begun.", held.get(run.id, "") is not None
    counted = Counter((safe_name(each.tool), each.status.replace("_", " ")) for each in run.writes)
    if listed := [
        f"{tool} {status}" + f" ({n} calls)" * (n > 1) for (tool, status), n in counted.items()
    ]:
        said += f" Its writes: {', '.join(listed[:10])}."
    return ActionOutcome(
        run_id=run.id, phase=run.phase, reason=run.reason, message=said, moving=moving
    )


def of_approvals(db: Connection, ids: Collection[str]) -> dict[str, ActionOutcome]:
    query = _query(approvals, approvals.c.created_at).where(approvals.c.id.in_(ids))
    rows = db.execute(query.add_columns(*approvals.c["status", "binding"], calls.c.raw)).all()
    infos, held = _runs(db, rows)
    found = {}
    for row in rows:
        call = _call(row)
        if row.status in ("denied", "expired"):
            call = row.claim or row.status  # an attempt from before may have landed since
        elif call and not row.again and row.binding != approval_rows.binding(row.tool, row.raw):
            call = "replaced"
        found[row.id] = _outcome(row, call, infos[row.run_id], held)
        if found[row.id].moving and call not in (None, "waiting", "in_flight"):
            # The call is what an approver waits for, and its run may work on for long.
            found[row.id].moving, found[row.id].message = False, " ".join(_of_call(row, call))
    return found


def of_letters(db: Connection, ids: Collection[int], tenant: str | None) -> list[LetterOutcome]:
    query = (
        _query(dead_letters, dead_letters.c.resolved_at)
        .add_columns(*dead_letters.c["resolution", "reason"])
        .where(dead_letters.c.id.in_(ids), *matching({TENANT: tenant}))
    )
    rows = db.execute(query.order_by(dead_letters.c.id)).all()
    infos, held = _runs(db, rows)
    found = []
    for row in rows:
        resolution, alarm = row.resolution or {}, row.reason in ALARMS
        again = bool(resolution) and not alarm
        told = _outcome(row, None if alarm else _call(row), infos[row.run_id], held, again)
        told.message = " ".join([*_raised(resolution), told.message])
        found.append(LetterOutcome(**dict(told), letter=row.id, action=resolution.get("action")))
    return found


def _runs(db: Connection, rows: Sequence[AnyRow]) -> tuple[dict[str, RunInfo], Held]:
    ids = {row.run_id for row in rows}
    return views.runs_by_id(db, ids), obstacles.of_runs(db, ids)


def _query(decided: Table, since: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    """For approvals or letters. An approval from after `since` asks about the call again."""
    later = approvals.alias("later")
    again = select(later.c.id).where(same_call(later, decided), later.c.created_at > since)
    if decided is dead_letters:
        again = again.where(later.c.status == "pending")
    verdict = select(events.c.output_payload).where(
        events.c.run_id == decided.c.run_id,
        events.c.step == decided.c.step,
        events.c.event_type == EventType.VERDICT.value,
        events.c.output_payload["slot"].as_integer() == decided.c.slot,
    )
    return (
        select(
            *decided.c["id", "run_id", "step", "tool"],
            *calls.c["answered", "repeat_of"],
            calls.c.result.is_not(None).label("has_result"),
            writes.status_of(effects.c).label("claim"),
            again.order_by(later.c.created_at).limit(1).label("again"),
            verdict.order_by(events.c.seq.desc()).limit(1).label("verdict"),
        )
        .select_from(decided)
        .join(runs, runs.c.id == decided.c.run_id)
        .outerjoin(calls, same_call(calls, decided))
        .outerjoin(effects, effects.c.key == calls.c.key)
    )


def _call(row: AnyRow) -> CallOutcome | None:
    if row.again:
        return "asked_again"
    if row.answered is None or row.tool == OUTPUT_TOOL:  # there was no call
        return None
    if row.repeat_of:
        return "recalled"
    if row.claim:
        claim: CallOutcome = row.claim
        return claim
    if row.has_result:
        return "returned"
    if not row.answered:
        return "waiting"
    return "stopped" if row.verdict and row.verdict["verdict"] == "deny" else "not_applied"


def _outcome(
    row: AnyRow, call: CallOutcome | None, run: RunInfo, held: Held, again: bool = False
) -> ActionOutcome:
    standing, moving = _standing("The run", run, held, again)
    return ActionOutcome(
        run_id=run.id,
        phase=run.phase,
        reason=run.reason,
        message=" ".join([*_of_call(row, call), standing]),
        moving=moving,
        step=row.step,
        call=call,
        approval=row.again,
        other_run=row.verdict.get("of_run") if call in ("recalled", "stopped") else None,
    )


def _of_call(row: AnyRow, call: CallOutcome | None) -> list[str]:
    said = [f"The call to {safe_name(row.tool)} {_OF_CALL[call]}."] if call else []
    return [*said, _sentence(row.verdict["message"])] if call == "stopped" else said


def _standing(who: str, run: RunInfo, held: Held, again: bool = False) -> tuple[str, bool]:
    """Where a run stands, and whether it is about to move on."""
    if not (run.cancelling or run.messages_waiting) or run.phase in ENDED:
        if resting := _resting(run, again):
            return _sentence(f"{who} {resting}"), False
        for each in run.sub_agents:
            if resting := _resting(each):
                return _sentence(
                    f"{who} waits for its sub-agent {each.agent}, which {resting}"
                ), False
    if down := held.get(run.id):  # its next call may be the one that finds it up
        return f"{who} waits for the {down.replace(':', ' ', 1)}, which is down.", True
    if run.id in held:
        return f"{who} waits for a worker.", False
    return f"{who} {'is stopping' if run.cancelling else 'is at work'}.", True


def _resting(run: RunInfo | SubAgentRun, again: bool = False) -> str | None:
    if run.reason:
        return f"{'has parked again' if again else 'is parked'}: {run.reason.replace('_', ' ')}"
    if run.waiting:
        return _OF_WAIT[run.waiting.kind].format(run.waiting.why)
    return None if run.phase in WORKING else _OF_RUN.get(run.phase)


def _raised(resolution: dict[str, Any]) -> list[str]:
    said = [
        f"The {budget.replace('_budget', ' budget')} was raised by {amount:,.15g} ({measure})."
        for budget, added in resolution.get("top_up", {}).items()
        for measure, amount in added.items()
    ]
    if steps := resolution.get("max_steps"):
        said.append(f"The step limit is now {steps:,}.")
    return said


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
