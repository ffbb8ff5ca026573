"""Polling for events and for text. Each look gives what is new, if anything, and a cursor."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from functools import partial
from typing import TypeVar

from interlock.journal.database import Journal
from interlock.journal.queries import feed
from interlock.journal.queries.feed import Update
from interlock.journal.stores import chunks
from interlock.journal.stores.chunks import Chunk

T = TypeVar("T")
Looks = AsyncGenerator[tuple[list[T], str]]

_PAUSE = 0.05
_LOOKS_PER_SECOND = 100  # of all of a client's watchers together


class Feeds:
    """A poll raises Unreachable once Postgres has been down for `retry_for` seconds."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._watchers = 0

    def events(
        self,
        run_id: str | None = None,
        *,
        agent: str | None = None,
        tenant: str | None = None,
        cursor: str | None = None,
        retry_for: float = 0,
    ) -> Looks[Update]:
        read = partial(feed.read, run_id=run_id, agent=agent, tenant=tenant)
        return self._poll(read, feed.PAGE, cursor, retry_for)

    def text(
        self, run_id: str, *, cursor: str | None = None, retry_for: float = 0, masked: bool = False
    ) -> Looks[Chunk]:
        read = partial(chunks.read, run_id=run_id, masked=masked)
        return self._poll(read, chunks.PAGE, cursor or "0", retry_for)

    async def _poll(
        self,
        read: Callable[..., tuple[list[T], str, bool]],
        page: int,
        cursor: str | None,
        retry_for: float,
    ) -> Looks[T]:
        self._watchers += 1
        try:
            while True:
                look = partial(read, cursor=cursor)
                found, cursor, ended = await self._journal.transact(look, retry_for)
                yield found, cursor
                if len(found) < page:
                    if ended:
                        return
                    await asyncio.sleep(max(_PAUSE, self._watchers / _LOOKS_PER_SECOND))
        finally:
            self._watchers -= 1
