"""Following replies as they are made. One query a tick serves all of a client's readers."""

import asyncio
import math
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import partial

from interlock.contracts.conversation import Frame, Part, frames
from interlock.errors import Unreachable
from interlock.journal.database import Journal
from interlock.journal.queries import conversation

_TICK = 0.05


class Turns:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._followed = Counter[str]()
        self._look: asyncio.Task[dict[str, frozenset[str]]] | None = None

    async def follow(self, run_id: str, message_id: str | None) -> AsyncGenerator[Frame]:
        known: list[Part] = []
        async with aclosing(self._changes(run_id)) as changes:
            async for _ in changes:
                read = partial(conversation.reply, run_id=run_id, message_id=message_id)
                message_id, reply = await self._journal.snapshot(read, retry_for=math.inf)
                for frame in frames(known, reply):
                    yield frame
                if reply.status != "working":
                    return
                known = reply.parts

    async def _changes(self, run_id: str) -> AsyncGenerator[None]:
        """At once, and then whenever the run may have changed."""
        self._followed[run_id] += 1
        try:
            yield
            seen = None
            while True:
                if self._look is None or self._look.done():
                    self._look = asyncio.create_task(self._versions())
                if (found := (await asyncio.shield(self._look)).get(run_id, seen)) != seen:
                    seen = found
                    yield
        finally:
            self._followed -= Counter([run_id])

    async def _versions(self) -> dict[str, frozenset[str]]:
        await asyncio.sleep(_TICK)
        if ids := [*self._followed]:
            with suppress(Unreachable):
                return await self._journal.read(partial(conversation.versions, run_ids=ids))
            await asyncio.sleep(1)
        return {}
