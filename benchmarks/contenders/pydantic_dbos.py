"""Pydantic AI on DBOS: the agent's loop runs in process, and each step is saved to Postgres."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from dbos import DBOS, SetWorkflowID
from pydantic_ai import Agent, RunContext
from pydantic_ai.durable_exec.dbos import DBOSDurability

from benchmarks.contenders import ATTEMPTS, Runner, Setup, pydantic_model
from benchmarks.contenders.tools import Tools


def _agent(setup: Setup) -> Agent:
    tools = Tools(setup, guarded=setup.careful)
    retries = {"retries_allowed": True, "max_attempts": ATTEMPTS} if setup.careful else {}

    @DBOS.step(**retries)
    async def charge(ctx: RunContext, order: str, note: str = "") -> str:
        """Charge an order."""
        return await tools.charge(order, note, setup.key(order, ctx.deps, ctx.tool_call_id))

    @DBOS.step(**retries)
    async def fetch(order: str) -> str:
        """Read an order."""
        return await tools.fetch(order)

    return Agent(
        pydantic_model.model(setup, retries=not setup.careful),
        name="bench",
        deps_type=str,
        tools=[charge, fetch],
        capabilities=[DBOSDurability(model_step_config=retries)],
    )


@asynccontextmanager
async def serve(setup: Setup) -> AsyncIterator[Runner]:
    # With no Conductor key and no OTLP, it connects to nothing but its database.
    DBOS(config={"name": "bench", "system_database_url": setup.database_url, "enable_otlp": False})
    agent, limits = _agent(setup), pydantic_model.usage_limits(setup)

    @DBOS.workflow()
    async def converse(run_id: str, prompt: str) -> str:
        # The id is an argument because a fork gets a new one, which would change the keys.
        return (await agent.run(prompt, deps=run_id, usage_limits=limits)).output

    async def run(run_id: str, prompt: str) -> str:
        with SetWorkflowID(run_id):
            return await converse(run_id, prompt)

    async def resume(run_id: str) -> str:
        """DBOS recovers a crashed run by itself. A failed one is forked at its last step."""
        handle = await DBOS.retrieve_workflow_async(run_id)
        if (await handle.get_status()).status == "ERROR":
            steps = await DBOS.list_workflow_steps_async(run_id)
            handle = await DBOS.fork_workflow_async(run_id, steps[-1]["function_id"])
        return await handle.get_result()

    DBOS.launch()
    yield Runner(run, resume)
    DBOS.destroy()
