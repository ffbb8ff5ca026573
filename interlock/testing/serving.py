"""A worker in the test's own process, with a journal and a task queue to itself."""

import asyncio
import copy
import json
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from pydantic_ai.models import Model
from temporalio.client import Client as Temporal
from temporalio.service import RPCError
from temporalio.worker import Worker

from interlock.agents.agent import Agent
from interlock.agents.tools.sub_agent import SubAgentTool
from interlock.client import Client
from interlock.core.policy import Policy, Retry
from interlock.embedded import Stack
from interlock.journal import scratch_clock
from interlock.journal.database import Journal
from interlock.journal.migrate import migrate
from interlock.journal.scratch import scratch_database
from interlock.testing.clock import Clock, Started
from interlock.worker.plugin import InterlockPlugin


def for_testing(agent: Agent, model: Model | None) -> Agent:
    """A copy that retries with no backoff. `Retry-After` is still honoured."""

    def instant(policy: Policy) -> Policy:
        return replace(policy, retry=replace(policy.retry, initial=0))

    twin = copy.copy(agent)
    twin.policy = instant(agent.policy)
    twin.tools = {name: copy.copy(tool) for name, tool in agent.tools.items()}
    for tool in twin.tools.values():
        tool.policy = instant(tool.policy)
        if tool.undoer:
            tool.undoer = copy.copy(tool.undoer)
            retry = tool.undoer.options.get("retry", Retry())
            tool.undoer.options = tool.undoer.options | {"retry": replace(retry, initial=0)}
        if isinstance(tool, SubAgentTool):
            tool.agent = for_testing(tool.agent, None)
    if model is not None:
        twin.model, twin.model_name, twin.fallbacks = model, model.model_id, ()
    return twin


@asynccontextmanager
async def serving(stack: Stack, plugin: Callable[[str], InterlockPlugin]) -> AsyncIterator[Clock]:
    queue = f"test-{uuid.uuid4().hex}"
    started = Started()
    temporal = await Temporal.connect(stack.temporal_address, interceptors=[started])
    with scratch_database(stack.database_url) as url:
        await asyncio.to_thread(scratch_clock.install, url)
        await asyncio.to_thread(migrate, url)
        journal = Journal(url, pool_size=1)
        async with await Client.connect(temporal, database_url=url, task_queue=queue) as client:
            try:
                async with Worker(temporal, task_queue=queue, plugins=[plugin(url)]):
                    yield Clock(client, temporal, journal, started)
            finally:
                await journal.close()
                # Frees their ids for the next test. The listing lags, so ask the journal too.
                query = f"TaskQueue = {json.dumps(queue)} AND ExecutionStatus = 'Running'"
                ids = {each.id async for each in temporal.list_workflows(query)}
                for id in ids | started.ids | {run.id for run in await client.runs(limit=10_000)}:
                    with suppress(RPCError):
                        await temporal.get_workflow_handle(id).terminate()
