"""Interlock's size, length and load, each beside its target."""

import argparse
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from benchmarks import report
from benchmarks.rig import Rig, on_a_rig
from benchmarks.scale import flood, load, startup, storage
from benchmarks.scale.findings import Finding

LANES = {"default": "interlock", "local": "interlock-local"}


class Case(NamedTuple):
    measure: Callable[[Rig, str, int], Awaitable[list[Finding]]]
    title: str
    size: int
    lanes: tuple[str, ...] = ("default",)  # unless others are asked for


CASES = {
    "startup": Case(startup.startup, "Start-up, medians of {size}", 9),
    "history": Case(storage.history, "History of {size:,} steps, {lane} lane", 100, (*LANES,)),
    "journal": Case(storage.journal, "Journal without indexes, {lane} lane", 200),
    "costs": Case(storage.costs, "One run of {size:,} steps, {lane} lane", 200, (*LANES,)),
    "long": Case(load.long, "One run of {size:,} small steps, {lane} lane", 10_000),
    "crowd": Case(load.crowd, "{size:,} runs at once with a 2 s model, {lane} lane", 500),
    "flood": Case(flood.flood, "{size:,} runs of one tenant with three reads of 10 s", 300),
    "waiting": Case(load.waiting, "{size:,} runs waiting for a message, {lane} lane", 5000),
}


async def measure(rig: Rig, name: str, options: argparse.Namespace) -> dict[str, Any]:
    case, machine, results = CASES[name], report.machine(rig), []
    size = options.size or case.size
    for lane in dict.fromkeys(options.lane or case.lanes):
        title = case.title.format(size=size, lane=lane)
        report.progress(f"{title} ...")
        findings = [
            f._asdict() | {"met": f.met} for f in await case.measure(rig, LANES[lane], size)
        ]
        results.append(
            {"case": name, "lane": lane, "size": size, "title": title, "findings": findings}
        )
    return {"machine": machine, "results": results}


def markdown(measured: dict[str, Any]) -> str:
    tables = [
        report.table([result["title"], "Result", "At most", ""], map(_row, result["findings"]))
        for result in measured["results"]
    ]
    return "\n\n".join([*tables, report.in_words(measured["machine"])])


def _row(finding: dict[str, Any]) -> list[str]:
    cells = [finding["measure"], report.figure(finding["value"])]
    if finding["most"] is None:
        return [*cells, "", ""]
    return [*cells, report.figure(finding["most"]), report.verdict(finding["met"])]


def main() -> None:
    parser = report.parser("scale", __doc__)
    add = parser.add_argument
    add("cases", nargs="*", type=report.one_of(CASES), help=", ".join(CASES))
    sizes = ", ".join(f"{name} {case.size}" for name, case in CASES.items())
    add("--size", type=report.count, help=f"rounds, steps or runs, instead of: {sizes}")
    add("--lane", action="append", choices=LANES)
    options = parser.parse_args()
    # New servers for each, so that no case runs among the leavings of another.
    parts = []
    try:
        for name in dict.fromkeys(options.cases or CASES):
            parts.append(on_a_rig(lambda rig, name=name: measure(rig, name, options)))
    finally:
        if parts:  # a case that fails does not cost those before it
            results = [result for part in parts for result in part["results"]]
            report.publish(parts[0] | {"results": results}, markdown, options)


if __name__ == "__main__":
    main()
