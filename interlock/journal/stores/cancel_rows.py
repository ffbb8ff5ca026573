"""The `cancels` table: the open runs that somebody has asked to stop."""

from datetime import timedelta

from sqlalchemy import Connection, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from interlock.journal.tables import cancels, runs
from interlock.journal.transaction import RunTransaction

_OVERDUE = timedelta(seconds=2)


def add(run: RunTransaction, by: str, why: str) -> bool:
    """False if somebody has asked before."""
    row = insert(cancels).values(run_id=run.id, by=by, why=why, asked_at=run.now)
    return bool(run.lock().scalar(row.on_conflict_do_nothing().returning(cancels.c.run_id)))


def overdue(db: Connection, task_queue: str) -> list[str]:
    """Runs whose request may not have reached Temporal. It forgets those that have ended."""
    its_run = exists().where(runs.c.id == cancels.c.run_id)
    db.execute(cancels.delete().where(its_run.where(runs.c.ended_at.is_not(None))))
    query = select(cancels.c.run_id).where(
        cancels.c.asked_at < func.now() - _OVERDUE, its_run.where(runs.c.task_queue == task_queue)
    )
    return list(db.scalars(query.order_by(func.random()).limit(100)))
