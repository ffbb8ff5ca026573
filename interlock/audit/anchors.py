"""What Temporal's histories say about a run. No user of the database can change them."""

import re
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import ValidationError
from temporalio.api.common.v1 import Payload
from temporalio.api.history.v1 import HistoryEvent
from temporalio.client import Client as Temporal
from temporalio.service import RPCError, RPCStatusCode

from interlock.contracts.payloads import CLAIMED, RUN_WORKFLOW, Start
from interlock.errors import InterlockError

RPC_TIMEOUT = timedelta(seconds=10)
_HEAD = re.compile(r"([0-9]{1,10}):([0-9a-f]{64})")
_CLAIM = re.compile(rf"{CLAIMED} (\S+) ([0-9a-f]{{64}})")


@dataclass
class Anchors:
    remembered: bool = False  # Temporal has a history under the run's id
    heads: dict[int, set[str]] = field(default_factory=dict)  # seq -> the hashes reported for it
    starts: list[Start] = field(default_factory=list)  # those that were admitted
    claims: dict[str, str] = field(default_factory=dict)  # identity -> tool, of applied writes
    moved_at: datetime | None = None  # of the latest transition that reported a head


async def executions(
    temporal: Temporal, task_queues: Collection[str], run_ids: Collection[str] = ()
) -> AsyncIterator[tuple[str, str]]:
    """The workflow id and Temporal's run id of each execution of these runs, or of all runs."""
    query = f"WorkflowType = '{RUN_WORKFLOW}' AND TaskQueue IN ({_literals(task_queues)})"
    if run_ids:
        query += f" AND WorkflowId IN ({_literals(run_ids)})"
    async for each in temporal.list_workflows(query, rpc_timeout=RPC_TIMEOUT):
        yield each.id, each.run_id


async def read(temporal: Temporal, run_id: str, listed: Iterable[str]) -> Anchors:
    """Read the `listed` executions, the latest one, and all that they continue or were reset from.

    The listing lags, so it may lack the newest. Links lack those of an id that was used again.
    """
    anchored, unread, read = Anchors(), set(listed), set[str]()
    try:
        latest = await temporal.get_workflow_handle(run_id).describe(rpc_timeout=RPC_TIMEOUT)
        if latest.workflow_type == RUN_WORKFLOW:
            unread.add(latest.run_id)
    except RPCError as error:
        # No workflow can have an id that Temporal finds invalid.
        if error.status not in (RPCStatusCode.NOT_FOUND, RPCStatusCode.INVALID_ARGUMENT):
            raise
    while unread:
        read.add(execution := unread.pop())
        try:
            unread |= await _read(temporal, run_id, execution, anchored) - read
        except RPCError as error:
            if error.status != RPCStatusCode.NOT_FOUND:
                raise
    return anchored


async def _read(temporal: Temporal, run_id: str, execution: str, anchored: Anchors) -> set[str]:
    """Add one history's anchors to `anchored`, and return the executions that it came from."""
    handle = temporal.get_workflow_handle(run_id, run_id=execution)
    earlier, argument, admitted = set[str](), list[Payload](), False
    async for event in handle.fetch_history_events(rpc_timeout=RPC_TIMEOUT):
        anchored.remembered = True
        started = event.workflow_execution_started_event_attributes
        earlier.add(started.continued_execution_run_id)
        earlier.add(event.workflow_task_failed_event_attributes.base_run_id)
        if not started.continued_execution_run_id:  # a continuation is told only its agent
            argument += started.input.payloads
        for answer in await _decode(temporal, run_id, _answers(event)):
            head = isinstance(answer, dict) and _HEAD.fullmatch(str(answer.get("head")))
            if head:
                admitted = True
                anchored.heads.setdefault(int(head[1]), set()).add(head[2])
            if head and (claim := _CLAIM.fullmatch(answer.get("why", ""))):
                anchored.claims[claim[2]] = claim[1]
            if head and answer.get("outcomes"):
                at = event.event_time.ToDatetime(UTC)
                anchored.moved_at = max(at, anchored.moved_at or at)
    for given in await _decode(temporal, run_id, argument) if admitted else ():
        with suppress(ValidationError):
            anchored.starts.append(Start.model_validate(given).model_copy(update={"input": None}))
    return earlier - {""}


def _answers(event: HistoryEvent) -> Sequence[Payload]:
    """An activity's result. That of a local one is in a marker."""
    details = event.marker_recorded_event_attributes.details
    if "result" in details:
        return details["result"].payloads
    return event.activity_task_completed_event_attributes.result.payloads


async def _decode(temporal: Temporal, run_id: str, payloads: Sequence[Payload]) -> list[Any]:
    try:
        return await temporal.data_converter.decode(payloads) if payloads else []
    except Exception as error:  # a codec is the user's own code
        raise InterlockError(
            f"Cannot decode the history of run {run_id} ({type(error).__name__}). Verify from "
            "Python, giving `Client.connect` a Temporal client with your workers' data converter."
        ) from None


def _literals(texts: Iterable[str]) -> str:
    return ", ".join("'" + re.sub(r"([\\'])", r"\\\1", text) + "'" for text in texts)
