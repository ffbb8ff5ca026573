"""The `messages` table."""

from typing import Any

from sqlalchemy import Connection, select

from interlock.journal.tables import AnyRow, messages
from interlock.journal.transaction import RunTransaction

QUEUED = messages.c.refusal.is_(None) & messages.c.taken_at_position.is_(None)


def find(run: RunTransaction, id: str) -> AnyRow | None:
    query = select(messages).where(messages.c.run_id == run.id, messages.c.id == id)
    return run.lock().execute(query).first()


def any_queued(run: RunTransaction) -> bool:
    query = select(messages.c.id).where(messages.c.run_id == run.id, QUEUED, ~messages.c.closes)
    return run.lock().execute(query.limit(1)).first() is not None


def take(run: RunTransaction, through: int | None = None) -> AnyRow | None:
    """Consume the oldest message that waits. With `through`, only text from up to that event."""
    mine = messages.c.run_id == run.id
    query = select(messages).where(mine, QUEUED).order_by(messages.c.seq).limit(1)
    if through is not None:
        query = query.where(messages.c.seq <= through, ~messages.c.closes)
    message = run.lock().execute(query).first()
    if message:
        taken = messages.update().where(mine, messages.c.id == message.id)
        run.lock().execute(taken.values(taken_at_position=run.state.position, files_waiting=None))
    return message


def refused(db: Connection, run_id: str) -> list[str]:
    query = select(messages.c.id).filter_by(run_id=run_id).where(messages.c.refusal.is_not(None))
    return list(db.scalars(query.order_by(messages.c.seq).limit(100)))


def add(run: RunTransaction, **columns: Any) -> None:
    run.lock().execute(messages.insert(), {"run_id": run.id, **columns})


def refuse_queued(run: RunTransaction, why: str) -> list[str]:
    waiting = messages.update().where(messages.c.run_id == run.id, QUEUED, ~messages.c.closes)
    return list(run.lock().scalars(waiting.values(refusal=why).returning(messages.c.id)))
