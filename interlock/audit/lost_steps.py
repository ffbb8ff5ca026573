"""Stopping a run of which the journal has lost steps."""

from datetime import timedelta

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client as Temporal
from temporalio.client import WorkflowExecutionDescription, WorkflowExecutionStatus
from temporalio.service import RPCError, RPCStatusCode

from interlock.contracts import keys
from interlock.contracts.payloads import Principal, Start
from interlock.journal.database import Journal
from interlock.journal.stores import session_rows
from interlock.journal.tables import Connection
from interlock.runs import restore

_RPC_TIMEOUT = timedelta(seconds=10)


async def stop_run(journal: Journal, temporal: Temporal, run_id: str) -> None:
    """Park a run that is ahead of the journal, or end it if its workflow has closed.

    The runs that it works for go first, or one could be told that its sub-agent changed nothing.
    """
    described = await temporal.get_workflow_handle(run_id).describe(rpc_timeout=_RPC_TIMEOUT)
    execution = described.raw_info.first_run_id
    start = await _start(temporal, described)
    parent_id = start.parent if start.parent == described.parent_id else None
    if parent_id:
        await stop_run(journal, temporal, parent_id)
    request = DescribeNamespaceRequest(namespace=temporal.namespace)
    namespace = await temporal.workflow_service.describe_namespace(request, timeout=_RPC_TIMEOUT)
    columns = {
        "workflow_name": start.agent,
        "principal": (start.principal or Principal()).model_dump(mode="json"),
        "fingerprint": keys.fingerprint(start),
        "namespace_id": namespace.namespace_info.id,
        "task_queue": described.task_queue,
        "execution": execution,
        "dry_run": start.dry_run or None,
        "recorded_run": start.recorded_run,
    }

    def add(db: Connection) -> None:
        run = restore.add_missing(db, run_id, parent_id, **columns)
        if start.call:
            session_rows.note_restore(db, start.call.owner, run.now)
        if described.status is WorkflowExecutionStatus.RUNNING:
            restore.park(run)
        else:
            restore.end(run)
        run.save()

    await journal.transact(add, retry_for=3)


async def _start(temporal: Temporal, described: WorkflowExecutionDescription) -> Start:
    async def of(execution: str) -> Start:
        handle = temporal.get_workflow_handle(described.id, run_id=execution)
        first = await anext(handle.fetch_history_events(page_size=1, rpc_timeout=_RPC_TIMEOUT))
        given = first.workflow_execution_started_event_attributes.input.payloads
        [argument] = await temporal.data_converter.decode(given)
        return Start.model_validate({"input": None} | argument)

    try:
        return await of(described.raw_info.first_run_id)
    except RPCError as error:
        if error.status != RPCStatusCode.NOT_FOUND:
            raise
        return await of(described.run_id)  # a continuation, which names only the agent
