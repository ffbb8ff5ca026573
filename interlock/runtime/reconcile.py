"""Asking a tool's `reconcile` hook what became of a call whose outcome is unknown or pending."""

import uuid
from dataclasses import replace
from datetime import datetime
from typing import Any, cast

from interlock.agents.failures import attempt_errors
from interlock.agents.hooks import Hook
from interlock.agents.tools.tool import Tool
from interlock.contracts.calls import Call, key_of
from interlock.contracts.events import EventType, Reconciliation
from interlock.contracts.payloads import ActivityResult, ExpectedPosition
from interlock.contracts.pending import Pending, Rejected
from interlock.core.attempts import (
    AttemptError,
    RetryDecision,
    accepted,
    doubtful,
    settled_at,
    still_running,
)
from interlock.core.policy import Policy
from interlock.journal.stores import attempt_rows, pending_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import attempts, effects, pending, results, retries
from interlock.runtime import tool_calls
from interlock.runtime.shared import Runtime

_Found = tool_calls.Ending | Rejected | None


async def reconcile(
    runtime: Runtime,
    expected: ExpectedPosition,
    tool: Tool[..., Any],
    policy: Policy,
    slot: int,
    values: dict[str, Any],
    no_access: AttemptError | None,
) -> ActivityResult | None:
    """Return a wait, if the hook is to be asked again."""
    if tool.reconciler is None:
        return None

    def look(run: RunTransaction) -> tuple[datetime, str | None]:
        promised = accepted(attempt_rows.load(run, key_of(run.calls()[slot])))
        return run.now, pending_rows.reference_of(run, promised.token) if promised else None

    asked_at, reference = await runtime.update_at(expected, look)
    values = values | {"ctx": replace(values["ctx"], reference=reference)}
    found = no_access or await _ask(runtime, tool, tool.reconciler, values, policy.timeout)
    token = uuid.uuid4().hex
    return await runtime.update_at(
        expected, lambda run: _note(run, run.calls()[slot], policy, token, asked_at, found)
    )


async def _ask(
    runtime: Runtime, tool: Tool[..., Any], hook: Hook, values: dict[str, Any], timeout: float
) -> _Found:
    try:
        value = await hook(values, timeout)
    except Exception as error:
        return attempt_errors.from_tool(error)
    if value is None or isinstance(value, Rejected):
        return value
    return await tool_calls.returned(runtime, tool, value)


def _note(
    run: RunTransaction, call: Call, policy: Policy, token: str, asked_at: datetime, found: _Found
) -> ActivityResult | None:
    decision = retries.decide(run, key_of(call), policy)
    if call.has_result or decision not in (RetryDecision.UNKNOWN, RetryDecision.PENDING):
        return None
    tried = attempt_rows.load(run, key_of(call))
    polling, promised = decision is RetryDecision.PENDING, accepted(tried)
    if polling and (found is None or isinstance(found, Pending)):
        return None  # no news, and there may be thousands of polls
    if isinstance(found, Rejected) and not promised and still_running(tried):
        found = None  # the request may not have left yet, so it has found an earlier one
    fault = found if isinstance(found, AttemptError) else None
    fresh, backoff = attempts.count_hook_call(
        run, attempts.reconcile_key(call), token, policy, fault
    )
    about, report = _described(run, call, found), None
    if fault and backoff and not polling:
        report = ActivityResult(wait=backoff, why="reconcile again")
    elif isinstance(found, str):
        call.result, call.result_at = found, run.now
    elif found is None and policy.resend_after is not None and not promised:
        report = _until_it_cannot_land(run, call, policy, asked_at)
        about = about if doubtful(tried) else {"outcome": "not_applied"}
    effects.settle(run, call)
    if fresh:
        run.record(EventType.RECONCILIATION, tool=call.tool, output=about, since=asked_at)
    if isinstance(found, Rejected):
        pending.reject(run, call, promised or doubtful(tried)[-1], found.message)
    elif isinstance(found, Pending) and not promised:
        pending.accept(run, call, doubtful(tried)[-1], policy, found)
    return report


def _described(run: RunTransaction, call: Call, found: _Found) -> Reconciliation:
    if isinstance(found, AttemptError):
        return cast(Reconciliation, {"outcome": "error", **found.without_traceback})
    if isinstance(found, str):
        return {"outcome": "found", "result": results.shown(run, call, found)}
    if found is None:
        return {"outcome": "not_found"}
    return {"outcome": "pending" if isinstance(found, Pending) else "rejected"}


def _until_it_cannot_land(
    run: RunTransaction, call: Call, policy: Policy, asked_at: datetime
) -> ActivityResult | None:
    """ "Not found" proves something only if it was asked after the request could last land."""
    tried, resend_after = attempt_rows.load(run, key_of(call)), policy.resend_after or 0
    if still_running(tried):
        if attempts.tries(run, attempts.reconcile_key(call)) >= policy.retry.max_attempts:
            return None
        wait = max(policy.timeout, resend_after)
        return ActivityResult(wait=wait, why="the tool is still running")
    if asked_at < (settled := settled_at(tried, resend_after)):
        wait = max((settled - run.now).total_seconds(), 0)
        return ActivityResult(wait=wait, why="the write may still land")
    attempts.clear(run, key_of(call))
    return None
