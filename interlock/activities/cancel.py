"""Ending a run whose workflow was asked to cancel."""

from interlock.contracts.machine import ENDED
from interlock.contracts.payloads import ActivityResult
from interlock.journal.transaction import RunTransaction
from interlock.runs import sub_agents, transitions
from interlock.runtime.shared import Runtime, run_id


async def cancel(runtime: Runtime, _: object) -> ActivityResult:
    def stop(run: RunTransaction) -> ActivityResult:
        if run.state.phase not in ENDED:
            sub_agents.collect(run)
            transitions.stop(run, "Cancelled", "The run was cancelled.")
        return ActivityResult(state=run.state)

    # At whatever position: an activity that was interrupted may have moved the run.
    return await runtime.journal.update(run_id(), stop, retry_for=3)
