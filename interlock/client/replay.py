"""Replaying Temporal histories on the installed workflow code."""

import json
from collections.abc import AsyncIterator, Iterable
from pathlib import Path
from typing import Any

from google.protobuf.json_format import ParseError
from pydantic import BaseModel
from temporalio.client import Client as Temporal
from temporalio.client import WorkflowHistory
from temporalio.converter import DataConverter
from temporalio.worker import Replayer

from interlock.contracts.payloads import QUEUE_WORKFLOW, RUN_WORKFLOW, SETTLE_WORKFLOW
from interlock.errors import InterlockError
from interlock.text import clip
from interlock.workflows import WORKFLOWS

MAX_HISTORY_BYTES = 200_000_000  # Temporal's own limit of 50 MiB, as JSON

_SAVE = "Save one with `temporal workflow show -w ID -o json`, or in the UI as Encoded."


class Replayed(BaseModel):
    """The result of replaying one Temporal history."""

    history: str  # the run's id, or the name of the file
    events: int
    mismatch: str | None  # how the replay differed from the history, or `None` if it did not


async def replay_files(paths: Iterable[Path]) -> list[Replayed]:
    """A folder stands for the .json files in it."""
    files: list[Path] = []
    for path in paths:
        found = sorted(path.glob("*.json")) if path.is_dir() else [path]
        if not found:
            raise InterlockError(f"{path} holds no .json files.")
        files += found

    async def histories() -> AsyncIterator[tuple[str, WorkflowHistory]]:
        for file in files:
            yield str(file), _read(file)

    return await _replay(histories(), DataConverter.default)


async def replay_live(
    temporal: Temporal, task_queue: str, run_ids: list[str], limit: int
) -> list[Replayed]:
    async def histories() -> AsyncIterator[tuple[str, WorkflowHistory]]:
        executions: list[tuple[str, str | None]] = [(run_id, None) for run_id in run_ids]
        if not run_ids:
            query = (
                f"WorkflowType IN ('{RUN_WORKFLOW}', '{QUEUE_WORKFLOW}') "
                f"AND TaskQueue = {json.dumps(task_queue)}"
            )
            listing = temporal.list_workflows(query, limit=limit)
            executions = [(each.id, each.run_id) async for each in listing]
        for id, execution in executions:
            yield id, await temporal.get_workflow_handle(id, run_id=execution).fetch_history()

    return await _replay(histories(), temporal.data_converter)


async def _replay(
    histories: AsyncIterator[tuple[str, WorkflowHistory]], converter: DataConverter
) -> list[Replayed]:
    replayer = Replayer(workflows=WORKFLOWS, data_converter=converter)
    outcomes = []
    async for name, history in histories:
        kind = history.events[0].workflow_execution_started_event_attributes.workflow_type.name
        # Any other would read as a mismatch.
        if kind not in (RUN_WORKFLOW, QUEUE_WORKFLOW, SETTLE_WORKFLOW):
            raise InterlockError(
                f"{name} is the history of a workflow of type {clip(kind, 100)!r}. Give only "
                f"those of {RUN_WORKFLOW}, {QUEUE_WORKFLOW} and {SETTLE_WORKFLOW}."
            )
        result = await replayer.replay_workflow(history, raise_on_replay_failure=False)
        mismatch = clip(str(result.replay_failure), 500) if result.replay_failure else None
        outcomes.append(Replayed(history=name, events=len(history.events), mismatch=mismatch))
    return outcomes


def _read(file: Path) -> WorkflowHistory:
    try:
        if file.stat().st_size > MAX_HISTORY_BYTES:
            raise ValueError(f"it is over the limit of {MAX_HISTORY_BYTES} bytes")
        saved = json.loads(file.read_bytes(), object_hook=_still_encoded)
        if not isinstance(saved, dict):
            raise ValueError("it is not a JSON object with `events`")
        events = WorkflowHistory.from_json(file.stem, saved).events
        if not events or not events[0].HasField("workflow_execution_started_event_attributes"):
            raise ValueError("it does not begin with the start of a workflow")
    except OSError as error:
        raise InterlockError(
            f"Cannot read {file}: {error.strerror}. For a run, use --run."
        ) from None
    except (ValueError, ParseError, RecursionError, AttributeError, TypeError) as error:
        why = clip(str(error).rstrip("."), 200)
        raise InterlockError(f"{file} is not a Temporal history: {why}. {_SAVE}") from None
    started = events[0].workflow_execution_started_event_attributes
    return WorkflowHistory(started.workflow_id or file.stem, events)


def _still_encoded(part: dict[str, Any]) -> dict[str, Any]:
    if part.get("encoding") == "json/plain":  # which in a history is in base64
        raise ValueError("it was downloaded as Human Readable, which has changed its payloads")
    return part
