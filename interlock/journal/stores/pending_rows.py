"""The `pending_calls` table: which call a target's reference belongs to.

A row's lock decides the race between a tool that returns a reference and a webhook that names it.
"""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, and_, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from interlock.contracts.pending import Delivery
from interlock.journal.clauses import PENDING_ATTEMPT
from interlock.journal.rows import PendingRow
from interlock.journal.tables import AnyRow, attempts, calls, effects, pending_calls, runs
from interlock.journal.transaction import RunTransaction

# A target that keeps sending cannot fill the journal.
_MAX_EARLY = 20
_NAME = ("tenant", "tool", "reference")


def find(db: Connection, delivery: Delivery) -> PendingRow | None:
    """Only if a tool has returned the reference."""
    named = (pending_calls.c[name] == getattr(delivery, name) for name in _NAME)
    row = db.execute(select(pending_calls).where(*named, pending_calls.c.run_id.is_not(None)))
    return next((PendingRow(*each) for each in row), None)


def reference_of(run: RunTransaction, token: str) -> str | None:
    found = run.read(select(pending_calls.c.reference).where(pending_calls.c.token == token))
    return found[0].reference if found else None


def lock(db: Connection, tenant: str, tool: str, reference: str) -> PendingRow:
    """Add the row if it is new."""
    added = insert(pending_calls).values(tenant=tenant, tool=tool, reference=reference)
    locked = added.on_conflict_do_update(index_elements=_NAME, set_={"reference": reference})
    return PendingRow(**db.execute(locked.returning(pending_calls)).mappings().one())


def update(db: Connection, id: int, **columns: Any) -> None:
    db.execute(pending_calls.update().where(pending_calls.c.id == id).values(columns))


def keep_early(db: Connection, delivery: Delivery) -> PendingRow | None:
    """Return the row instead, if a tool has returned the reference meanwhile."""
    row = lock(db, delivery.tenant, delivery.tool, delivery.reference)
    if row.run_id:
        return row
    at = db.execute(select(func.clock_timestamp())).scalar_one()
    kept = [*row.early[: _MAX_EARLY - 1], [at.isoformat(), asdict(delivery)]]
    update(db, row.id, early=kept)
    return None


def early(row: PendingRow, since: datetime) -> list[Delivery]:
    return [Delivery(**each) for at, each in row.early if datetime.fromisoformat(at) >= since]


def unanswered_call(db: Connection, tenant: str, tool: str) -> AnyRow | None:
    """The run, step and slot of a call that was sent, and may yet turn out to be pending."""
    doubtful = select(effects.c.run_id, effects.c.key).where(
        effects.c.tool == tool, effects.c.status != "applied"
    )
    in_flight = select(attempts.c.run_id, attempts.c.key).where(
        attempts.c.tool == tool, attempts.c.ending.is_(None)
    )
    has_a_reference = exists().where(
        attempts.c.run_id == effects.c.run_id,
        attempts.c.key == effects.c.key,
        PENDING_ATTEMPT,
    )
    sent = in_flight.union_all(doubtful.where(~has_a_reference)).subquery()
    query = (
        select(*calls.c["run_id", "step", "slot"])
        .join(sent, and_(sent.c.run_id == calls.c.run_id, sent.c.key == calls.c.key))
        .join(runs, runs.c.id == calls.c.run_id)
        .where(func.coalesce(runs.c.principal["tenant"].astext, "") == tenant)
    )
    return db.execute(query.limit(1)).first()
