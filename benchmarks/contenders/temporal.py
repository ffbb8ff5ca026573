"""A worker for the other contenders that run on Temporal."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from temporalio.client import Client
from temporalio.worker import Worker
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions

from benchmarks.contenders import Runner, Setup


@asynccontextmanager
async def working(
    client: Client, setup: Setup, workflows: list[Any], **options: Any
) -> AsyncIterator[Runner]:
    """A run starts as the first of the workflows."""

    async def run(run_id: str, prompt: str) -> str:
        return await client.execute_workflow(
            workflows[0].run, prompt, id=run_id, task_queue=setup.task_queue
        )

    async def resume(run_id: str) -> str:
        return await client.get_workflow_handle(run_id).result()

    # Otherwise the sandbox would import the contender's module anew for each run.
    restrictions = SandboxRestrictions.default.with_passthrough_modules("benchmarks")
    worker = Worker(
        client,
        task_queue=setup.task_queue,
        workflows=workflows,
        workflow_runner=SandboxedWorkflowRunner(restrictions=restrictions),
        **options,
    )
    # Pydantic AI builds its schemas in its first workflow task. On a busy machine that takes over
    # the SDK's two seconds on every try. `debug_mode` would lift them too, but changes the threads.
    worker._workflow_worker._deadlock_timeout_seconds = 60
    async with worker:
        yield Runner(run, resume)
