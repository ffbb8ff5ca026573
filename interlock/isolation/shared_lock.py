"""A lock that many may share, or one may have alone. It is given out in order of asking."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class SharedLock:
    def __init__(self) -> None:
        self._next = asyncio.Lock()
        self._sharing = 0
        self._unshared = asyncio.Event()

    @asynccontextmanager
    async def shared(self) -> AsyncIterator[None]:
        async with self._next:
            self._sharing += 1
            self._unshared.clear()
        try:
            yield
        finally:
            self._sharing -= 1
            if not self._sharing:
                self._unshared.set()

    @asynccontextmanager
    async def alone(self) -> AsyncIterator[None]:
        async with self._next:
            if self._sharing:
                await self._unshared.wait()
            yield
