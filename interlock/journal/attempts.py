"""Attempts at model calls and tool calls. The journal alone counts them."""

import os
import random
import socket
from dataclasses import fields, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import bindparam, select

from interlock.core.attempts import (
    MAX_RETRY_AFTER,
    OUTAGE,
    Attempt,
    Ending,
    Fault,
    backoff_left,
    doubtful,
)
from interlock.core.keys import child_id
from interlock.core.policy import Policy
from interlock.core.text import brief, clean
from interlock.journal import budgets, chunks
from interlock.journal.calls import Call, key_of
from interlock.journal.events import EventType
from interlock.journal.run import Run
from interlock.journal.tables import attempts

_LOAD = (
    select(*(attempts.c[field.name] for field in fields(Attempt)))
    .where(attempts.c.run_id == bindparam("run"), attempts.c.key == bindparam("of"))
    .order_by(attempts.c.number)
)
_LOST = Fault(Ending.LOST, {"message": "no outcome: the worker died, stalled or was told to stop"})
CHILD = "child:"  # begins the token of an attempt that is a sub-agent's run
_YEAR = 365 * 86400


def worker_name() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def load(run: Run, key: str) -> list[Attempt]:
    if key not in run.attempts:
        run.attempts[key] = [
            replace(Attempt(*row), ending=row.ending and Ending(row.ending))
            for row in run.read(_LOAD, run=run.id, of=key)
        ]
    return run.attempts[key]


def find(run: Run, key: str, token: str) -> Attempt | None:
    return next((attempt for attempt in load(run, key) if attempt.token == token), None)


def in_doubt(run: Run, call: Call) -> bool:
    """Whether the call may have had an effect that we have no result for."""
    return call.writes and call.result is None and bool(doubtful(load(run, key_of(call))))


def start(
    run: Run, key: str, token: str, policy: Policy, dispatched_at: datetime, call: Call | None
) -> Attempt:
    if policy.resend_after is not None:  # which counts from its deadline
        run.need_the_true_time()
    attempt = _new(run, key, token, policy, dispatched_at, call.tool if call else None)
    _change(run, attempt)
    about = {"attempt": attempt.number, "worker": attempt.worker}
    if call:
        about |= {"idempotency_key": key, "effect": call.effect}
        if token.startswith(CHILD):
            about["child"] = child_id(run.id, call.step, key, attempt.number)
        arguments = brief(run.shown(call), 16_000)
        run.record(EventType.TOOL_ATTEMPT, tool=call.tool, input=arguments, output=about)
    else:
        run.record(EventType.MODEL_ATTEMPT, output=about | {"dependency": policy.dependency})
    return attempt


def succeed(run: Run, attempt: Attempt, output: dict[str, Any]) -> None:
    type = EventType.TOOL_RESULT if attempt.tool else EventType.MODEL_REPLY
    _end(run, attempt, type, output, ending=Ending.OK, error=None, retry_at=None, cleared=False)


def fail(run: Run, attempt: Attempt, fault: Fault, policy: Policy | None, counted: bool) -> None:
    run.need_the_true_time()
    _end(
        run,
        attempt,
        EventType.TOOL_ERROR if attempt.tool else EventType.MODEL_ERROR,
        fault.gist,
        ending=fault.ending,
        error=clean(run.mask.scrub(fault.error)),
        retry_at=policy and _retry_at(run, attempt, policy, fault),
        counted=counted,
    )


def give_up_on(run: Run, key: str) -> bool:
    """End the attempt in flight, if any, as lost. Its worker may yet report a late outcome."""
    flying = [attempt for attempt in load(run, key) if attempt.ending is None]
    for attempt in flying:
        fail(run, attempt, _LOST, None, counted=True)
        if attempt.tool is None:
            budgets.write_off(run, attempt.token)
    return bool(flying)


def clear(run: Run, key: str) -> None:
    """Declare that no attempt so far was applied."""
    give_up_on(run, key)
    for attempt in load(run, key):
        _change(run, attempt, cleared=True)


def reconcile_key(call: Call) -> str:
    return f"reconcile:{key_of(call)}"


def look_up(
    run: Run, key: str, token: str, policy: Policy, fault: Fault | None
) -> tuple[bool, float | None]:
    """Count one call of a verify or reconcile hook.

    Return whether it is news, and the backoff if it failed and may be tried again.
    """
    known = find(run, key, token)
    attempt = known or _new(run, key, token, policy, run.now, None)
    if known is None:
        attempt.ending, attempt.ended_at = Ending.OK, run.now
        if fault:
            run.need_the_true_time()
            attempt.ending, attempt.error = fault.ending, clean(run.mask.scrub(fault.error))
            attempt.retry_at = _retry_at(run, attempt, policy, fault)
        _change(run, attempt)
    if attempt.retry_at is None or tries(run, key) >= policy.retry.max_attempts:
        return known is None, None
    return known is None, min(max(backoff_left(attempt, run.now), 0.001), MAX_RETRY_AFTER)


def _new(
    run: Run, key: str, token: str, policy: Policy, dispatched_at: datetime, tool: str | None
) -> Attempt:
    earlier = load(run, key)
    attempt = Attempt(
        token=token,
        key=key,
        number=len(earlier) + 1,
        generation=run.state.generation,
        tool=tool,
        worker=worker_name(),
        dispatched_at=dispatched_at,
        started_at=run.now,
        deadline=run.now + timedelta(seconds=policy.timeout),
        dependency=policy.dependency,
    )
    earlier.append(attempt)
    return attempt


def tries(run: Run, key: str) -> int:
    """Since the last redrive."""
    return sum(each.generation == run.state.generation for each in load(run, key))


def _retry_at(run: Run, attempt: Attempt, policy: Policy, fault: Fault) -> datetime | None:
    if fault.ending not in OUTAGE:
        return None
    delay = policy.retry.delay(tries(run, attempt.key), random.random(), fault.retry_after)
    return run.now + timedelta(seconds=min(delay, _YEAR))


def _end(
    run: Run, attempt: Attempt, type: EventType, output: dict[str, Any], **changes: Any
) -> None:
    run.record(
        EventType.LATE_OUTCOME if attempt.ending else type,
        tool=attempt.tool,
        output={"attempt": attempt.number, "outcome": changes["ending"].value, **output},
        since=attempt.started_at,
    )
    if run.state.terms.stream and not attempt.tool and not attempt.ending:
        chunks.close(run, attempt, used=changes["ending"] is Ending.OK and "flaw" not in output)
    _change(run, attempt, ended_at=run.now, **changes)


def _change(run: Run, attempt: Attempt, **changes: Any) -> None:
    vars(attempt).update(changes)
    run.stage("attempts", attempt.token, vars(attempt))
