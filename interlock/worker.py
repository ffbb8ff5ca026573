"""A worker process that serves agents until it is told to stop."""

import asyncio
import logging
import signal
from collections.abc import Sequence
from datetime import timedelta

from temporalio.worker import Worker

from interlock.agents.agent import Agent
from interlock.core.errors import InterlockError
from interlock.plugin import InterlockPlugin
from interlock.settings import Servers

DRAIN = timedelta(seconds=30)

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
    agents: Sequence[Agent], servers: Servers, task_queue: str, stop: asyncio.Event
) -> None:
    plugin = InterlockPlugin(agents, database_url=servers.database_url)
    worker = Worker(
        await servers.temporal(),
        task_queue=task_queue,
        plugins=[plugin],
        graceful_shutdown_timeout=DRAIN,
        max_concurrent_activities=500,  # nearly all of them wait on a model or a target
    )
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
