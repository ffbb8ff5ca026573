"""The numbers of `interlock stats`."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from interlock.client.stats import DAY, MAX_PERIOD, WEEK
from interlock.console.asking import Filter, Viewer
from interlock.stats.reports import Comparison, Overview, StatsReport

router = APIRouter(prefix="/stats", tags=["stats"])

Seconds = Annotated[
    int, Query(ge=1, le=MAX_PERIOD.days * 86400, description="A length of time in seconds.")
]
Version = Annotated[
    str | None, Query(max_length=1000, description="A version to compare. It implies `by=version`.")
]

_DAY, _WEEK = int(DAY.total_seconds()), int(WEEK.total_seconds())


@router.get("")
async def show_stats(
    asker: Viewer,
    period: Seconds = _DAY,
    agent: Filter = None,
    tenant: Filter = None,
    version: Filter = None,
) -> StatsReport:
    """Get latency, rates and cost for each agent that was active in the period, and its tools."""
    return await asker.client.stats.report(
        period, agent=agent, tenant=asker.tenant(tenant), version=version
    )


@router.get("/overview")
async def show_overview(
    asker: Viewer, period: Seconds = _DAY, agent: Filter = None, tenant: Filter = None
) -> Overview:
    """Get what is open now, and the totals of the period in buckets."""
    return await asker.client.stats.overview(period, agent=agent, tenant=asker.tenant(tenant))


@router.get("/compare")
async def compare(
    asker: Viewer,
    agent: Annotated[str, Query(min_length=1, max_length=1000)],
    by: Literal["period", "version", "variant"] = "period",
    period: Seconds = _DAY,
    baseline: Seconds = _WEEK,
    before: Version = None,
    after: Version = None,
    variant: Filter = None,
    tenant: Filter = None,
) -> Comparison:
    """Test for drift between two periods, two versions, or a variant and the default."""
    return await asker.client.stats.compare(
        agent,
        by=by,
        period=period,
        baseline=baseline,
        before=before,
        after=after,
        variant=variant,
        tenant=asker.tenant(tenant),
    )
