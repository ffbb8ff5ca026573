"""What `client.stats` returns. A rate is None when there was nothing to take it of."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate
from typing import Literal, Self

from pydantic import BaseModel

from interlock.core import drift
from interlock.core.drift import Measure, Sample
from interlock.core.machine import WORKING, Phase

TIMED = (*WORKING, Phase.AWAITING_APPROVAL, Phase.AWAITING_INPUT, Phase.DEAD_LETTERED)


class Spread(BaseModel):
    """Exact percentiles, by nearest rank."""

    count: int
    mean: float
    p50: int
    p95: int
    p99: int
    max: int

    @classmethod
    def of(cls, values: Sequence[int]) -> Self | None:
        if not values:
            return None
        # Counted and not sorted: there may be millions, but few distinct ones.
        counts, size = Counter(values), len(values)
        distinct = sorted(counts)
        ranks = list(accumulate(map(counts.__getitem__, distinct)))
        p50, p95, p99 = (
            distinct[bisect_left(ranks, math.ceil(size * percent / 100))]
            for percent in (50, 95, 99)
        )
        return cls(count=size, mean=sum(values) / size, p50=p50, p95=p95, p99=p99, max=distinct[-1])


class Totals(BaseModel):
    started: int = 0
    completed: int = 0
    failed: int = 0  # or cancelled
    parked: int = 0  # times that a run parked
    steps: int = 0
    tool_calls: int = 0  # that the guardrail decided
    denials: int = 0
    tokens: int = 0
    cost: float = 0  # of the model calls whose price is known
    unpriced: int = 0  # the others
    phase_seconds: dict[Phase, float] = dict.fromkeys(TIMED, 0)  # counted when a run leaves it


class Bucket(Totals):
    start: datetime


class Overview(BaseModel):
    since: datetime
    until: datetime
    open_runs: dict[Phase, int]  # these three are as of now, whatever the period
    approvals_waiting: int
    open_dead_letters: int
    totals: Totals
    bottleneck: Phase | None  # the working phase that took the most time
    bucket_seconds: int
    series: list[Bucket]  # oldest first, with no gaps; the first and the last may be partial


class ToolStats(BaseModel):
    tool: str
    tool_calls: int
    denial_rate: float | None
    error_rate: float | None  # of attempts
    verification_rate: float | None
    latency_ms: Spread | None  # of attempts


class Version(BaseModel):
    version: str
    started: int
    first_seen: datetime
    last_seen: datetime


class AgentStats(BaseModel):
    agent: str
    totals: Totals
    bottleneck: Phase | None
    denial_rate: float | None
    verification_rate: float | None
    idle_token_share: float | None  # spent on steps that changed nothing
    model_latency_ms: Spread | None
    run_ms: Spread | None  # this and the next three are of completed runs, from start to end
    run_steps: Spread | None
    run_tokens: Spread | None
    run_cost: float | None  # the mean, of those whose price is known
    tools: list[ToolStats]  # most called first
    versions: list[Version]  # oldest first


class StatsReport(BaseModel):
    since: datetime
    until: datetime
    agents: list[AgentStats]


class Side(BaseModel):
    version: str | None
    since: datetime
    until: datetime
    runs: int  # that were compared


Draw = tuple[Side, list[Sample]]


class Comparison(BaseModel):
    agent: str
    tenant: str | None
    verdict: Literal["drift", "no_drift", "too_few_runs"]
    before: Side
    after: Side
    measures: list[Measure]  # none, with too few runs

    @classmethod
    def of(cls, agent: str, tenant: str | None, before: Draw, after: Draw) -> Self:
        measures = drift.compare(before[1], after[1])
        drifted = any(measure.drifted for measure in measures)
        return cls(
            agent=agent,
            tenant=tenant,
            verdict="drift" if drifted else "no_drift" if measures else "too_few_runs",
            before=before[0],
            after=after[0],
            measures=measures,
        )


def bottleneck(totals: Totals) -> Phase | None:
    slowest = max(WORKING, key=totals.phase_seconds.__getitem__)
    return slowest if totals.phase_seconds[slowest] else None
