"""Many runs at once with a slow model: the time that a runtime adds to a step, and its memory."""

import argparse
import asyncio
from statistics import median, quantiles
from typing import Any

from benchmarks import report
from benchmarks.contenders import TITLES
from benchmarks.rig import Rig, new_id, on_a_rig
from benchmarks.script import DONE, Script

_CONTENDERS = ("interlock", "pydantic-temporal", "pydantic-dbos", "langgraph")


async def sample(rig: Rig, contender: str, options: argparse.Namespace) -> dict[str, Any]:
    async with rig.worker(contender) as worker:
        await worker.perform(Script(2, worker.tool), 5)  # fills pools and caches
        await rig.settle()
        ids = [new_id() for _ in range(options.runs)]
        prompts = {id: Script(options.steps, worker.tool, delay=2, seed=id).prompt for id in ids}
        idle = peak = worker.megabytes
        asked = asyncio.create_task(worker.ask(prompts, 120 + options.runs * options.steps))
        while not asked.done():
            peak = max(peak, worker.megabytes)
            await asyncio.wait([asked], timeout=0.25)
    answer = asked.result()
    return {
        "contender": contender,
        "completed": answer["outcomes"].count({"output": DONE}),
        "tool_calls": answer["tally"].get("tool", 0),
        "seconds": answer["seconds"],
        "added_median": median(answer["gaps"]),
        "added_p99": quantiles(answer["gaps"], n=100, method="inclusive")[-1],
        "kb_per_run": 1000 * (peak - idle) / options.runs,
    }


async def measure(rig: Rig, options: argparse.Namespace) -> dict[str, Any]:
    measured = {"machine": report.machine(rig), "runs": options.runs, "steps": options.steps}
    results = []
    for contender in options.contenders or _CONTENDERS:
        results.append(await sample(rig, contender, options))
        report.progress(f"{contender}: {results[-1]['seconds']:.0f} s")
    return measured | {"results": results}


def markdown(measured: dict[str, Any]) -> str:
    head = [f"{measured['runs']:,} runs at once of {measured['steps']} steps", "Completed"]
    head += ["Tool calls", "Seconds in all", "Seconds added to a step: median", "99th percentile"]
    rows = (
        [TITLES[each["contender"]], *map(report.figure, [*each.values()][1:])]
        for each in measured["results"]
    )
    return f"{report.table([*head, 'KB a run'], rows)}\n\n{report.in_words(measured['machine'])}"


def main() -> None:
    parser = report.parser("crowd", __doc__)
    parser.add_argument("contenders", nargs="*", type=report.one_of(_CONTENDERS))
    parser.add_argument("--runs", type=report.count, default=1000)
    parser.add_argument("--steps", type=report.count, default=2, help="of each run")
    options = parser.parse_args()
    if options.runs * options.steps < 2:
        parser.error("a percentile needs at least two steps in all")
    report.publish(on_a_rig(lambda rig: measure(rig, options)), markdown, options)


if __name__ == "__main__":
    main()
