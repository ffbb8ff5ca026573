"""Starting a run, once for each id."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic import ValidationError
from temporalio.common import Priority, WorkflowIDReusePolicy
from temporalio.exceptions import WorkflowAlreadyStartedError

from interlock.audit.recovery import recover
from interlock.client.attachments import upload
from interlock.client.connection import RPC_TIMEOUT, Connection
from interlock.client.given import Who, as_json, check_files, exact_form, who
from interlock.contracts import keys
from interlock.contracts.attachments import Attachment, gathering
from interlock.contracts.payloads import (
    RUN_WORKFLOW,
    Principal,
    Start,
    fairness_key,
    safe_name,
)
from interlock.contracts.verdicts import STARTED_BY
from interlock.errors import IdInUse, Invalid, Refused
from interlock.journal.database import NoJournal
from interlock.journal.queries import views
from interlock.journal.stores import older_workers
from interlock.text import clean, in_words, problems


def start_of(
    agent: str, input: Any, principal: Who, **options: Any
) -> tuple[Start, list[Attachment]]:
    with gathering() as files:
        plain = as_json(input, "input")
        exact = exact_form(input, plain, "input")
    check_files(files)
    given = {"agent": agent, "input": plain, "exact": exact, "principal": principal, **options}
    try:
        start = Start.model_validate(given | {"attachments": [f.info for f in files] or None})
        keys.fingerprint(start)
    except ValidationError as error:
        raise Invalid(f"The run cannot be started. {in_words(problems(error))}.") from None
    except ValueError:
        raise Invalid("The input holds NaN or infinity, which JSON does not have.") from None
    return start, files


async def begin(
    connection: Connection,
    task_queue: str,
    start: Start,
    id: str | None,
    by: str | None = None,
    files: Sequence[Attachment] = (),
) -> str:
    run_id = f"{safe_name(start.agent)}-{uuid.uuid4().hex[:16]}" if id is None else id
    if not run_id or run_id != clean(run_id) or len(run_id) > 255:
        raise Invalid("A run's id must be plain text of 1 to 255 characters.")
    known = None
    with suppress(NoJournal):
        known = await connection.journal.read(partial(views.fingerprint, run_id=run_id))
    if known is None:
        await upload(connection, files, start.principal or Principal())
        known = await _start_workflow(connection, task_queue, run_id, start, by)
    if known != keys.fingerprint(start):
        raise IdInUse(keys.in_use(run_id))
    return run_id


async def _start_workflow(
    connection: Connection, task_queue: str, run_id: str, start: Start, by: str | None
) -> str | None:
    """Return the fingerprint of the workflow that has the id afterwards."""
    memo = {}
    if not (start.principal and start.principal.id.strip()):
        with suppress(Refused):  # the user has no name, and an approver will be told so
            memo[STARTED_BY] = who(by)
    argument = start.argument()
    with suppress(NoJournal):  # then no worker has run yet
        if start.is_too_new:
            divert = partial(older_workers.divert, task_queue=task_queue, start=start)
            argument = await connection.journal.transact(divert)
    async with connection.temporal() as temporal:
        launch = partial(
            temporal.start_workflow,
            RUN_WORKFLOW,
            argument,
            id=run_id,
            memo=memo,
            task_queue=task_queue,
            priority=Priority(fairness_key=fairness_key(start.principal)),
            static_summary=start.summary,
            rpc_timeout=RPC_TIMEOUT,
        )
        with suppress(WorkflowAlreadyStartedError):
            await launch(id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE)
            return keys.fingerprint(start)
        handle = temporal.get_workflow_handle(run_id)
        earlier = await handle.describe(rpc_timeout=RPC_TIMEOUT)
        if earlier.task_queue == task_queue:
            # Mostly its start was refused, or still waits. But a restore may have lost the run.
            with suppress(NoJournal):
                if await recover(connection.journal, temporal, run_id):
                    query = partial(views.fingerprint, run_id=run_id)
                    return await connection.journal.transact(query)
        with suppress(WorkflowAlreadyStartedError):
            await launch()
            return keys.fingerprint(start)
        first = await anext(handle.fetch_history_events())
        given = first.workflow_execution_started_event_attributes.input.payloads
        try:
            [theirs] = await temporal.data_converter.decode(given)
            return keys.fingerprint(Start.model_validate(theirs))
        except (ValueError, RuntimeError):
            return None
