"""The `pauses` and `paused_runs` tables. A trigger in the schema enforces what they say."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    exists,
    func,
    literal,
    literal_column,
    select,
)
from sqlalchemy.dialects.postgresql import insert

from interlock.contracts.pauses import Pause, Scope, WriteInFlight
from interlock.core.attempts import RUNNING, AttemptStatus
from interlock.journal.rows import PauseRow
from interlock.journal.tables import attempts, calls, effects, paused_runs, pauses, runs
from interlock.journal.transaction import RunTransaction
from interlock.text import clean

# A run that was woken and still waits has missed its signal.
_WAKE_AGAIN = timedelta(seconds=30)
_AT_ONCE = 200
_LEASE = timedelta(seconds=10)  # past its deadline, after which an attempt's worker counts as dead

_IN_FORCE = pauses.c.resumed_at.is_(None)
_PAUSED = runs.c.context_snapshot["waiting"]["kind"].astext == "pause"
_STILL_WAITS = exists().where(runs.c.id == paused_runs.c.run_id, _PAUSED)
_WAITING = select(func.count()).where(paused_runs.c.pause_id == pauses.c.id, _STILL_WAITS)
_PAUSES = select(pauses, _WAITING.scalar_subquery().label("waiting"))


def _pauses_of(run_id: Any, tool: Any) -> Select[Any]:
    return select(func.interlock.pauses_of(run_id, tool))


def _with_scope(scope: Scope) -> list[ColumnElement[bool]]:
    return [_IN_FORCE, *(pauses.c[name] == value for name, value in asdict(scope).items())]


def _listed(db: Connection, query: Select[Any]) -> list[Pause]:
    return [Pause(**row._asdict()) for row in db.execute(query)]


def _seen_by(tenant: str | None) -> Select[Any]:
    """The pauses that can cover a tenant's calls, with the count of its own runs."""
    if tenant is None:
        return _PAUSES
    theirs = runs.c.principal["tenant"].astext == clean(tenant)
    waiting = _WAITING.where(exists().where(runs.c.id == paused_runs.c.run_id, theirs))
    covers = pauses.c.tenant.is_(None) | (pauses.c.tenant == clean(tenant))
    return select(pauses, waiting.scalar_subquery().label("waiting")).where(covers)


def in_force(db: Connection, tenant: str | None = None) -> list[Pause]:
    return _listed(db, _seen_by(tenant).where(_IN_FORCE).order_by(pauses.c.id))


def latest(db: Connection, limit: int, tenant: str | None) -> list[Pause]:
    return _listed(db, _seen_by(tenant).order_by(pauses.c.id.desc()).limit(limit))


def add(db: Connection, scope: Scope, by: str, why: str) -> Pause:
    """Wait for the attempts that are being committed. If the scope is paused, give that pause."""
    lock: ColumnElement[int] = literal_column("'interlock.pauses'::regclass::oid::bigint")
    db.execute(select(func.pg_advisory_xact_lock(lock)))
    same = _PAUSES.where(*_with_scope(scope))
    if not _listed(db, same):
        db.execute(pauses.insert().values(**asdict(scope), by=by, why=why))
    return _listed(db, same)[0]


def lift(db: Connection, scope: Scope, by: str, why: str, per_second: float) -> Pause | None:
    """Give each run that waits its turn, the longest waiting first."""
    ended = {"resumed_at": func.now(), "resumed_by": by, "resumed_why": why}
    id = db.scalar(pauses.update().where(*_with_scope(scope)).values(ended).returning(pauses.c.id))
    if id is None:
        return None
    place: ColumnElement[int] = (func.row_number().over(order_by=paused_runs.c.since) - 1).label(
        "place"
    )
    queue = (
        select(paused_runs.c.run_id, place).filter_by(pause_id=id).where(_STILL_WAITS).subquery()
    )
    turn = func.now() + queue.c.place * timedelta(seconds=1 / per_second)
    db.execute(paused_runs.update().where(paused_runs.c.run_id == queue.c.run_id).values(turn=turn))
    return _listed(db, _PAUSES.where(pauses.c.id == id))[0]


