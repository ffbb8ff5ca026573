"""One call of one of the app's functions, and what it has cost the others."""

import asyncio
import logging
import math
import time
from contextlib import suppress
from typing import Any

from interlock.contracts.tasks import HEARTBEAT_TIMEOUT
from interlock.isolation.clock import Clock

# A process in which no thread could run for longer than this counts as frozen.
FREEZE_TOLERANCE = 2

log = logging.getLogger("interlock")


class Invocation:
    """Made on the worker's event loop. The function's own thread or loop reports to it."""

    def __init__(self, name: str, process: Clock) -> None:
        self.name = name
        self.process = process
        self.outcome: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self.outcome.add_done_callback(lambda done: done.cancelled() or done.exception())
        self.awaits = False  # it runs on an event loop, and so can be cancelled
        self.cancelled = False
        self.task: asyncio.Task[Any] | None = None
        self.blocked = 0.0  # seconds for which it has kept its event loop from other work
        self.blocked_at: str | None = None  # a file and a line
        self.may_block_for = math.inf  # before it is interrupted
        self.froze = 0.0  # seconds for which it has kept the whole process from other work

    def finish(self, value: Any = None, error: BaseException | None = None) -> None:
        """From any thread."""
        with suppress(RuntimeError):  # the worker has stopped
            self.outcome.get_loop().call_soon_threadsafe(self._settle, value, error)

    def _settle(self, value: Any, error: BaseException | None) -> None:
        if error is None:
            self.outcome.set_result(value)
        elif self.cancelled and isinstance(error, asyncio.CancelledError):
            self.outcome.cancel()
        else:
            self.outcome.set_exception(contained(error))


def contained(error: BaseException) -> Exception:
    """An ordinary exception in place of one that would end a task, a loop or the process."""
    if isinstance(error, Exception) and not isinstance(error, StopIteration):
        return error
    exited = isinstance(error, SystemExit)
    what = "called sys.exit()" if exited else f"raised {type(error).__name__}"
    ordinary = RuntimeError(f"the function {what}")
    ordinary.__cause__ = error
    return ordinary


class Stretch:
    """A time in which an invocation has a thread to itself: all of it, or up to its next await."""

    def __init__(self, invocation: Invocation) -> None:
        self.invocation = invocation
        self._began, self._cpu = time.monotonic(), time.thread_time()
        self._frozen = invocation.process.lost

    @property
    def seconds(self) -> float:
        """So far, less any time in which the whole process stood still."""
        return time.monotonic() - self._began - (self.invocation.process.lost - self._frozen)

    def end(self) -> float:
        """Return its seconds, with a freeze that it caused. Call it on the stretch's thread."""
        invocation, seconds = self.invocation, self.seconds
        frozen = invocation.process.lost - self._frozen
        # Only the thread that held the interpreter can have computed while the others stood still.
        if not frozen or time.thread_time() - self._cpu <= seconds:
            return seconds
        log.warning(
            "%s held Python's interpreter lock for %.0f s, which froze the whole worker.",
            invocation.name,
            frozen + FREEZE_TOLERANCE,
        )
        if frozen + FREEZE_TOLERANCE >= HEARTBEAT_TIMEOUT:
            invocation.froze += frozen + FREEZE_TOLERANCE
        return seconds + frozen
