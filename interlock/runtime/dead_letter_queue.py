"""Signalling an agent's DeadLetterQueue workflow, and starting it if need be."""

from datetime import timedelta
from typing import Any

from interlock.contracts.payloads import QUEUE_WORKFLOW, Signal, queue_id
from interlock.runtime.shared import Runtime


async def signal_queue(runtime: Runtime, agent: str, letter: dict[str, Any]) -> None:
    # From an activity, because signal-with-start from a workflow needs a newer server.
    await runtime.client.start_workflow(
        QUEUE_WORKFLOW,
        {"agent": agent},
        id=queue_id(runtime.task_queue, agent),
        task_queue=runtime.task_queue,
        start_signal=Signal.DEAD_LETTER,
        start_signal_args=[letter],
        static_summary=f"Dead letters of {agent}",
        rpc_timeout=timedelta(seconds=10),
    )
