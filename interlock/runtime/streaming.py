"""Passing a model's text on to the journal while the model writes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from interlock.errors import Unreachable
from interlock.journal.stores import chunks
from interlock.journal.transaction import RunTransaction
from interlock.runs import attempts
from interlock.runtime.shared import Runtime, run_id

_GATHER = 0.1  # seconds: at most ten commits a second, however fast the model is


class StreamedText:
    def __init__(self, key: str, token: str) -> None:
        self._key, self._token = key, token
        self._pieces: list[str] = []
        self._unwanted = False
        self._grown, self._loop = asyncio.Event(), asyncio.get_running_loop()

    def add(self, text: str) -> None:
        """From any thread."""
        if self._unwanted:
            raise ConnectionAbortedError("The attempt has been given up.")
        self._pieces.append(text)
        self._loop.call_soon_threadsafe(self._grown.set)

    def save(self, run: RunTransaction) -> None:
        if self._pieces and (attempt := attempts.find(run, self._key, self._token)):
            chunks.extend(run, attempt, "".join(self._pieces))
            self._unwanted = attempt.ending is not None

    @asynccontextmanager
    async def published(self, runtime: Runtime) -> AsyncIterator[None]:
        """The caller saves what is left, with the attempt's outcome."""
        over = asyncio.Event()

        async def publish() -> None:
            while await self._grown.wait() and not over.is_set():
                self._grown.clear()
                with suppress(Unreachable):  # viewers wait, and the model does not
                    await runtime.journal.update(run_id(), self.save)
                with suppress(TimeoutError):
                    await asyncio.wait_for(over.wait(), _GATHER)

        task = asyncio.create_task(publish())
        try:
            yield
        finally:
            over.set()
            self._grown.set()
            await task
