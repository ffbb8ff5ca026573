"""The tables as queries see them. The migrations create them, with their constraints."""

import json
from dataclasses import fields
from datetime import datetime
from decimal import Decimal
from types import UnionType
from typing import Annotated, Any, TypeAlias, get_args, get_origin

import sqlalchemy
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    Integer,
    LargeBinary,
    MetaData,
    Numeric,
    Row,
    Table,
    Text,
    Uuid,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.types import TypeDecorator, TypeEngine

from interlock.contracts.verdicts import ApprovalRow
from interlock.journal.rows import GatewayCallRow, PauseRow, PendingRow, RunColumns, SessionRow
from interlock.text import dumps

SCHEMA = "interlock"
metadata = MetaData(schema=SCHEMA)

AnyRow = Row[*tuple[Any, ...]]
Connection: TypeAlias = sqlalchemy.Connection  # for other packages, which only pass it on


class Exact(TypeDecorator[Any]):
    """A JSON value kept as text, since JSONB loses key order and refuses NUL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Any) -> str | None:
        return None if value is None else dumps(value)

    def process_result_value(self, value: str | None, dialect: Any) -> Any:
        return None if value is None else json.loads(value)


def _table(table: str, /, **columns: TypeEngine[Any]) -> Table:
    return Table(table, metadata, *(Column(name, type) for name, type in columns.items()))


_TEXT, _INT, _BOOL, _EXACT = Text(), Integer(), Boolean(), Exact()
_AMOUNT = Numeric[Any]()
_TIME = DateTime(timezone=True)
_JSON = JSONB(none_as_null=True)
_BY_HINT: dict[Any, TypeEngine[Any]] = {
    str: _TEXT,
    int: _INT,
    bool: _BOOL,
    float: Double(),
    Decimal: _AMOUNT,
    datetime: _TIME,
    "exact": _EXACT,
    "big": BigInteger(),
}


def _columns(row: type) -> dict[str, TypeEngine[Any]]:
    """Whatever is no scalar is JSONB."""

    def column(hint: Any) -> TypeEngine[Any]:
        kinds = get_args(hint)[::-1] if get_origin(hint) in (Annotated, UnionType) else [hint]
        return next((_BY_HINT[kind] for kind in kinds if kind in _BY_HINT), _JSON)

    return {field.name: column(field.type) for field in fields(row)}


runs = _table("workflow_runs", **_columns(RunColumns), input=_EXACT, output=_EXACT)

approvals = _table("approvals", **_columns(ApprovalRow))

installation = _table("installation", id=_TEXT, sweep_at=_TIME, swept_to=_TIME)

agents = _table(
    "agents",
    task_queue=_TEXT,
    name=_TEXT,
    version=_TEXT,
    tools=_JSON,
    definitions=_JSON,
    description=_JSON,
    variant=_TEXT,
    seen_at=_TIME,
)
rollouts = _table(
    "rollouts",
    id=BigInteger(),
    agent=_TEXT,
    shares=_JSON,
    auto_stop=_BOOL,
    by=_TEXT,
    why=_TEXT,
    set_at=_TIME,
    tested=_JSON,
    alert=_JSON,
    alert_at=_TIME,
)


events = _table(
    "workflow_events",
    id=_TEXT,
    run_id=_TEXT,
    seq=_INT,
    step=_INT,
    event_type=_TEXT,
    tool_name=_TEXT,
    input_payload=_JSON,
    output_payload=_JSON,
    execution_duration_ms=_INT,
    verified=_BOOL,
    created_at=_TIME,
    hash=_TEXT,
    xid=BigInteger(),
)

transcript = _table(
    "transcript", run_id=_TEXT, seq=_INT, role=_TEXT, step=_INT, slot=_INT, body=_TEXT
)

chunks = _table(
    "chunks", run_id=_TEXT, seq=_INT, step=_INT, attempt=_INT, kind=_TEXT, text=_TEXT, upto=_INT
)

messages = _table(
    "messages",
    run_id=_TEXT,
    id=_TEXT,
    seq=_INT,
    closes=_BOOL,
    text=_EXACT,
    refusal=_TEXT,
    taken_at_position=_INT,
    files_waiting=_BOOL,
)

files = _table("files", digest=_TEXT, data=LargeBinary())

attachments = _table(
    "attachments",
    run_id=_TEXT,
    number=_INT,
    step=_INT,
    digest=_TEXT,
    name=_TEXT,
    media_type=_TEXT,
    size=_INT,
)

uploads = _table("uploads", digest=_TEXT, tenant=_TEXT, principal=_TEXT, created_at=_TIME)

calls = _table(
    "calls",
    run_id=_TEXT,
    step=_INT,
    slot=_INT,
    tool=_TEXT,
    raw=_EXACT,
    provider_id=_TEXT,
    arguments=_TEXT,
    digest=_TEXT,
    key=_TEXT,
    identity=_TEXT,
    effect=_TEXT,
    charges=_JSON,
    result=_TEXT,
    result_at=_TIME,
    repeat_of=_TEXT,
    edited=_BOOL,
    verified=_BOOL,
    answered=_BOOL,
    hearsay=_BOOL,
    proposed_at=_TIME,
)

attempts = _table(
    "attempts",
    token=_TEXT,
    run_id=_TEXT,
    key=_TEXT,
    number=_INT,
    generation=_INT,
    tool=_TEXT,
    worker=_TEXT,
    dispatched_at=_TIME,
    started_at=_TIME,
    deadline=_TIME,
    ended_at=_TIME,
    retry_at=_TIME,
    ending=_TEXT,
    error=_JSON,
    counted=_BOOL,
    cleared=_BOOL,
    dependency=_TEXT,
)

effects = _table(
    "effects",
    key=_TEXT,
    identity=_TEXT,
    near_identity=_TEXT,
    run_id=_TEXT,
    step=_INT,
    slot=_INT,
    tool=_TEXT,
    effect=_TEXT,
    arguments=_TEXT,
    status=_TEXT,
    created_at=_TIME,
    updated_at=_TIME,
    undone_at=_TIME,
    undone_by=_TEXT,
)

pending_calls = _table("pending_calls", **_columns(PendingRow))

pauses = _table("pauses", **_columns(PauseRow))

sessions = _table("sessions", **_columns(SessionRow))

session_entries = _table(
    "session_entries",
    session_id=_TEXT,
    seq=_INT,
    message_id=_TEXT,
    digest=_TEXT,
    body=_TEXT,
    run_id=_TEXT,
    source=_TEXT,
    undone=_BOOL,
    token=Uuid(),
)

gateway_calls = _table("gateway_calls", **_columns(GatewayCallRow))

gateway_requests = _table("gateway_requests", id=_TEXT, run_id=_TEXT, repeat=_BOOL)

paused_runs = _table(
    "paused_runs", run_id=_TEXT, pause_id=BigInteger(), since=_TIME, turn=_TIME, woken_at=_TIME
)

cancels = _table("cancels", run_id=_TEXT, by=_TEXT, why=_TEXT, asked_at=_TIME)

undos = _table("undos", id=_TEXT, run_id=_TEXT, number=_INT, admitted=_BOOL, tried_at=_TIME)

charges = _table("charges", key=_TEXT, quota=_TEXT, scope=_TEXT, amount=_AMOUNT, applied_at=_TIME)


budgets = _table(
    "budgets",
    scope=_TEXT,
    run_id=_TEXT,
    tokens=_AMOUNT,
    cost=_AMOUNT,
    seconds=_AMOUNT,
    extra_tokens=_AMOUNT,
    extra_cost=_AMOUNT,
    extra_seconds=_AMOUNT,
    created_at=_TIME,
)

holds = _table(
    "holds", token=_TEXT, scope=_TEXT, run_id=_TEXT, tokens=_AMOUNT, cost=_AMOUNT, deadline=_TIME
)

dead_letters = _table(
    "dead_letters",
    id=BigInteger(),
    run_id=_TEXT,
    reason=_TEXT,
    cause=_TEXT,
    tool=_TEXT,
    step=_INT,
    slot=_INT,
    snapshot=_JSON,
    automatic=_BOOL,
    resolution=_JSON,
    created_at=_TIME,
    resolved_at=_TIME,
)

breakers = _table(
    "breakers",
    name=_TEXT,
    task_queue=_TEXT,
    agent=_TEXT,
    failing=_JSON,
    failed_at=_TIME,
    opened_at=_TIME,
    began_at=_TIME,
    closed_at=_TIME,
    next_at=_TIME,
    probe=_TEXT,
    tenant=_TEXT,
)

throttles = _table("throttles", tool=_TEXT, next_at=_TIME)

unfinished_phases = _table(
    "unfinished_phases", run_id=_TEXT, position=_INT, starts=_INT, started_at=_TIME
)

# A trigger adds a row whenever a sampled run ends, parks or replies.
unsent_spans = _table(
    "unsent_spans",
    id=BigInteger(),
    run_id=_TEXT,
    seq=_INT,
    snapshot=_JSON,
    ended_at=_TIME,
    due_at=_TIME,
)

leases = _table("leases", worker=_TEXT, run_ids=_JSON, expires_at=_TIME)


reviews = _table(
    "reviews",
    id=_TEXT,
    run_id=_TEXT,
    change=_TEXT,
    refusal=_TEXT,
    questions=_JSON,
    created_at=_TIME,
    taken_at=_TIME,
)
