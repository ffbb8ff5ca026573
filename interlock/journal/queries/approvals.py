"""Reading approvals."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, select, tuple_

from interlock.contracts import votes
from interlock.contracts.payloads import Principal
from interlock.contracts.verdicts import NO_REQUESTER, Question, StoredVote
from interlock.journal.queries import outcomes, precedents
from interlock.journal.queries.outcomes import ActionOutcome
from interlock.journal.queries.precedents import Precedents
from interlock.journal.queries.views import TENANT, matching, place
from interlock.journal.stores import approval_rows, registry
from interlock.journal.tables import approvals, runs
from interlock.text import clean


class Vote(BaseModel):
    """One person's vote for a call."""

    by: str
    roles: list[str]
    why: str
    at: datetime
    edited: bool  # whether this person changed the arguments


class Need(BaseModel):
    """A reason for approval that still lacks votes."""

    rule: str
    message: str
    role: str | None  # the role that its approvers must have
    approvers: int  # how many people must approve
    missing: int  # how many of their votes are missing

    @classmethod
    def of(cls, questions: list[Question], given: list[StoredVote]) -> list["Need"]:
        return [
            cls(
                rule=each["rule"],
                message=each["message"],
                role=each.get("role"),
                approvers=each.get("approvers", 1),
                missing=votes.missing(each, given),
            )
            for each in votes.unmet(questions, given)
        ]

    def __str__(self) -> str:
        return votes.people(self.missing, self.role)


class Approval(BaseModel):
    """A request that people approve a call."""

    id: str
    run_id: str
    agent: str
    principal: Principal
    # Who started a run that has no principal, if its requester may not approve.
    started_by: str | None = None
    tool: str
    arguments: Any
    reasons: list[dict[str, Any]]  # why approval is needed, with a `rule` and a `message` for each
    status: str
    edited: bool  # whether an approver has changed the arguments
    decided_by: str | None
    why: str | None
    created_at: datetime
    expires_at: datetime
    decided_at: datetime | None
    votes: list[Vote] = []  # the votes that count, oldest first
    needs: list[Need] = []  # the votes that are missing, while it waits
    # The arguments that an approver may change, or `None` for all.
    editable: list[str] | None = None
    step: int = 0
    # The run's earlier decisions and writes, while it waits. A list has them only if you ask.
    earlier: Precedents = Precedents()
    outcome: ActionOutcome | None = None  # what became of the call, once it was decided


def list_approvals(
    db: Connection,
    *,
    id: str | None = None,
    run_id: str | None = None,
    agent: str | None = None,
    tenant: str | None = None,
    decided: bool = False,
    earlier: bool = False,
    after: str | None = None,
    limit: int | None = None,
) -> list[Approval]:
    """Those that wait, oldest first; those `decided`, latest first; or the one with `id`."""
    order = (approvals.c["decided_at" if decided else "created_at"], *approvals.c["slot", "id"])
    visible = (
        select(approvals, runs.c.workflow_name.label("agent"), *runs.c["principal", "started_by"])
        .join(runs, runs.c.id == approvals.c.run_id)
        .where(*matching({TENANT: tenant}))
    )
    wanted = matching({approvals.c.id: id, runs.c.id: run_id, runs.c.workflow_name: agent})
    query = visible.where(*wanted)
    if id is None:
        status = approvals.c.status
        query = query.where(status != "pending" if decided else status == "pending")
    if id is None and run_id is None:
        query = query.where(approval_rows.FOR_APPROVERS)
    if after is not None:
        last = visible.with_only_columns(*order).where(approvals.c.id == clean(after))
        here, there = tuple_(*order), place(db, last)
        query = query.where(here < there if decided else here > there)
    query = query.order_by(*(column.desc() if decided else column for column in order))
    found = [_approval(row._asdict()) for row in db.execute(query.limit(limit))]
    _complete(db, found, earlier)
    return found


def _complete(db: Connection, found: list[Approval], with_earlier: bool) -> None:
    waiting = {each.run_id for each in found if each.status == "pending" and with_earlier}
    closed = [each.id for each in found if each.status != "pending"]
    earlier = precedents.of_runs(db, waiting) if waiting else {}
    became = outcomes.of_approvals(db, closed) if closed else {}
    ordered = registry.argument_order(db)
    for each in found:
        each.arguments = ordered(each.agent, each.tool, each.arguments)
        each.outcome = became.get(each.id)
        if each.status == "pending" and with_earlier:
            each.earlier = earlier[each.run_id]


def _approval(row: dict[str, Any]) -> Approval:
    given = row.pop("votes") or []
    questions = [each for each in row["reasons"] if each["rule"] != NO_REQUESTER]
    needs = Need.of(questions, given) if row["status"] == "pending" else []
    return Approval(**row, votes=given, needs=needs, editable=votes.editable(questions))
