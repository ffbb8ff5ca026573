"""`interlock worker` processes, each with a database and a task queue to itself."""

import asyncio
import re
import sys
from collections import Counter
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import httpx2
import psutil

from benchmarks import commands
from benchmarks.rig import ENVIRON, ROOT, Broken, Rig, new_id
from benchmarks.waiting import target
from interlock import Client
from interlock.embedded import ports
from interlock.journal.scratch import scratch_database

T = TypeVar("T")

# Postgres tells the worker's connections and statements from the benchmark's own by this name.
APPLICATION = "measured"
PATIENCE = 240


@dataclass(frozen=True)
class Worker:
    process: psutil.Process
    database_url: str
    task_queue: str
    log: Path

    def broken(self, what: str) -> Broken:
        return Broken(f"{what} The end of {self.log}:\n{self.log.read_text()[-2000:]}")

    async def within(self, what: str, work: Awaitable[T], seconds: float = PATIENCE) -> T:
        try:
            return await asyncio.wait_for(work, seconds)
        except TimeoutError:
            raise self.broken(f"Waited {seconds:.0f} s for {what}.") from None


@asynccontextmanager
async def worker(
    rig: Rig, app: str | Path, source: Path = ROOT, **environ: str
) -> AsyncIterator[Worker]:
    """Serve a file, given by its path or its name in this folder, with the package in `source`."""
    queue = new_id()
    log = rig.folder / f"{queue}.log"
    with scratch_database(rig.stack.database_url) as url, log.open("w") as output:
        environ |= commands.settings(rig, f"{url}?application_name={APPLICATION}")
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "interlock", "worker", Path(__file__).parent / app),
            env=ENVIRON | environ | {"PYTHONPATH": str(source), "INTERLOCK_TASK_QUEUE": queue},
            cwd=rig.folder,
            stdout=output,
            stderr=output,
        )
        started = Worker(psutil.Process(child.pid), url, queue, log)

        async def ready() -> None:
            while "Serving" not in log.read_text():
                if child.returncode is not None:
                    raise started.broken("The worker stopped.")
                await asyncio.sleep(0.1)

        try:
            await started.within("the worker to start", ready())
            yield started
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()


@dataclass(frozen=True)
class Served:
    """A worker of `app.py`, with what surrounds it."""

    worker: Worker
    client: Client
    target: target.Target
    metrics: httpx2.AsyncClient

    async def used_slots(self) -> Counter[str]:
        """By the kind of task, as Temporal's SDK in the worker counts them."""
        return used_slots((await self.metrics.get("/metrics")).raise_for_status().text)


def used_slots(metrics: str) -> Counter[str]:
    line = r'^temporal_worker_task_slots_used\{.*worker_type="(\w+)Worker".*\} (\d+)$'
    return Counter({kind: int(n) for kind, n in re.findall(line, metrics, re.MULTILINE)})


@asynccontextmanager
async def served(rig: Rig, parallel: int = 1) -> AsyncIterator[Served]:
    # Not one that the kernel picks, which a connection could take before the worker does.
    address = f"127.0.0.1:{ports.choose({}, defaults=False)['ui']}"
    with target.serving() as server:
        environ = {
            "BENCHMARK_METRICS": address,
            "BENCHMARK_TARGET": server.url,
            "BENCHMARK_PARALLEL": str(parallel),
        }
        async with (
            worker(rig, "app.py", **environ) as process,
            await Client.connect(
                rig.temporal, database_url=process.database_url, task_queue=process.task_queue
            ) as client,
            httpx2.AsyncClient(base_url=f"http://{address}", timeout=60, trust_env=False) as http,
        ):
            yield Served(process, client, server, http)
