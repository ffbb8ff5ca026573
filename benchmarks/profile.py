"""Where a worker's Python time goes."""

import asyncio
import re
import signal
import sys
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from benchmarks import report
from benchmarks.rig import Broken, Worker

PARTS = {
    "interlock": "Interlock",
    "temporalio": "Temporal's SDK",
    "sqlalchemy": "SQLAlchemy, psycopg",
    "psycopg": "SQLAlchemy, psycopg",
    "pydantic_ai": "Pydantic AI",
}
_REST = "The event loop, and the rest"


@asynccontextmanager
async def profiled(worker: Worker, folder: Path) -> AsyncIterator[None]:
    """Sample the threads that hold the GIL, into folded stacks that speedscope also opens."""
    folder.mkdir(parents=True, exist_ok=True)
    spy = await asyncio.create_subprocess_exec(
        *(Path(sys.executable).with_name("py-spy"), "record", "--gil", "--nonblocking"),
        *("--format=raw", "--function", f"--pid={worker.process.pid}"),
        f"--output={folder / worker.setup.contender}.txt",
        stdout=sys.stderr,
    )
    try:
        yield
    finally:
        if spy.returncode is not None:
            raise Broken("py-spy could not profile the worker. It needs the right to trace it.")
        spy.send_signal(signal.SIGINT)
        await spy.wait()


def shares(folded: str) -> dict[str, float]:
    """Each sample counts for the innermost part on its stack, with the libraries that it calls."""
    counts = Counter()
    for stack, samples in re.findall(r"^(.*) (\d+)$", folded, re.MULTILINE):
        parts = [PARTS[name] for name in re.findall(r"\((\w+)/", stack) if name in PARTS]
        counts[parts[-1] if parts else _REST] += int(samples)
    return {part: counts[part] / counts.total() for part in (*PARTS.values(), _REST)}


def markdown(folder: Path, titles: dict[str, str]) -> str:
    found = [shares((folder / f"{name}.txt").read_text(errors="replace")) for name in titles]
    rows = ([part, *(f"{each[part]:.0%}" for each in found)] for part in found[0])
    return report.table(["Share of the worker's Python time", *titles.values()], rows)
