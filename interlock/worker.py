"""A worker process that serves agents until it is told to stop."""

import asyncio
import gc
import logging
import signal
from collections.abc import Sequence
from contextlib import AsyncExitStack
from datetime import timedelta

from temporalio.service import RPCError
from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from interlock.agents.agent import Agent
from interlock.core.errors import InterlockError, Unreachable
from interlock.journal.database import Journal
from interlock.plugin import InterlockPlugin
from interlock.settings import Servers, Settings

DRAIN = timedelta(seconds=30)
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


async def serve(
    agents: Sequence[Agent], servers: Servers, settings: Settings, stop: asyncio.Event
) -> None:
    plugin = InterlockPlugin(agents, database_url=servers.database_url)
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
            exits.enter_context(listening(listen, lambda: _obstacle(worker, probe, stop)))
        await _run(worker, stop)


async def _obstacle(worker: Worker, journal: Journal, stop: asyncio.Event) -> str | None:
    if stop.is_set() or not worker.is_running:
        return "draining" if stop.is_set() else "starting"
    try:
        await journal.transact(lambda db: None)
        await worker.client.service_client.check_health(timeout=timedelta(seconds=2))
    except Unreachable:
        return "Postgres cannot be reached"
    except RPCError:
        return "Temporal cannot be reached"
    return None


async def _run(worker: Worker, stop: asyncio.Event) -> None:
    running = asyncio.create_task(worker.run())
    stopping = asyncio.create_task(stop.wait())
    await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
    stopping.cancel()
    if not running.done():
        log.info("Draining: no new work is taken, and work in flight finishes.")
        await worker.shutdown()
    try:
        await running
    except RuntimeError as error:
        raise InterlockError(f"The worker stopped: {error}") from None
