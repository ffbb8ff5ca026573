"""Calling a tool once its intent is committed, and saving how that ended."""

import asyncio
import math
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from interlock.agents.failures import attempt_errors
from interlock.agents.failures.http import one_attempt
from interlock.agents.failures.unsent import watched
from interlock.agents.hooks import Froze, Overran
from interlock.agents.tools.tool import Tool
from interlock.contracts.attachments import gathering
from interlock.contracts.calls import key_of
from interlock.contracts.machine import Outcome, Trigger
from interlock.contracts.payloads import ActivityResult, ExpectedPosition
from interlock.contracts.pending import Pending, Rejected
from interlock.core.attempts import FROZE, PARTIAL, AttemptError, AttemptStatus, RetryDecision
from interlock.errors import ToolError, Unreachable
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import RunTransaction
from interlock.masking.credentials import hide_in_result
from interlock.runs import attachments, pending, results, retries, throttling, transitions
from interlock.runs.intents import Done, PreparedCall
from interlock.runtime import early_checks
from interlock.runtime.shared import Runtime, run_id

T = TypeVar("T")
# How a call of a tool ended. A result is JSON.
Ending = str | AttemptError | Pending


async def send(
    runtime: Runtime,
    expected: ExpectedPosition,
    prepared: PreparedCall,
    token: str,
    values: dict[str, Any],
) -> Done | ActivityResult:
    # `resend_after` counts from the attempt's deadline, so nothing may put that deadline off.
    strict = prepared.policy.resend_after is not None
    body = prepared.tool.body
    if prepared.policy.effect == "write":  # the others are tried again without a proof
        body = replace(body, function=watched(body.function))
    try:
        with one_attempt() as acted:
            value = await body(values, prepared.policy.timeout, strict)
    except Froze as error:
        if prepared.call.writes:  # what became of a write is never thrown away
            return await save(
                runtime, prepared, token, await _outcome(runtime, prepared, error.outcome), expected
            )
        failure = AttemptError(
            AttemptStatus.BROKEN, {"type": "Froze", "message": str(error), FROZE: True}
        )
        return await uninterrupted(save(runtime, prepared, token, failure))
    except Exception as error:
        if isinstance(error, Overran):
            error.running |= prepared.tool.threaded
        failure = attempt_errors.from_tool(error, writes=prepared.call.writes)
        if values["ctx"]._further_keys or any(status < 300 for status in acted):
            failure = replace(failure, error=failure.error | {PARTIAL: True})
        done = await save(runtime, prepared, token, failure)
        if isinstance(error, Overran) and (prepared.call.writes or prepared.policy.max_concurrency):
            runtime.in_background(_save_late(runtime, prepared, token, error.rest))
        return done
    # Outside the `try`: whatever is wrong with a result, the tool has run.
    ending = await returned(runtime, prepared.tool, value)
    return await save(runtime, prepared, token, ending, expected)


async def returned(runtime: Runtime, tool: Tool[..., Any], value: Any) -> Ending:
    """What a tool's return value says of its attempt."""
    if isinstance(value, Rejected):
        return attempt_errors.from_tool(ToolError(value.message))
    if not isinstance(value, Pending):
        with gathering() as files:
            result = hide_in_result(await tool.store_result(value))
        if files:
            # Past a limit, the result is still saved. Validation then parks the run and says why.
            take = partial(attachments.take, files=[*files])
            await runtime.journal.update(run_id(), take, retry_for=math.inf)
        return result
    if tool.policy.pending_for:
        return value
    message = f"{tool.name} returned Pending. Give it pending_for, to say how long to wait."
    return AttemptError(AttemptStatus.BROKEN, {"type": "DefinitionError", "message": message})


async def _save_late(
    runtime: Runtime, prepared: PreparedCall, token: str, rest: "asyncio.Future[Any]"
) -> None:
    """Follow a function that has passed its timeout to its end."""
    while not (await asyncio.wait([rest], timeout=throttling.LEASE.total_seconds() / 3))[0]:
        if prepared.policy.max_concurrency:
            with suppress(Unreachable):
                await runtime.journal.transact(partial(attempt_rows.keep_place, token=token))
    if prepared.call.writes and not rest.cancelled():
        await save(runtime, prepared, token, await _outcome(runtime, prepared, rest))
    elif not prepared.tool.threaded:
        stopped = partial(results.note_stopped, sent=prepared.call, token=token)
        await runtime.journal.update(run_id(), stopped, retry_for=math.inf)


async def _outcome(runtime: Runtime, prepared: PreparedCall, done: "asyncio.Future[Any]") -> Ending:
    if error := done.exception():
        return attempt_errors.from_tool(error)
    return await returned(runtime, prepared.tool, done.result())


async def save(
    runtime: Runtime,
    prepared: PreparedCall,
    token: str,
    outcome: Ending,
    expected: ExpectedPosition | None = None,
) -> Done | ActivityResult:
    """With `expected`, the result of a batch's only call also moves the run."""
    sequel: early_checks.Sequel = early_checks.no_sequel
    if expected and len(expected.slots) == 1 and isinstance(outcome, str):
        sequel = await early_checks.of_result(runtime, prepared, outcome)

    def work(run: RunTransaction) -> Done | ActivityResult:
        if isinstance(outcome, Pending):
            pending.save(run, prepared.call, token, prepared.policy, outcome)
        else:
            results.save(run, prepared.call, token, prepared.policy, outcome)
        if isinstance(outcome, AttemptError):
            return Done(
                retries.decide(run, key_of(prepared.call), prepared.policy) is RetryDecision.UNKNOWN
            )
        only = expected and len(expected.slots) == 1 and expected.matches(run.state)
        if only and run.calls()[prepared.call.slot].result is not None:
            return sequel(run, transitions.advance(run, Outcome(trigger=Trigger.RETURNED)))
        return Done()

    return await runtime.journal.update(run_id(), work, retry_for=math.inf)


async def uninterrupted(work: Coroutine[Any, Any, T]) -> T:
    """A write that has begun is seen through a cancel, a reset and a shutdown."""
    task = asyncio.create_task(work)
    while not task.done():
        with suppress(asyncio.CancelledError):
            await asyncio.shield(task)
    return task.result()
