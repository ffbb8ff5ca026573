"""Resuming the runs that parked in an outage that has ended."""

import asyncio
from functools import partial

from interlock.errors import Refused
from interlock.journal.queries import background
from interlock.journal.stores import letter_rows
from interlock.runs import redrives
from interlock.runtime.shared import Runtime

_REDRIVES_A_SECOND = 10


async def redrive(runtime: Runtime, agent: str) -> int:
    """Retry some of the runs that parked in an outage that has ended. The sweeper wakes them."""
    letters = await runtime.journal.transact(
        lambda db: background.redrivable(db, runtime.task_queue, agent, limit=50)
    )
    for letter, run_id in letters:
        decision = redrives.Decision("interlock", "The dependency has recovered.", letter)
        try:
            await runtime.journal.update(run_id, partial(redrives.retry, decision=decision))
        except Refused:
            await runtime.journal.transact(partial(letter_rows.leave_to_operators, letter=letter))
        await asyncio.sleep(1 / _REDRIVES_A_SECOND)
    return len(letters)
