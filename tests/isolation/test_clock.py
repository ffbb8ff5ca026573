"""The clock of an app's loop, which that loop's own timers keep going."""

import asyncio
import itertools
import threading
import time

import pytest

from interlock.isolation.clock import Clock

STALL = 0.35  # longer than the clock runs on without a tick


async def timers_fire(loop):
    """It takes more than one tick to get through the sleep."""
    sleep = asyncio.run_coroutine_threadsafe(asyncio.sleep(0.5), loop)
    return (await asyncio.wait([asyncio.wrap_future(sleep)], timeout=20))[0]


@pytest.fixture
def app_loop():
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    yield loop
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.mark.parametrize("stalled_reading", range(6))
async def test_timers_go_on_wherever_a_stall_falls(app_loop, stalled_reading):
    clock, readings = Clock(), itertools.count()

    def now():
        if next(readings) == stalled_reading:
            time.sleep(STALL)
        return clock.now()

    app_loop.time = now
    with clock.following(app_loop):
        assert await timers_fire(app_loop)
