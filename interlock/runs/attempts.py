"""Attempts at model calls and tool calls. The journal alone counts them."""

import os
import random
import socket
from datetime import datetime, timedelta
from typing import Any

from interlock.contracts.calls import Call, key_of
from interlock.contracts.dry_runs import SIMULATION
from interlock.contracts.events import AttemptStart, EventType
from interlock.contracts.keys import child_id
from interlock.contracts.pending import Pending
from interlock.core.attempts import (
    FULL_MESSAGE,
    MAX_RETRY_AFTER,
    OUTAGE,
    SIGN_IN,
    UNREPORTED,
    Attempt,
    AttemptError,
    AttemptStatus,
    accepted,
    backoff_left,
    doubtful,
)
from interlock.core.policy import Policy
from interlock.journal.stores import attempt_rows, budget_rows, chunks
from interlock.journal.transaction import RunTransaction
from interlock.text import brief, clean

_LOST = AttemptError(
    AttemptStatus.LOST,
    {"message": "The outcome is unknown: the worker died, stalled or was told to stop."},
)
_YEAR = 365 * 86400


def worker_name() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def find(run: RunTransaction, key: str, token: str) -> Attempt | None:
    return next(
        (attempt for attempt in attempt_rows.load(run, key) if attempt.token == token), None
    )


def in_doubt(run: RunTransaction, call: Call) -> bool:
    """Whether the call may have had an effect that we have no result for."""
    return (
        call.writes and call.result is None and bool(doubtful(attempt_rows.load(run, key_of(call))))
    )


def was_refused(run: RunTransaction, call: Call) -> bool:
    """Whether its tool has said no since the last redrive, so that it will not be sent again."""
    tried = attempt_rows.load(run, call.key) if call.key else []
    if not tried or tried[-1].cleared or tried[-1].generation != run.state.generation:
        return False
    return tried[-1].ending is AttemptStatus.REJECTED


def reporting(run: RunTransaction, key: str, token: str) -> Attempt | None:
    """The attempt of a tool that has returned. A look-up that rejected it meanwhile was wrong."""
    attempt = find(run, key, token)
    if attempt and UNREPORTED in (attempt.error or {}):
        attempt_rows.save(run, attempt, ending=AttemptStatus.LOST, error=None, cleared=True)
    return attempt


def is_open(run: RunTransaction, call: Call) -> bool:
    """Whether a sub-agent is at work on the call, or its target has promised a result."""
    tried = attempt_rows.load(run, call.key) if call.key else []
    return bool(accepted(tried)) or any(each.stays_open and not each.ending for each in tried)


def start(
    run: RunTransaction,
    key: str,
    token: str,
    policy: Policy,
    dispatched_at: datetime,
    call: Call | None,
    version: str,
) -> Attempt:
    if policy.resend_after is not None:  # which counts from its deadline
        run.require_exact_time()
    attempt = _new(run, key, token, policy, dispatched_at, call.tool if call else None)
    attempt_rows.save(run, attempt)
    about = AttemptStart(attempt=attempt.number, worker=attempt.worker, version=version)
    if call:
        about |= {"idempotency_key": key, "effect": call.effect}
        if policy.dependency == SIMULATION:
            about["simulated"] = True
        if attempt.stays_open:
            about["child"] = child_id(run.id, call.step, key, attempt.number)
        arguments = brief(run.masked_arguments(call), 16_000)
        run.record(EventType.TOOL_ATTEMPT, tool=call.tool, input=arguments, output=about)
    else:
        run.record(EventType.MODEL_ATTEMPT, output=about | {"dependency": policy.dependency})
    return attempt


def succeed(run: RunTransaction, attempt: Attempt, output: dict[str, Any]) -> None:
    type = EventType.TOOL_RESULT if attempt.tool else EventType.MODEL_REPLY
    _end(
        run,
        attempt,
        type,
        output,
        ending=AttemptStatus.OK,
        error=None,
        retry_at=None,
        cleared=False,
    )


def accept(run: RunTransaction, attempt: Attempt, policy: Policy, promise: Pending) -> None:
    """End an attempt as pending. Its outcome is waited for until `retry_at`."""
    until = run.now + timedelta(seconds=policy.pending_for or 0)
    reference = run.mask.scrub(str(promise.reference))
    note = {"message": f"accepted as {reference}", "poll_every": promise.poll_seconds}
    about = {"reference": reference, "until": until.isoformat()}
    ending = AttemptStatus.PENDING
    _end(run, attempt, EventType.TOOL_RESULT, about, ending=ending, error=note, retry_at=until)


