"""An event loop on which the app's async code runs, and which other threads can give work."""

import asyncio
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Generator
from concurrent.futures import Future
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import Context, ContextVar, copy_context
from typing import Any

from interlock.isolation.clock import Clock
from interlock.isolation.invocation import Invocation, Stretch, contained

_BRIEF = 0.1  # seconds between two awaits that do not count as blocking

_owner: ContextVar["tuple[EventLoop, Invocation] | None"] = ContextVar("owner", default=None)


class EventLoop:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        self.clock = Clock()
        self.thread: int | None = None
        self.running: Stretch | None = None  # what has the loop right now
        self._tasks: set[asyncio.Task[None]] = set()

    def adopt(self) -> None:
        """Call it on the loop, so that tasks which the app's functions start are watched too."""
        self.thread = threading.get_ident()
        if self.loop.get_task_factory() is None:
            self.loop.set_task_factory(_make_task)

    def start(self, invocation: Invocation, function: Callable[[], Awaitable[Any]]) -> None:
        async def run() -> None:
            _owner.set((self, invocation))
            try:
                if invocation.cancelled:  # while it waited for the loop
                    raise asyncio.CancelledError
                invocation.task = asyncio.current_task()
                value = await function()
            except BaseException as error:
                self.release()
                invocation.finish(error=error)
            else:
                self.release()
                invocation.finish(value)

        def begin() -> None:
            self._tasks.add(task := self.loop.create_task(_Watched(run(), self, invocation)))
            task.add_done_callback(self._tasks.discard)

        invocation.awaits = True
        self.loop.call_soon_threadsafe(begin)

    def release(self) -> None:
        """Whatever had the loop has let go of it."""
        stretch, self.running = self.running, None
        if stretch and (seconds := stretch.end()) > _BRIEF:
            stretch.invocation.blocked += seconds

    def cancel(self, invocation: Invocation) -> None:
        invocation.cancelled = True
        self.loop.call_soon_threadsafe(lambda: invocation.task and invocation.task.cancel())

    @asynccontextmanager
    async def holding(
        self, open: Callable[[AsyncExitStack], Awaitable[None]]
    ) -> AsyncIterator[None]:
        """Keep what `open` enters for the length of the block. One task enters and leaves it."""
        opened: Future[Context] = Future()
        over: Future[None] = Future()

        async def hold() -> None:
            async with AsyncExitStack() as stack:
                await open(stack)
                opened.set_result(copy_context())
                await asyncio.wrap_future(over)

        holder = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(hold(), self.loop))
        either: list[asyncio.Future[Any]] = [holder, asyncio.wrap_future(opened)]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if opened.done():  # or else it has failed, and raises below
                # Some libraries keep what was opened in a context variable, for tools to find.
                for variable, value in opened.result().items():
                    variable.set(value)
                yield
        finally:
            over.set_result(None)
            if not opened.done():
                holder.cancel()
            await holder


def _make_task(loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> "asyncio.Task[Any]":
    if (owner := _owner.get()) and asyncio.iscoroutine(work) and not isinstance(work, _Watched):
        work = _Watched(work, *owner)
    return asyncio.Task(work, loop=loop, **options)


class _Watched(Coroutine[Any, Any, Any]):
    """A coroutine that says when it has the loop, and that cannot stop the loop by raising."""

    def __init__(self, work: Any, on: EventLoop, invocation: Invocation) -> None:
        self._work, self._on, self._invocation = work, on, invocation

    def send(self, value: Any) -> Any:
        return self._resume(self._work.send, value)

    def throw(self, *error: Any) -> Any:
        return self._resume(self._work.throw, *error)

    def close(self) -> None:
        self._work.close()

    def __await__(self) -> Generator[Any, None, Any]:
        waiting: Generator[Any, None, Any] = self._work.__await__()
        return waiting

    def __getattr__(self, name: str) -> Any:
        return getattr(self._work, name)  # anyio and debuggers look at a task's frame

    def _resume(self, resume: Callable[..., Any], *arguments: Any) -> Any:
        self._on.running = Stretch(self._invocation)
        try:
            return resume(*arguments)
        except (SystemExit, KeyboardInterrupt) as error:
            raise contained(error) from error
        finally:
            self._on.release()
