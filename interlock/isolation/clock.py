"""A clock that stands still while its event loop cannot run."""

import asyncio
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_TICK = 0.1


class Clock:
    """A timeout on this clock is not used up by a stall that something else has caused."""

    def __init__(self, tolerance: float = 2 * _TICK) -> None:
        self._tolerance = tolerance  # the longest gap between two ticks that is no stall
        # One value, so that any thread reads a pair that belongs together.
        self._ticked_and_lost = math.inf, 0.0

    def now(self) -> float:
        now = time.monotonic()
        return now - self._lost_by(now)

    @property
    def lost(self) -> float:
        """The seconds of all stalls so far."""
        return self._lost_by(time.monotonic())

    @property
    def stalled_for(self) -> float:
        return max(time.monotonic() - self._ticked_and_lost[0] - _TICK, 0)

    def _lost_by(self, now: float) -> float:
        ticked, lost = self._ticked_and_lost
        return lost + max(now - ticked - self._tolerance, 0)

    @contextmanager
    def following(self, loop: asyncio.AbstractEventLoop) -> Iterator[None]:
        """Outside this block the clock never stands still."""
        over = False

        def tick() -> None:
            # The loop's time may be this clock, which stops soon after a tick. If it were read
            # after a stall below, the next tick would be due at a time that never comes.
            due = loop.time() + _TICK
            now = time.monotonic()
            self._ticked_and_lost = math.inf if over else now, self._lost_by(now)
            if not over:
                loop.call_at(due, tick)

        loop.call_soon_threadsafe(tick)
        try:
            yield
        finally:
            over = True
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(tick)
