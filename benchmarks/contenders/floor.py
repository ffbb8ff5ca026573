"""Temporal alone: two empty activities a step, with no model layer, payloads or database.

The floor of a write adds what Interlock's default lane asks for one: a local activity for the
guardrail, a summary of each activity, and the question whether the run was cancelled.
"""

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


@activity.defn
async def guard() -> None:
    pass


@activity.defn
async def write() -> None:
    await activity.client().get_workflow_handle(activity.info().workflow_id).describe()
    tally["tool"] += 1


@workflow.defn(sandboxed=False)
class FloorOfAWrite:
    @workflow.run
    async def run(self, prompt: str) -> str:
        for each in [model, guard, write] * Script.parse(prompt).steps + [model]:
            start = workflow.start_local_activity if each is guard else workflow.start_activity
            await start(each, start_to_close_timeout=_TIMEOUT, summary=each.__name__)
        return DONE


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
    served = [Floor if setup.contender == "floor" else FloorOfAWrite]
    async with working(client, setup, served, activities=[model, tool, guard, write]) as runner:
        yield runner
