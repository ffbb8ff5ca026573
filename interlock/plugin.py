"""`InterlockPlugin`: everything that a Temporal `Worker` or `Replayer` needs to run agents."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, suppress
from datetime import timedelta
from typing import Final

from temporalio.plugin import SimplePlugin
from temporalio.worker import Worker, WorkerConfig

from interlock.activities.definitions import define
from interlock.activities.runtime import Runtime
from interlock.activities.sweeper import Sweeper
from interlock.activities.webhook import Webhook
from interlock.agents.agent import Agent, family
from interlock.journal.database import Journal
from interlock.journal.migrate import migrate
from interlock.settings import Settings, find_servers, read_settings
from interlock.telemetry.interceptor import Interceptor
from interlock.telemetry.observer import Observer
from interlock.workflows import WORKFLOWS

# The SDK's defaults would add ten seconds to recovery from a dead worker, and leave a busy one
# a single second in which to get a heartbeat out.
_BRISK = timedelta(seconds=2)

log = logging.getLogger("interlock")


class InterlockPlugin(SimplePlugin):
    """Give it to a worker, a replayer or their client. A replayer needs no database or model."""

    def __init__(self, agents: Iterable[Agent] = (), *, database_url: str | None = None) -> None:
        super().__init__("interlock", workflows=WORKFLOWS)
        self._agents = family(agents if isinstance(agents, Iterable) else [agents])
        self._database_url = database_url
        self._runtimes: dict[Interceptor, Runtime] = {}  # one for each worker

    def configure_worker(self, config: WorkerConfig) -> WorkerConfig:
        config = super().configure_worker(config)
        runtime = Runtime(self._agents, config["client"], config["task_queue"])
        self._runtimes[interceptor := Interceptor()] = runtime
        config["activities"] = [*config.get("activities", ()), *define(runtime)]
        config["interceptors"] = [*config.get("interceptors", ()), interceptor]
        beats: Final = "max_heartbeat_throttle_interval"
        sticky: Final = "sticky_queue_schedule_to_start_timeout"
        config[beats] = min(config[beats], _BRISK)
        config[sticky] = min(config[sticky], _BRISK)
        return config

    async def run_worker(self, worker: Worker, next: Callable[[Worker], Awaitable[None]]) -> None:
        interceptors = worker.config(active_config=True)["interceptors"]
        [interceptor] = [each for each in self._runtimes if each in interceptors]
        runtime = self._runtimes.pop(interceptor)
        async with AsyncExitStack() as exits:
            try:
                settings = read_settings(database_url=self._database_url)
                webhook = _webhook(settings)
                url = (await find_servers(settings, exits)).database_url
                await asyncio.to_thread(migrate, url)
                journal = self._journal(url, settings.pool_size)
                exits.push_async_callback(journal.close)
                observer = Observer(journal, self._agents, worker.task_queue, interceptor)
                await exits.enter_async_context(observer.attached())
                await runtime.open(exits, journal, webhook)
            except Exception:
                # `async with Worker(...)` waits for a shutdown, which only a worker that has
                # run can complete.
                with suppress(Exception):
                    await asyncio.gather(worker.shutdown(), next(worker))
                raise
            sweeper = asyncio.create_task(Sweeper(runtime, settings.drift_hours).run())
            log.info("Serving %s on task queue %s", ", ".join(self._agents), worker.task_queue)
            try:
                await next(worker)
            finally:
                sweeper.cancel()
                await asyncio.wait([sweeper])

    def _journal(self, url: str, pool_size: int) -> Journal:
        """Overridden by the fault sweep."""
        return Journal(url, pool_size)


def _webhook(settings: Settings) -> Webhook | None:
    url, secret = settings.webhook_url, settings.webhook_secret
    if url is None:
        return None
    return Webhook(url.get_secret_value(), secret.get_secret_value() if secret else None)
