"""Reading the journal: what the client returns."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, cast

from pydantic import BaseModel
from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Text,
    bindparam,
    exists,
    func,
    literal_column,
    or_,
    select,
    tuple_,
)

from interlock.contracts import doubts
from interlock.contracts.events import EventType
from interlock.contracts.machine import ENDED, Failure, Phase, Reason, State, Waiting
from interlock.contracts.payloads import Principal
from interlock.errors import Invalid, NoSuchRun
from interlock.journal import run_rows
from interlock.journal.queries import long_values, requests, writes
from interlock.journal.queries.writes import Write
from interlock.journal.stores import registry, undo_rows
from interlock.journal.stores.message_rows import QUEUED
from interlock.journal.tables import cancels, events, gateway_calls, messages, runs, sessions
from interlock.masking.mask import Mask
from interlock.text import clean

# With the key written out, so that it matches the index.
TENANT = runs.c.principal.op("->>", return_type=Text)(literal_column("'tenant'"))
REQUESTER = runs.c.principal.op("->>", return_type=Text)(literal_column("'id'"))
REAL = runs.c.dry_run.is_not(True)


class CancelRequest(BaseModel):
    """Who asked a run to stop, and why."""

    by: str
    why: str
    asked_at: datetime


class SubAgentRun(BaseModel):
    """An open run of a sub-agent."""

    id: str
    agent: str
    phase: Phase
    reason: Reason | None
    waiting: Waiting | None


class RunInfo(BaseModel):
    """Where a run stands."""

    id: str
    agent: str
    phase: Phase
    current_state: str
    steps: int
    principal: Principal
    input_tokens: int
    output_tokens: int
    cost: float | None  # what its model calls cost, or `None` if a price was not known
    reason: Reason | None  # why it is parked
    failure: Failure | None  # why it ended without an output
    output: Any = None  # its output, or a conversation's latest reply. Lists leave it out
    messages_waiting: bool  # whether it has messages that it has not yet taken up
    created_at: datetime
    updated_at: datetime
    pruned_at: datetime | None
    parent: str | None  # the run that this one is a sub-agent of
    child: str | None  # the id of the sub-agent's run that it waits for
    # The hold, pause, pending result or other run's write that it waits for.
    waiting: Waiting | None = None
    writes: list[Write] = []  # its writes and its sub-agents', oldest first. Lists leave them out
    undo: str | None = None  # the latest run that undoes its writes, or will once it has ended
    undoing: bool = False  # whether the run in `undo` has yet to end
    undo_of: str | None = None  # the run whose writes this one undoes
    cancelling: CancelRequest | None = None  # the request to stop, until the run has stopped
    in_doubt: bool = False  # whether it has ended with a write whose outcome is still unknown
    sub_agents: list[SubAgentRun] = []  # the open runs that work for it, parked ones first
    erased_at: datetime | None = None
    session: str | None = None  # the name of its session, if it is a call through a gateway
    variant: str | None = None  # the variant of its agent, or `None` for the default
    dry_run: bool = False
    recorded_run: str | None = None  # the run that this one evaluates a change on


class Event(BaseModel):
    """One event of a run. docs/reference/journal.md describes its fields and types."""

    seq: int
    step: int
    event_type: str
    tool_name: str | None
    input_payload: Any
    output_payload: Any
    execution_duration_ms: int | None
    verified: bool
    created_at: datetime


class Change(BaseModel):
    """A recorded verdict that the agent's present guards would not give."""

    run_id: str
    step: int
    slot: int  # the call's place in its step
    tool: str
    arguments: Any
    written: bool  # whether the call was a write that was applied, or may have been
    was: str  # the recorded verdict
    now: str  # the verdict that it would get now
    rule: str | None
    message: str
    shadow: bool  # whether the rule that objects is in shadow


class Backtest(BaseModel):
    """The result of a backtest."""

    runs: int  # how many runs were checked
    calls: int  # how many calls were checked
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
    runs.c.erased_at,
    runs.c.parent_id.label("parent"),
    select(_CHILDREN.c.id)
    .where(_CHILDREN.c.parent_id == runs.c.id, _CHILDREN.c.ended_at.is_(None))
    .limit(1)
    .label("child"),
    runs.c.cost,
    undo_rows.latest_of(runs.c.id).label("undo"),
    undo_rows.is_open_for(runs.c.id).label("undoing"),
    exists()
    .where(messages.c.run_id == runs.c.id, QUEUED, runs.c.ended_at.is_(None))
    .label("messages_waiting"),
    select(func.to_jsonb(cancels.table_valued()))
    .where(cancels.c.run_id == runs.c.id, runs.c.ended_at.is_(None))
    .label("cancelling"),
)


_RUN = _RUNS.add_columns(runs.c.output, runs.c.mask).where(runs.c.id == bindparam("family_of"))
_RUN_WITH_WRITES = _RUN.add_columns(writes.AS_JSON.label("written"))


def run(db: Connection, run_id: str, masked: bool = False, with_writes: bool = True) -> RunInfo:
    query = _RUN_WITH_WRITES if with_writes else _RUN
    if (row := db.execute(query, {"family_of": clean(run_id)}).first()) is None:
        raise NoSuchRun(run_id)
    output = Mask(row.mask).output(row.output) if masked else row.output
    made = writes.rows(row.written if with_writes else None)
    # A run with no undo and no relative is spared the statement.
    may_be_undone = row.undo or row.parent or any(each.run_id != row.id for each in made)
    undoing = writes.undoing(db, made) if may_be_undone else ()
    listed = writes.shown(made, bool(row.undo) and not row.undoing, undoing)
    info = _run_info(row._asdict() | {"output": output, "writes": listed})
    return _completed(db, [info])[0] if with_writes else info


