"""Reading the journal: what the client returns."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, computed_field
from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Text,
    exists,
    func,
    literal_column,
    select,
    tuple_,
)

from interlock.core.errors import Invalid, NoSuchRun
from interlock.core.machine import ENDED, Failure, Phase, Reason, State
from interlock.core.payloads import OUTPUT_TOOL, Principal
from interlock.core.sensitive import Mask
from interlock.core.text import clean
from interlock.journal.messages import QUEUED
from interlock.journal.tables import approvals, dead_letters, events, messages, runs

# With the key written out, so that it matches the index.
TENANT = runs.c.principal.op("->>", return_type=Text)(literal_column("'tenant'"))

Action = Literal["retry", "edit", "resolve", "not_applied", "skip", "abort"]


class RunInfo(BaseModel):
    id: str
    agent: str
    phase: Phase
    current_state: str
    steps: int
    principal: Principal
    input_tokens: int
    output_tokens: int
    cost: float | None  # None if a price was not known
    reason: Reason | None  # why it is parked
    failure: Failure | None
    output: Any = None  # in a conversation, the latest reply; left out of lists
    messages_waiting: bool
    created_at: datetime
    updated_at: datetime
    pruned_at: datetime | None
    parent: str | None  # the run that this one is a sub-agent of
    child: str | None  # the sub-agent's run that it waits for


class Event(BaseModel):
    seq: int
    step: int
    event_type: str
    tool_name: str | None
    input_payload: Any
    output_payload: Any
    execution_duration_ms: int | None
    verified: bool
    created_at: datetime


class DeadLetter(BaseModel):
    id: int
    run_id: str
    agent: str
    phase: Phase  # of the run, now
    reason: Reason
    cause: str
    tool: str | None
    snapshot: dict[str, Any]
    created_at: datetime
    resolved_at: datetime | None
    resolution: dict[str, Any] | None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def actions(self) -> list[Action]:
        """What an operator can do about it."""
        call = self.snapshot.get("call")
        if self.resolved_at:
            return []
        if self.reason is Reason.DUPLICATE_EFFECT:
            return ["skip"]
        if self.snapshot.get("budget") or call is None:
            return ["retry", "abort"]
        if self.phase in ENDED:
            return ["resolve", "not_applied"]
        if call["tool"] == OUTPUT_TOOL:
            return ["retry", "skip", "abort"]
        if call["may_have_landed"]:
            settle: list[Action] = ["resolve", "not_applied", "abort"]
            return ["retry", *settle] if call["effect"] == "idempotent" else settle
        if call["result"] is None:
            return ["retry", "edit", "skip", "abort"]
        if call["effect"] == "read":
            return ["retry", "resolve", "skip", "abort"]
        return ["retry", "resolve", "not_applied", "skip", "abort"]


class CauseCount(BaseModel):
    """The open dead letters that share a cause."""

    cause: str
    count: int
    reasons: list[Reason]
    agents: list[str]
    oldest_at: datetime
    newest_at: datetime


class Approval(BaseModel):
    id: str
    run_id: str
    agent: str
    principal: Principal
    tool: str
    arguments: Any
    reasons: list[dict[str, Any]]
    status: str
    edited: bool
    decided_by: str | None
    why: str | None
    created_at: datetime
    expires_at: datetime
    decided_at: datetime | None


class Change(BaseModel):
    """A recorded verdict that today's guardrails would not give."""

    run_id: str
    step: int
    slot: int
    tool: str
    arguments: Any
    written: bool  # the call was a write that was applied, or may have been
    was: str
    now: str
    rule: str | None
    message: str
    shadow: bool


class Backtest(BaseModel):
    runs: int
    calls: int
    changes: list[Change]


_CHILDREN = runs.alias("children")
_RUNS = select(
    runs.c.id,
    runs.c.workflow_name.label("agent"),
    runs.c.current_state,
    runs.c.step_count.label("steps"),
    runs.c.principal,
    runs.c.context_snapshot,
    runs.c.created_at,
    runs.c.updated_at,
    runs.c.pruned_at,
    runs.c.parent_id.label("parent"),
    select(_CHILDREN.c.id)
    .where(_CHILDREN.c.parent_id == runs.c.id, _CHILDREN.c.ended_at.is_(None))
    .limit(1)
    .label("child"),
    runs.c.cost,
    exists()
    .where(messages.c.run_id == runs.c.id, QUEUED, runs.c.ended_at.is_(None))
    .label("messages_waiting"),
)


def run(db: Connection, run_id: str, masked: bool = False) -> RunInfo:
    query = _RUNS.add_columns(runs.c.output, runs.c.mask).where(runs.c.id == clean(run_id))
    if (row := db.execute(query).first()) is None:
        raise NoSuchRun(run_id)
    output = Mask(row.mask).output(row.output) if masked else row.output
    return _run_info(row._asdict() | {"output": output})


def fingerprint(db: Connection, run_id: str) -> str | None:
    found: str | None = db.scalar(select(runs.c.fingerprint).where(runs.c.id == run_id))
    return found


