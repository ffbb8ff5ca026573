"""What a dry run looks up: its own simulated writes, and the record that it is evaluated on.

It has no claims or charges, so its calls stand for them.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any, TypeVar

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    and_,
    case,
    exists,
    func,
    select,
    true,
)

from interlock.contracts.arguments import changed_defaults
from interlock.contracts.calls import SIMULATED, Call
from interlock.contracts.events import EventType
from interlock.contracts.verdicts import Charge, Claim
from interlock.journal import run_rows
from interlock.journal.clauses import named_lock, same_call, user_spoke_since
from interlock.journal.tables import (
    AnyRow,
    approvals,
    attempts,
    calls,
    charges,
    effects,
    events,
    messages,
    runs,
    transcript,
)
from interlock.journal.transaction import RunTransaction

T = TypeVar("T")

_CALLS = calls.join(runs, runs.c.id == calls.c.run_id)
_OLDEST_FIRST = (runs.c.created_at, calls.c.step, calls.c.slot)
_MADE = (
    (calls.c.effect == SIMULATED)
    & (calls.c.result.is_not(None) | ~calls.c.answered)  # or is being made
    & calls.c.repeat_of.is_(None)
)
# A verdict's time may lag behind the claims and charges that it saw.
_LAG = timedelta(seconds=1)
# An evaluation's worker lives only as long as its command.
_ABANDONED_AFTER = timedelta(hours=1)
_OPEN_EVALUATION = runs.c.recorded_run.is_not(None) & runs.c.ended_at.is_(None)
ABANDONED = _OPEN_EVALUATION & (runs.c.updated_at < func.now() - _ABANDONED_AFTER)


def _family(run_id: str) -> Select[Any]:
    return select(run_rows.with_descendants(runs.c.id == run_id).c.id)


def _made_beside(run: RunTransaction, call: Call) -> ColumnElement[bool]:
    """The family's other simulated writes. Its sub-agents take turns from here to their commit."""
    run.lock().execute(select(named_lock(f"interlock dry run {run.root}")))
    return and_(calls.c.run_id.in_(_family(run.root)), _MADE, calls.c.key != call.key)


def simulated_holder(run: RunTransaction, call: Call) -> Claim | None:
    """The latest simulated write with this call's identity, or that repeated the one with it."""
    if call.identity is None:
        return None
    repeated = (calls.c.run_id == run.id) & (calls.c.tool == call.tool)
    status = case((calls.c.result.is_(None), "in_flight"), else_="applied")
    query = (
        select(*calls.c["key", "identity", "run_id", "step", "slot"], status)
        .add_columns(*calls.c["digest", "result", "result_at", "verified"], runs.c.ancestors)
        .select_from(_CALLS)
        .where(_made_beside(run, call))
        .where((calls.c.identity == call.identity) | (repeated & (calls.c.digest == call.digest)))
        .order_by(*(column.desc() for column in _OLDEST_FIRST))
    )
    found = run.lock().execute(query.limit(1)).first()
    return Claim(*found) if found else None


def overtaken(run: RunTransaction, write: Claim) -> bool:
    """As `effect_rows.overtaken`."""
    later = func.row(calls.c.step, calls.c.slot) > func.row(write.step, write.slot)
    wrote = exists().where(calls.c.run_id == run.id, _MADE, later)
    return bool(run.lock().scalar(select(wrote | user_spoke_since(run.id, write.step))))


def judged_at(run: RunTransaction, call: Call) -> datetime:
    """In an evaluation, when the record's corresponding call of that tool was last judged."""
    config = run.state.config
    if config.recorded_at is None:
        return run.now
    times = (
        select(func.max(events.c.created_at).label("at"))
        .where(events.c.run_id.in_(_family(config.recorded_run)))
        .where(events.c.event_type == EventType.VERDICT.value, events.c.tool_name == call.tool)
        .group_by(events.c.run_id, events.c.step, events.c.output_payload["slot"])
    )
    found = run.lock().scalars(times.order_by("at")).all()
    then = _corresponding(run, found, calls.c.tool == call.tool)
    return max(then + _LAG, config.recorded_at) if then else config.recorded_at


def _corresponding(run: RunTransaction, recorded: Sequence[T], *same: Any) -> T | None:
    """The nth such call of the dry run gets the nth of the record, or else the last."""
    if len(recorded) < 2:
        return next(iter(recorded), None)
    earlier = select(func.count()).select_from(_CALLS).where(calls.c.answered, *same)
    made = run.lock().execute(earlier.where(runs.c.id.in_(_family(run.root)))).scalar_one()
    return recorded[min(made, len(recorded) - 1)]