def shown_run(db: Connection, run_id: str, masked: bool) -> RunInfo:
    """For a person: with the arguments of its agent's writes in their declared order."""
    info, ordered = run(db, run_id, masked), registry.argument_order(db)
    for write in info.writes:
        write.arguments = ordered(info.agent, write.tool, write.arguments)
    return info


def runs_by_id(db: Connection, ids: Collection[str]) -> dict[str, RunInfo]:
    return {info.id: info for info in _listed(db, _RUNS.where(runs.c.id.in_(ids)))}


def _listed(db: Connection, query: Select[*tuple[Any, ...]]) -> list[RunInfo]:
    return _completed(db, [_run_info(row._asdict()) for row in db.execute(query)])


def _completed(db: Connection, found: list[RunInfo]) -> list[RunInfo]:
    """Add what few runs have, so that the others are spared its statements."""
    if parents := {info.id: info for info in found if info.child}:
        family = run_rows.with_descendants(runs.c.id.in_(parents))
        below = select(*runs.c["id", "workflow_name", "context_snapshot", "ancestors"]).where(
            runs.c.id.in_(select(family.c.id)), runs.c.ended_at.is_(None)
        )
        order = (runs.c.phase != Phase.DEAD_LETTERED, runs.c.phase != Phase.AWAITING_APPROVAL)
        for row in db.execute(below.order_by(*order, runs.c.created_at)):
            state = State.model_validate(row.context_snapshot)
            sub_agent = SubAgentRun(**dict(state), id=row.id, agent=row.workflow_name)
            for id in parents.keys() & dict(row.ancestors or ()):
                parents[id].sub_agents.append(sub_agent)
    if ended := {x.id: x for x in found if x.failure and x.failure.type == doubts.FAILURE}:
        for id, tool, status in writes.once_in_doubt(db, ended):
            info = ended[id]
            message = doubts.restated(cast(Failure, info.failure).message, tool, status)
            info.failure = Failure(type=doubts.FAILURE, message=message)
            info.in_doubt = status in writes.UNSETTLED
    return found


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
    requester: str | None,
    prefix: str | None,
    session: str | None,
    dry_run: bool | None,
    since: datetime | None,
    until: datetime | None,
    after: str | None,
    limit: int,
) -> list[RunInfo]:
    if phase is not None and phase not in list(Phase):
        raise Invalid(f"There is no phase {phase!r}. The phases are: {', '.join(Phase)}.")
    order = (runs.c.created_at, runs.c.id)
    query = _RUNS.where(
        *matching({runs.c.workflow_name: agent, runs.c.phase: phase, TENANT: tenant})
    )
    if phase is not None and phase not in ENDED:
        query = query.where(runs.c.ended_at.is_(None))  # implied, but only this has an index
    if requester is not None:
        query = query.where(REQUESTER.in_(_pasted(requester)))
    if prefix and prefix.strip():
        query = query.where(
            or_(*(runs.c.id.startswith(x, autoescape=True) for x in _pasted(prefix)))
        )
    if session is not None:
        named = select(sessions.c.id).where(sessions.c.name.in_(_pasted(session)))
        its_calls = select(gateway_calls.c.run_id).where(gateway_calls.c.session_id.in_(named))
        query = query.where(runs.c.id.in_(its_calls))
    if dry_run is not None:
        query = query.where(runs.c.dry_run if dry_run else REAL)
    if since:
        query = query.where(runs.c.created_at >= since)
    if until:
        query = query.where(runs.c.created_at < until)
    if after is not None:
        last = select(*order).where(*matching({runs.c.id: after, TENANT: tenant}))
        query = query.where(tuple_(*order) < place(db, last))
    return _listed(db, query.order_by(*(column.desc() for column in order)).limit(limit))


def _pasted(text: str) -> set[str]:
    """With and without the spaces that copying picks up, since a real id may have them too."""
    return {clean(text), clean(text).strip()}


def place(db: Connection, last: Select[*tuple[Any, ...]]) -> tuple[Any, ...]:
    if (row := db.execute(last).first()) is None:
        raise Invalid("`after` is not an item of this list. Give the id of a page's last item.")
    return tuple(row)


def _run_info(row: dict[str, Any]) -> RunInfo:
    state = State.model_validate(row["context_snapshot"])
    about: dict[str, Any] = {
        "undo_of": state.config.undo_of or None,
        "session": state.config.session_name,
        "variant": state.config.variant or None,
        "dry_run": state.config.dry_run,
        "recorded_run": state.config.recorded_run or None,
    }
    return RunInfo(**dict(state) | row | about)


def list_events(
    db: Connection, run_id: str, after: int, limit: int | None = None, full: bool = False
) -> list[Event]:
    query = select(events).where(events.c.run_id == clean(run_id), events.c.seq > after)
    found = [row._asdict() for row in db.execute(query.order_by(events.c.seq).limit(limit))]
    requests.fill_in(db, clean(run_id), found, full)
    if full and found:
        long_values.fill_in(db, clean(run_id), found)
    return [Event(**event) for event in found]


def last_holds(db: Connection, run_id: str) -> dict[tuple[int, int], tuple[Any, datetime]]:
    """By step and slot: the latest verdict that put a call on hold, and its time."""
    query = (
        select(events.c.step, events.c.output_payload, events.c.created_at)
        .where(events.c.run_id == run_id, events.c.event_type == EventType.VERDICT.value)
        .where(events.c.output_payload["verdict"].astext == "hold")
        .order_by(events.c.seq)
    )
    return {(step, got["slot"]): (got, at) for step, got, at in db.execute(query)}
