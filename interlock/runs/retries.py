"""Beginning an attempt at a model call or a tool call, and what follows a failed one."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from temporalio import activity

from interlock.contracts.calls import Call, key_of
from interlock.contracts.keys import key_after
from interlock.contracts.machine import Reason
from interlock.contracts.payloads import ActivityResult
from interlock.core import attempt_messages
from interlock.core.attempts import (
    Attempt,
    RetryDecision,
    Wait,
    backoff_left,
    froze,
    plan,
)
from interlock.core.interruptions import DeadLetterDetails, Park, RetryActivity
from interlock.core.policy import Limits, Policy
from interlock.core.spent_keys import is_spent
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import RunTransaction, model_key
from interlock.runs import attempts, transitions
from interlock.runs.throttling import wait_left

T = TypeVar("T")

# A shorter wait is spent inside the activity, because a timer costs eleven history events.
_SHORT_WAIT = 3
# By this many seconds into an attempt, a worker that lives has a lease on its run.
_LEASED_BY = 3


def take_over(run: RunTransaction, key: str, token: str) -> Attempt | None:
    """Fence off earlier workers. Return this worker's own attempt, if it has begun already."""
    mine = attempts.find(run, key, token)
    dispatched = activity.info().started_time
    newer = any(attempt.dispatched_at > dispatched for attempt in attempt_rows.load(run, key))
    if newer or (mine and mine.ending):
        raise RetryActivity("Superseded", "Another worker has taken over.")
    if mine is None:
        _wait_for_a_lease(run, key)
        attempts.mark_lost(run, key)
    return mine


def _wait_for_a_lease(run: RunTransaction, key: str) -> None:
    """An overloaded Temporal may retry an activity that another worker has only just begun."""
    for attempt in attempt_rows.load(run, key) if activity.info().attempt > 1 else ():
        left = _LEASED_BY - (run.now - attempt.started_at).total_seconds()
        if not attempt.ending and left > 0 and attempt.worker != attempts.worker_name():
            raise RetryActivity("InFlight", "Another worker has just begun this attempt.", left)


def decide(run: RunTransaction, key: str, policy: Policy) -> RetryDecision:
    return plan(policy, attempt_rows.load(run, key), run.state.generation, run.now)


async def through_short_waits(begin: Callable[[], Awaitable[T]]) -> T:
    """Call `begin` again while it returns waits that are too short for a durable timer."""
    deadline = time.monotonic() + _SHORT_WAIT
    spread = 0.02
    while isinstance(begun := await begin(), Wait) and not begun.outage:
        if time.monotonic() + begun.seconds > deadline:
            break
        await asyncio.sleep(begun.seconds + random.uniform(0, spread))
        spread = min(2 * spread, 0.5)
    return begun


def wait(
    run: RunTransaction, delay: Wait, limits: Limits, policy: Policy, call: Call | None
) -> ActivityResult:
    """Wait on a durable timer, unless the run has waited long enough."""
    left = wait_left(run, limits)
    if left > 0:
        return ActivityResult(wait=min(delay.seconds + random.random(), left), why=delay.why)
    dependency = policy.dependency.replace(":", " ", 1)
    detail = f"The run waited as long as Limits.outage_wait allows for the {dependency}"
    if delay.outage:
        reason = Reason.DEPENDENCY_DOWN
        detail += ", which is down. Retry the run when it is back."
    else:
        reason = Reason.BLOCKED
        detail += f" ({delay.why}). Retry the run when there is less load, or raise the limit."
    return transitions.park(
        run, reason, DeadLetterDetails(detail, call, dependency=policy.dependency)
    )


def retry(run: RunTransaction, key: str, at_once: bool = False) -> RetryActivity:
    """Hand the backoff to Temporal, which has no jitter of its own."""
    last = attempt_rows.load(run, key)[-1]
    delay = 0 if at_once else backoff_left(last, run.now) if last.ending else 1
    return RetryActivity("Retrying", f"Attempt {last.number}: {_how(last)}.", max(delay, 0.001))


def _how(attempt: Attempt) -> str:
    status = (attempt.error or {}).get("status")
    return f"{attempt.ending or 'in flight'}" + (f" (HTTP {status})" if status else "")


def park(
    run: RunTransaction, move: RetryDecision, policy: Policy, call: Call | None
) -> ActivityResult:
    """Park a call that gets no further attempt."""
    tool, error = call.tool if call else None, None
    tried = attempt_rows.load(run, key_of(call) if call else model_key(run))
    if move is RetryDecision.UNKNOWN:
        reason = Reason.OUTCOME_UNKNOWN
        looks = attempt_rows.load(run, attempts.reconcile_key(call)) if call else []
        detail = attempt_messages.unknown(tool, tried, looks)
    elif call and (culprit := froze(_since_redrive(run, key_of(call)))):
        reason, error = Reason.TOOL_FAILED, culprit.error
        detail = (
            f"The call to {tool} froze its worker, so it is not attempted again. Fix the tool, "
            "then retry the run."
        )
    elif move is RetryDecision.EXHAUSTED:
        reason = Reason.RETRIES_EXHAUSTED
        in_doubt = bool(call and attempts.in_doubt(run, call))
        detail = attempt_messages.exhausted(tool, tried, run.now, in_doubt)
    else:
        reason = Reason.TOOL_FAILED if call else Reason.MODEL_FAILED
        detail = attempt_messages.not_retryable(tool, tried[-1])
    return transitions.park(run, reason, DeadLetterDetails(detail, call, error, policy.dependency))


def _since_redrive(run: RunTransaction, key: str) -> list[Attempt]:
    return [each for each in attempt_rows.load(run, key) if each.generation == run.state.generation]


def with_next_key(run: RunTransaction, call: Call, policy: Policy) -> Call:
    """The call, under the key for its next attempt. Raises Park if it has no attempt left."""
    key = key_of(call)
    if not call.writes or not attempt_rows.load(run, key):
        return call
    # Each key counts its own attempts, so new keys alone would make a loop with no bound.
    if attempt_rows.counted_since_progress(run, call.tool) >= policy.retry.max_attempts:
        detail = (
            f"The call to {call.tool} has used all {policy.retry.max_attempts} of its attempts. "
            "Retry the run when the cause is gone."
        )
        raise Park(Reason.RETRIES_EXHAUSTED, detail, call)
    while is_spent(attempt_rows.load(run, key)):
        key = key_after(key)
    return replace(call, key=key)
