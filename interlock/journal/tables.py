"""The tables as queries see them. The migrations create them, with their constraints."""

import json
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    Integer,
    MetaData,
    Numeric,
    Row,
    Table,
    Text,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.types import TypeDecorator, TypeEngine

from interlock.core.text import dumps

SCHEMA = "interlock"
metadata = MetaData(schema=SCHEMA)

AnyRow = Row[*tuple[Any, ...]]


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

installation = _table("installation", id=_TEXT, sweep_at=_TIME, swept_to=_TIME)

agents = _table("agents", task_queue=_TEXT, name=_TEXT, version=_TEXT, tools=_JSON, seen_at=_TIME)

runs = _table(
    "workflow_runs",
    id=_TEXT,
    workflow_name=_TEXT,
    current_state=_TEXT,
    phase=_TEXT,
    idempotency_key=_TEXT,
    step_count=_INT,
    max_steps=_INT,
    context_snapshot=_JSON,
    principal=_JSON,
    input=_EXACT,
    output=_EXACT,
    fingerprint=_TEXT,
    namespace_id=_TEXT,
    task_queue=_TEXT,
    execution=_TEXT,
    agent_version=_TEXT,
    model=_TEXT,
    events=_INT,
    head=_TEXT,
    entries=_INT,
    mask=_EXACT,
    asked=_BOOL,
    context_tokens=BigInteger(),
    cost=_AMOUNT,
    worked=Double(),
    billed=Double(),
    parent_id=_TEXT,
    ancestors=_JSON,  # of a sub-agent's run: [id, agent] of each, from the root
    forked_from=_JSON,  # of a fork: the ids of the runs that it descends from
    chunks=_INT,
    traceparent=_TEXT,
    unobserved=_INT,  # the first event that no worker has seen, such as an operator's decision
    tallied=_BOOL,  # it has ended or waits, and the statistics have counted all of it
    pruned_at=_TIME,
    pruned_events=_INT,  # a later event, such as a refused message, links on from these two
    pruned_head=_TEXT,
    wake_at=_TIME,
    phase_at=_TIME,
    progress_at=_TIME,
    checked_at=_TIME,
    created_at=_TIME,
    updated_at=_TIME,
    ended_at=_TIME,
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
)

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
    run_id=_TEXT,
    step=_INT,
    slot=_INT,
    tool=_TEXT,
    effect=_TEXT,
    arguments=_TEXT,
    status=_TEXT,
    created_at=_TIME,
    updated_at=_TIME,
)

charges = _table("charges", key=_TEXT, quota=_TEXT, scope=_TEXT, amount=_AMOUNT, applied_at=_TIME)

approvals = _table(
    "approvals",
    id=_TEXT,
    run_id=_TEXT,
    step=_INT,
    slot=_INT,
    tool=_TEXT,
    arguments=_JSON,
    binding=_TEXT,
    digest=_TEXT,
    reasons=_JSON,
    status=_TEXT,
    edited=_BOOL,
    decided_by=_TEXT,
    why=_TEXT,
    created_at=_TIME,
    expires_at=_TIME,
    notified_at=_TIME,
    decided_at=_TIME,
    used_at=_TIME,
)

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
)

throttles = _table("throttles", tool=_TEXT, next_at=_TIME)
