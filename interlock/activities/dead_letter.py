"""The activities of a parked run, and of the DeadLetterQueue workflow."""

import asyncio
from datetime import timedelta
from functools import partial
from typing import Any

from temporalio.service import RPCError

from interlock.activities.faults import Later
from interlock.activities.runtime import Runtime
from interlock.core.errors import Refused
from interlock.core.payloads import QUEUE_WORKFLOW, Alert, Cue, Report, Signal, Survey, queue_id
from interlock.journal import decisions, moves, upkeep
from interlock.journal.run import Run

_REDRIVES_A_SECOND = 10


async def hold(runtime: Runtime, cue: Cue) -> Report:
    """Tell the queue about a parked run, and say how long the run may still wait."""

    def look(run: Run) -> tuple[Run, Report]:
        left = run.state.terms.parked_for - (run.now - run.row.phase_at).total_seconds()
        if left > 0:
            return run, Report(wait=left, why="waiting for an operator", head=run.head)
        message = f"The run was parked as {run.state.reason} for as long as parked_for allows."
        return run, moves.stop(run, "ParkedTooLong", message)

    run, report = await runtime.at(cue, look)
    try:
        letter = {"run_id": run.id, "reason": run.state.reason}
        await signal_queue(runtime, run.state.terms.agent, letter)
    except RPCError:
        raise Later("TemporalUnavailable", "The dead-letter queue cannot be signalled.") from None
    return report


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


async def survey(runtime: Runtime, agent: str) -> Survey:
    found = await runtime.journal.transact(lambda db: upkeep.survey(db, runtime.task_queue))
    return found.get(agent, Survey())


async def alert(runtime: Runtime, sent: dict[str, Any]) -> None:
    if runtime.webhook and (problem := await runtime.webhook.alert(Alert.model_validate(sent))):
        raise Later("WebhookFailed", f"The alert was not delivered: {problem}.")


async def redrive(runtime: Runtime, agent: str) -> int:
    """Retry some of the runs that parked in an outage that has ended. The sweeper wakes them."""
    letters = await runtime.journal.transact(
        lambda db: upkeep.redrivable(db, runtime.task_queue, agent, limit=50)
    )
    for letter, run_id in letters:
        decision = decisions.Decision("interlock", "The dependency has recovered.", letter)
        try:
            await runtime.journal.update(run_id, partial(decisions.retry, decision=decision))
        except Refused:
            await runtime.journal.transact(partial(upkeep.leave_to_operators, letter=letter))
        await asyncio.sleep(1 / _REDRIVES_A_SECOND)
    return len(letters)
