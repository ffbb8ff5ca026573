"""What `client.stats` returns. A rate is None when there was nothing to take it of."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate
from typing import Literal, Self

from pydantic import BaseModel

from interlock.contracts.machine import WORKING, Phase
from interlock.stats import drift
from interlock.stats.drift import Measure, Sample

TIMED = (*WORKING, Phase.AWAITING_APPROVAL, Phase.AWAITING_INPUT, Phase.DEAD_LETTERED)


class Spread(BaseModel):
    """The distribution of a measure. Its percentiles are exact, by nearest rank."""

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
    """What happened in a period."""

    started: int = 0
    completed: int = 0
    failed: int = 0  # runs that failed or were cancelled
    parked: int = 0  # how many times a run parked
    steps: int = 0
    tool_calls: int = 0  # calls on which the guardrail gave a verdict
    denials: int = 0
    tokens: int = 0
    cost: float = 0  # the cost of the model calls whose price is known
    unpriced: int = 0  # how many model calls had no known price
    # The time in each phase, which is counted when a run leaves it.
    phase_seconds: dict[Phase, float] = dict.fromkeys(TIMED, 0)


class Bucket(Totals):
    """The `Totals` of one part of a period."""

    start: datetime


class Overview(BaseModel):
    """What is open now, and the totals of a period."""

    since: datetime
    until: datetime
    # The open runs by phase. This and the next four are as of now, whatever the period.
    open_runs: dict[Phase, int]
    runs_waiting: int = 0  # how many are on hold, paused, or wait for a result or a write
    runs_in_outages: int = 0  # how many working runs have a target or a model that is down
    approvals_waiting: int
    open_dead_letters: int
    totals: Totals
    bottleneck: Phase | None  # the working phase that took the most time
    bucket_seconds: int
    # The buckets, oldest first and with no gaps. The first and the last may be partial.
    series: list[Bucket]


class ToolStats(BaseModel):
    """The statistics of one tool."""

    tool: str
    tool_calls: int
    denial_rate: float | None
    error_rate: float | None  # the share of attempts that failed
    verification_rate: float | None
    latency_ms: Spread | None  # the time that attempts took


class Version(BaseModel):
    """A version of an agent, and how many runs it started."""

    version: str
    started: int
    first_seen: datetime
    last_seen: datetime


class VariantStats(BaseModel):
    """The statistics of one variant of an agent, or of its default."""

    variant: str
    totals: Totals
    denial_rate: float | None
    run_ms: Spread | None  # this and the next two are of completed runs
    run_steps: Spread | None
    run_tokens: Spread | None


class AgentStats(BaseModel):
    """The statistics of one agent."""

    agent: str
    totals: Totals
    bottleneck: Phase | None
    denial_rate: float | None
    verification_rate: float | None
    idle_token_share: float | None  # the share of tokens spent on steps that changed nothing
    model_latency_ms: Spread | None
    # The time from start to end. This and the next three are of completed runs.
    run_ms: Spread | None
    run_steps: Spread | None
    run_tokens: Spread | None
    run_cost: float | None  # the mean cost of those whose price is known
    tools: list[ToolStats]  # its tools, with the most called first
    versions: list[Version]  # its versions, oldest first
    variants: list[VariantStats] = []  # the default and each variant, if any variant had a run


class StatsReport(BaseModel):
    """The statistics of a period, by agent."""

    since: datetime
    until: datetime
    agents: list[AgentStats]


class Side(BaseModel):
    """One of the two groups of runs in a comparison."""

    version: str | None
    variant: str | None = None  # in a comparison of variants
    since: datetime
    until: datetime
    runs: int  # how many runs were compared


Draw = tuple[Side, list[Sample]]


class Comparison(BaseModel):
    """The result of a test for drift."""

    agent: str
    tenant: str | None
    verdict: Literal["drift", "no_drift", "too_few_runs"]
    before: Side
    after: Side
    measures: list[Measure]  # what was compared. It is empty if there were too few runs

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
