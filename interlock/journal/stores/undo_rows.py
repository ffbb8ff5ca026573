"""The `undos` table: requests to undo a run's writes, each done by a run of its own."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, ScalarSelect, exists, func, select

from interlock.contracts.keys import undo_id
from interlock.journal.tables import AnyRow, runs, undos
from interlock.journal.transaction import RunTransaction

_UNDOER = runs.alias("undoer")
_OPEN = ~exists().where(_UNDOER.c.id == undos.c.id, _UNDOER.c.ended_at.is_not(None))
_TO_START = select(
    *undos.c["id", "run_id"], *runs.c["workflow_name", "task_queue", "principal", "ended_at"]
).where(runs.c.id == undos.c.run_id, ~undos.c.admitted)
_TRY_AGAIN = timedelta(seconds=5)


def latest_of(run_id: ColumnElement[Any]) -> ScalarSelect[Any]:
    query = select(undos.c.id).where(undos.c.run_id == run_id)
    return query.order_by(undos.c.number.desc()).limit(1).scalar_subquery()


def is_open_for(run_id: ColumnElement[Any], besides: str = "") -> ColumnElement[bool]:
    return exists().where(undos.c.run_id == run_id, undos.c.id != besides, _OPEN)


def has_ended_for(run_id: ColumnElement[Any]) -> ColumnElement[bool]:
    return exists().where(undos.c.run_id == run_id, ~_OPEN)


def open_for(db: Connection, run_id: str) -> str | None:
    found: str | None = db.scalar(select(undos.c.id).where(undos.c.run_id == run_id, _OPEN))
    return found


def waiting_on(db: Connection, run_id: str) -> list[str]:
    """The open undos that cover the run's writes: its own, and those of runs that it works for."""
    above = db.scalar(select(runs.c.ancestors).where(runs.c.id == run_id)) or ()
    lineage = [run_id, *(id for id, _ in above)]
    return list(db.scalars(select(undos.c.id).where(undos.c.run_id.in_(lineage), _OPEN)))


def at_work_among(db: Connection, run_ids: Collection[str]) -> dict[str, bool]:
    """For each of these runs that has begun: whether it is open, or its writes are being undone."""
    at_work = runs.c.ended_at.is_(None) | is_open_for(runs.c.id)
    found = db.execute(select(runs.c.id, at_work.label("busy")).where(runs.c.id.in_(run_ids)))
    return {row.id: row.busy for row in found}


def add(run: RunTransaction) -> str:
    number = run.lock().scalar(select(func.count()).where(undos.c.run_id == run.id)) or 0
    row = {"id": undo_id(run.id, number + 1), "number": number + 1, "tried_at": run.now}
    run.lock().execute(undos.insert().values(run_id=run.id, **row))
    return undo_id(run.id, number + 1)


def admit(db: Connection, id: str, run_id: str) -> bool:
    """False if no such undo was asked for."""
    asked = undos.update().where(undos.c.id == id, undos.c.run_id == run_id)
    return db.execute(asked.values(admitted=True)).rowcount == 1


def unstarted(db: Connection, id: str) -> AnyRow | None:
    return db.execute(_TO_START.where(undos.c.id == id)).first()


def take_overdue(db: Connection, task_queue: str, agents: Collection[str]) -> list[AnyRow]:
    """Those that whoever asked for them has failed to get going."""
    due = _TO_START.where(undos.c.tried_at < func.now() - _TRY_AGAIN, runs.c.ended_at.is_not(None))
    mine = due.where(runs.c.task_queue == task_queue, runs.c.workflow_name.in_(agents))
    found = list(db.execute(mine.limit(100).with_for_update(of=undos, skip_locked=True)))
    if found:
        taken = undos.update().where(undos.c.id.in_([row.id for row in found]))
        db.execute(taken.values(tried_at=func.now()))
    return found
