"""How long each page of the console and each list takes to answer, on a large journal.

A page is all the requests that it makes, sent together. A command is timed in this process, from
connecting to the last line printed: the start of Python does not depend on the journal.
"""

import argparse
import asyncio
import io
import json
import os
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import httpx2
import psycopg

from benchmarks import big_journal, commands, report
from benchmarks.rig import Broken, Rig, on_a_rig
from interlock import Client, cli
from interlock.journal.scratch import scratch_database
from interlock.stats.reports import Spread

TARGET_MS = 300

_COMMANDS = (
    "runs list",
    "runs list --agent agent-1 --phase cancelled",
    "runs show long",
    "approvals list",
    "dlq list",
    "stats",
    "stats --since 7d",
    "stats --drift --agent agent-1",
)


async def _pages(http: httpx2.AsyncClient) -> dict[str, list[str]]:
    """What console/static/js/pages asks for. tenant-0 is the largest, and tenant-49 the least."""

    async def first(path: str) -> Any:
        return (await _get(http, path)).json()["items"][0]

    def overview(query: str, *more: str) -> list[str]:
        return [f"/stats/overview?{query}", f"/stats?{query}", "/agents", *more]

    def run(run_id: str, *more: str) -> list[str]:
        events = f"/run/events?run_id={run_id}&limit=500"
        return [f"/run?run_id={run_id}", "/machine", events, *more]

    midway = f"{datetime.now(UTC) - timedelta(days=big_journal.DAYS / 2):%Y-%m-%dT%H:%M:%SZ}"
    middle = (await first(f"/runs?until={midway}"))["id"]
    approval, letter = await first("/approvals"), await first("/dead-letters")
    causes = "/dead-letters/causes?limit=500"
    return {
        "Every page's frame": ["/me", "/stats/overview?period=60"],
        "Overview, an hour": overview("period=3600"),
        "Overview, a day": overview("period=86400"),
        "Overview, a week": overview("period=604800"),
        "Overview, a week of a tenant": overview("period=604800&tenant=tenant-0"),
        "Overview, a day of an agent, with drift": overview(
            "period=86400&agent=agent-1", "/stats/compare?period=86400&agent=agent-1"
        ),
        "Drift between versions": ["/stats/compare?agent=agent-1&by=version"],
        "Runs": ["/runs", "/agents"],
        "Runs, halfway down": [f"/runs?after={middle}"],
        "Runs, by a prefix": [f"/runs?prefix={middle[:3]}"],
        "Runs, parked": ["/runs?phase=dead_lettered"],
        "Runs, by three filters": ["/runs?agent=agent-1&tenant=tenant-49&phase=cancelled"],
        "Runs, by a phase that none is in": ["/runs?phase=failed"],
        "A run of 60 steps": run("long"),
        "A parked run": run("parked", "/dead-letter?run_id=parked"),
        "A run that awaits approval": run("asking", "/approvals?run_id=asking"),
        "Approvals": ["/approvals?limit=25", "/agents"],
        "Approvals of a tenant": ["/approvals?tenant=tenant-49"],
        "An approval": [f"/approvals/{approval['id']}"],
        "Dead letters": [causes, "/dead-letters?limit=100", "/agents"],
        "Dead letters of a cause": [causes, f"/dead-letters?cause={letter['cause']}&limit=25"],
        "Dead letters of a tenant": [f"{causes}&tenant=tenant-0", "/dead-letters?tenant=tenant-0"],
    }


async def _get(http: httpx2.AsyncClient, path: str) -> httpx2.Response:
    response = await http.get(path)
    if response.status_code != 200:
        raise Broken(f"GET {path} answered {response.status_code}: {response.text}")
    return response


async def _load(http: httpx2.AsyncClient, paths: list[str]) -> None:
    await asyncio.gather(*(_get(http, path) for path in paths))


def _command(words: str) -> None:
    try:
        with redirect_stdout(io.StringIO()):
            cli.main(words.split())
    except SystemExit as ending:
        if ending.code:
            raise Broken(f"`interlock {words}` exited with {ending.code}.") from None


async def _ms(work: Callable[[], Awaitable[Any]]) -> int:
    began = time.perf_counter()
    await work()
    return round(1000 * (time.perf_counter() - began))


async def time_pages(rig: Rig, url: str, repeats: int) -> dict[str, dict[str, Any]]:
    os.environ.update(commands.settings(rig, url))
    found = {}
    async with commands.api(rig, url) as http:
        pages = await _pages(http)
        works = {name: partial(_load, http, paths) for name, paths in pages.items()}
        works |= {f"`interlock {x}`": partial(asyncio.to_thread, _command, x) for x in _COMMANDS}
        for name, work in works.items():
            first, *rest = [await _ms(work) for _ in range(1 + repeats)]
            found[name] = {"first": first} | Spread.of(rest).model_dump()
            report.progress(f"{name}: {found[name]['p50']} ms")
    return found


async def measure(rig: Rig, events: int, repeats: int) -> dict[str, Any]:
    found: dict[str, Any] = {"machine": report.machine(rig)}
    with scratch_database(rig.stack.database_url) as url:
        report.progress("Filling the journal.")
        await big_journal.fill(rig, url, events)
        report.progress("Counting its events, as workers would have as they came.")
        async with await Client.connect(rig.temporal, database_url=url) as client:
            found["counting_seconds"] = await _ms(client.stats.overview) / 1000
            counted = (await client.stats.overview(timedelta(days=big_journal.DAYS + 1))).totals
        with psycopg.connect(url, autocommit=True) as db:
            db.execute("VACUUM ANALYZE")  # as autovacuum would have, over the week
            for name, table in (("runs", "workflow_runs"), ("events", "workflow_events")):
                found[name] = db.execute(f"SELECT count(*) FROM interlock.{table}").fetchone()[0]
        if found["events"] < events or counted.started != found["runs"]:
            raise Broken(
                f"{found['events']} events; {counted.started} of {found['runs']} runs seen."
            )
        return found | {"ms": await time_pages(rig, url, repeats)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("--events", type=report.count, default=10**6, help="default: a million")
    parser.add_argument("--repeats", type=report.count, default=20, help="of each; default: 20")
    parser.add_argument("--json", action="store_true", help="print JSON")
    given = parser.parse_args()
    # The worker and the commands run in this process, and must reach only the rig's servers.
    for name in [x for x in os.environ if x.startswith(("TEMPORAL_", "INTERLOCK_", "OTEL_"))]:
        if name != "INTERLOCK_CACHE_DIR":
            del os.environ[name]
    found = on_a_rig(partial(measure, events=given.events, repeats=given.repeats))
    if given.json:
        print(json.dumps(found, indent=2))
    else:
        rows = [
            (name, x["first"], x["p50"], x["p95"], report.verdict(x["p95"] <= TARGET_MS))
            for name, x in found["ms"].items()
        ]
        print(
            report.table(("Page", "First ms", "p50 ms", "p95 ms", f"Within {TARGET_MS} ms"), rows)
        )
        size = "{events:,} events of {runs:,} runs, counted in {counting_seconds:.0f} s."
        print(f"\n{size.format(**found)} {report.in_words(found['machine'])}")
    sys.exit(any(x["p95"] > TARGET_MS for x in found["ms"].values()))


if __name__ == "__main__":
    main()
