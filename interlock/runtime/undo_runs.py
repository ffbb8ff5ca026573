"""Starting the run that does an undo, and waking the runs that wait for each other in one."""

from contextlib import suppress
from datetime import timedelta
from functools import partial

from temporalio.client import Client
from temporalio.common import Priority
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError

from interlock.contracts.payloads import RUN_WORKFLOW, Principal, Signal, fairness_key
from interlock.journal.database import Journal
from interlock.journal.stores import undo_rows
from interlock.journal.tables import AnyRow

_RPC_TIMEOUT = timedelta(seconds=5)


async def start_if_due(journal: Journal, temporal: Client, id: str) -> None:
    asked = await journal.transact(partial(undo_rows.unstarted, id=id), 3)
    if asked and asked.ended_at:
        await start(temporal, asked)


async def start(temporal: Client, asked: AnyRow) -> None:
    """`asked` is a row of `undo_rows.unstarted`."""
    with suppress(WorkflowAlreadyStartedError):
        await temporal.start_workflow(
            RUN_WORKFLOW,
            {"agent": asked.workflow_name, "input": None, "undo": asked.run_id},
            id=asked.id,
            task_queue=asked.task_queue,
            priority=Priority(fairness_key=fairness_key(Principal.model_validate(asked.principal))),
            static_summary=f"Undo of a run of {asked.workflow_name}",
            rpc_timeout=_RPC_TIMEOUT,
        )


async def wake(journal: Journal, temporal: Client, run_id: str) -> None:
    """Signal a run that the journal has moved, and any undo that waits for its writes.

    A signal that is lost only delays them.
    """
    for id in [run_id, *await journal.transact(partial(undo_rows.waiting_on, run_id=run_id))]:
        with suppress(RPCError):
            handle = temporal.get_workflow_handle(id)
            await handle.signal(Signal.WAKE, rpc_timeout=timedelta(seconds=3))
