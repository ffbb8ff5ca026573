"""Drift alerts.

Each period is tested once, by one worker: testing a sliding window again and again would in time
flag any agent. An alert is stored before it is sent, so a retry has the same id and words.
"""

import asyncio
import logging
import uuid
from datetime import timedelta
from functools import partial
from typing import Any

from interlock.journal.database import Journal
from interlock.journal.queries import stats
from interlock.journal.stores import drift_checks, tallies
from interlock.journal.tables import AnyRow
from interlock.runtime.shared import Runtime
from interlock.stats.drift import Measure
from interlock.stats.reports import Comparison

_BASELINE = 7  # periods

log = logging.getLogger("interlock")


async def check(runtime: Runtime, period: timedelta) -> None:
    journal, webhook = runtime.journal, runtime.webhook
    for agent in runtime.agents:
        claimed = await journal.transact(partial(drift_checks.claim, agent=agent, period=period))
        if claimed is None:
            continue
        alert = claimed.unsent or await _test(journal, claimed, period)
        if alert and webhook and (problem := await webhook.send(**alert)):
            log.warning("The drift alert for %s was not delivered: %s.", agent, problem)
        else:
            await journal.transact(partial(drift_checks.release, claimed=claimed))


async def _test(journal: Journal, claimed: AnyRow, period: timedelta) -> dict[str, Any] | None:
    await tallies.catch_up(journal)
    drawn = await journal.transact(
        lambda db: stats.draw_periods(db, period, _BASELINE * period, agent=claimed.agent)
    )
    found = await asyncio.to_thread(Comparison.of, claimed.agent, None, *drawn)
    # A change goes on being flagged for as long as the baseline has runs from before it.
    since, until = found.before.since.timestamp(), found.after.until
    news = [x for x in found.measures if x.drifted and claimed.told.get(x.name, 0) < since]
    told = claimed.told | {measure.name: until.timestamp() for measure in news}
    alert = _alert(found, news) if news else None
    if not await journal.transact(
        lambda db: drift_checks.save(db, claimed, checked_at=until, told=told, unsent=alert)
    ):
        return None
    if alert:
        log.warning("%s", alert["text"])
    return alert


def _alert(found: Comparison, news: list[Measure]) -> dict[str, Any]:
    changes = "; ".join(f"{measure.name}, {measure}" for measure in news)
    hours = (found.after.until - found.after.since) // timedelta(hours=1)
    return {
        "id": f"msg_{uuid.uuid4().hex}",
        "kind": "drift.detected",
        "text": f"Interlock, agent {found.agent}: drift in {changes}. See: interlock stats "
        f"--drift --agent {found.agent} --since {hours}h --baseline {_BASELINE * hours}h",
        "data": found.model_dump(mode="json"),
    }
