"""Whose turn it is to check an agent for drift, and what operators have been told."""

from datetime import timedelta
from typing import Any

from sqlalchemy import Column, Connection, DateTime, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB, insert

from interlock.journal.tables import AnyRow, metadata

# How long a worker has the check to itself, and so the pause before an alert is tried again.
_LEASE = timedelta(minutes=1)

drift_checks = Table(
    "drift_checks",
    metadata,
    Column("agent", Text),
    Column("busy_until", DateTime(timezone=True)),
    Column("checked_at", DateTime(timezone=True)),
    Column("told", JSONB),  # for each measure, when its drift was last news, in Unix seconds
    Column("unsent", JSONB(none_as_null=True)),
)
_C = drift_checks.c


def claim(db: Connection, agent: str, period: timedelta) -> AnyRow | None:
    """The agent's row, if a check or an alert is due and no other worker is at it."""
    due = _C.checked_at.is_(None) | (_C.checked_at <= func.now() - period) | _C.unsent.is_not(None)
    lease = {"busy_until": func.now() + _LEASE}
    row = insert(drift_checks).values(agent=agent, **lease)
    taken = row.on_conflict_do_update(
        index_elements=["agent"], set_=lease, where=due & (_C.busy_until <= func.now())
    )
    return db.execute(taken.returning(drift_checks)).first()


def save(db: Connection, claimed: AnyRow, **columns: Any) -> bool:
    """False if the claim has passed to another worker."""
    mine = drift_checks.update().where(
        _C.agent == claimed.agent, _C.busy_until == claimed.busy_until
    )
    return db.execute(mine.values(columns)).rowcount == 1


def release(db: Connection, claimed: AnyRow) -> None:
    save(db, claimed, unsent=None, busy_until=func.now())
