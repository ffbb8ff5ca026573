"""Execution: one attempt at each call of a batch. The intent is committed before the action."""

import asyncio
import time
import uuid
from dataclasses import replace
from functools import partial

from interlock.contracts.calls import Call, key_of
from interlock.contracts.machine import Outcome, Reason, Trigger
from interlock.contracts.payloads import READ_TOOL, ActivityResult, Child, ExpectedPosition
from interlock.core.attempts import (
    ABANDONED,
    SIGN_IN,
    Attempt,
    AttemptError,
    AttemptStatus,
    RetryDecision,
    Wait,
)
from interlock.core.interruptions import DeadLetterDetails, Park, RetryActivity, raise_if_retry
from interlock.core.policy import seconds
from interlock.errors import DefinitionError
from interlock.guardrails.feedback import Denial
from interlock.journal.rows import PauseRow
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import (
    attempts,
    batches,
    effects,
    intents,
    open_attempts,
    pending,
    retries,
    sign_in,
    sub_agents,
    transitions,
    waits,
)
from interlock.runs.intents import CHANGED, Done, Intent, PreparedCall, Recheck, Send
from interlock.runs.rejections import Rejections
from interlock.runtime import cancel_requests, hook_inputs, simulation, tool_calls, tool_versions
from interlock.runtime.hook_inputs import HookInputs
from interlock.runtime.reconcile import reconcile
from interlock.runtime.shared import Runtime
from interlock.runtime.tool_versions import Compatibility
from interlock.telemetry.context import during_attempt

# A worker that took longer than this to record its intent may have been given up for lost.
_PROMPT = 2

_UNSENT = AttemptError(
    AttemptStatus.UNSENT,
    {"message": "The tool was not called, because its worker was interrupted."},
)

# What became of one call. An `ActivityResult` has moved the run, or asks for a durable wait.
_Progress = Wait | PauseRow | Recheck | Done | ActivityResult


async def execute(runtime: Runtime, expected: ExpectedPosition) -> ActivityResult:
    batch = await runtime.read_at(expected, lambda run: _prepare(runtime, run, expected))
    first, planned = batch[0], batch[0].run.state.batch
    if planned and planned.blind and await cancel_requests.arrived(runtime, first.run):
        return ActivityResult(wait=0)
    if first.call.tool in first.agent.sub_agents:
        closed = {expected.closed, *expected.also_closed}
        delegate = partial(_delegate, batch=batch, closed=closed)
        return raise_if_retry(await runtime.update_at(expected, delegate))
    if first.run.row.recorded_run:
        found = await runtime.update_at(expected, partial(simulation.with_record, batch=batch))
        if isinstance(found, ActivityResult):
            return found
        batch = found
    # Every call finishes before an error is raised, or its siblings would be left in flight.
    attempting = (_attempt(runtime, expected, prepared) for prepared in batch)
    progress: list[_Progress] = []
    for each in await asyncio.gather(*attempting, return_exceptions=True):
        if isinstance(each, BaseException):
            raise each
        if isinstance(each, ActivityResult) and each.outcomes:
            return each
        progress.append(each)
    return raise_if_retry(await runtime.update_at(expected, lambda run: _end(run, batch, progress)))


def _prepare(
    runtime: Runtime, run: RunTransaction, expected: ExpectedPosition
) -> list[PreparedCall]:
    agent, history = runtime.agent(run), runtime.histories.of(run)
    calls = [run.calls()[slot] for slot in expected.slots]
    return [PreparedCall(run, history, agent, runtime.tool(run, call), call) for call in calls]


def _delegate(
    run: RunTransaction, batch: list[PreparedCall], closed: set[str]
) -> ActivityResult | RetryActivity:
    """A sub-agent's attempt is begun by one activity, run by the workflow and ended by another."""
    agent, were_open = batch[0].agent, {each.call.slot for each in open_attempts.of(run)}
    if len(batch) > 1:
        run.lock()  # so that each claim and charge is there when the next is checked
    any_ended = sub_agents.collect(run, closed)
    # While others are at work, one that has failed is not tried again.
    waiting = {call.slot for call in batches.not_begun(run, agent)}
    progress: list[_Progress] = []
    for each in batch:
        intent: Intent = Done()
        if not were_open or each.call.slot in waiting:
            intent = intents.begin(run, each, open_attempts.new_token())
        progress.append(Done() if isinstance(intent, Send) else intent)
    running = sub_agents.running(run)
    if running and any_ended and batches.not_begun(run, agent):
        refill = transitions.advance(
            run,
            Outcome(trigger=Trigger.STALE),
            why="a sub-agent has ended, so the next one can start",
        )
        run.set(progress_at=run.now)
        return refill
    if not running or any(isinstance(each, Recheck) for each in progress):
        return _end(run, batch, progress)
    first, *rest = (
        Child(id=id, agent=agent.sub_agents[found.call.tool].name) for id, found in running.items()
    )
    return ActivityResult(child=first, siblings=tuple(rest))


