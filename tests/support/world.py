"""A test's view of one journal and one task queue."""

import asyncio
import inspect
import time
import uuid

from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.workflowservice.v1 import ResetWorkflowExecutionRequest

from tests.support import audit
from tests.support.processes import command, environment


async def until(condition, timeout=45):
    """Wait for something to become true, and return it. The timeout only stops a hang."""
    give_up = time.monotonic() + timeout
    while True:
        value = condition()
        if value := await value if inspect.isawaitable(value) else value:
            return value
        assert time.monotonic() < give_up, "it never happened"
        await asyncio.sleep(0.03)


class World:
    """A `Client`, with a plain Temporal client and plain SQL beside it."""

    def __init__(self, client, temporal, database_url, direct_url):
        self.client = client
        self.temporal = temporal
        self.database_url = database_url
        # Past PgBouncer: `sql` blocks the event loop, and with it the worker that holds the pool.
        self._direct_url = direct_url

    def __getattr__(self, name):
        return getattr(self.client, name)

    @property
    def env(self):
        return environment(
            TEMPORAL_ADDRESS=self.temporal.service_client.config.target_host,
            INTERLOCK_DATABASE_URL=self.database_url,
            INTERLOCK_TASK_QUEUE=self.task_queue,
        )

    def sql(self, query, *parameters):
        return audit.sql(self._direct_url, query, *parameters)

    def handle(self, run_id):
        return self.temporal.get_workflow_handle(run_id)

    async def cli(self, *arguments):
        return await asyncio.to_thread(command, *arguments, env=self.env)

    async def start_plainly(self, *arguments, id, **options):
        return await self.temporal.start_workflow(
            "AgentRun", args=arguments, id=id, task_queue=self.task_queue, **options
        )

    async def parked(self, reason, agent="agent", input="go", **options):
        """Start a run, see it park for that reason, and return its id."""
        run_id = await self.start(agent, input, **options)
        assert (await self.wait(run_id)).reason == reason
        return run_id

    async def reaches(self, run_id, phase):
        query = "SELECT FROM workflow_runs WHERE id = %s AND phase = %s"
        await until(lambda: self.sql(query, run_id, phase))
        return await self.show(run_id)

    async def asleep(self, run_id):
        """Wait until the workflow has nothing to do but wait for a timer."""

        async def on_a_timer():
            events = (await self.handle(run_id).fetch_history()).events
            return events[-1].HasField("timer_started_event_attributes")

        await until(on_a_timer)

    async def reset_points(self, run_id):
        execution = (await self.handle(run_id).describe()).run_id
        events = (await self.handle(run_id).fetch_history()).events
        done = "workflow_task_completed_event_attributes"
        return [(execution, event.event_id) for event in events if event.HasField(done)]

    async def reset(self, run_id, point=None):
        """To the given point, or to the very beginning."""
        execution, event_id = point or (await self.reset_points(run_id))[0]
        await self.temporal.workflow_service.reset_workflow_execution(
            ResetWorkflowExecutionRequest(
                namespace=self.temporal.namespace,
                workflow_execution=WorkflowExecution(workflow_id=run_id, run_id=execution),
                workflow_task_finish_event_id=event_id,
                request_id=uuid.uuid4().hex,
            )
        )

    async def outputs(self, run_id, event_type):
        events = await self.events(run_id)
        return [event.output_payload for event in events if event.event_type == event_type]
