"""The time that a gateway adds to a call, one call at a time, by each way of calling it."""

import argparse
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client

from benchmarks import commands, report
from benchmarks.rig import Rig, new_id, on_a_rig
from benchmarks.waiting import workers
from interlock import Client
from interlock.adapters import Remote
from interlock.adapters.mcp import REQUEST_ID, SESSION
from interlock.client import Answer

TARGET_MS = 100  # at the median
WAYS = {"client": "`client.call`", "http": "HTTP, with `Remote`", "mcp": "MCP over HTTP"}
TOOLS = {"fetch": "A read", "charge": "A guarded write"}
_GATEWAY = "bench"
_ROUNDS_A_SESSION = 5
_WARM_UP = 3  # rounds, which fill pools and caches


class OverMcp:
    """The official client, with the methods that `Client` and `Remote` share."""

    def __init__(self, host: mcp.Client, remote: Remote) -> None:
        self._host = host
        self.add_message = remote.add_message  # MCP has no way to do that

    async def call(
        self, _: str, tool: str, arguments: dict[str, Any], *, session: str, request_id: str
    ) -> Answer:
        meta = {SESSION: session, REQUEST_ID: request_id}
        return Answer(**(await self._host.call_tool(tool, arguments, meta=meta)).structured_content)


Way = Client | Remote | OverMcp


@asynccontextmanager
async def _ways(rig: Rig, worker: workers.Worker) -> AsyncIterator[dict[str, Way]]:
    database, queue = worker.database_url, worker.task_queue
    async with (
        await Client.connect(rig.temporal, database_url=database, task_queue=queue) as client,
        commands.server(rig, database, INTERLOCK_TASK_QUEUE=queue) as url,
        httpx2.AsyncClient(timeout=60, trust_env=False) as http,
        mcp.Client(streamable_http_client(f"{url}/mcp/{_GATEWAY}", http_client=http)) as host,
    ):
        remote = Remote(url)
        yield {"client": client, "http": remote, "mcp": OverMcp(host, remote)}


async def _round(
    worker: workers.Worker, way: Way, session: str
) -> AsyncIterator[tuple[str, float]]:
    """The user names an order, which is read and then charged. Gives each call's milliseconds."""
    order = f"order{new_id()}"
    await way.add_message(_GATEWAY, f"Please charge {order} now.", session=session)
    for tool in TOOLS:
        began = time.perf_counter()
        answer = await way.call(
            _GATEWAY, tool, {"order": order}, session=session, request_id=new_id()
        )
        spent = 1000 * (time.perf_counter() - began)
        if (answer.status, answer.result, answer.repeat) != ("done", order, False):
            raise worker.broken(f"A call of {tool} was answered with {answer.text}.")
        yield tool, spent


async def measure(rig: Rig, options: argparse.Namespace) -> dict[str, Any]:
    machine, rounds = report.machine(rig), _WARM_UP + options.calls
    times: dict[tuple[str, str], list[float]] = {(way, tool): [] for way in WAYS for tool in TOOLS}
    async with (
        workers.worker(rig, Path(__file__).with_name("app.py")) as worker,
        _ways(rig, worker) as ways,
    ):
        await rig.settle()
        for number in range(rounds):
            for name, way in ways.items():  # in turn, so that a busy moment slows them all
                session = f"{name}-{number // _ROUNDS_A_SESSION}"
                async for tool, spent in _round(worker, way, session):
                    times[name, tool].append(spent)
        counted = (await ways["client"].call(_GATEWAY, "count_calls")).result
    if counted != (expected := dict.fromkeys(TOOLS, rounds * len(WAYS))):
        raise worker.broken(f"The tools counted the calls {counted}, not {expected}.")
    results = [
        {
            "way": way,
            "tool": tool,
            "median_ms": median(spent[_WARM_UP:]),
            "p99_ms": quantiles(spent[_WARM_UP:], n=100, method="inclusive")[-1],
        }
        for (way, tool), spent in times.items()
    ]
    return {"machine": machine, "calls": options.calls, "tool_calls": counted, "results": results}


def markdown(measured: dict[str, Any]) -> str:
    head = [f"{measured['calls']:,} calls of each kind, one at a time", "Call"]
    head += ["Milliseconds added: median", "99th percentile", f"Median of {TARGET_MS} ms or less"]
    rows = (
        [
            WAYS[each["way"]],
            TOOLS[each["tool"]],
            report.figure(each["median_ms"]),
            report.figure(each["p99_ms"]),
            report.verdict(each["median_ms"] <= TARGET_MS),
        ]
        for each in measured["results"]
    )
    return f"{report.table(head, rows)}\n\n{report.in_words(measured['machine'])}"


def main() -> None:
    parser = report.parser("gateway", __doc__)
    parser.add_argument("--calls", type=report.count, default=100, help="of each kind, by each way")
    options = parser.parse_args()
    if options.calls < 2:
        parser.error("a percentile needs at least two calls")
    os.environ["no_proxy"] = "127.0.0.1"  # `Remote` would use the environment's proxy
    report.publish(on_a_rig(lambda rig: measure(rig, options)), markdown, options)


if __name__ == "__main__":
    main()
