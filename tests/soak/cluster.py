"""Real servers and real workers, all stopped when the block ends."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime

from sqlalchemy import make_url
from temporalio.client import Client as Temporal
from temporalio.runtime import Runtime, TelemetryConfig

from interlock import Client
from interlock.embedded import Stack
from tests.support.pgbouncer import pgbouncer
from tests.support.processes import Process, environment
from tests.support.proxy import CommitDropper
from tests.support.standby import Standby

WORKERS = 2
# Outages are logged as warnings. These mean a bug, even if a retry has hidden it.
_BUG = re.compile(r"^(\S+ \S+) (ERROR .*|WARNING Failed activation.*)", re.MULTILINE)
_FROZE = re.compile(r"^(\S+ \S+) WARNING The whole worker stood still", re.MULTILINE)
_DEADLOCK = re.compile(r"\nTraceback .*\n( .*\n)+\S+_DeadlockError")


def bugs(log):
    """Temporal's SDK reports a false deadlock if we freeze a worker amid a workflow task."""
    thaws = [datetime.fromisoformat(at) for at in _FROZE.findall(log)]
    for found in _BUG.finditer(log):
        at = datetime.fromisoformat(found[1])
        frozen = any(abs((at - thaw).total_seconds()) < 1 for thaw in thaws)
        if not (frozen and _DEADLOCK.match(log, found.end())):
            yield found[2]


class Cluster:
    def __init__(self, folder, exits):
        self.folder = folder
        self.workers = {}  # by pid: those that have served, and that nobody has killed
        self._exits = exits
        self._hired = 0
        self.standby = None
        self.version = 0  # of the app, for the next worker

    @classmethod
    @asynccontextmanager
    async def start(
        cls, folder, drop=None, pooled=False, replicated=False, app="tests.soak.app", **settings
    ):
        """With `drop`, workers reach Postgres through a CommitDropper; if `pooled`, PgBouncer.

        If `replicated`, Postgres has a standby, and every URL names both.
        """
        async with AsyncExitStack() as exits:
            self = cls(folder, exits)
            self._app = app
            self.stack = stack = exits.enter_context(Stack(folder / "stack"))
            self._settings = stack.environ | settings
            urls, self.database_url = [stack.database_url], stack.database_url
            if replicated:
                self.standby = exits.enter_context(Standby(stack))
                urls.append(self.standby.url())
                self.database_url = f"{self.standby.both()}?target_session_attrs=read-write"
            if pooled:
                urls = [exits.enter_context(pgbouncer(url)) for url in urls]
            if drop:
                self.proxies = [exits.enter_context(CommitDropper(url, drop)) for url in urls]
                urls = [proxy.url for proxy in self.proxies]
            first, *others = [make_url(url) for url in urls]
            hosts = "".join(f",{url.host}:{url.port}" for url in others)
            self._settings["INTERLOCK_DATABASE_URL"] = urls[0].replace(
                f":{first.port}/", f":{first.port}{hosts}/"
            )
            silent = Runtime(telemetry=TelemetryConfig(logging=None))  # outages are expected
            self.temporal = await Temporal.connect(stack.temporal_address, runtime=silent)
            self.client = await exits.enter_async_context(
                await Client.connect(
                    self.temporal, database_url=self.database_url, task_queue="interlock"
                )
            )
            await asyncio.gather(*(self.hire() for _ in range(WORKERS)))
            yield self

    def errors(self):
        died = [f"{w.log.name}: it exited" for w in self.workers.values() if w.poll() is not None]
        logs = sorted(self.folder.glob("worker-*.log"))
        return died + [f"{log.name}: {bug}" for log in logs for bug in bugs(log.read_text())]

    async def hire(self):
        """Start a worker. One that starts during an outage exits, so try as a supervisor would."""
        for _ in range(10):
            self._hired += 1
            worker = Process(
                *("-m", "interlock", "worker", self._app),
                env=environment(**self._settings, SOAK_VERSION=str(self.version)),
                log=self.folder / f"worker-{self._hired}.log",
            )
            self._exits.enter_context(worker)  # SIGKILL ends a frozen process too
            async with asyncio.timeout(120):
                while worker.poll() is None:
                    if "Serving" in worker.log.read_text():
                        self.workers[worker.pid] = worker
                        return
                    await asyncio.sleep(0.1)
        raise RuntimeError(f"No worker would start:\n{worker.log.read_text()}")
