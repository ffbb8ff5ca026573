"""Temporal alone: two empty activities a step, with no model layer, payloads or database."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from temporalio import activity, workflow
from temporalio.client import Client

from benchmarks.contenders import Runner, Setup
from benchmarks.contenders.temporal import working
from benchmarks.script import DONE, Script, tally

_TIMEOUT = timedelta(seconds=60)


@activity.defn
async def model() -> None:
    tally["model"] += 1


@activity.defn
async def tool() -> None:
    tally["tool"] += 1


@workflow.defn
class Floor:
    @workflow.run
    async def run(self, prompt: str) -> str:
        for each in [model, tool] * Script.parse(prompt).steps + [model]:
            await workflow.execute_activity(each, start_to_close_timeout=_TIMEOUT)
        return DONE


@asynccontextmanager
async def serve(setup: Setup) -> AsyncIterator[Runner]:
    client = await Client.connect(setup.temporal_address)
    async with working(client, setup, [Floor], activities=[model, tool]) as runner:
        yield runner
