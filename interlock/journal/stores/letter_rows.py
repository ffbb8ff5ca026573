"""The `dead_letters` table."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, select

from interlock.contracts.machine import Reason
from interlock.journal.tables import AnyRow, dead_letters
from interlock.journal.transaction import RunTransaction


def of(run: RunTransaction) -> list[AnyRow]:
    """The run's letters, oldest first, without their snapshots."""
    columns = (column for column in dead_letters.c if column.name != "snapshot")
    query = (
        select(*columns, dead_letters.c.snapshot["budget"].label("budget"))
        .where(dead_letters.c.run_id == run.id)
        .order_by(dead_letters.c.id)
    )
    return list(run.lock().execute(query))


def add(run: RunTransaction, **columns: Any) -> None:
    run.lock().execute(dead_letters.insert().values(run_id=run.id, created_at=run.now, **columns))


def resolve(run: RunTransaction, id: int, resolution: dict[str, Any]) -> None:
    letter = dead_letters.update().where(dead_letters.c.id == id)
    run.lock().execute(letter.values(resolved_at=run.now, resolution=resolution))


def leave_to_operators(db: Connection, letter: int) -> None:
    db.execute(dead_letters.update().where(dead_letters.c.id == letter).values(automatic=False))


def ever_parked_as(db: Connection, run_id: str, reason: Reason) -> bool:
    query = select(dead_letters.c.id).filter_by(run_id=run_id, reason=reason.value)
    return db.scalar(query) is not None


def first_with_open(db: Connection, run_ids: Collection[str], reason: Reason) -> str | None:
    query = select(dead_letters.c.run_id).filter_by(reason=reason.value, resolved_at=None)
    found: str | None = db.scalar(query.where(dead_letters.c.run_id.in_(run_ids)).limit(1))
    return found
