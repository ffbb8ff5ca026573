"""Listing the calls that wait for a result."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection, case, exists, func, literal, null, select

from interlock.journal.clauses import PENDING_ATTEMPT, same_call
from interlock.journal.queries.views import matching
from interlock.journal.tables import attempts, calls, effects, pending_calls


class PendingCall(BaseModel):
    """A call that waits for its result.

    If its status is `unmatched`, it is instead a result whose reference no tool has returned.
    """

    id: int
    tool: str
    reference: str
    tenant: str
    status: Literal["pending", "overdue", "unmatched"]
    run_id: str | None
    step: int | None
    created_at: datetime
    expires_at: datetime | None


def list_calls(
    db: Connection,
    *,
    run_id: str | None,
    tool: str | None,
    tenant: str | None,
    after: int | None,
    limit: int | None,
) -> list[PendingCall]:
    """Oldest first."""
    mine = pending_calls.c
    known = select(
        *mine["id", "tool", "reference", "tenant", "run_id", "step", "created_at"]
    ).where(
        *matching({mine.run_id: run_id, mine.tool: tool, mine.tenant: tenant}),
        mine.id > (after or 0),
    )
    overdue = attempts.c.retry_at <= func.clock_timestamp()
    waiting = (
        known.add_columns(
            case((overdue, "overdue"), else_="pending").label("status"),
            attempts.c.retry_at.label("expires_at"),
        )
        .join(attempts, attempts.c.token == mine.token)
        .join(calls, same_call(calls, pending_calls))
        .where(PENDING_ATTEMPT)
        .where(calls.c.result.is_(None))
        .where(~calls.c.answered | exists().where(effects.c.key == mine.key))
    )
    unmatched = known.add_columns(literal("unmatched"), null()).where(mine.run_id.is_(None))
    query = waiting.union_all(unmatched).order_by("id").limit(limit)
    return [PendingCall(**row._asdict()) for row in db.execute(query)]
