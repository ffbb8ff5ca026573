"""A worker process that serves agents until it is told to stop.

The main thread's event loop is the app's. Temporal's worker and the journal have another thread,
which no tool can block.
"""

import asyncio
import gc
import logging
import signal
from collections.abc import Coroutine, Sequence
from concurrent.futures import Future
from contextlib import AsyncExitStack
from datetime import timedelta
from typing import Any

from temporalio.service import RPCError
from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from interlock.agents.agent import Agent
from interlock.errors import InterlockError, Unreachable
from interlock.isolation.clock import Clock
from interlock.journal.database import Journal
from interlock.journal.url import ReadOnly
from interlock.settings import Servers, Settings
from interlock.worker.plugin import InterlockPlugin

DRAIN = timedelta(seconds=30)
_STUCK = 60  # seconds for which the app's event loop may be blocked in a worker that is alive
_POLLS, _POLLS_FOR_NEW_WORK = 40, 2

log = logging.getLogger("interlock")


def stop_event() -> asyncio.Event:
    """Set by SIGTERM or Ctrl-C. A second one ends the process at once."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def requested() -> None:
        stop.set()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_DFL)

    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, requested)
    return stop


def run_main(main: Coroutine[Any, Any, None]) -> None:
    """As `asyncio.run`, but a callback or a task of the app's cannot end it by raising."""
    with asyncio.Runner() as runner:
        task = runner.get_loop().create_task(main)
        while not task.done():
            try:
                runner.get_loop().run_until_complete(task)
            except (SystemExit, KeyboardInterrupt) as error:
                if not task.done():
                    log.warning("The app raised %s. The worker goes on.", type(error).__name__)
        task.result()


async def serve(
    agents: Sequence[Agent], servers: Servers, settings: Settings, stop: asyncio.Event
) -> None:
    stopped: Future[None] = Future()
    work = _work(agents, servers, settings, asyncio.get_running_loop(), stopped)
    working = asyncio.create_task(asyncio.to_thread(asyncio.run, work))
    stopping = asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
    finally:
        stopping.cancel()
        stopped.set_result(None)
        await working


async def _work(
    agents: Sequence[Agent],
    servers: Servers,
    settings: Settings,
    app_loop: asyncio.AbstractEventLoop,
    stopped: Future[None],
) -> None:
    plugin = InterlockPlugin(agents, database_url=servers.database_url, app_loop=app_loop)
    worker = Worker(
        await servers.temporal(),
        task_queue=settings.task_queue,
        plugins=[plugin],
        graceful_shutdown_timeout=DRAIN,
        max_concurrent_activities=settings.concurrency,
        max_concurrent_local_activities=settings.concurrency,
        # A local activity keeps its workflow task open, and each poll holds a slot.
        max_concurrent_workflow_tasks=settings.concurrency + _POLLS,
        # Under overload, runs that are under way come first. Else their tasks would time out.
        workflow_task_poller_behavior=PollerBehaviorSimpleMaximum(_POLLS),
        nonsticky_to_sticky_poll_ratio=_POLLS_FOR_NEW_WORK / _POLLS,
        activity_task_poller_behavior=PollerBehaviorSimpleMaximum(_POLLS_FOR_NEW_WORK),
    )
    # What was imported stays for good, and most of what a step makes is gone by the next.
    gc.freeze()
    # A workflow that leaves the cache is a cycle in the oldest generation: look there soon enough.
    gc.set_threshold(20_000, 2, 2)
    async with AsyncExitStack() as exits:
        if listen := settings.worker_listen:
            from interlock.telemetry.health import listening  # imports the SDK

            probe = Journal(servers.database_url, 1)  # its own, so that load does not fail it
            exits.push_async_callback(probe.close)
            exits.enter_context((app := Clock()).following(app_loop))
            checks = lambda: _stuck(app), lambda: _obstacle(worker, probe, stopped)
            exits.enter_context(listening(listen, *checks))
        await _run(worker, stopped)


async def _stuck(app: Clock) -> str | None:
    return "the app's event loop is blocked" if app.stalled_for > _STUCK else None


async def _obstacle(worker: Worker, journal: Journal, stopped: Future[None]) -> str | None:
    if stopped.done() or not worker.is_running:
        return "draining" if stopped.done() else "starting"
    try:
        await journal.check_writable()
        await worker.client.service_client.check_health(timeout=timedelta(seconds=2))
    except ReadOnly:
        return "Postgres is read-only"
    except Unreachable:
        return "Postgres cannot be reached"
    except InterlockError:
        return "the journal cannot be written"
    except RPCError:
        return "Temporal cannot be reached"
    return None


async def _run(worker: Worker, stopped: Future[None]) -> None:
    running = asyncio.create_task(worker.run())
    await asyncio.wait([running, asyncio.wrap_future(stopped)], return_when=asyncio.FIRST_COMPLETED)
    if not running.done():
        log.info("Draining: no new work is taken, and work in flight finishes.")
        await worker.shutdown()
    try:
        await running
    except RuntimeError as error:
        raise InterlockError(f"The worker stopped: {error}") from None
