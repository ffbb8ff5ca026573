"""Answering a call of a dry run: from the record, from its `simulate` hook, or with a note."""

from dataclasses import replace
from typing import Any

from interlock.agents.failures import attempt_errors
from interlock.contracts.dry_runs import NOT_SENT, UNRECORDED_READ
from interlock.contracts.payloads import ActivityResult, ExpectedPosition
from interlock.contracts.pending import Pending
from interlock.journal.transaction import RunTransaction
from interlock.runs import dry_runs, transitions
from interlock.runs.intents import Done, PreparedCall
from interlock.runtime import tool_calls
from interlock.runtime.shared import Runtime


def with_record(
    run: RunTransaction, batch: list[PreparedCall]
) -> list[PreparedCall] | ActivityResult:
    """End the run at a read that the record lacks, since any answer to it would be made up."""
    found = [replace(x, recorded=dry_runs.recorded_outcome(run, x.call)) for x in batch]
    for each in found:
        if each.simulated and each.call.effect == "read" and each.recorded is None:
            message = f"The model asked for a read of {each.call.tool} that was never recorded."
            return transitions.stop(run, UNRECORDED_READ, message)
    return found


async def answer(
    runtime: Runtime,
    expected: ExpectedPosition,
    prepared: PreparedCall,
    token: str,
    values: dict[str, Any],
) -> Done | ActivityResult:
    outcome = prepared.recorded or await _from_the_hook(runtime, prepared, values)
    return await tool_calls.save(runtime, prepared, token, outcome, expected)


async def _from_the_hook(
    runtime: Runtime, prepared: PreparedCall, values: dict[str, Any]
) -> tool_calls.Ending:
    if (hook := prepared.tool.simulator) is None:
        return NOT_SENT
    try:
        value = await hook(values, prepared.policy.timeout)
        if isinstance(value, Pending):
            raise TypeError("a simulate hook must return the final result, and not Pending")
    except Exception as error:
        return attempt_errors.from_tool(error)
    return await tool_calls.returned(runtime, prepared.tool, value)
