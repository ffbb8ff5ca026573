"""Giving a run its tenant as its fairness key, if whoever started it gave none."""

import logging
from datetime import timedelta

from google.protobuf.field_mask_pb2 import FieldMask
from temporalio import activity
from temporalio.api.common.v1 import Priority, WorkflowExecution
from temporalio.api.workflow.v1 import WorkflowExecutionOptions
from temporalio.api.workflowservice.v1 import UpdateWorkflowExecutionOptionsRequest
from temporalio.client import Client as Temporal
from temporalio.service import RPCError

from interlock.contracts.payloads import Principal, fairness_key

log = logging.getLogger("interlock")


async def assign_key(temporal: Temporal, principal: Principal) -> None:
    """It is set on the workflow, so its tasks, activities, children and continuations have it."""
    if not (key := fairness_key(principal)):
        return
    info = activity.info()
    request = UpdateWorkflowExecutionOptionsRequest(
        namespace=temporal.namespace,
        workflow_execution=WorkflowExecution(
            workflow_id=info.workflow_id or "", run_id=info.workflow_run_id or ""
        ),
        workflow_execution_options=WorkflowExecutionOptions(priority=Priority(fairness_key=key)),
        update_mask=FieldMask(paths=["priority.fairness_key"]),
    )
    try:
        await temporal.workflow_service.update_workflow_execution_options(
            request, timeout=timedelta(seconds=2)
        )
    except RPCError as error:  # an older server, say: the run is still right without a key
        log.debug("Temporal took no fairness key for %r: %s", info.workflow_id, error.message)
