"""Steps a second of Interlock and its peers, measured in turn on the same servers."""

import argparse
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks import profile, report
from benchmarks.contenders import TITLES
from benchmarks.rig import Rig, Worker, on_a_rig
from benchmarks.script import Script

# Workload, contender, peer, and the least ratio of their medians.
TARGETS = [
    ("many", "interlock", "pydantic-temporal", 1.1),
    ("long", "interlock", "pydantic-temporal", 2.0),
    ("many", "interlock-local-writes", "pydantic-temporal", 1.4),
    ("many", "interlock-local", "pydantic-dbos", 1.0),
]
_MOST_CPU = 2.0  # of a worker in the default lane, to that of Temporal's empty activities
PROCESSES = ("worker", "temporal", "postgres")


class Workload(NamedTuple):
    runs: int
    steps: int

    @property
    def title(self) -> str:
        runs = "One run" if self.runs == 1 else f"{self.runs} runs at once"
        return f"{runs} of {self.steps} steps"


async def sample(rig: Rig, worker: Worker, workload: Workload) -> dict[str, float]:
    """Steps a second, and each process's CPU milliseconds a step."""
    await rig.settle()
    before = rig.cpu_seconds(worker, *worker.others)
    answer = await worker.perform(Script(workload.steps, worker.tool), workload.runs)
    after, steps = rig.cpu_seconds(worker, *worker.others), workload.runs * workload.steps
    cpu = {name: 1000 * (after[name] - before[name]) / steps for name in PROCESSES}
    return {"speed": steps / answer["seconds"]} | cpu


async def measure(rig: Rig, options: argparse.Namespace) -> dict[str, Any]:
    machine = report.machine(rig)
    sizes = {"many": Workload(options.runs, options.steps), "long": Workload(1, options.long_steps)}
    workloads = {name: sizes[name] for name in options.workload or sizes}
    names = list(dict.fromkeys(options.contenders or TITLES))
    samples = defaultdict(list)
    async with AsyncExitStack() as exits:
        workers = [
            await exits.enter_async_context(rig.worker(name, options.workers)) for name in names
        ]
        for worker in workers:
            await sample(rig, worker, Workload(options.runs, 2))  # fills pools and caches
        for worker in workers if options.profile else ():
            await exits.enter_async_context(profile.profiled(worker, options.profile))
        for number in range(options.rounds):
            # Each round starts further on, so that nobody always runs on the youngest servers.
            first = number * len(workers) // options.rounds
            for kind, workload in workloads.items():
                for worker in workers[first:] + workers[:first]:
                    name, taken = worker.setup.contender, await sample(rig, worker, workload)
                    samples[kind, name].append(taken)
                    report.progress(f"round {number + 1}, {kind}, {name}: {taken['speed']:.1f}")
    results = {(kind, name): _summary(name, taken) for (kind, name), taken in samples.items()}
    return {
        "machine": machine,
        "rounds": options.rounds,
        "workers": options.workers,
        "tuned": not options.untuned,
        "workloads": [
            {"name": kind, "title": workload.title, "results": [results[kind, n] for n in names]}
            for kind, workload in workloads.items()
        ],
        "targets": [
            _target(workloads[kind], results[kind, ours], results[kind, peer], least)
            for kind, ours, peer, least in TARGETS
            if (kind, ours) in results and (kind, peer) in results
        ],
    }


def _summary(contender: str, samples: list[dict[str, float]]) -> dict[str, Any]:
    speeds = [each["speed"] for each in samples]
    return {
        "contender": contender,
        "steps_per_second": {"median": median(speeds), "min": min(speeds), "max": max(speeds)},
        "cpu_ms_per_step": {name: median(each[name] for each in samples) for name in PROCESSES},
        "rounds": speeds,
    }


def _target(
    workload: Workload, ours: dict[str, Any], peer: dict[str, Any], least: float
) -> dict[str, Any]:
    ratio = ours["steps_per_second"]["median"] / peer["steps_per_second"]["median"]
    names = {"contender": ours["contender"], "peer": peer["contender"]}
    return names | {
        "workload": workload.title,
        "ratio": ratio,
        "least": least,
        "met": ratio >= least,
    }


def markdown(measured: dict[str, Any]) -> str:
    spread = "{median:.1f} ({min:.1f} to {max:.1f})"
    parts = [
        report.table(
            [workload["title"], "Steps a second", "CPU ms a step: worker", "Temporal", "Postgres"],
            (
                [TITLES[each["contender"]], spread.format(**each["steps_per_second"])]
                + [f"{ms:.1f}" for ms in each["cpu_ms_per_step"].values()]
                for each in workload["results"]
            ),
        )
        for workload in measured["workloads"]
    ]
    ratios = [
        (
            *(each["workload"], TITLES[each["contender"]], TITLES[each["peer"]]),
            *(f"{each['ratio']:.2f}", each["least"], report.verdict(each["met"])),
        )
        for each in measured["targets"]
    ]
    for workload in (each for each in measured["workloads"] if each["name"] == "many"):
        cpu = {x["contender"]: x["cpu_ms_per_step"]["worker"] for x in workload["results"]}
        if {"interlock", "floor"} <= cpu.keys():
            ratio, titles = cpu["interlock"] / cpu["floor"], (TITLES["interlock"], TITLES["floor"])
            verdict = f"at most {_MOST_CPU}", report.verdict(ratio <= _MOST_CPU)
            ratios.append(("The worker's CPU in the first", *titles, f"{ratio:.2f}", *verdict))
    if ratios and measured["workers"] == 1 and measured["tuned"]:  # the targets are for that set-up
        parts.append(report.table(["Workload", "Of", "To", "Ratio", "Target", ""], ratios))
    rounds = f"Rounds: {measured['rounds']}. Medians, with the slowest and the fastest."
    return "\n\n".join([*parts, f"{rounds} {report.in_words(measured['machine'])}"])


def main() -> None:
    parser = report.parser("peers", __doc__)
    add, count = parser.add_argument, report.count
    add("contenders", nargs="*", type=report.one_of(TITLES), help=f"of {', '.join(TITLES)}")
    add("--rounds", type=count, default=5)
    add("--workers", type=count, default=1, help="processes of each contender on Temporal")
    add("--untuned", action="store_true", help="leave Temporal's server at its own settings")
    add("--workload", action="append", choices=["many", "long"], help="both, unless given")
    add("--runs", type=count, default=20, help="at once, in the workload `many`")
    add("--steps", type=count, default=10, help="of each of those")
    add("--long-steps", type=count, default=100, help="of the one run in the workload `long`")
    add("--profile", type=Path, metavar="FOLDER", help="write each worker's profile there")
    add("--plot", type=report.new_file, metavar="FILE.svg")
    options = parser.parse_args()
    if options.plot and options.plot.suffix != ".svg":
        parser.error("the plot's name must end in .svg")
    if options.workers > 1 and {"pydantic-dbos", "langgraph"} & {*(options.contenders or TITLES)}:
        parser.error("--workers is for contenders on Temporal: name them")

    measured = on_a_rig(lambda rig: measure(rig, options), not options.untuned)
    report.publish(measured, markdown, options)
    if options.profile:
        titles = {name: TITLES[name] for name in options.contenders or TITLES}
        report.progress(profile.markdown(options.profile, titles))
    if options.plot:
        from benchmarks.plot import draw

        draw(measured["workloads"], options.plot)


if __name__ == "__main__":
    main()