def matching(wanted: dict[ColumnElement[Any], str | None]) -> list[ColumnElement[bool]]:
    """A condition for each filter that was given."""
    return [column == clean(value) for column, value in wanted.items() if value is not None]


def list_runs(
    db: Connection,
    *,
    agent: str | None,
    phase: str | None,
    tenant: str | None,
    prefix: str | None,
    since: datetime | None,
    until: datetime | None,
    after: str | None,
    limit: int,
) -> list[RunInfo]:
    order = (runs.c.created_at, runs.c.id)
    query = _RUNS.where(
        *matching({runs.c.workflow_name: agent, runs.c.phase: phase, TENANT: tenant})
    )
    if phase is not None and phase not in ENDED:
        query = query.where(runs.c.ended_at.is_(None))  # implied, but only this has an index
    if prefix:
        query = query.where(runs.c.id.startswith(clean(prefix), autoescape=True))
    if since:
        query = query.where(runs.c.created_at >= since)
    if until:
        query = query.where(runs.c.created_at < until)
    if after is not None:
        last = select(*order).where(*matching({runs.c.id: after, TENANT: tenant}))
        query = query.where(tuple_(*order) < _place(db, last))
    rows = db.execute(query.order_by(*(column.desc() for column in order)).limit(limit))
    return [_run_info(row._asdict()) for row in rows]


def _place(db: Connection, last: Select[*tuple[Any, ...]]) -> tuple[Any, ...]:
    if (row := db.execute(last).first()) is None:
        raise Invalid("`after` names nothing in this list. Give the id of a page's last item.")
    return tuple(row)


def _run_info(row: dict[str, Any]) -> RunInfo:
    return RunInfo(**dict(State.model_validate(row["context_snapshot"])) | row)


def list_events(db: Connection, run_id: str, after: int, limit: int | None = None) -> list[Event]:
    query = select(events).where(events.c.run_id == clean(run_id), events.c.seq > after)
    return [Event(**row._asdict()) for row in db.execute(query.order_by(events.c.seq).limit(limit))]


def list_dead_letters(
    db: Connection,
    *,
    run_id: str | None = None,
    agent: str | None = None,
    tool: str | None = None,
    cause: str | None = None,
    tenant: str | None = None,
    resolved: bool = False,
    after: int | None = None,
    limit: int | None = None,
) -> list[DeadLetter]:
    """Oldest first. `cause` matches a cause or a reason, and `resolved` adds closed letters."""
    query = (
        select(dead_letters, runs.c.workflow_name.label("agent"), runs.c.phase)
        .join(runs, runs.c.id == dead_letters.c.run_id)
        .where(*matching({runs.c.id: run_id, runs.c.workflow_name: agent, TENANT: tenant}))
        .where(*matching({dead_letters.c.tool: tool}), dead_letters.c.id > (after or 0))
    )
    if cause is not None:
        cause = clean(cause)
        query = query.where((dead_letters.c.cause == cause) | (dead_letters.c.reason == cause))
    if not resolved:
        query = query.where(dead_letters.c.resolved_at.is_(None))
    rows = db.execute(query.order_by(dead_letters.c.id).limit(limit))
    return [DeadLetter(**row._asdict()) for row in rows]


def count_causes(
    db: Connection, agent: str | None, tenant: str | None, limit: int | None
) -> list[CauseCount]:
    query = (
        select(
            dead_letters.c.cause,
            func.count().label("count"),
            func.array_agg(dead_letters.c.reason.distinct()).label("reasons"),
            func.array_agg(runs.c.workflow_name.distinct()).label("agents"),
            func.min(dead_letters.c.created_at).label("oldest_at"),
            func.max(dead_letters.c.created_at).label("newest_at"),
        )
        .join(runs, runs.c.id == dead_letters.c.run_id)
        .where(dead_letters.c.resolved_at.is_(None))
        .where(*matching({runs.c.workflow_name: agent, TENANT: tenant}))
        .group_by(dead_letters.c.cause)
        .order_by(func.count().desc(), dead_letters.c.cause)
    )
    return [CauseCount(**row._asdict()) for row in db.execute(query.limit(limit))]


def list_approvals(
    db: Connection,
    *,
    id: str | None = None,
    run_id: str | None = None,
    agent: str | None = None,
    tenant: str | None = None,
    after: str | None = None,
    limit: int | None = None,
) -> list[Approval]:
    """Those that wait, oldest first; or the one with this id, whatever became of it."""
    order = (approvals.c.created_at, approvals.c.slot, approvals.c.id)
    visible = (
        select(approvals, runs.c.workflow_name.label("agent"), runs.c.principal)
        .join(runs, runs.c.id == approvals.c.run_id)
        .where(*matching({TENANT: tenant}))
    )
    wanted = matching({approvals.c.id: id, runs.c.id: run_id, runs.c.workflow_name: agent})
    query = visible.where(*wanted)
    if id is None:
        query = query.where(approvals.c.status == "pending")
    if after is not None:
        last = visible.with_only_columns(*order).where(approvals.c.id == clean(after))
        query = query.where(tuple_(*order) > _place(db, last))
    return [Approval(**row._asdict()) for row in db.execute(query.order_by(*order).limit(limit))]