def _known_at(run: RunTransaction, at: datetime) -> ColumnElement[bool]:
    """For an evaluation, the claims that other runs had made by then. Otherwise, all claims."""
    if not (recorded := run.row.recorded_run):
        return true()
    return and_(effects.c.created_at <= at, effects.c.run_id.not_in(_family(recorded)))


def sees_claim(run: RunTransaction, call: Call, key: str) -> bool:
    seen = exists().where(effects.c.key == key, _known_at(run, judged_at(run, call)))
    return bool(run.lock().scalar(select(seen)))


def used(run: RunTransaction, call: Call, charge: Charge) -> Decimal:
    """Of a quota, by real writes and by this run's simulated ones."""
    now, window = judged_at(run, call), charge["window"]
    since = datetime.min.replace(tzinfo=UTC) if window is None else now - timedelta(seconds=window)
    real = (
        select(func.coalesce(func.sum(charges.c.amount), 0))
        .join_from(charges, effects, effects.c.key == charges.c.key)
        .where(charges.c.quota == charge["quota"], charges.c.scope == charge["scope"])
        .where(_known_at(run, now), charges.c.applied_at.is_(None) | (charges.c.applied_at > since))
    )
    total: Decimal = run.lock().execute(real).scalar_one()
    for made in run.lock().scalars(select(calls.c.charges).where(_made_beside(run, call))).all():
        # A call with several limits on one total counts once.
        own = next((each for each in made or () if _is_of(each, charge)), None)
        if own and datetime.fromisoformat(own["at"]) > since:
            total += Decimal(own["amount"])
    return total


def _is_of(charge: Charge, other: Charge) -> bool:
    return (charge["quota"], charge["scope"]) == (other["quota"], other["scope"])


def recorded_call(run: RunTransaction, call: Call) -> AnyRow | None:
    """The same call in the record, with its last attempt and its last approval."""
    db = run.lock()
    same = (
        runs.c.workflow_name == run.state.config.agent,
        calls.c.tool == call.tool,
        calls.c.digest == call.digest,
    )
    attempt = (
        select(*attempts.c["ending", "error"])
        .where(attempts.c.run_id == calls.c.run_id, attempts.c.key == calls.c.key)
        .order_by(attempts.c.number.desc())
        .limit(1)
        .lateral()
    )
    approval = (
        select(*approvals.c["status", "why", "declined"])
        .where(same_call(approvals, calls))
        .order_by(approvals.c.created_at.desc())
        .limit(1)
        .lateral()
    )
    found = db.execute(
        select(*calls.c["arguments", "result"], attempt, approval)
        .select_from(_CALLS.outerjoin(attempt, true()).outerjoin(approval, true()))
        .where(runs.c.id.in_(_family(run.state.config.recorded_run)), *same)
        .order_by(*_OLDEST_FIRST)
    ).all()
    alike = [row for row in found if not changed_defaults(row.arguments, call.arguments or "{}")]
    return _corresponding(run, alike, *same)


def first_entry(db: Connection, run_id: str) -> str | None:
    body: str | None = db.scalar(select(transcript.c.body).filter_by(run_id=run_id, seq=1))
    return body


def next_message(run: RunTransaction) -> AnyRow | None:
    """The first that the recorded conversation took and this one has not, with its time."""
    taken = messages.alias("taken")
    query = (
        select(*messages.c["id", "text"], events.c.created_at)
        .join(events, (events.c.run_id == messages.c.run_id) & (events.c.seq == messages.c.seq))
        .where(messages.c.run_id == run.row.recorded_run, ~messages.c.closes)
        .where(messages.c.taken_at_position.is_not(None))
        .where(~exists().where(taken.c.run_id == run.id, taken.c.id == messages.c.id))
    )
    return run.lock().execute(query.order_by(messages.c.seq).limit(1)).first()


def open_evaluations(db: Connection, task_queue: str) -> list[str]:
    mine = select(runs.c.id).where(_OPEN_EVALUATION, runs.c.task_queue == task_queue)
    return list(db.scalars(mine))


def abandoned(db: Connection) -> list[str]:
    return list(db.scalars(select(runs.c.id).where(ABANDONED).limit(100)))
