"""The agents that wait, and those that work in parallel. A worker serves this file."""

import os
from datetime import timedelta

import httpx2
from temporalio.runtime import PrometheusConfig, Runtime, TelemetryConfig

from interlock import Agent, Limits, Pending, ToolContext, hold, tool
from interlock.testing import ScriptedModel, call

# Temporal's SDK reports its own slots there.
_METRICS = PrometheusConfig(bind_address=os.environ["BENCHMARK_METRICS"])
Runtime.set_default(Runtime(telemetry=TelemetryConfig(metrics=_METRICS)))


def connect() -> httpx2.AsyncClient:
    return httpx2.AsyncClient(base_url=os.environ["BENCHMARK_TARGET"], timeout=300, trust_env=False)


async def send(ctx: ToolContext, path: str) -> str:
    return (await ctx.deps.post(path)).raise_for_status().text


@tool
async def pay(ctx: ToolContext, after: float) -> str:
    return await send(ctx, f"/write/{ctx.workflow_id}")


@pay.guard
def when_due(ctx: ToolContext, after: float):
    due = ctx.proposed_at + timedelta(seconds=after)
    return hold("It is not due.", until=due) if ctx.now < due else None


@tool
async def transfer(ctx: ToolContext) -> str | Pending:
    await send(ctx, f"/write/{ctx.workflow_id}")
    return Pending(ctx.workflow_id)


def _payment(input: str) -> list[object]:
    """The input is `pending`, or the seconds of a hold. The answer is the tool's result."""
    first = call("transfer") if input == "pending" else call("pay", after=float(input))
    return [first, lambda heard: heard[-1]]


@tool(timeout=300)
async def write(ctx: ToolContext, name: str, checked: bool = False) -> str:
    return await send(ctx, f"/write/{name}")


@write.guard
async def check(ctx: ToolContext, name: str, checked: bool):
    if checked:
        await send(ctx, f"/guard/{name}")


@tool(effect="read", timeout=300)
async def read(ctx: ToolContext, name: str) -> str:
    return await send(ctx, f"/read/{name}")


def _task(name: str) -> list[object]:
    """The name's first word says what the child does before its write."""
    before = {"write": [call("write", name=f"{name}-first")], "read": [call("read", name=name)]}
    kind = name.partition("-")[0]
    last = call("write", name=name, checked=kind == "guard")
    return [*before.get(kind, ()), last, lambda heard: heard[-1]]


def _delegation(names: str) -> list[object]:
    calls = [call("child", input=name) for name in names.split()]
    return [calls, lambda heard: " ".join(map(str, heard[1:]))]


_child = Agent(
    "child",
    model=ScriptedModel(_task),
    tools=[write, read],
    limits=Limits(hook_timeout=300),
    deps=connect,
)
agents = [
    _child,
    # The local lane makes a run cheaper to start. It waits as any other does.
    Agent("payer", model=ScriptedModel(_payment), tools=[pay, transfer], local=True, deps=connect),
    Agent(
        "parent",
        model=ScriptedModel(_delegation),
        tools=[_child.as_tool("Does one task.", parallel=int(os.environ["BENCHMARK_PARALLEL"]))],
    ),
]
