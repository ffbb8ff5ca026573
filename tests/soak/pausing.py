"""Pausing for a while, and the check that no covered write reached the ledger meanwhile."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

from interlock import NotFound
from tests.soak.users import insist


@dataclass
class Pause:
    scope: dict
    at: float  # when `pause` had returned
    until: float  # when `resume` was about to be called
    begun: int = 0  # writes that were under way
    in_flight: tuple = ()  # the keys of those that `pause` said might yet arrive
    waiting: int = 0  # runs


async def pause_for(client, seconds, scope, wait, per_second=10):
    paused = await insist(client.pause, **scope, why="A drill.", by="soak", wait=wait)
    began = time.time()
    await asyncio.sleep(seconds)
    keys = tuple(write.key for write in paused.in_flight if write.status == "in_flight")
    made = Pause(scope, began, time.time(), len(paused.in_flight), keys)
    with suppress(NotFound):  # the answer to an earlier try was lost
        resumed = await insist(client.resume, **scope, by="soak", per_second=per_second)
        made.waiting = resumed.pause.waiting
    return made


def writes_during_a_pause(e):
    writes = [visit for visit in e.visits if visit.role in ("pay", "undo")]
    for pause in e.pauses:
        announced = set(pause.in_flight)
        for visit in (each for each in writes if pause.at < each.at < pause.until):
            job = e.job_of(visit.run)
            about = {"tool": job.tool_for(visit.order_id), "tenant": job.tenant, "writes": True}
            if pause.scope.items() <= about.items() and visit.call not in announced:
                yield f"{visit.run}: {visit.at - pause.at:.3f} s into a pause of {pause.scope}"
            announced.discard(visit.call)  # its retry was not under way
