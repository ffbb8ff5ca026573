"""A thread that notices a blocked event loop, names what blocks it, and limits the harm."""

import asyncio
import logging
import signal
import sys
import sysconfig
import threading
import traceback
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from itertools import takewhile
from pathlib import Path
from types import FrameType

from interlock.isolation.clock import Clock
from interlock.isolation.event_loop import EventLoop
from interlock.isolation.invocation import FREEZE_TOLERANCE

_PERIOD = 0.25
_STALL = 1  # seconds for which a loop may be blocked before that is logged
_INTERRUPT = signal.SIGURG  # which nothing else uses, and which by default does nothing
_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(__file__).parents[1]),
    "<",
)

log = logging.getLogger("interlock")

_current: ContextVar["Watchdog | None"] = ContextVar("watchdog", default=None)


class Watchdog:
    """One worker's two event loops. They are one and the same, unless the app has its own."""

    def __init__(self, app_loop: asyncio.AbstractEventLoop | None = None) -> None:
        self.worker = EventLoop(asyncio.get_running_loop())
        separate = app_loop not in (None, self.worker.loop)
        self.app = EventLoop(app_loop) if app_loop and separate else self.worker
        self.process = Clock(FREEZE_TOLERANCE)  # stands still only while no thread can run
        self._heartbeats: set[Callable[[], None]] = set()
        self._interrupts = False

    @staticmethod
    def current() -> "Watchdog":
        """Outside a worker, as in a backtest, it is one that watches nothing."""
        return _current.get() or Watchdog()

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        over = threading.Event()
        with ExitStack() as exits:
            if self.app is not self.worker:  # first, so that every tick is set by the new time
                self.app.loop.call_soon_threadsafe(self._take_charge)
            for each in {self.worker, self.app}:
                exits.enter_context(each.clock.following(each.loop))
                each.loop.call_soon_threadsafe(each.adopt)
            threading.Thread(
                target=asyncio.run, args=[self._watch(over)], name="watchdog", daemon=True
            ).start()
            exits.callback(over.set)
            exits.callback(_current.reset, _current.set(self))
            yield

    @contextmanager
    def standing_in(self, heartbeat: Callable[[], None]) -> Iterator[None]:
        """Call `heartbeat`, in this context, whenever the worker's loop is too blocked to."""
        self._heartbeats.add(beat := partial(copy_context().run, heartbeat))
        try:
            yield
        finally:
            self._heartbeats.discard(beat)

    @asynccontextmanager
    async def timeout(self, seconds: float | None) -> AsyncIterator[None]:
        """As `asyncio.timeout`, less the time in which the app's code could not run."""
        if seconds is None:
            yield
            return
        loop, clock = self.worker.loop, self.app.clock
        end = clock.now() + seconds
        timer: asyncio.TimerHandle

        def check() -> None:
            nonlocal timer
            if (left := end - clock.now()) > 0:
                timer = loop.call_later(max(left, 0.01), check)
            else:
                limit.reschedule(loop.time())

        async with asyncio.timeout(None) as limit:
            timer = loop.call_later(seconds, check)
            try:
                yield
            finally:
                timer.cancel()

    def _take_charge(self) -> None:
        """On a loop that is the app's alone."""
        # Or the timeouts of other tools' HTTP clients would all fire when a stall has ended.
        vars(self.app.loop)["time"] = self.app.clock.now
        if threading.current_thread() is threading.main_thread():
            signal.signal(_INTERRUPT, self._interrupt)
            self._interrupts = True

    def _interrupt(self, *_: object) -> None:
        if self._is_overdue():
            raise asyncio.CancelledError

    def _is_overdue(self) -> bool:
        stretch = self.app.running
        return stretch is not None and stretch.seconds > stretch.invocation.may_block_for

    async def _watch(self, over: threading.Event) -> None:
        told: dict[EventLoop, object] = {}
        with self.process.following(asyncio.get_running_loop()):
            while not over.is_set():
                frozen = self.process.lost
                await asyncio.sleep(_PERIOD)
                if frozen := self.process.lost - frozen:
                    log.warning(
                        "The whole worker stood still for %.0f s.", frozen + FREEZE_TOLERANCE
                    )
                    continue  # its loops have had no chance to run yet
                for each in {self.worker, self.app}:
                    cause = each.running or each
                    if each.clock.stalled_for <= _STALL:
                        told.pop(each, None)
                    elif told.get(each) is not cause and _report(each):
                        told[each] = cause
                if self.worker.clock.stalled_for > _STALL:
                    for beat in list(self._heartbeats):
                        beat()
                if self._interrupts and self.app.thread and self._is_overdue():
                    signal.pthread_kill(self.app.thread, _INTERRUPT)


def _report(blocked: EventLoop) -> bool:
    """Log what has the loop. Return False if that has only just got it."""
    stretch, frame = blocked.running, sys._current_frames().get(blocked.thread or 0)
    if frame is None or (stretch and stretch.seconds < _STALL):
        return False
    place = _place(frame)
    if stretch:
        stretch.invocation.blocked_at = place
        log.warning(
            "%s is blocking the event loop at %s, which holds up other runs. "
            "Await that work, or make the function a plain `def`.",
            stretch.invocation.name,
            place,
        )
    else:
        log.warning("The event loop has been busy for over %d s, now at %s.", _STALL, place)
    return True


def _place(innermost: FrameType) -> str:
    """The app's own line in the running task, and the deepest line of the app's under that."""
    frames = takewhile(
        lambda each: each[0].f_code is not asyncio.Handle._run.__code__,
        traceback.walk_stack(innermost),
    )
    stack = [f"{frame.f_code.co_filename}:{line}" for frame, line in frames]
    own = [each for each in stack if not each.startswith(_LIBRARIES)] or stack[:1]
    return ", in ".join(dict.fromkeys(own[-1:] + own[:1]))
