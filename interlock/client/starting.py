"""Starting a run, once for each id."""

import uuid
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic import ValidationError
from temporalio.exceptions import WorkflowAlreadyStartedError

from interlock.client.connection import RPC_TIMEOUT, Connection
from interlock.client.given import as_json
from interlock.core import keys
from interlock.core.errors import IdInUse, Invalid
from interlock.core.payloads import RUN_WORKFLOW, Principal, Start, safe_name
from interlock.core.text import clean, in_words, problems
from interlock.journal import views
from interlock.journal.database import NoJournal

Who = Principal | Mapping[str, Any] | None


def start_of(agent: str, input: Any, principal: Who) -> Start:
    given = {"agent": agent, "input": as_json(input, "input"), "principal": principal}
    try:
        start = Start.model_validate(given)
        keys.fingerprint(start)
    except ValidationError as error:
        raise Invalid(f"The run cannot be started. {in_words(problems(error))}.") from None
    except ValueError:
        raise Invalid("The input holds NaN or infinity, which JSON does not have.") from None
    return start


async def begin(connection: Connection, task_queue: str, start: Start, id: str | None) -> str:
    run_id = f"{safe_name(start.agent)}-{uuid.uuid4().hex[:16]}" if id is None else id
    if not run_id or run_id != clean(run_id) or len(run_id) > 255:
        raise Invalid("A run's id is plain text of 1 to 255 characters.")
    known = None
    with suppress(NoJournal):
        known = await connection.journal.transact(partial(views.fingerprint, run_id=run_id))
    if known is None:
        known = await _start_workflow(connection, task_queue, run_id, start)
    if known != keys.fingerprint(start):
        raise IdInUse(
            f"The id {run_id} belongs to a run with another agent, input or principal. "
            "Use a new id."
        )
    return run_id


async def _start_workflow(
    connection: Connection, task_queue: str, run_id: str, start: Start
) -> str | None:
    """Return the fingerprint of the workflow that has the id afterwards."""
    async with connection.temporal() as temporal:
        try:
            await temporal.start_workflow(
                RUN_WORKFLOW,
                {"agent": start.agent, "input": start.input}
                | ({"principal": start.principal.wire()} if start.principal else {})
                | ({"fork": start.fork.wire()} if start.fork else {}),
                id=run_id,
                task_queue=task_queue,
                static_summary=f"Agent {safe_name(start.agent)}",
                rpc_timeout=RPC_TIMEOUT,
            )
        except WorkflowAlreadyStartedError:  # and no worker has admitted it yet
            first = await anext(temporal.get_workflow_handle(run_id).fetch_history_events())
            given = first.workflow_execution_started_event_attributes.input.payloads
            try:
                [argument] = await temporal.data_converter.decode(given)
                start = Start.model_validate(argument)
            except (ValueError, RuntimeError):
                return None
    return keys.fingerprint(start)
