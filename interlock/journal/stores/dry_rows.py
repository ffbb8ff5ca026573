"""What a dry run looks up: its own simulated writes, and the record that it is evaluated on.

It has no claims or charges, so its calls stand for them.
"""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, exists, func, literal, select, true

from interlock.contracts.calls import SIMULATED, Call
from interlock.contracts.transcript import Role
from interlock.contracts.verdicts import Charge, Claim
from interlock.journal import run_rows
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

_CALLS = calls.join(runs, runs.c.id == calls.c.run_id)
_OLDEST_FIRST = (runs.c.created_at, calls.c.step, calls.c.slot)
_MADE = (calls.c.effect == SIMULATED) & calls.c.result.is_not(None) & calls.c.repeat_of.is_(None)
# An evaluation's worker lives only as long as its command.
_ABANDONED_AFTER = timedelta(hours=1)
_OPEN_EVALUATION = runs.c.recorded_run.is_not(None) & runs.c.ended_at.is_(None)
ABANDONED = _OPEN_EVALUATION & (runs.c.updated_at < func.now() - _ABANDONED_AFTER)


def _family(run_id: str) -> Select[Any]:
    return select(run_rows.with_descendants(runs.c.id == run_id).c.id)


def simulated_holder(run: RunTransaction, call: Call) -> Claim | None:
    """The latest simulated write with this call's identity, or that repeated the one with it."""
    repeated = (calls.c.run_id == run.id) & (calls.c.tool == call.tool)
    query = (
        select(*calls.c["key", "identity", "run_id", "step", "slot"], literal("applied"))
        .add_columns(*calls.c["digest", "result", "result_at", "verified"], runs.c.ancestors)
        .select_from(_CALLS)
        .where(runs.c.id.in_(_family(run.root)), _MADE)
        .where((calls.c.identity == call.identity) | (repeated & (calls.c.digest == call.digest)))
        .order_by(*(column.desc() for column in _OLDEST_FIRST))
    )
    found = run.lock().execute(query.limit(1)).first() if call.identity else None
    return Claim(*found) if found else None


def overtaken(run: RunTransaction, write: Claim) -> bool:
    """As `effect_rows.overtaken`."""
    later = func.row(calls.c.step, calls.c.slot) > func.row(write.step, write.slot)
    wrote = exists().where(calls.c.run_id == run.id, _MADE, later)
    spoke = exists().where(
        transcript.c.run_id == run.id,
        transcript.c.role == Role.USER.value,
        transcript.c.step >= write.step,
    )
    return bool(run.lock().scalar(select(wrote | spoke)))


def _known_then(run: RunTransaction, until: Any) -> ColumnElement[bool]:
    """For an evaluation, the claims that other runs had made by then. Otherwise, all claims."""
    if not (recorded := run.row.recorded_run):
        return true()
    return and_(effects.c.created_at <= until, effects.c.run_id.not_in(_family(recorded)))


def sees_claim(run: RunTransaction, key: str) -> bool:
    last = select(func.coalesce(runs.c.ended_at, runs.c.updated_at))
    until = last.where(runs.c.id == run.row.recorded_run).scalar_subquery()
    seen = exists().where(effects.c.key == key, _known_then(run, until))
    return bool(run.lock().scalar(select(seen)))


def used(run: RunTransaction, charge: Charge) -> Decimal:
    """Of a quota, by real writes and by this run's simulated ones."""
    db, now, window = run.lock(), run.state.config.recorded_at or run.now, charge["window"]
    real = (
        select(func.coalesce(func.sum(charges.c.amount), 0))
        .join_from(charges, effects, effects.c.key == charges.c.key)
        .where(charges.c.quota == charge["quota"], charges.c.scope == charge["scope"])
        .where(_known_then(run, now))
    )
    if window is not None:
        since = now - timedelta(seconds=window)
        real = real.where(charges.c.applied_at.is_(None) | (charges.c.applied_at > since))
    own = db.scalars(select(calls.c.charges).where(calls.c.run_id.in_(_family(run.root)), _MADE))
    alike = (
        {each["amount"] for each in made or () if _is_of(each, charge)} for made in own.all()
    )  # a call with several limits on one total counts once
    total: Decimal = db.execute(real).scalar_one()
    return total + sum(Decimal(amount) for amounts in alike for amount in amounts)


def _is_of(charge: Charge, other: Charge) -> bool:
    return (charge["quota"], charge["scope"]) == (other["quota"], other["scope"])


def recorded_call(run: RunTransaction, call: Call) -> AnyRow | None:
    """The same call in the record, with its last attempt and its last approval.

    The nth time that a call is made gets the nth in the record, or else the last.
    """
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
        .where(and_(*(approvals.c[name] == calls.c[name] for name in ("run_id", "step", "slot"))))
        .order_by(approvals.c.created_at.desc())
        .limit(1)
        .lateral()
    )
    found = db.execute(
        select(calls.c.result, attempt, approval)
        .select_from(_CALLS.outerjoin(attempt, true()).outerjoin(approval, true()))
        .where(runs.c.id.in_(_family(run.state.config.recorded_run)), *same)
        .order_by(*_OLDEST_FIRST)
    ).all()
    if len(found) < 2:
        return next(iter(found), None)
    earlier = select(func.count()).select_from(_CALLS).where(calls.c.answered, *same)
    made = db.execute(earlier.where(runs.c.id.in_(_family(run.root)))).scalar_one()
    return found[min(made, len(found) - 1)]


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
