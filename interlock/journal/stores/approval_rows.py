"""The `approvals` table, and who started the runs that they are for."""

import hashlib
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, func, literal_column, select

from interlock.contracts.verdicts import ApprovalRow
from interlock.contracts.votes import USER
from interlock.errors import NotFound
from interlock.journal.tables import approvals, runs
from interlock.journal.transaction import RunTransaction
from interlock.text import clean

# Those that are for approvers: some question is not a user's confirmation.
FOR_APPROVERS = func.jsonb_path_exists(
    approvals.c.reasons, literal_column(f"""'$[*] ? (!(@.role == "{USER}"))'""")
)


class NoSuchApproval(NotFound):
    def __init__(self, id: str) -> None:
        super().__init__(f"There is no approval {id!r}.", hint="See `interlock approvals list`.")


def binding(tool: str, raw: str) -> str:
    """A digest of a call as it is written."""
    return hashlib.sha256(ascii([tool, raw]).encode()).hexdigest()


def of(run: RunTransaction, **columns: Any) -> list[ApprovalRow]:
    """Those with these values, oldest first."""
    if not run.row.asked:
        return []
    mine = select(approvals).filter_by(run_id=run.id, **columns)
    rows = run.lock().execute(mine.order_by(approvals.c.created_at, approvals.c.slot))
    return [ApprovalRow(*row) for row in rows]


def note_starter(db: Connection, run_id: str, by: str) -> None:
    db.execute(runs.update().where(runs.c.id == run_id).values(started_by=by))


def run_of(db: Connection, id: str) -> str:
    run_id: str | None = db.scalar(select(approvals.c.run_id).where(approvals.c.id == clean(id)))
    if run_id is None:
        raise NoSuchApproval(id)
    return run_id


def starters(db: Connection, run_ids: Sequence[str]) -> list[str]:
    return [by for by in db.scalars(select(runs.c.started_by).where(runs.c.id.in_(run_ids))) if by]


def add(run: RunTransaction, **columns: Any) -> None:
    run.lock().execute(approvals.insert().values(run_id=run.id, created_at=run.now, **columns))
    run.set(asked=True)


def update(run: RunTransaction, id: str, **columns: Any) -> None:
    run.lock().execute(approvals.update().where(approvals.c.id == id).values(columns))
