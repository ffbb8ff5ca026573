"""The SQL statements of an agent that never waits, here and at an earlier commit."""

import subprocess
from pathlib import Path

from benchmarks import report
from benchmarks.rig import ROOT, Broken, Rig, new_id
from benchmarks.waiting import statements, workers
from benchmarks.waiting.results import Table

_STEPS = 10


async def measure(rig: Rig, against: str | None, rounds: int) -> Table:
    sources = {f"Commit {against}": _export(against, rig.folder / "earlier")} if against else {}
    columns = {
        title: await _count(rig, source, rounds)
        for title, source in (sources | {"This checkout": ROOT}).items()
    }
    return Table.of("SQL statements of an agent that never waits", columns)


def _export(commit: str, folder: Path) -> Path:
    command = ["git", "archive", "--end-of-options", commit, "interlock"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise Broken(f"--against needs a commit of this repository. {archive.stderr.decode()}")
    folder.mkdir()
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder


async def _count(rig: Rig, source: Path, rounds: int) -> dict[str, float]:
    report.progress(f"Counting the statements of {source} ...")
    async with workers.worker(rig, "plain_app.py", source) as worker:

        async def run(tool: str, steps: int) -> int:
            # From a plain Temporal client, since this checkout's needs this checkout's schema.
            start = {"agent": "plain", "input": f"{tool} {steps}"}
            with statements.logged(rig) as sent:
                running = rig.temporal.execute_workflow(
                    "AgentRun", start, id=new_id(), task_queue=worker.task_queue
                )
                output = (await worker.within("a run", running))["output"]
            if output != (" ".join(map(str, range(steps))) or "none") or not sent:
                raise worker.broken(f"A run answered {output!r} after {len(sent)} statements.")
            return len(sent)

        async def least(tool: str, steps: int) -> int:
            """A slow moment can only add some: a lease is renewed, or a cached row read again."""
            return min([await run(tool, steps) for _ in range(rounds)])

        await run("write", 1)
        counts = {"A run with no tool call": await least("read", 0)}
        for tool in ("read", "write"):
            one, more = await least(tool, 1), await least(tool, 1 + _STEPS)
            counts[f"A run with one {tool}"] = one
            counts[f"Each further step with a {tool}"] = (more - one) / _STEPS
        return counts
