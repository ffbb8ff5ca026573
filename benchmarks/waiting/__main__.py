"""Runs that wait, parallel sub-agents and their cancel, and the SQL statements of a plain step."""

import argparse
import sys
from dataclasses import asdict
from typing import Any

from benchmarks import report
from benchmarks.rig import Rig, on_a_rig
from benchmarks.waiting import at_rest, children, steps
from benchmarks.waiting.results import Table

# The many runs come last, so that no other case runs among them.
CASES = ("statements", "children", "cancel", "rest")


async def measure(rig: Rig, options: argparse.Namespace, measured: dict[str, Any]) -> None:
    measured["machine"] = report.machine(rig)
    for case in sorted(set(options.cases or CASES), key=CASES.index):
        report.progress(f"{case} ...")
        measured["tables"] += map(asdict, await _tables(rig, case, options))


async def _tables(rig: Rig, case: str, options: argparse.Namespace) -> list[Table]:
    match case:
        case "statements":
            return [await steps.measure(rig, options.against, options.rounds)]
        case "children":
            return [await children.wall_time(rig, options.children, options.rounds)]
        case "cancel":
            return [await children.cancel(rig, options.children)]
    return await at_rest.measure(rig, options.runs, options.seconds)


def markdown(measured: dict[str, Any]) -> str:
    tables = [
        report.table(table["head"], ([*map(_cell, row)] for row in table["rows"]))
        for table in measured["tables"]
    ]
    return "\n\n".join([*tables, report.in_words(measured["machine"])])


def _cell(value: str | float) -> str:
    return value if isinstance(value, str) else report.figure(value)


def main() -> None:
    parser = report.parser("waiting", __doc__)
    add = parser.add_argument
    add("cases", nargs="*", type=report.one_of(CASES), help=", ".join(CASES))
    add("--runs", type=report.count, default=10_000, help="that wait (%(default)s)")
    add("--seconds", type=report.count, default=30, help="of each look at rest (%(default)s)")
    add("--children", type=report.count, default=50, help="that work at once (%(default)s)")
    add("--rounds", type=report.count, default=3, help="of children and statements (%(default)s)")
    add("--against", metavar="COMMIT", help="count the statements of that commit too")
    options = parser.parse_args()
    if options.children > 100:
        parser.error("--children is at most 100, as `parallel` is")
    measured: dict[str, Any] = {"tables": []}
    try:
        on_a_rig(lambda rig: measure(rig, options, measured))
    finally:
        if measured["tables"]:  # a case that fails does not cost those before it
            report.publish(measured, markdown, options)
    if faults := [fault for table in measured["tables"] for fault in table["faults"]]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