async def _attempt(
    runtime: Runtime, expected: ExpectedPosition, prepared: PreparedCall
) -> _Progress:
    """Record the intent, call the tool, and ask its `reconcile` hook if the outcome is unknown."""
    run, tool, token = prepared.run, prepared.tool, uuid.uuid4().hex
    if prepared.call.has_result or prepared.call.answered:  # a sibling may be left
        return Done()
    try:
        if not prepared.simulated and await tool.refresh():
            runtime.agents.forget_versions()
            return CHANGED
    except DefinitionError as error:
        raise Park(Reason.DEFINITION_CHANGED, str(error), prepared.call) from None
    version = await tool_versions.compare(prepared.agent, tool, run, prepared.call)
    held = partial(_of_another_version, prepared=prepared, version=version, token=token)
    if not version.exact and (stopped := await runtime.update_at(expected, held)):
        return stopped
    inputs = HookInputs(dict(version.values or {}), run, prepared.history, prepared.agent, tool)
    if run.state.config.undo_of:
        inputs = await hook_inputs.of_undo(runtime, prepared)
    if not prepared.simulated and tool.name != READ_TOOL:
        # Before the intent, so that no write is in doubt while its credentials are fetched.
        inputs = await inputs.with_access(runtime, prepared.call)
    with inputs.access.hidden():
        return await _send(runtime, expected, prepared, token, inputs)


async def _send(
    runtime: Runtime,
    expected: ExpectedPosition,
    prepared: PreparedCall,
    token: str,
    inputs: HookInputs,
) -> _Progress:
    run, tool, no_access = prepared.run, prepared.tool, inputs.access.failure
    if no_access and SIGN_IN in no_access.error:
        prepared = replace(prepared, signed_out=True)
    progress: _Progress | Send = await _record_intent(runtime, expected, prepared, token)
    if isinstance(progress, Send):
        attempt, prepared = progress.attempt, _under(prepared, progress.attempt)
        values = inputs.for_attempt(runtime, prepared.call, attempt.number)
        with during_attempt(run, attempt):
            send = simulation.answer if prepared.simulated else tool_calls.send
            sending = (
                tool_calls.save(runtime, prepared, token, no_access)
                if no_access
                else send(runtime, expected, prepared, token, values)
            )
            writes = prepared.call.writes
            progress = await (tool_calls.uninterrupted(sending) if writes else sending)
    if isinstance(progress, Done) and (progress.unknown or progress.poll) and tool.reconciler:
        values, slot = inputs.for_attempt(runtime, prepared.call), prepared.call.slot
        asking = reconcile(runtime, expected, tool, prepared.policy, slot, values, no_access)
        return await asking or Done()
    return progress


def _of_another_version(
    run: RunTransaction, prepared: PreparedCall, version: Compatibility, token: str
) -> ActivityResult | Recheck | None:
    """What becomes of a call that another version of its tool froze. None lets it go on here."""
    call = run.calls()[prepared.call.slot]
    tool_versions.hand_over_frozen(run, prepared.agent, call, version)
    if not version.conflict:
        # No guard has seen it without the argument that this version lacks.
        return CHANGED if version.drops and not attempt_rows.load(run, key_of(call)) else None
    retries.take_over(run, key_of(call), token)
    effects.settle(run, call)
    if not attempts.in_doubt(run, call):
        return CHANGED
    if version.values is None:
        park = tool_versions.changed(call, version.conflict)
        return transitions.park(run, park.reason, park.details)
    detail = (
        f"The call to {call.tool} may or may not have been applied. Interlock cannot send it again "
        f"or ask the reconcile hook, because a deploy has changed the tool's {version.conflict}. "
        "Check the target, then resolve this dead letter."
    )
    return transitions.park(run, Reason.OUTCOME_UNKNOWN, DeadLetterDetails(detail, call))


