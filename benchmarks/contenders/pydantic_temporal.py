"""Pydantic AI on Temporal: the agent's loop is the workflow, and its requests are activities."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import ClassVar

from pydantic_ai import Agent, RunContext
from pydantic_ai.durable_exec.temporal import AgentPlugin, PydanticAIPlugin, TemporalDurability
from pydantic_ai.messages import ModelMessage
from pydantic_ai.usage import RunUsage, UsageLimits
from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.common import RetryPolicy

from benchmarks.contenders import ATTEMPTS, Runner, Setup, pydantic_model
from benchmarks.contenders.temporal import working
from benchmarks.contenders.tools import Tools


@workflow.defn
class Run:
    agent: ClassVar[Agent]
    limits: ClassVar[UsageLimits]

    @workflow.run
    async def run(self, prompt: str) -> str:
        return (await self.agent.run(prompt, usage_limits=self.limits)).output


@workflow.defn
class Continued:
    @workflow.run
    async def run(self, messages: list[ModelMessage], usage: RunUsage) -> str:
        done = await Run.agent.run(message_history=messages, usage=usage, usage_limits=Run.limits)
        return done.output


def _continue_as_new(ctx: RunContext) -> None:
    workflow.continue_as_new(args=[ctx.messages, ctx.usage], workflow=Continued.run)


def _agent(setup: Setup) -> Agent:
    tools = Tools(setup, guarded=setup.careful)

    async def charge(ctx: RunContext, order: str, note: str = "") -> str:
        """Charge an order."""
        key = setup.key(order, activity.info().workflow_id, ctx.tool_call_id)
        return await tools.charge(order, note, key)

    async def fetch(order: str) -> str:
        """Read an order."""
        return await tools.fetch(order)

    durability = TemporalDurability()
    if setup.careful:
        durability = TemporalDurability(
            activity_config={
                "start_to_close_timeout": timedelta(seconds=60),
                "heartbeat_timeout": timedelta(seconds=6),
                "retry_policy": RetryPolicy(maximum_attempts=ATTEMPTS),
            },
            continue_as_new=_continue_as_new,
        )
    model = pydantic_model.model(setup, retries=not setup.careful)
    return Agent(model, name="bench", tools=[charge, fetch], capabilities=[durability])


@asynccontextmanager
async def serve(setup: Setup) -> AsyncIterator[Runner]:
    Run.agent, Run.limits = _agent(setup), pydantic_model.usage_limits(setup)
    client = await Client.connect(setup.temporal_address, plugins=[PydanticAIPlugin()])
    brisk = {"sticky_queue_schedule_to_start_timeout": timedelta(seconds=2)}
    options = {"plugins": [AgentPlugin(Run.agent)]} | (brisk if setup.careful else {})
    async with working(client, setup, [Run, Continued], **options) as runner:
        yield runner
