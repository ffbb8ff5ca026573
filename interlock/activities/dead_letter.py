"""Waiting for an operator, while a run is parked."""

from temporalio.service import RPCError

from interlock.contracts.payloads import (
    ActivityResult,
    ExpectedPosition,
)
from interlock.core.interruptions import RetryActivity
from interlock.journal.transaction import RunTransaction
from interlock.runs import transitions
from interlock.runtime.dead_letter_queue import signal_queue
from interlock.runtime.shared import Runtime


async def dead_letter(runtime: Runtime, expected: ExpectedPosition) -> ActivityResult:
    """Tell the queue about a parked run, and say how long the run may still wait."""

    def look(run: RunTransaction) -> tuple[RunTransaction, ActivityResult]:
        left = run.state.config.parked_for - (run.now - run.loaded.phase_at).total_seconds()
        if left > 0:
            return run, ActivityResult(wait=left, why="waiting for an operator", head=run.head)
        message = (
            f"The run was parked as {run.state.reason}, and nobody resumed it within "
            "Limits.parked_for."
        )
        return run, transitions.stop(run, "ParkedTooLong", message)

    run, report = await runtime.update_at(expected, look)
    try:
        letter = {"run_id": run.id, "reason": run.state.reason}
        await signal_queue(runtime, run.state.config.agent, letter)
    except RPCError:
        raise RetryActivity(
            "TemporalUnavailable", "The dead-letter queue cannot be signalled."
        ) from None
    return report
