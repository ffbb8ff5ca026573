"""What the commands share: their arguments, their tables and the description of the machine."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil
import psycopg

from benchmarks.rig import Broken, Rig

_PACKAGES = (
    "temporalio",
    "pydantic-ai-slim",
    "dbos",
    "langchain",
    "langgraph",
    "langgraph-checkpoint-postgres",
)


def parser(command: str, description: str) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(f"python -m benchmarks.{command}", description=description)
    made.add_argument("--json", action="store_true", help="print JSON instead of Markdown")
    made.add_argument("--save", type=new_file, metavar="FILE", help="write the JSON there as well")
    return made


def publish(
    measured: dict[str, Any], markdown: Callable[[dict[str, Any]], str], options: argparse.Namespace
) -> None:
    print(json.dumps(measured) if options.json else markdown(measured))
    if options.save:
        options.save.write_text(json.dumps(measured, indent=2) + "\n")


def new_file(text: str) -> Path:
    """Checked before the measuring, which takes minutes."""
    path = Path(text)
    if path.is_dir() or not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"{text!r} is not a file in a folder that exists")
    return path


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def one_of(names: Collection[str]) -> Callable[[str], str]:
    """For a list that may be empty, which argparse's own `choices` refuses."""

    def check(text: str) -> str:
        if text not in names:
            raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(names)}")
        return text

    return check


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 2) + 0:.3g}"


def verdict(met: bool) -> str:
    return "met" if met else "missed"


def machine(rig: Rig) -> dict[str, Any]:
    """Call it before measuring, so that the load is that of other programs."""
    with psycopg.connect(rig.stack.database_url) as db:
        postgres, *durable = (
            db.execute(f"SHOW {name}").fetchone()[0]
            for name in ("server_version", "fsync", "synchronous_commit")
        )
    if durable != ["on", "on"]:
        raise Broken("Postgres must have fsync and synchronous_commit on.")
    cli = subprocess.run([rig.stack.temporal_cli, "--version"], capture_output=True, text=True)
    versions = {
        "Python": platform.python_version(),
        "Postgres": postgres,
        "Temporal dev server": re.search(r"Server ([\d.]+)", cli.stdout)[1],
    }
    for name in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    processor = platform.machine()
    with suppress(OSError, TypeError):
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    return {
        "processor": processor,
        "cores": os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
        "system": platform.system(),
        "load": round(os.getloadavg()[0], 1),
        "versions": versions,
    }


def in_words(machine: dict[str, Any]) -> str:
    versions = ", ".join(f"{name} {number}" for name, number in machine["versions"].items())
    return (
        "{cores} cores of {processor}, {memory_gb} GB, {system}; load {load} at the start. "
    ).format(**machine) + f"{versions}."
