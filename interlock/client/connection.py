"""A client's two connections."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import PollerInfo, TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client as Temporal
from temporalio.service import RPCError, RPCStatusCode

from interlock.contracts.payloads import Signal
from interlock.errors import InterlockError, Refused, Unreachable
from interlock.journal.database import Journal
from interlock.runtime import undo_runs
from interlock.settings import Servers
from interlock.telemetry.caller import sending_traces

RPC_TIMEOUT = timedelta(seconds=10)
_PROBE = timedelta(seconds=4)

_OUTAGES = (RPCStatusCode.UNAVAILABLE, RPCStatusCode.DEADLINE_EXCEEDED, RPCStatusCode.CANCELLED)


class NotInTemporal(Refused):
    pass


class Connection:
    def __init__(self, servers: Servers, pool_size: int, temporal: Temporal | None) -> None:
        self.servers = servers
        self.journal = Journal(servers.database_url, pool_size)
        self._temporal = temporal and sending_traces(temporal)

    @asynccontextmanager
    async def temporal(self) -> AsyncIterator[Temporal]:
        """Connected on first use, so that the journal can be read while Temporal is down."""
        self._temporal = self._temporal or sending_traces(await self.servers.temporal())
        try:
            yield self._temporal
        except RPCError as error:
            if error.status in _OUTAGES:
                raise Unreachable(f"Temporal did not answer: {error.message}") from None
            kind = NotInTemporal if error.status == RPCStatusCode.NOT_FOUND else Refused
            raise kind(f"Temporal refused the request: {error.message}") from None

    async def temporal_is_up(self) -> bool:
        try:
            async with asyncio.timeout(_PROBE.total_seconds()), self.temporal() as temporal:
                return await temporal.service_client.check_health(timeout=_PROBE)
        except (InterlockError, TimeoutError):
            return False

    async def pollers(self, task_queue: str) -> Sequence[PollerInfo]:
        """The workers that Temporal has seen on the task queue in the last minutes."""
        async with self.temporal() as temporal:
            request = DescribeTaskQueueRequest(
                namespace=temporal.namespace,
                task_queue=TaskQueue(name=task_queue),
                task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
            )
            queue = await temporal.workflow_service.describe_task_queue(
                request, retry=True, timeout=RPC_TIMEOUT
            )
        return queue.pollers

    async def nudge(self, run_id: str, signal: Signal, *arguments: object) -> None:
        """Tell a workflow of something that the journal has. If this fails, a sweeper will."""
        with suppress(InterlockError):
            async with self.temporal() as temporal:
                handle = temporal.get_workflow_handle(run_id)
                await handle.signal(signal, args=arguments, rpc_timeout=timedelta(seconds=3))

    async def wake(self, run_id: str) -> None:
        """Nudge a run that the journal has moved, and any undo that waits for its writes."""
        with suppress(InterlockError):
            async with self.temporal() as temporal:
                await undo_runs.wake(self.journal, temporal, run_id)
