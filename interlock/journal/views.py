"""Reading the journal: what the client returns."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, exists, select

from interlock.core.machine import Failure, Phase, Reason, State
from interlock.core.payloads import Principal
from interlock.core.text import clean
from interlock.journal.messages import QUEUED
from interlock.journal.run import NoSuchRun
from interlock.journal.tables import approvals, dead_letters, events, messages, runs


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
    reason: Reason
    cause: str
    tool: str | None
    snapshot: dict[str, Any]
    created_at: datetime
    resolved_at: datetime | None
    resolution: dict[str, Any] | None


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
    runs.c.cost,
    exists()
    .where(messages.c.run_id == runs.c.id, QUEUED, runs.c.ended_at.is_(None))
    .label("messages_waiting"),
)


def run(db: Connection, run_id: str) -> RunInfo:
    row = db.execute(_RUNS.add_columns(runs.c.output).where(runs.c.id == clean(run_id))).first()
    if row is None:
        raise NoSuchRun(run_id)
    return _run_info(row._asdict())


def fingerprint(db: Connection, run_id: str) -> str | None:
    found: str | None = db.scalar(select(runs.c.fingerprint).where(runs.c.id == run_id))
    return found


def list_runs(db: Connection, agent: str | None, phase: str | None, limit: int) -> list[RunInfo]:
    wanted = {runs.c.workflow_name: agent, runs.c.phase: phase}
    query = _RUNS.where(*(column == clean(value) for column, value in wanted.items() if value))
    rows = db.execute(query.order_by(runs.c.created_at.desc()).limit(limit))
    return [_run_info(row._asdict()) for row in rows]


def _run_info(row: dict[str, Any]) -> RunInfo:
    return RunInfo(**dict(State.model_validate(row["context_snapshot"])) | row)


def list_events(db: Connection, run_id: str, after: int) -> list[Event]:
    query = select(events).where(events.c.run_id == clean(run_id), events.c.seq > after)
    return [Event(**row._asdict()) for row in db.execute(query.order_by(events.c.seq))]


def list_dead_letters(
    db: Connection,
    *,
    run_id: str | None = None,
    agent: str | None = None,
    tool: str | None = None,
    cause: str | None = None,
    resolved: bool = False,
) -> list[DeadLetter]:
    """Oldest first. `cause` matches a cause or a reason, and `resolved` adds closed letters."""
    wanted = {runs.c.id: run_id, runs.c.workflow_name: agent, dead_letters.c.tool: tool}
    query = (
        select(dead_letters, runs.c.workflow_name.label("agent"))
        .join(runs, runs.c.id == dead_letters.c.run_id)
        .where(*(column == clean(value) for column, value in wanted.items() if value is not None))
    )
    if cause is not None:
        cause = clean(cause)
        query = query.where((dead_letters.c.cause == cause) | (dead_letters.c.reason == cause))
    if not resolved:
        query = query.where(dead_letters.c.resolved_at.is_(None))
    return [DeadLetter(**row._asdict()) for row in db.execute(query.order_by(dead_letters.c.id))]


def list_approvals(
    db: Connection, *, id: str | None = None, run_id: str | None = None, agent: str | None = None
) -> list[Approval]:
    """Those that wait, oldest first; or the one with this id, whatever became of it."""
    wanted = {approvals.c.id: id, runs.c.id: run_id, runs.c.workflow_name: agent}
    query = (
        select(approvals, runs.c.workflow_name.label("agent"), runs.c.principal)
        .join(runs, runs.c.id == approvals.c.run_id)
        .where(*(column == clean(value) for column, value in wanted.items() if value is not None))
        .order_by(approvals.c.created_at, approvals.c.slot)
    )
    if id is None:
        query = query.where(approvals.c.status == "pending")
    return [Approval(**row._asdict()) for row in db.execute(query)]