async def _record_intent(
    runtime: Runtime, expected: ExpectedPosition, prepared: PreparedCall, token: str
) -> Intent:
    maybe_committed: Attempt | None = None

    def begin(run: RunTransaction) -> Intent:
        nonlocal maybe_committed
        if isinstance(intent := intents.begin(run, prepared, token), Send):
            maybe_committed = intent.attempt
        return intent

    async def promptly() -> Intent:
        for _ in range(3):
            asked = time.monotonic()
            intent = await runtime.update_at(expected, begin)
            if not isinstance(intent, Send) or time.monotonic() - asked < _PROMPT:
                return intent
        raise RetryActivity("JournalSlow", "Postgres is too slow to record an attempt.")

    try:
        return await retries.through_short_waits(promptly)
    except BaseException:
        if maybe_committed:  # only this worker knows that the tool was never called
            unsent = _under(prepared, maybe_committed)
            runtime.in_background(tool_calls.save(runtime, unsent, token, _UNSENT))
        raise


def _under(prepared: PreparedCall, attempt: Attempt) -> PreparedCall:
    """An attempt may have begun under a new key."""
    return replace(prepared, call=replace(prepared.call, key=attempt.key))


def _end(
    run: RunTransaction, batch: list[PreparedCall], progress: list[_Progress]
) -> ActivityResult | RetryActivity:
    """Decided afresh from the journal, where a late outcome may have arrived meanwhile."""
    if obeyed := transitions.follow_interrupt(run):
        return obeyed
    calls, limits = [run.calls()[each.call.slot] for each in batch], batch[0].agent.limits
    if recheck := next((each for each in progress if isinstance(each, Recheck)), None):
        going_round = run.loaded.phase_at - run.loaded.progress_at
        if going_round.total_seconds() <= seconds(limits.outage_wait):
            return transitions.advance(run, Outcome(trigger=Trigger.STALE), why=recheck.why)
        detail = (
            "The call did not start within Limits.outage_wait, because it kept having to wait and "
            "be checked again. Raise the tool's rate or concurrency limit, or add workers, then "
            "retry the run."
        )
        return transitions.park(run, Reason.BLOCKED, DeadLetterDetails(detail, calls[0]))
    for call in calls:
        sign_in.expire(run, call, limits)
    failed = [
        (call, each.policy, made, retries.decide(run, key_of(call), each.policy))
        for each, call, made in zip(batch, calls, progress, strict=True)
        if not (call.has_result or call.answered)
    ]
    for call, policy, made, decision in failed:
        # If `pending_for` has run out only just now, its `reconcile` hook is yet to be asked.
        ran_out = decision is RetryDecision.UNKNOWN and isinstance(made, Done) and made.pending
        if decision is RetryDecision.PENDING or ran_out:
            return pending.wait(run, call)
        if isinstance(made, PauseRow):
            return waits.paused(run, made)
        if isinstance(made, Wait):
            return retries.wait(run, made, limits, policy, call)
        if isinstance(made, ActivityResult) and decision is RetryDecision.UNKNOWN:
            return made
        if decision is RetryDecision.SEND and (since := sign_in.asked_at(run, call)):
            return sign_in.wait(run, call, since, limits)
        if decision in (RetryDecision.SEND, RetryDecision.BACK_OFF, RetryDecision.BUSY):
            return retries.retry(run, key_of(call))
    for call, policy, _, decision in failed:
        if decision is not RetryDecision.FEEDBACK:
            return retries.park(run, decision, policy, call)
    returned = any(call.has_result and not call.answered for call in calls)
    return _report_refusals(run, [call for call, *_ in failed], returned)


def _report_refusals(run: RunTransaction, refused: list[Call], returned: bool) -> ActivityResult:
    """`returned` says that other calls of the batch have results."""
    last = [attempt_rows.load(run, key_of(call))[-1] for call in refused]
    for call, attempt in zip(refused, last, strict=True):
        denial = _denial(attempt)
        if run.state.config.undo_of:  # there is no model to tell
            detail = (
                f"The call to {call.tool} was rejected, so the write has not been undone. "
                f"{denial.message}"
            )
            return transitions.park(run, Reason.TOOL_FAILED, DeadLetterDetails(detail, call))
        if ABANDONED in (attempt.error or {}):
            run.answer(call, denial.feedback(0))
            return transitions.stop(run, "Abandoned", denial.message)
    rejections = Rejections(run)
    for call, attempt in zip(refused, last, strict=True):
        rejections.of_call(call, _denial(attempt))
    return rejections.advance(Trigger.RETURNED if returned else Trigger.REJECTED)


def _denial(attempt: Attempt) -> Denial:
    error = attempt.error or {}
    if attempt.ending is AttemptStatus.REJECTED:
        return Denial("tool_error", error["message"])
    return Denial("http_error", f"The request was rejected with HTTP {error['status']}.")
