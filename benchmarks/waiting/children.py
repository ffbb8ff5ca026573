"""A parent of parallel sub-agents: how long it takes, and what follows its cancel."""

import asyncio
import time
from collections import Counter
from statistics import median

from benchmarks import report
from benchmarks.rig import Rig, new_id
from benchmarks.waiting import workers
from benchmarks.waiting.results import Table

_SECONDS = 2
_TARGET = 10
_PLACES = ("write", "read", "guard")


async def wall_time(rig: Rig, children: int, rounds: int) -> Table:
    expected, wrong = Counter(), []
    async with workers.served(rig, children) as served:

        async def run(agent: str, count: int = 1) -> float:
            names = [f"plain-{new_id()}" for _ in range(count)]
            expected.update(names)
            began = time.monotonic()
            id = await served.client.start(agent, " ".join(names))
            ended = await served.worker.within(id, rig.temporal.get_workflow_handle(id).result())
            wrong.append(ended["output"].split() != names)
            return time.monotonic() - began

        await run("parent", 2)
        served.target.delay = _SECONDS
        alone, seconds, separately, cpu = await run("parent"), [], [], Counter()
        for _ in range(rounds):
            await rig.settle()
            cpu.subtract(rig.cpu_seconds(served.worker))
            seconds.append(await run("parent", children))
            cpu.update(rig.cpu_seconds(served.worker))
            await rig.settle()
            separately.append(max(await asyncio.gather(*(run("child") for _ in range(children)))))
            report.progress(f"{seconds[-1]:.1f} s with a parent, {separately[-1]:.1f} s with none")
        made = Counter(served.target.writes)
    figures = {
        f"Parent's seconds, median of {rounds}": median(seconds),
        f"The target, under {_TARGET} s": report.verdict(median(seconds) < _TARGET),
        "Parent's seconds, slowest": max(seconds),
        "Parent's seconds with one child": alone,
        "Seconds for as many runs with no parent, median": median(separately),
        **{f"CPU seconds a parent: {name.title()}": cpu[name] / rounds for name in cpu},
    }
    faults = {
        "Writes missing or doubled": ((expected - made) + (made - expected)).total(),
        "Runs with results missing or out of order": sum(wrong),
    }
    return Table.checked(f"{children} parallel children of {_SECONDS} s", figures, faults)


async def cancel(rig: Rig, children: int) -> Table:
    """The target keeps each child waiting until the cancel is acknowledged, so nothing races."""
    async with workers.served(rig, children) as served:
        client, target, worker = served.client, served.target, served.worker
        names = [f"{_PLACES[n % len(_PLACES)]}-{n}" for n in range(2 * children)]
        target.open.clear()
        parent = await client.start("parent", " ".join(names))

        async def arrivals() -> None:
            while len(set(target.requests)) < children:
                await asyncio.sleep(0.05)

        await worker.within("the children to reach the target", arrivals())
        await client.cancel(parent)
        began, before = time.monotonic(), len(target.writes)
        target.open.set()
        ended = await worker.within("the parent to end", client.wait(parent))
        seconds = time.monotonic() - began
        await asyncio.sleep(2 * _SECONDS)  # for any child that outlives its parent
        runs = await client.runs(agent="child", limit=len(names))
    applied = [write for write in ended.writes if write.status == "applied"]
    figures = {
        "Children started": len(runs),
        "Writes in flight at the cancel": before,
        "Seconds until the parent had ended": seconds,
    }
    faults = {
        "Writes that the target got after the cancel": len(target.writes) - before,
        "Writes that the parent does not list as applied": len(target.writes) - len(applied),
        "Runs that were not cancelled": sum(run.phase != "cancelled" for run in (ended, *runs)),
    }
    title = f"Cancelling a parent with {children} children at work and {children} to come"
    return Table.checked(title, figures, faults)
