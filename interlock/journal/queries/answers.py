"""What has become of a call through a gateway."""

import json
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, exists, select

from interlock.contracts import stored
from interlock.contracts.gateway import Answer, Feedback, refused, unknown, waiting
from interlock.contracts.machine import ENDED, Phase, Reason, State
from interlock.journal.stores import attempt_rows
from interlock.journal.tables import (
    AnyRow,
    calls,
    dead_letters,
    effects,
    gateway_calls,
    runs,
    transcript,
)
from interlock.text import clean

_OPERATOR = "An operator has been told, and will find out."
_STOP = (
    "Calls of this tool have been refused {} times in a row, and an operator has been alerted. "
    "Stop calling it, and tell the user."
)
_UNVERIFIED = Feedback(
    error="unverified",
    message="The call ran, but its result could not be verified. Do not repeat it.",
)
_PRUNED = Feedback(
    error="pruned", message="The call ran, but its result is no longer stored. Do not repeat it."
)
_WAITS = {
    "hold": "a hold to end, at {:%Y-%m-%d %H:%M %Z}",
    "pause": "an operator to lift a pause",
    "result": "the result, because its target has accepted it and will answer later",
    "write": "the outcome of an earlier write",
}
_CLAIM = select(effects.c.status).where(effects.c.run_id == runs.c.id)
_WAS_BEHIND = exists().where(
    dead_letters.c.run_id == runs.c.id, dead_letters.c.reason == Reason.JOURNAL_BEHIND.value
)
_SAID = select(transcript.c.body).where(transcript.c.run_id == runs.c.id, transcript.c.slot == 0)
_CALL = (
    select(*runs.c["context_snapshot", "output", "pruned_at"])
    .add_columns(*calls.c["raw", "edited", "repeat_of", "verified", "result"])
    .add_columns(_CLAIM.order_by(effects.c.status == "applied").limit(1).label("claim"))
    .add_columns(_WAS_BEHIND.label("was_behind"))
    .add_columns(_SAID.where(~calls.c.verified).correlate(runs, calls).label("said"))
    .add_columns(attempt_rows.sign_in_address().label("sign_in"))
    .outerjoin_from(gateway_calls, runs, runs.c.id == gateway_calls.c.run_id)
    .outerjoin(calls, calls.c.run_id == runs.c.id)
    .where(gateway_calls.c.run_id == bindparam("of"))
)


class Standing(NamedTuple):
    answer: Answer
    moving: bool = False  # it may come to an end with no operator, so it is worth waiting for


def of(db: Connection, run_id: str) -> Standing | None:
    """None if a worker has refused to admit the call."""
    if (row := db.execute(_CALL, {"of": run_id}).first()) is None:
        return None
    if row.context_snapshot is None:
        return Standing(waiting("queued", "a worker", run_id), moving=True)
    state = State.model_validate(row.context_snapshot)
    if row.was_behind or (state.failure and state.failure.type == "JournalBehind"):
        return Standing(unknown("outcome_unknown", _OPERATOR, run_id))
    if state.phase in ENDED:
        return Standing(_ended(row, run_id))
    return Standing(_open(row, state, run_id), moving=state.reason is None)


def _open(row: AnyRow, state: State, run_id: str) -> Answer:
    if state.reason and (row.claim or row.repeat_of):
        return unknown("outcome_unknown", _OPERATOR, run_id)
    if state.reason:
        return waiting("parked", "an operator, who has been told", run_id)
    if state.phase is Phase.AWAITING_APPROVAL:
        return waiting("approval", "a person's approval", run_id)
    if state.waiting and state.waiting.kind == "authorization":
        return waiting("authorization", f"the user to sign in at {row.sign_in}", run_id)
    if wait := state.waiting:
        return waiting(wait.kind, _WAITS[wait.kind].format(wait.until), run_id)
    return waiting("working", "its tool or its target", run_id)


def _ended(row: AnyRow, run_id: str) -> Answer:
    ending = row.output or {}
    if row.claim not in (None, "applied"):
        return unknown("outcome_unknown", _OPERATOR, run_id)
    if row.verified:
        result = clean(stored.shown(json.loads(row.result)))
        edited = json.loads(row.raw) if row.edited and not row.pruned_at else None
        repeat = row.repeat_of is not None
        return Answer(status="done", run_id=run_id, result=result, repeat=repeat, edited=edited)
    if row.claim or row.repeat_of or ending.get("status") == "done":
        feedback = _PRUNED if row.pruned_at else _UNVERIFIED
        return Answer(status="done", run_id=run_id, feedback=feedback)
    if row.pruned_at and not ending:
        return unknown("pruned", "Its record is no longer stored.", run_id)
    if row.pruned_at:
        return refused("pruned", "The call was refused. The reason is no longer stored.", run_id)
    said = json.loads(row.said)["content"] if row.said else {}
    if "error" not in said:
        return refused("stopped", "The call was stopped, and changed nothing.", run_id)
    feedback = Feedback(**said | {"attempts_left": ending.get("attempts_left")})
    if feedback.attempts_left == 0:
        feedback.message += " " + _STOP.format(ending["refusals"])
    return Answer(status="refused", run_id=run_id, feedback=feedback)
