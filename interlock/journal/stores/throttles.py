"""The `throttles` table: a row for each tool that has a rate or a concurrency limit."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from interlock.journal.tables import throttles
from interlock.journal.transaction import RunTransaction


def lock(run: RunTransaction, tool: str) -> datetime | None:
    """Return when the tool's next attempt may begin."""
    run.lock().execute(insert(throttles).values(tool=tool).on_conflict_do_nothing())
    query = select(throttles.c.next_at).where(throttles.c.tool == tool).with_for_update()
    next_at: datetime | None = run.lock().scalar(query)
    return next_at


def put_off(run: RunTransaction, tool: str, until: datetime) -> None:
    run.lock().execute(throttles.update().where(throttles.c.tool == tool).values(next_at=until))
