"""Following an action until it is known what became of it."""

import time
from collections.abc import Callable
from typing import TypeVar

from interlock.client.connection import Connection
from interlock.client.given import as_period
from interlock.client.waiting import polls
from interlock.core.policy import Duration
from interlock.journal.queries.outcomes import ActionOutcome
from interlock.journal.tables import Connection as Database

Told = TypeVar("Told", bound=ActionOutcome)


async def once_still(
    connection: Connection, read: Callable[[Database], list[Told]], wait: Duration
) -> list[Told]:
    """Read outcomes until none is moving, or for as long as `wait`."""
    give_up, ticks = time.monotonic() + as_period(wait, "wait").total_seconds(), polls()
    while True:
        await anext(ticks)
        found = await connection.journal.snapshot(read)
        moving = [each for each in found if each.moving]
        if not moving or time.monotonic() >= give_up:
            break
    if moving and wait and not await connection.temporal_is_up():
        for each in moving:
            each.moving = False
            each.message += " But it cannot move until Temporal answers again."
    return found
