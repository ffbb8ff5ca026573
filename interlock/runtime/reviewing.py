"""Having a worker check an edit or a result, from a process that may not have the tools."""

import asyncio
import time
from functools import partial

from interlock.errors import Refused, Unreachable
from interlock.journal.database import Journal
from interlock.journal.stores import reviews
from interlock.journal.stores.reviews import Change, Finding

_PATIENCE = 50  # seconds: proxies give up on a request after about a minute


async def reviewed(journal: Journal, run_id: str, change: Change) -> Finding | None:
    """None if no worker is up. Raises Refused."""
    id = await journal.transact(partial(reviews.ask, run_id=run_id, change=change))
    give_up = time.monotonic() + _PATIENCE
    try:
        while (found := await journal.transact(partial(reviews.finding, id=id))) is None:
            if not await journal.transact(partial(reviews.can_be_answered, run_id=run_id)):
                return None
            if time.monotonic() > give_up:
                raise Unreachable(
                    f"No worker checked this within {_PATIENCE} s, so nothing was changed. "
                    "See the workers' logs, and try again."
                )
            await asyncio.sleep(0.1)
    finally:
        await journal.transact(partial(reviews.forget, id=id))
    if found.refusal:
        what = "edit" if change.result is None else "result"
        raise Refused(f"The {what} is refused, and the call still waits. {found.refusal}")
    return found
