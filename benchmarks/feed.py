"""How long a transition takes to reach `interlock watch` and the console's event stream.

The clock starts at the event's `created_at`, which is before its transaction commits, and stops
when this process has read it from the command's pipe or the server's socket.
"""

import argparse
import asyncio
import json
import sys
import time
from collections.abc import AsyncIterator
from datetime import datetime
from functools import partial
from typing import Any

import psycopg

from benchmarks import commands, report
from benchmarks.rig import Broken, Rig, on_a_rig
from benchmarks.script import Script
from interlock.stats.reports import Spread

TARGET_MS = 250

Arrival = tuple[tuple[str, int], int]  # a run and a seq, and the delay in milliseconds


async def _listen(lines: AsyncIterator[str], heard: list[Arrival]) -> None:
    async for line in lines:
        now, text = time.time(), line.removeprefix("data: ")
        if text.startswith("{") and (update := json.loads(text)).get("event_type") == "transition":
            delay = now - datetime.fromisoformat(update["created_at"]).timestamp()
            heard.append(((update["run_id"], update["seq"]), round(1000 * delay)))


def _transitions(database_url: str) -> list[tuple[str, int]]:
    query = "SELECT run_id, seq FROM interlock.workflow_events WHERE event_type = 'transition'"
    with psycopg.connect(database_url) as db:
        return sorted(db.execute(query))


async def measure(rig: Rig, runs: int, script: Script) -> dict[str, Any]:
    machine = report.machine(rig)
    heard: dict[str, list[Arrival]] = {"interlock watch": [], "GET /api/feed": []}
    async with rig.worker("interlock") as worker:
        url = worker.setup.database_url
        async with (
            commands.command(rig, url, "watch", "--json") as watch,
            commands.api(rig, url) as http,
            http.stream("GET", "/feed") as stream,
        ):
            if not (said := await watch.stderr.readline()).startswith(b"Watching"):
                raise Broken(f"`interlock watch` did not start: {said.decode()}")
            sources = (line.decode() async for line in watch.stdout), stream.aiter_lines()
            listening = list(map(asyncio.create_task, map(_listen, sources, heard.values())))
            answer = await worker.perform(script, runs)
            written, give_up = _transitions(url), time.monotonic() + 30
            while min(map(len, heard.values())) < len(written) and time.monotonic() < give_up:
                await asyncio.sleep(0.1)
            for task in listening:
                task.cancel()
            await asyncio.wait(listening)
    for name, arrivals in heard.items():
        if sorted(key for key, _ in arrivals) != written:
            raise Broken(
                f"{name} gave {len(arrivals)} transitions, not the {len(written)} written."
            )
    return {
        "machine": machine,
        "transitions_per_second": round(len(written) / answer["seconds"], 1),
        "delay_ms": {
            name: Spread.of([ms for _, ms in arrivals]).model_dump()
            for name, arrivals in heard.items()
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.feed", description=__doc__)
    parser.add_argument("--runs", type=report.count, default=10, help="at once; default: 10")
    parser.add_argument("--steps", type=report.count, default=50, help="of each; default: 50")
    parser.add_argument("--json", action="store_true", help="print JSON")
    given = parser.parse_args()
    found = on_a_rig(partial(measure, runs=given.runs, script=Script(given.steps, delay=0.5)))
    rows = [
        (name, x["count"], x["p50"], x["p95"], x["max"], report.verdict(x["p95"] <= TARGET_MS))
        for name, x in found["delay_ms"].items()
    ]
    if given.json:
        print(json.dumps(found, indent=2))
    else:
        head = ("Reader", "Transitions", "p50 ms", "p95 ms", "Max ms", f"p95 within {TARGET_MS} ms")
        print(report.table(head, rows))
        print(f"\n{found['transitions_per_second']} transitions a second.", end=" ")
        print(report.in_words(found["machine"]))
    sys.exit(any(x["p95"] > TARGET_MS for x in found["delay_ms"].values()))


if __name__ == "__main__":
    main()
