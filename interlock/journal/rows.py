"""Typed rows. tables.py makes the tables of these from their fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, TypeVar

from interlock.contracts.payloads import GatewayCall, Principal, Start, safe_name

T = TypeVar("T")

ExactJson = Annotated[Any, "exact"]


@dataclass
class RunColumns:
    """Of `workflow_runs`, without the input and the output, which may be large."""

    id: str
    workflow_name: str
    current_state: str
    phase: str
    idempotency_key: str
    step_count: int
    max_steps: int
    context_snapshot: dict[str, Any]
    principal: dict[str, Any]
    started_by: str | None
    fingerprint: str
    namespace_id: str
    task_queue: str
    execution: str
    agent_version: str
    model: str
    events: int
    head: str
    entries: int
    mask: ExactJson
    asked: bool
    context_tokens: Annotated[int, "big"]
    cost: Decimal | None
    worked: float
    billed: float
    parent_id: str | None
    ancestors: list[list[str]] | None  # of a sub-agent's run: [id, agent] of each, from the root
    forked_from: list[str] | None  # of a fork: the ids of the runs that it descends from
    dry_run: bool | None
    recorded_run: str | None
    chunks: int
    traceparent: str | None
    unobserved: int | None  # the first event that no worker has seen, such as an operator's
    tallied: bool  # it has ended or waits, and the statistics have counted all of it
    erased_at: datetime | None  # it then counts as pruned too
    pruned_at: datetime | None
    pruned_events: int  # a later event, such as a refused message, links on from these two
    pruned_head: str
    wake_at: datetime | None
    phase_at: datetime
    progress_at: datetime
    checked_at: datetime
    created_at: datetime
    updated_at: datetime
    ended_at: datetime | None


@dataclass
class RunRow(RunColumns):
    """With what is read in the same statement."""

    version: str  # any update of the row changes it
    now: datetime
    unhealthy: list[str]  # the dependencies whose breakers are not at rest
    any_pause: bool  # if this is out of date, the schema refuses an attempt that is paused


@dataclass(frozen=True)
class PauseRow:
    """Of `pauses`. An agent, a tool or a tenant of None is any."""

    id: Annotated[int, "big"]
    agent: str | None
    tool: str | None
    tenant: str | None
    writes: bool  # it lets reads through
    by: str
    why: str
    paused_at: datetime
    resumed_at: datetime | None
    resumed_by: str | None
    resumed_why: str | None


@dataclass(frozen=True)
class PendingRow:
    """Of `pending_calls`. The run and its call are NULL until a tool has returned the reference."""

    id: Annotated[int, "big"]
    tenant: str
    tool: str
    reference: str
    run_id: str
    step: int
    slot: int
    key: str
    token: str  # of the attempt that returned the reference
    early: ExactJson  # the deliveries that came before that, each with its time
    heard: list[str]  # the digests of those that were recorded
    created_at: datetime


@dataclass(frozen=True)
class SessionRow:
    """Of `sessions`."""

    id: str
    owner: str
    generation: int
    name: str | None
    entries: int
    last_write: int
    writer: str | None
    writer_due: bool
    changes: int
    gap: str | None
    refusals: dict[str, int]
    mask: ExactJson
    used_at: datetime
    principal: str | None  # an id. It is None, like the tenant, once the session is erased.
    tenant: str | None


@dataclass(frozen=True)
class GatewayCallRow:
    """Of `gateway_calls`."""

    run_id: str
    session_id: str
    owner: str
    gateway: str
    task_queue: str
    principal: dict[str, Any]
    caller: str
    digest: str
    tool: str
    arguments: ExactJson  # their text, until the run has them
    writes: bool
    answer_due: datetime
    told: str | None
    settled: bool
    created_at: datetime
    tried_at: datetime

    @property
    def start(self) -> Start:
        call = GatewayCall(tool=safe_name(self.tool), digest=self.digest, owner=self.owner)
        principal = Principal.model_validate(self.principal)
        return Start(agent=self.gateway, input=None, principal=principal, call=call)


def copied(row: T, **changes: Any) -> T:
    """As `dataclasses.replace`, at a tenth of its cost. A step copies some thirty rows."""
    twin = object.__new__(type(row))
    vars(twin).update(vars(row), **changes)
    return twin


def root_of(run_id: str, ancestors: Sequence[Sequence[Any]] | None) -> str:
    """The run that a sub-agent works for, or else this one."""
    root: str = ancestors[0][0] if ancestors else run_id
    return root