def fail(
    run: RunTransaction, attempt: Attempt, fault: AttemptError, policy: Policy | None, counted: bool
) -> None:
    run.require_exact_time()
    address = {SIGN_IN: fault.error[SIGN_IN]} if SIGN_IN in fault.error else {}
    _end(
        run,
        attempt,
        EventType.TOOL_ERROR if attempt.tool else EventType.MODEL_ERROR,
        fault.without_traceback,
        ending=fault.ending,
        error=masked_error(run, fault.error) | address,
        retry_at=policy and _retry_at(run, attempt, policy, fault),
        counted=counted,
    )


def masked_error(run: RunTransaction, error: dict[str, Any] | None) -> Any:
    left_out = (SIGN_IN, FULL_MESSAGE) if run.mask.is_partial else (SIGN_IN,)
    return clean(run.mask.scrub(error and {k: v for k, v in error.items() if k not in left_out}))


def mark_lost(run: RunTransaction, key: str, why: AttemptError | None = None) -> bool:
    """End the attempt in flight, if any, as lost. Its worker may yet report a late outcome.

    With `why`, it was given up on purpose, and does not count.
    """
    in_flight = [attempt for attempt in attempt_rows.load(run, key) if attempt.ending is None]
    for attempt in in_flight:
        fail(run, attempt, why or _LOST, None, counted=not why)
        if attempt.tool is None:
            budget_rows.write_off(run, attempt.token)
    return bool(in_flight)


def clear(run: RunTransaction, key: str) -> None:
    """Declare that no attempt so far was applied."""
    mark_lost(run, key)
    for attempt in attempt_rows.load(run, key):
        attempt_rows.save(run, attempt, cleared=True)


def reconcile_key(call: Call) -> str:
    return f"reconcile:{key_of(call)}"


def count_hook_call(
    run: RunTransaction, key: str, token: str, policy: Policy, fault: AttemptError | None
) -> tuple[bool, float | None]:
    """Count one call of a verify or reconcile hook.

    Return whether it is news, and the backoff if it failed and may be tried again.
    """
    known = find(run, key, token)
    attempt = known or _new(run, key, token, policy, run.now, None)
    if known is None:
        attempt.ending, attempt.ended_at = AttemptStatus.OK, run.now
        if fault:
            run.require_exact_time()
            attempt.ending, attempt.error = fault.ending, masked_error(run, fault.error)
            attempt.retry_at = _retry_at(run, attempt, policy, fault)
        attempt_rows.save(run, attempt)
    if attempt.retry_at is None or tries(run, key) >= policy.retry.max_attempts:
        return known is None, None
    return known is None, min(max(backoff_left(attempt, run.now), 0.001), MAX_RETRY_AFTER)


def _new(
    run: RunTransaction,
    key: str,
    token: str,
    policy: Policy,
    dispatched_at: datetime,
    tool: str | None,
) -> Attempt:
    earlier = attempt_rows.load(run, key)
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


def tries(run: RunTransaction, key: str) -> int:
    """Since the last redrive."""
    return sum(each.generation == run.state.generation for each in attempt_rows.load(run, key))


def _retry_at(
    run: RunTransaction, attempt: Attempt, policy: Policy, fault: AttemptError
) -> datetime | None:
    if fault.ending not in OUTAGE:
        return None
    delay = policy.retry.delay(tries(run, attempt.key), random.random(), fault.retry_after)
    return run.now + timedelta(seconds=min(delay, _YEAR))


def _end(
    run: RunTransaction, attempt: Attempt, type: EventType, output: dict[str, Any], **changes: Any
) -> None:
    late = attempt.ending and (attempt.ending is not AttemptStatus.PENDING or attempt.cleared)
    if attempt.ending and not late:  # its second ending, whose duration is the whole wait
        output = output | {"waited": True}
    run.record(
        EventType.LATE_OUTCOME if late else type,
        tool=attempt.tool,
        output={"attempt": attempt.number, "outcome": changes["ending"].value, **output},
        since=attempt.started_at,
    )
    if run.state.config.stream and not attempt.tool and not attempt.ending:
        chunks.close(
            run, attempt, used=changes["ending"] is AttemptStatus.OK and "flaw" not in output
        )
    attempt_rows.save(run, attempt, ended_at=run.now, **changes)
