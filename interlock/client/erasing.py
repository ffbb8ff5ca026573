"""Erasing runs: first from Temporal, and then from the journal, which says what is left to do."""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.workflowservice.v1 import DeleteWorkflowExecutionRequest
from temporalio.client import WorkflowExecutionDescription

from interlock.audit import anchors
from interlock.client.connection import RPC_TIMEOUT, Connection, NotInTemporal
from interlock.contracts.events import OperatorAction
from interlock.contracts.payloads import RUN_WORKFLOW
from interlock.errors import Invalid, Unreachable
from interlock.journal import erase as journal_erase
from interlock.journal.erase import Erased, Subject
from interlock.journal.queries import audit
from interlock.journal.stores import tallies
from interlock.text import clean

_PATIENCE = 300  # seconds; Temporal deletes in the background
_LISTED_AT_ONCE = 50

Execution = tuple[str, str]  # a workflow's id, and Temporal's id of one of its histories


async def erase(
    connection: Connection, task_queue: str, subject: Subject, action: OperatorAction | None
) -> Erased:
    """With no `action`, it only counts."""
    _check(subject)
    transact = connection.journal.transact
    subject = await transact(partial(journal_erase.with_tenant, subject=subject))
    if action is None:
        return await transact(partial(journal_erase.survey, subject=subject))
    queues = await transact(audit.task_queues) | {task_queue}
    while True:
        due = await transact(partial(journal_erase.begin, subject=subject, action=action))
        await _delete_histories(connection, queues, due.runs)
        await tallies.catch_up(connection.journal)  # statistics are counted from the events
        if await transact(partial(journal_erase.finish, subject=subject, due=due, action=action)):
            return due


def _check(subject: Subject) -> None:
    if (subject.run_id is None) == (subject.principal is None):
        raise Invalid("Give either a principal or a run to erase, and not both.")
    given = [each for each in vars(subject).values() if each is not None]
    if not all(isinstance(each, str) and each == clean(each) for each in given):
        raise Invalid("A principal's id, a run's id and a tenant must be plain text.")
    if subject.principal is not None and not subject.principal.strip():
        raise Invalid("The principal's id is blank, which would match every run that has none.")


async def _delete_histories(connection: Connection, queues: set[str], run_ids: list[str]) -> None:
    give_up, asked = time.monotonic() + _PATIENCE, set[Execution]()
    left = await _executions(connection, queues, run_ids)
    while left:
        for execution in left - asked:
            await _delete(connection, execution)
        asked |= left
        if time.monotonic() > give_up:
            raise Unreachable(
                f"Temporal has yet to delete {len(left)} histories, so the journal was left as it "
                "is. Erase again later."
            )
        await asyncio.sleep(0.5)
        left = {each for each in left if await _describe(connection, *each)}
        left = left or await _executions(connection, queues, run_ids) - asked


async def _executions(
    connection: Connection, queues: Collection[str], run_ids: list[str]
) -> set[Execution]:
    found = set[Execution]()
    async with connection.temporal() as temporal:
        for at in range(0, len(run_ids), _LISTED_AT_ONCE):
            some = run_ids[at : at + _LISTED_AT_ONCE]
            found |= {each async for each in anchors.executions(temporal, queues, some)}
    for id in run_ids:  # the listing lags
        latest = await _describe(connection, id)
        if latest and latest.workflow_type == RUN_WORKFLOW and latest.task_queue in queues:
            found.add((id, latest.run_id))
    return found


async def _describe(
    connection: Connection, id: str, execution: str | None = None
) -> WorkflowExecutionDescription | None:
    with suppress(NotInTemporal):
        async with connection.temporal() as temporal:
            handle = temporal.get_workflow_handle(id, run_id=execution)
            return await handle.describe(rpc_timeout=RPC_TIMEOUT)
    return None


async def _delete(connection: Connection, execution: Execution) -> None:
    with suppress(NotInTemporal):
        async with connection.temporal() as temporal:
            request = DeleteWorkflowExecutionRequest(
                namespace=temporal.namespace,
                workflow_execution=WorkflowExecution(workflow_id=execution[0], run_id=execution[1]),
            )
            await temporal.workflow_service.delete_workflow_execution(
                request, retry=True, timeout=RPC_TIMEOUT
            )
