"""Interlock and its peers under the same faults, counted at the ledger and the model."""

import argparse
import asyncio
from typing import Any

from benchmarks import report
from benchmarks.contenders import TITLES
from benchmarks.faults import cases, gateway_calls
from benchmarks.faults.cases import CASES
from benchmarks.faults.target import Target
from benchmarks.rig import Rig, on_a_rig

CONTENDERS = {"interlock": "Interlock"} | {
    name: TITLES[name] for name in ("pydantic-temporal", "pydantic-dbos", "langgraph")
}
CONTENDERS[gateway_calls.CONTENDER] = "LangGraph behind the gateway"
SETUPS = {"default": "With the defaults", "careful": "Set up with care"}


async def measure(rig: Rig, options: argparse.Namespace) -> dict[str, Any]:
    machine = report.machine(rig)
    names = list(dict.fromkeys(options.contenders or CONTENDERS))
    chosen = [case for case in CASES if case in (options.case or CASES)]
    counts = {setup: dict.fromkeys(names) for setup in options.setup or SETUPS}

    async def column(name: str) -> None:
        for setup in counts:
            counts[setup][name] = await cases.measure(rig, target, name, setup == "careful", chosen)
            report.progress(f"{name}, {setup}: done")

    with Target() as target:
        async with asyncio.TaskGroup() as tasks:
            for name in names:
                tasks.create_task(column(name))
    return {"machine": machine, "counts": counts}


def markdown(measured: dict[str, Any]) -> str:
    tables = [
        report.table(
            [SETUPS[setup], *(CONTENDERS[name] for name in columns)],
            (
                [title, *(cases.in_words(case, column[case]) for column in columns.values())]
                for case, title in CASES.items()
                if all(case in column for column in columns.values())
            ),
        )
        for setup, columns in measured["counts"].items()
    ]
    return "\n\n".join([*tables, report.in_words(measured["machine"])])


def main() -> None:
    parser = report.parser("faults", __doc__)
    add = parser.add_argument
    add("contenders", nargs="*", type=report.one_of(CONTENDERS), help=", ".join(CONTENDERS))
    add("--case", action="append", choices=CASES, help="all, unless given")
    add("--setup", action="append", choices=SETUPS, help="both, unless given")
    options = parser.parse_args()
    report.publish(on_a_rig(lambda rig: measure(rig, options)), markdown, options)


if __name__ == "__main__":
    main()
