"""Stopping the rollout of a variant that the drift test finds worse than the default.

A variant is tested a fixed number of times, each when its runs have doubled. Testing it again and
again would in time stop any variant.
"""

import asyncio
import logging
import uuid
from functools import partial

from interlock.journal.queries import stats
from interlock.journal.stores import rollout_rows
from interlock.journal.tables import AnyRow, Connection
from interlock.runtime.shared import Runtime
from interlock.stats.drift import MIN_RUNS
from interlock.stats.reports import Comparison, Draw

TESTED_AT = tuple(MIN_RUNS * 2**n for n in range(6))  # runs of the variant

log = logging.getLogger("interlock")


async def check(runtime: Runtime) -> None:
    journal = runtime.journal
    for agent, variant in runtime.agents.variants:
        if due := await journal.read(partial(_due, agent=agent, variant=variant)):
            rollout, runs, drawn = due
            found = await asyncio.to_thread(Comparison.of, agent, None, *drawn)
            if why := await journal.transact(
                partial(_decide, tested=rollout, runs=runs, found=found)
            ):
                log.warning("The rollout of %s was stopped. %s", agent, why)
    if runtime.agents.variants:
        await _send_alerts(runtime)


async def _send_alerts(runtime: Runtime) -> None:
    journal = runtime.journal
    for id, alert in await journal.transact(rollout_rows.take_alerts):
        if runtime.webhook and (problem := await runtime.webhook.send(**alert)):
            log.warning("The alert about a stopped rollout was not delivered: %s.", problem)
        else:
            await journal.transact(partial(rollout_rows.alert_sent, id=id))


def _due(db: Connection, agent: str, variant: str) -> tuple[AnyRow, int, tuple[Draw, Draw]] | None:
    rollout = rollout_rows.in_force(db, agent)
    if not (rollout and rollout.auto_stop and rollout.shares.get(variant)):
        return None
    if not (ahead := [n for n in TESTED_AT if n > rollout.tested.get(variant, 0)]):
        return None
    if (runs := stats.count_of_variant(db, agent, variant, rollout.set_at)) < ahead[0]:
        return None
    drawn = stats.draw_variant(db, agent, variant, rollout.set_at, stats.ASSIGNED)
    return (rollout, runs, drawn) if drawn[0][0].runs >= MIN_RUNS else None


def _decide(db: Connection, tested: AnyRow, runs: int, found: Comparison) -> str | None:
    """Of the workers that have made the same test, only the first counts."""
    variant, rollout = found.after.variant or "", rollout_rows.lock(db, found.agent)
    if rollout is None or (rollout.id, rollout.tested) != (tested.id, tested.tested):
        return None
    rollout_rows.note_test(db, rollout.id, rollout.tested | {variant: runs})
    if not (worse := [f"{each.name}, {each}" for each in found.measures if each.worse]):
        return None
    why = f"Variant {variant} is worse than the default, in {runs} runs: {'; '.join(worse)}."
    alert = {
        "id": f"msg_{uuid.uuid4().hex}",
        "kind": "rollout.stopped",
        "text": f"Interlock, agent {found.agent}: a rollout has stopped itself. {why} See: "
        f"interlock stats --by-variant --agent {found.agent}",
        "data": found.model_dump(mode="json"),
    }
    shares = rollout.shares | {variant: 0}
    rollout_rows.add(
        db, agent=found.agent, shares=shares, auto_stop=True, by="interlock", why=why, alert=alert
    )
    return why
