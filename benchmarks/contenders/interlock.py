"""Interlock, served as `interlock worker` serves it."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any

from temporalio.client import Client as Temporal

from benchmarks.contenders import Runner, Setup, pydantic_model
from benchmarks.contenders.tools import Tools
from benchmarks.script import spans
from interlock import (
    Agent,
    Budget,
    Client,
    Denial,
    Grounded,
    Limits,
    Quota,
    Tool,
    ToolContext,
    deny,
    tool,
)
from interlock.agents.models import request as model_layer
from interlock.errors import Unreachable
from interlock.journal.migrate import migrate
from interlock.settings import Servers, Settings
from interlock.worker.process import serve as serve_agents


def plain_tools(setup: Setup, tools: Tools, **lane: bool) -> list[Tool[..., str]]:
    @tool(**{"effect": "idempotent", "once_per": "order"} if setup.careful else {})
    async def charge(ctx: ToolContext, order: str, note: str = "") -> str:
        """Charge an order."""
        return await tools.charge(order, note, ctx.idempotency_key if setup.careful else None)

    @tool(effect="read", **lane)
    async def fetch(order: str) -> str:
        """Read an order."""
        return await tools.fetch(order)

    return [charge, fetch]


def agents(setup: Setup) -> list[Agent]:
    tools = Tools(setup, guarded=False)
    lane = {"local": True} if setup.contender.startswith("interlock-local") else {}
    charge, fetch = plain_tools(setup, tools, **lane)

    @tool(name="charge", quotas=[Quota(10**9, per="tenant", window=timedelta(days=1))])
    async def guarded(order: str, note: Grounded[str]) -> str:
        """Charge an order."""
        return await tools.charge(order, note, None)

    @guarded.guard
    async def is_an_order(order: str) -> Denial | None:
        return None if "/" in order else deny("That is no order.")

    shared = {
        "model": pydantic_model.model(setup, retries=True),
        "tools": [charge, fetch],
        "limits": Limits(max_steps=10**6, max_result_chars=10**6) if setup.long else Limits(),
    }
    if setup.contender == "interlock-guarded":
        shared |= {"tools": [guarded, fetch], "daily_budget": Budget(tokens=10**12)}
        shared |= {"model_settings": {"max_tokens": 1000}}
    return [Agent("bench", **shared, **lane), Agent("chat", conversational=True, **shared, **lane)]


@asynccontextmanager
async def serving(setup: Setup, served: list[Agent]) -> AsyncIterator[tuple[Client, Temporal]]:
    await asyncio.to_thread(migrate, setup.database_url)
    servers, stop = Servers(setup.database_url), asyncio.Event()
    temporal = await servers.temporal()
    client = await Client.connect(
        temporal, database_url=setup.database_url, task_queue=setup.task_queue
    )
    async with client, asyncio.TaskGroup() as tasks:
        settings = Settings(task_queue=setup.task_queue)
        tasks.create_task(serve_agents(served, servers, settings, stop))
        while not await client.has_worker():
            await asyncio.sleep(0.1)
        yield client, temporal
        stop.set()


@asynccontextmanager
async def serve(setup: Setup) -> AsyncIterator[Runner]:
    if setup.timed:
        _time_model_requests()

    async def run(run_id: str, prompt: str) -> str:
        await _patiently(client.start, "bench", prompt, id=run_id)
        if setup.target:  # a parked run stays open, and only Interlock's client reports it
            return await resume(run_id)
        return (await temporal.get_workflow_handle(run_id).result())["output"]

    async def resume(run_id: str) -> str:
        return await _patiently(client.result, run_id)

    async with serving(setup, agents(setup)) as (client, temporal):
        yield Runner(run, resume)


async def _patiently(call: Callable[..., Awaitable[Any]], *arguments: Any, **named: Any) -> Any:
    """A client that times out on a busy machine says nothing about the run. It may call again."""
    while True:
        try:
            return await call(*arguments, **named)
        except Unreachable:
            await asyncio.sleep(0.5)


def _time_model_requests() -> None:
    ask = model_layer.ask

    async def timed(*arguments: Any, **named: Any) -> Any:
        wall, cpu = time.perf_counter(), time.process_time()
        reply = await ask(*arguments, **named)
        spans.append({"wall": (wall, time.perf_counter()), "cpu": (cpu, time.process_time())})
        return reply

    model_layer.ask = timed
