"""The servers and the worker processes of one benchmark, in a folder that is then thrown away."""

import asyncio
import json
import os
import shutil
import signal
import sys
import tempfile
import uuid
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

import psutil
from temporalio.client import Client as Temporal

from benchmarks.contenders import Setup
from benchmarks.script import DONE, Script
from interlock.embedded import Stack
from interlock.embedded.folder import SERVERS, Folder
from interlock.journal.scratch import scratch_database

T = TypeVar("T")

ROOT = Path(__file__).parents[1]

# A worker inherits nothing else, so no setting can point it at another server or a cloud.
ENVIRON = {name: os.environ[name] for name in ("PATH", "TMPDIR") if name in os.environ} | {
    "PYTHONPATH": str(ROOT),
    "DO_NOT_TRACK": "1",
    "LANGSMITH_TRACING": "false",
    "PYDANTIC_AI_NO_BANNER": "1",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
}
# Temporal's own values of the settings that the embedded stack changes.
_UNTUNED = {
    "matching.enableFairness": False,
    "history.transferProcessorMaxPollRPS": 20,
    "system.enableActivityEagerExecution": False,
    "history.timerProcessorMaxTimeShift": "1s",
}


class Broken(Exception):
    """The measurement is void."""


class Worker:
    """One contender's process, with a database and a task queue to itself."""

    def __init__(self, setup: Setup, log: Path) -> None:
        self.setup = setup
        self.log = log
        self.others: list[Worker] = []  # on the same task queue, which start no runs
        self.tool = "fetch" if setup.contender == "interlock-local" else "charge"

    @property
    def megabytes(self) -> float:
        try:
            return self.process.memory_info().rss / 1e6
        except psutil.NoSuchProcess:
            raise self.broken("stopped") from None

    async def start(self) -> None:
        environ = ENVIRON | {
            "BENCHMARK_SETUP": json.dumps(asdict(self.setup)),
            "TEMPORAL_ADDRESS": self.setup.temporal_address,
        }
        with self.log.open("a") as log:
            self._child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "benchmarks.host"),
                env=environ,
                cwd=self.log.parent,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                limit=2**26,
            )
        self.process = psutil.Process(self._child.pid)
        await self._read(600)

    async def kill(self) -> None:
        with suppress(ProcessLookupError):
            self._child.kill()
        await self._child.wait()

    def send(self, prompts: Mapping[str, str | None]) -> None:
        """Start these runs at once. A run with no prompt is resumed."""
        self._child.stdin.write(json.dumps(prompts).encode() + b"\n")

    async def ask(self, prompts: Mapping[str, str | None], patience: float) -> dict[str, Any]:
        self.send(prompts)
        return await self._read(patience)

    async def perform(self, script: Script, runs: int = 1) -> dict[str, Any]:
        """Follow the script in so many runs at once, and check that every step was done once."""
        ids = [new_id() for _ in range(runs)]
        prompts = {id: replace(script, seed=id).prompt for id in ids}
        answer = await self.ask(prompts, patience=120 + 2 * runs * script.steps)
        if wrong := [each for each in answer["outcomes"] if each != {"output": DONE}]:
            raise self.broken(f"ended {len(wrong)} of {runs} runs wrongly, first with {wrong[0]}")
        expected = {"model": runs * (script.steps + 1), "tool": runs * script.steps}
        for other in self.others:
            answer["tally"] = Counter(answer["tally"]) + Counter((await other.ask({}, 60))["tally"])
        if answer["tally"] != expected:
            raise self.broken(f"made the calls {answer['tally']}, not {expected}")
        return answer | {"ids": ids}

    async def _read(self, patience: float) -> dict[str, Any]:
        try:
            line = await asyncio.wait_for(self._child.stdout.readline(), patience)
        except TimeoutError:
            raise self.broken(f"did not answer in {patience} s") from None
        if not line:
            raise self.broken("stopped")
        return json.loads(line)

    def broken(self, what: str) -> Broken:
        tail = self.log.read_text(errors="replace")[-2000:]
        return Broken(f"{self.setup.contender} {what}. The end of {self.log}:\n{tail}")


class Rig:
    def __init__(self, folder: Path, stack: Stack, temporal: Temporal) -> None:
        self.folder = folder
        self.stack = stack
        self.temporal = temporal
        self.files = Folder(folder / "stack")
        self._starting = asyncio.Semaphore(os.cpu_count() or 1)

    @asynccontextmanager
    async def worker(self, contender: str, count: int = 1, **options: Any) -> AsyncIterator[Worker]:
        """The first of `count` processes."""
        name = f"{contender}-{new_id()}"
        with scratch_database(self.stack.database_url) as url:
            setup = Setup(
                contender=contender,
                temporal_address=self.stack.temporal_address,
                database_url=url,
                task_queue=name,
                **options,
            )
            worker = Worker(setup, self.folder / f"{name}.log")
            worker.others = [
                Worker(setup, self.folder / f"{name}-{n}.log") for n in range(1, count)
            ]
            async with AsyncExitStack() as exits:
                for each in (worker, *worker.others):
                    exits.push_async_callback(each.kill)
                    async with self._starting:
                        await each.start()
                yield worker

    def cpu_seconds(self, *workers: Worker) -> dict[str, float]:
        """So far, of each server and of these workers together."""
        found = {name: psutil.Process(int(self.files.lock(name).read_text())) for name in SERVERS}
        used = {name: _cpu_seconds(process) for name, process in found.items()}
        if workers:
            used["worker"] = sum(_cpu_seconds(each.process) for each in workers)
        return used

    async def settle(self) -> None:
        """Wait a little for the servers to finish what the last measurement left them."""
        for _ in range(10):
            before = sum(self.cpu_seconds().values())
            await asyncio.sleep(0.3)
            if sum(self.cpu_seconds().values()) - before < 0.045:
                return


def _cpu_seconds(parent: psutil.Process) -> float:
    total = 0.0
    for process in (parent, *parent.children()):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # its own, and that of children that have ended
    return total


def new_id() -> str:
    return uuid.uuid4().hex[:12]


def on_a_rig(measure: Callable[[Rig], Awaitable[T]], tuned: bool = True) -> T:
    """Start fresh servers, measure, and stop them. A failure keeps the workers' logs."""

    async def connected(stack: Stack) -> T:
        for number in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, asyncio.current_task().cancel)
        try:
            return await measure(Rig(folder, stack, await Temporal.connect(stack.temporal_address)))
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    folder = Path(tempfile.mkdtemp(prefix="interlock-bench-"))
    try:
        with Stack(folder / "stack", dynamic_config={} if tuned else _UNTUNED) as stack:
            measured = asyncio.run(connected(stack))
    except Broken as error:
        sys.exit(str(error))
    except (KeyboardInterrupt, asyncio.CancelledError):
        sys.exit(f"Interrupted. The workers' logs are in {folder}.")
    finally:
        shutil.rmtree(folder / "stack", ignore_errors=True)
    shutil.rmtree(folder)
    return measured
