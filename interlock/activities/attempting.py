"""Beginning an attempt at a model call or a tool call, and what follows a failed one."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from temporalio import activity

from interlock.activities.faults import Later
from interlock.core.attempts import MAX_RETRY_AFTER, Attempt, Next, backoff_left, plan
from interlock.core.machine import Reason
from interlock.core.payloads import Report
from interlock.core.policy import Limits, Policy
from interlock.journal import attempts, moves
from interlock.journal.calls import Call, key_of
from interlock.journal.dead_letters import Trouble
from interlock.journal.gates import Pause, patience
from interlock.journal.run import Run, model_key

T = TypeVar("T")

# A shorter pause is spent inside the activity, because a timer costs eleven history events.
_SHORT_PAUSE = 3


def take_over(run: Run, key: str, token: str) -> Attempt | None:
    """Fence off earlier workers. Return this worker's own attempt, if it has begun already."""
    mine = attempts.find(run, key, token)
    dispatched = activity.info().started_time
    newer = any(attempt.dispatched_at > dispatched for attempt in attempts.load(run, key))
    if newer or (mine and mine.ending):
        raise Later("Superseded", "Another worker has taken over.")
    if mine is None:
        attempts.give_up_on(run, key)
    return mine


def next_move(run: Run, key: str, policy: Policy) -> Next:
    return plan(policy, attempts.load(run, key), run.state.generation, run.now)


async def through_gates(begin: Callable[[], Awaitable[T]]) -> T:
    """Call `begin` again while it returns pauses that are too short for a durable timer."""
    give_up = time.monotonic() + _SHORT_PAUSE
    spread = 0.02
    while isinstance(begun := await begin(), Pause) and not begun.outage:
        if time.monotonic() + begun.seconds > give_up:
            break
        await asyncio.sleep(begun.seconds + random.uniform(0, spread))
        spread = min(2 * spread, 0.5)
    return begun


def wait(run: Run, pause: Pause, limits: Limits, policy: Policy, call: Call | None) -> Report:
    """Wait on a durable timer, unless the run has waited long enough."""
    left = patience(run, limits)
    if left > 0:
        return Report(wait=min(pause.seconds + random.random(), left), why=pause.why)
    detail = f"The run waited for {policy.dependency} ({pause.why}) as long as outage_wait allows."
    reason = Reason.DEPENDENCY_DOWN if pause.outage else Reason.BLOCKED
    return moves.park(run, reason, Trouble(detail, call, dependency=policy.dependency))


def again(run: Run, key: str, at_once: bool = False) -> Later:
    """Hand the backoff to Temporal, which has no jitter of its own."""
    last = attempts.load(run, key)[-1]
    delay = 0 if at_once else backoff_left(last, run.now) if last.ending else 1
    return Later("Retrying", f"Attempt {last.number}: {_how(last)}.", max(delay, 0.001))


def _how(attempt: Attempt) -> str:
    status = (attempt.error or {}).get("status")
    return f"{attempt.ending or 'in flight'}" + (f" (HTTP {status})" if status else "")


def give_up(run: Run, move: Next, policy: Policy, call: Call | None) -> Report:
    """Park a call that no further attempt is allowed to mend."""
    what = call.tool if call else "the model"
    if move is Next.UNKNOWN:
        reason = Reason.OUTCOME_UNKNOWN
        detail = f"The call of {what} may or may not have been applied."
        looks = attempts.load(run, attempts.reconcile_key(call)) if call else []
        if looks and looks[-1].error:
            detail += f" Its reconcile hook failed with {looks[-1].error['type']}."
    elif move is Next.EXHAUSTED:
        reason = Reason.RETRIES_EXHAUSTED
        last = attempts.load(run, key_of(call) if call else model_key(run))[-1]
        detail = f"The call of {what} got no further than attempt {last.number}: {_how(last)}."
        if backoff_left(last, run.now) > MAX_RETRY_AFTER:
            detail += " It was told to wait for over an hour."
    else:
        reason = Reason.TOOL_FAILED if call else Reason.MODEL_FAILED
        detail = f"The call of {what} failed in a way that trying again would not mend."
    return moves.park(run, reason, Trouble(detail, call, dependency=policy.dependency))
