"""Asking Temporal, just before a write, for a cancel request that the workflow has not seen."""

from datetime import timedelta

from temporalio import activity
from temporalio.client import WorkflowExecutionStatus
from temporalio.service import RPCError

from interlock.core.interruptions import RetryActivity
from interlock.journal.transaction import RunTransaction
from interlock.runtime.shared import Runtime

_TIMEOUT = timedelta(seconds=5)


async def arrived(runtime: Runtime, run: RunTransaction) -> bool:
    """Of the run, or of one that it works for, whose request would take a moment to come down."""
    own = runtime.client.get_workflow_handle(run.id, run_id=activity.info().workflow_run_id)
    try:
        for id, _ in run.row.ancestors or ():
            above = await runtime.client.get_workflow_handle(id).describe(rpc_timeout=_TIMEOUT)
            closed = above.status is not WorkflowExecutionStatus.RUNNING
            if closed or above.raw_description.workflow_extended_info.cancel_requested:
                await own.cancel(rpc_timeout=_TIMEOUT)
                return True
        described = await own.describe(rpc_timeout=_TIMEOUT)
    except RPCError:
        message = "Temporal did not say whether the run was cancelled."
        raise RetryActivity("TemporalUnavailable", message) from None
    return described.raw_description.workflow_extended_info.cancel_requested
