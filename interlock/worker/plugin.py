"""`InterlockPlugin`: everything that a Temporal `Worker` or `Replayer` needs to run agents."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, suppress
from datetime import timedelta
from typing import Final

from temporalio.plugin import SimplePlugin
from temporalio.worker import Worker, WorkerConfig

from interlock.agents.agent import Agent
from interlock.agents.registry import AgentRegistry
from interlock.isolation.watchdog import Watchdog
from interlock.journal.database import Journal
from interlock.journal.migrate import migrate
from interlock.runtime.shared import Runtime
from interlock.runtime.webhook import Webhook, web_address
from interlock.settings import Settings, find_servers, read_settings
from interlock.telemetry.interceptor import Interceptor
from interlock.telemetry.observer import Observer
from interlock.worker.activity_wrappers import define
from interlock.worker.headers import ReadsHeaders
from interlock.worker.sweeper import Sweeper
from interlock.workflows import WORKFLOWS
from interlock.workflows.headers import SendsHeaders

# The SDK's defaults would add ten seconds to recovery from a dead worker, and leave a busy one
# a single second in which to get a heartbeat out.
_SHORT_INTERVAL = timedelta(seconds=2)

log = logging.getLogger("interlock")


class InterlockPlugin(SimplePlugin):
    """A Temporal plugin that serves agents from a worker of your own.

    Give it to a Temporal `Worker`, a `Replayer` or their client. A replayer needs no database and
    no model.

    Args:
        agents: The agents to serve.
        database_url: The journal's database. The default comes from the settings.
        app_loop: An event loop for the agents' async code, which runs in another thread and does
            nothing else. By default that code runs on the worker's loop.
    """

    def __init__(
        self,
        agents: Iterable[Agent] = (),
        *,
        database_url: str | None = None,
        app_loop: asyncio.AbstractEventLoop | None = None,
    ) -> None:
        super().__init__("interlock", workflows=WORKFLOWS)
        self._agents = AgentRegistry(agents if isinstance(agents, Iterable) else [agents])
        self._database_url = database_url
        self._app_loop = app_loop
        self._runtimes: dict[Interceptor, Runtime] = {}  # one for each worker

    def configure_worker(self, config: WorkerConfig) -> WorkerConfig:
        config = super().configure_worker(config)
        runtime = Runtime(self._agents, config["client"], config["task_queue"])
        self._runtimes[interceptor := Interceptor()] = runtime
        config["activities"] = [*config.get("activities", ()), *define(runtime)]
        ours = [interceptor, SendsHeaders(), ReadsHeaders()]
        config["interceptors"] = [*config.get("interceptors", ()), *ours]
        beats: Final = "max_heartbeat_throttle_interval"
        sticky: Final = "sticky_queue_schedule_to_start_timeout"
        config[beats] = min(config[beats], _SHORT_INTERVAL)
        config[sticky] = min(config[sticky], _SHORT_INTERVAL)
        return config

    async def run_worker(self, worker: Worker, next: Callable[[Worker], Awaitable[None]]) -> None:
        interceptors = worker.config(active_config=True)["interceptors"]
        [interceptor] = [each for each in self._runtimes if each in interceptors]
        runtime = self._runtimes.pop(interceptor)
        async with AsyncExitStack() as exits:
            try:
                settings = read_settings(database_url=self._database_url)
                self._configure(runtime, settings)
                url = (await find_servers(settings, exits)).database_url
                await self._migrate(url)
                journal = self._journal(url, settings.pool_size)
                exits.push_async_callback(journal.close)
                observer = Observer(journal, self._agents, worker.task_queue, interceptor)
                await exits.enter_async_context(observer.attached())
                await exits.enter_async_context(Watchdog(self._app_loop).watching())
                runtime.release = settings.release
                await runtime.open(exits, journal)
                await self._join(runtime, settings, exits)
            except Exception:
                # `async with Worker(...)` waits for a shutdown, which only a worker that has
                # run can complete.
                with suppress(Exception):
                    await asyncio.gather(worker.shutdown(), next(worker))
                raise
            log.info("Serving %s on task queue %s", ", ".join(self._agents), worker.task_queue)
            await next(worker)

    # The worker of an evaluation overrides the next three.

    def _configure(self, runtime: Runtime, settings: Settings) -> None:
        runtime.webhook = _webhook(settings, "webhook_url")
        runtime.approval_webhook = _webhook(settings, "approval_webhook_url") or runtime.webhook
        if settings.console_url:
            runtime.console_url = web_address(settings.console_url, "CONSOLE_URL")

    async def _migrate(self, url: str) -> None:
        await asyncio.to_thread(migrate, url)

    async def _join(self, runtime: Runtime, settings: Settings, exits: AsyncExitStack) -> None:
        """Tell the other workers what this one serves, and share their background work."""
        await runtime.register()
        sweeper = asyncio.create_task(Sweeper(runtime, settings.drift_hours).run())
        exits.push_async_callback(asyncio.wait, [sweeper])
        exits.callback(sweeper.cancel)

    def _journal(self, url: str, pool_size: int) -> Journal:
        """Overridden by the fault sweep."""
        return Journal(url, pool_size)


def _webhook(settings: Settings, name: str) -> Webhook | None:
    url, secret = getattr(settings, name), settings.webhook_secret
    if url is None:
        return None
    return Webhook(
        url.get_secret_value(), secret.get_secret_value() if secret else None, name.upper()
    )
