"""Reading dead letters."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from pydantic import BaseModel, computed_field
from sqlalchemy import BigInteger, ColumnElement, Connection, func, select
from sqlalchemy.dialects.postgresql import ARRAY, aggregate_order_by

from interlock.contracts.machine import Phase, Reason
from interlock.core.attempts import FULL_MESSAGE
from interlock.core.operator_actions import Action, Parked, ParkedCall
from interlock.journal.queries import long_values
from interlock.journal.queries.views import TENANT, matching
from interlock.journal.stores import registry
from interlock.journal.tables import AnyRow, dead_letters, runs
from interlock.text import clean


class DeadLetter(BaseModel):
    """The record of why a run parked, and of what an operator decided."""

    id: int
    run_id: str
    agent: str
    phase: Phase  # the run's phase now
    reason: Reason
    cause: str  # a name shared by the dead letters that one fix is likely to clear
    tool: str | None
    snapshot: dict[str, Any]  # the call, its attempts and the error, as they were then
    created_at: datetime
    resolved_at: datetime | None
    resolution: dict[str, Any] | None  # what was decided, by whom and why
    step: int = 0
    # The budget that ran out. It is the same for all the dead letters that one top-up helps.
    budget: str | None = None

    @property
    def out_of_steps(self) -> bool:
        return self.reason is Reason.LIMIT_REACHED and not (self.budget or self.snapshot["call"])

    @computed_field  # type: ignore[prop-decorator]
    @property
    def actions(self) -> list[Action]:
        """What an operator can do about it."""
        if self.resolved_at:
            return []
        call = self.snapshot.get("call")
        subject = call and ParkedCall(
            call["tool"],
            call["effect"],
            call["may_have_landed"],
            has_result=call["result"] is not None,
            recalled="repeat_of" in call,
        )
        undoes = "undo_of" in self.snapshot
        return Parked(self.run_id, self.phase, self.reason, subject, undoes).offered()


class CauseCount(BaseModel):
    """The open dead letters that share a cause."""

    cause: str
    count: int
    reasons: list[Reason]
    agents: list[str]
    oldest_at: datetime
    newest_at: datetime
    examples: list[DeadLetter] = []  # the oldest of them, if you asked for examples


def list_dead_letters(
    db: Connection,
    *,
    ids: Collection[int] | None = None,
    run_id: str | None = None,
    agent: str | None = None,
    tool: str | None = None,
    cause: str | None = None,
    tenant: str | None = None,
    resolved: bool = False,
    topped_up: bool = False,
    after: int | None = None,
    limit: int | None = None,
    full: bool = False,
) -> list[DeadLetter]:
    """Oldest first. `cause` matches a cause or a reason, and `resolved` adds closed letters."""
    query = (
        select(dead_letters, runs.c.workflow_name.label("agent"), *runs.c["phase", "ancestors"])
        .join(runs, runs.c.id == dead_letters.c.run_id)
        .where(*matching({runs.c.id: run_id, runs.c.workflow_name: agent, TENANT: tenant}))
        .where(*matching({dead_letters.c.tool: tool}), dead_letters.c.id > (after or 0))
        .where(*_because(cause))
    )
    if ids is not None:
        query = query.where(dead_letters.c.id.in_(ids))
    if topped_up:
        query = query.where(dead_letters.c.resolution.has_key("top_up"))
    elif not resolved:
        query = query.where(dead_letters.c.resolved_at.is_(None))
    rows = db.execute(query.order_by(dead_letters.c.id).limit(limit)).all()
    ordered = registry.argument_order(db)
    for row in rows:
        error, call = row.snapshot.get("error") or {}, row.snapshot.get("call")
        if (message := error.pop(FULL_MESSAGE, None)) and full:
            error["message"] = message
        if call and full:
            call |= long_values.of_letter(db, row.run_id, row.step, row.slot, call)
        if call:
            call["arguments"] = ordered(row.agent, call["tool"], call["arguments"])
    return [DeadLetter(**row._asdict(), budget=_budget(row)) for row in rows]


def _budget(letter: AnyRow) -> str | None:
    if not (shortfall := letter.snapshot.get("budget")):
        return None
    kind, _, agent = shortfall["budget"].partition(" of ")
    if kind != "run_budget":
        return f"{letter.cause}:{agent or letter.agent}"
    above = (id for id, name in letter.ancestors or () if name == agent)
    return f"run:{next(above, letter.run_id)}"


def _because(cause: str | None) -> list[ColumnElement[bool]]:
    if cause is None:
        return []
    return [(dead_letters.c.cause == clean(cause)) | (dead_letters.c.reason == clean(cause))]


def count_causes(
    db: Connection,
    *,
    agent: str | None,
    cause: str | None,
    tenant: str | None,
    limit: int | None,
    examples: int,
) -> list[CauseCount]:
    by_age = aggregate_order_by(dead_letters.c.id, dead_letters.c.id)
    query = (
        select(
            dead_letters.c.cause,
            func.count().label("count"),
            func.array_agg(dead_letters.c.reason.distinct()).label("reasons"),
            func.array_agg(runs.c.workflow_name.distinct()).label("agents"),
            func.min(dead_letters.c.created_at).label("oldest_at"),
            func.max(dead_letters.c.created_at).label("newest_at"),
            func.array_agg(by_age, type_=ARRAY(BigInteger))[1:examples].label("ids"),
        )
        .join(runs, runs.c.id == dead_letters.c.run_id)
        .where(dead_letters.c.resolved_at.is_(None))
        .where(*matching({runs.c.workflow_name: agent, TENANT: tenant}), *_because(cause))
        .group_by(dead_letters.c.cause)
        .order_by(func.count().desc(), dead_letters.c.cause)
    )
    rows = db.execute(query.limit(limit)).all()
    counts = {row.cause: CauseCount(**row._asdict()) for row in rows}
    if ids := [id for row in rows for id in row.ids]:
        for letter in list_dead_letters(db, ids=ids):
            counts[letter.cause].examples.append(letter)
    return list(counts.values())
