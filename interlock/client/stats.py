"""`client.stats`."""

import asyncio
from collections.abc import Callable
from datetime import timedelta
from typing import Literal, TypeVar

from interlock.client.connection import Connection
from interlock.core.policy import Duration, seconds
from interlock.errors import Invalid, NotFound
from interlock.journal.queries import stats
from interlock.journal.queries.views import TENANT, matching
from interlock.journal.stores import registry, tallies
from interlock.journal.tables import Connection as Database
from interlock.stats.reports import Comparison, Draw, Overview, StatsReport
from interlock.text import clean

T = TypeVar("T")

DAY, WEEK = timedelta(days=1), timedelta(days=7)
MAX_PERIOD = timedelta(days=3650)


class Stats:
    """Statistics of agents, and tests for drift in their behaviour.

    Each method first counts any events that no worker has counted yet, so its answer is up to date.
    """

    def __init__(self, connection: Connection) -> None:
        self._journal = connection.journal

    async def overview(
        self, period: Duration = DAY, *, agent: str | None = None, tenant: str | None = None
    ) -> Overview:
        """Return what is open now, and the totals of the period in about 60 buckets."""
        span = _period(period)
        return await self._read(lambda db: stats.overview(db, span, agent, tenant))

    async def report(
        self,
        period: Duration = DAY,
        *,
        agent: str | None = None,
        tenant: str | None = None,
        version: str | None = None,
    ) -> StatsReport:
        """Return latency, rates and cost for each agent that was active, and for its tools."""
        span, wanted = _period(period), {"agent": agent, "tenant": tenant, "version": version}
        return await self._read(lambda db: stats.report(db, span, **wanted))

    async def compare(
        self,
        agent: str,
        *,
        by: Literal["period", "version", "variant"] = "period",
        period: Duration = DAY,
        baseline: Duration = WEEK,
        before: str | None = None,
        after: str | None = None,
        variant: str | None = None,
        tenant: str | None = None,
    ) -> Comparison:
        """Test for drift between the period and the `baseline` before it, or between versions.

        By default, `after` is the newest version and `before` is the one that came before it.
        Naming either implies `by="version"`. Versions are compared over `period` and `baseline`
        together, and so is a `variant` with the default. Naming one implies `by="variant"`.
        """
        if by not in ("period", "version", "variant"):
            raise Invalid(f"Compare by period, by version or by variant, not by {by!r}.")
        recent, earlier = _period(period), _period(baseline)

        def draw(db: Database) -> tuple[Draw, Draw]:
            if by == "variant" or variant is not None:
                chosen = _variant(agent, registry.variant_names(db, agent), variant)
                since = stats.now(db) - recent - earlier
                return stats.draw_variant(db, agent, chosen, since, *matching({TENANT: tenant}))
            if by == "period" and before is None and after is None:
                return stats.draw_periods(db, recent, earlier, agent=agent, tenant=tenant)
            until = stats.now(db)
            since = until - recent - earlier
            # A variant's version is no successor of the default's, so it must be named.
            known, variants = stats.versions(db, agent, tenant), registry.variants(db, agent)
            known = [each for each in known if not variants.get(each) or each in (before, after)]
            old, new = (
                stats.draw(db, since, until, agent=agent, tenant=tenant, version=v)
                for v in _pair(agent, known, before, after)
            )
            return old, new

        drawn = await self._read(draw)
        return await asyncio.to_thread(Comparison.of, clean(agent), clean(tenant), *drawn)

    async def _read(self, query: Callable[[Database], T]) -> T:
        await tallies.catch_up(self._journal)
        return await self._journal.transact(query)


def _period(period: Duration) -> timedelta:
    timed = isinstance(period, int | float | timedelta)
    if not (timed and 1 <= seconds(period) <= MAX_PERIOD.total_seconds()):
        raise Invalid(
            f"A period must be from one second to {MAX_PERIOD.days} days. In Python, give seconds "
            "or a timedelta."
        )
    return timedelta(seconds=seconds(period))


def _variant(agent: str, known: list[str], wanted: str | None) -> str:
    listed = f"The variants of {agent!r} are: {', '.join(known) or 'none'}."
    if wanted is None and len(known) != 1:
        raise Invalid(f"Name the variant to compare with the default. {listed}")
    if wanted is not None and wanted not in known:
        raise NotFound(f"There is no variant {wanted!r}. {listed}")
    return wanted or known[0]


def _pair(agent: str, known: list[str], before: str | None, after: str | None) -> tuple[str, str]:
    """A version that there is not yet is '', which no run has."""
    for version in (before, after):
        if version is not None and version not in known:
            raise NotFound(
                f"No run of version {version!r} of the agent {agent!r} has ended. "
                f"The latest versions with such runs: {', '.join(known[-5:]) or 'none'}."
            )
    after = after or ["", *known][-1]
    if before == after:
        raise Invalid(f"Both versions are {after}. Name two different ones.")
    return before or (["", *known][known.index(after)] if known else ""), after