def in_flight(db: Connection, pause: int) -> list[WriteInFlight]:
    """Covered writes whose tool may still be running."""
    query = (
        select(effects.c.run_id, effects.c.tool, effects.c.key)
        .where(effects.c.status != "applied")
        .where(
            exists().where(
                attempts.c.run_id == effects.c.run_id,
                attempts.c.key == effects.c.key,
                attempts.c.ending.is_(None)
                | (attempts.c.ending == AttemptStatus.LOST.value)  # its worker may only be frozen
                | attempts.c.error.has_key(RUNNING),
                attempts.c.deadline > func.now() - _LEASE,
            ),
            ~exists().where(
                calls.c.run_id == effects.c.run_id, calls.c.key == effects.c.key, calls.c.hearsay
            ),
            literal(pause).in_(_pauses_of(effects.c.run_id, effects.c.tool).correlate(effects)),
        )
        .order_by(effects.c.created_at)
    )
    return [WriteInFlight(**row._asdict(), status="in_flight") for row in db.execute(query)]


def covering(run: RunTransaction, tool: str) -> PauseRow | None:
    if not run.row.any_pause:
        return None
    query = select(pauses).where(pauses.c.id.in_(_pauses_of(run.id, tool))).order_by(pauses.c.id)
    return next((PauseRow(**row._asdict()) for row in run.read(query)), None)


def ahead_of_its_turn(run: RunTransaction) -> PauseRow | None:
    """The lifted pause that the run still waits for. A reset or a message wakes it early."""
    query = select(pauses).join(paused_runs, paused_runs.c.pause_id == pauses.c.id)
    query = query.where(paused_runs.c.run_id == run.id, paused_runs.c.turn > func.now())
    return next((PauseRow(**row._asdict()) for row in run.read(query)), None)


def join(run: RunTransaction, pause: int) -> None:
    place = {"pause_id": pause, "since": run.now, "turn": None, "woken_at": None}
    added = insert(paused_runs).values(run_id=run.id, **place)
    another = paused_runs.c.pause_id != pause
    run.lock().execute(
        added.on_conflict_do_update(index_elements=["run_id"], set_=place, where=another)
    )


def holds_up(run: RunTransaction, key: str) -> bool:
    """Whether the run that has claimed this write is paused."""
    query = select(runs.c.id).join(effects, effects.c.run_id == runs.c.id)
    return bool(run.read(query.where(effects.c.key == key, _PAUSED)))


def take_due(db: Connection, task_queue: str) -> list[str] | None:
    """The runs to wake now. None if no run waits for its turn."""
    lifted = paused_runs.c.pause_id.in_(select(pauses.c.id).where(~_IN_FORCE))
    mine = exists().where(runs.c.id == paused_runs.c.run_id, runs.c.task_queue == task_queue)
    if not db.scalar(select(exists(select(paused_runs).where(lifted, mine)))):
        return None
    free = (
        select(paused_runs.c.run_id)
        .where(lifted, mine)
        .with_for_update(of=paused_runs, skip_locked=True)
    )
    db.execute(paused_runs.delete().where(paused_runs.c.run_id.in_(free.where(~_STILL_WAITS))))
    # One with no turn began to wait just as its pause was lifted.
    due = free.where(
        paused_runs.c.turn.is_(None) | (paused_runs.c.turn <= func.now()),
        paused_runs.c.woken_at.is_(None) | (paused_runs.c.woken_at < func.now() - _WAKE_AGAIN),
    )
    first = due.order_by(paused_runs.c.turn).limit(_AT_ONCE)
    taken = paused_runs.update().where(paused_runs.c.run_id.in_(first))
    return list(db.scalars(taken.values(woken_at=func.now()).returning(paused_runs.c.run_id)))
