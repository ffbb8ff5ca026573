"""Starting the gateway calls whose caller died before it had, or could not reach Temporal."""

from datetime import timedelta
from functools import partial

from temporalio.client import WorkflowExecutionStatus
from temporalio.common import Priority, WorkflowIDReusePolicy
from temporalio.exceptions import WorkflowAlreadyStartedError

from interlock.audit.recovery import recover
from interlock.contracts.payloads import RUN_WORKFLOW, fairness_key
from interlock.journal.rows import GatewayCallRow
from interlock.journal.stores import gateway_call_rows, older_workers
from interlock.runtime.shared import Runtime

_RPC_TIMEOUT = timedelta(seconds=5)


async def start(runtime: Runtime) -> None:
    take = partial(gateway_call_rows.take_overdue, task_queue=runtime.task_queue)
    for call in await runtime.journal.transact(take):
        try:
            await _start(runtime, call)
        except WorkflowAlreadyStartedError:
            await _drop_if_closed(runtime, call.run_id)


async def _start(runtime: Runtime, call: GatewayCallRow) -> None:
    divert = partial(older_workers.divert, task_queue=call.task_queue, start=call.start)
    await runtime.client.start_workflow(
        RUN_WORKFLOW,
        await runtime.journal.transact(divert),
        id=call.run_id,
        task_queue=call.task_queue,
        id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
        priority=Priority(fairness_key=fairness_key(call.start.principal)),
        static_summary=call.start.summary,
        rpc_timeout=_RPC_TIMEOUT,
    )


async def _drop_if_closed(runtime: Runtime, run_id: str) -> None:
    """It was terminated before a worker took it, unless a restore has lost its run."""
    handle = runtime.client.get_workflow_handle(run_id)
    closed = (await handle.describe(rpc_timeout=_RPC_TIMEOUT)).status
    if closed is not WorkflowExecutionStatus.RUNNING:
        await recover(runtime.journal, runtime.client, run_id)
        await runtime.journal.transact(partial(gateway_call_rows.remove_unadmitted, run_id=run_id))
