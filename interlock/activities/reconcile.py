"""Asking a tool's `reconcile` hook what became of a write."""

import json
import uuid
from datetime import datetime
from typing import Any

from interlock.activities import attempting, faults
from interlock.activities.runtime import Runtime
from interlock.agents.tool import Tool
from interlock.core.attempts import Fault, Next, settled_at, still_running
from interlock.core.payloads import Cue, Report
from interlock.core.policy import Policy
from interlock.core.text import brief
from interlock.journal import attempts, ledger
from interlock.journal.calls import key_of
from interlock.journal.events import EventType
from interlock.journal.run import Run


async def reconcile(
    runtime: Runtime,
    cue: Cue,
    tool: Tool[..., Any],
    policy: Policy,
    slot: int,
    values: dict[str, Any],
) -> Report | None:
    """Return a wait, if the hook is to be asked again."""
    if tool.reconciler is None:
        return None
    asked_at = await runtime.at(cue, lambda run: run.now)
    found: str | Fault | None
    try:
        value = await tool.reconciler(values, policy.timeout)
    except Exception as error:
        found = faults.of_tool(error)
    else:
        found = None if value is None else tool.dump_result(value)
    token = uuid.uuid4().hex
    return await runtime.at(cue, lambda run: _note(run, slot, policy, token, asked_at, found))


def _note(
    run: Run, slot: int, policy: Policy, token: str, asked_at: datetime, found: str | Fault | None
) -> Report | None:
    call = run.calls()[slot]
    key = key_of(call)
    if call.result is not None or attempting.next_move(run, key, policy) is not Next.UNKNOWN:
        return None
    fault = found if isinstance(found, Fault) else None
    fresh, backoff = attempts.look_up(run, attempts.reconcile_key(call), token, policy, fault)
    report = None
    if isinstance(found, Fault):
        about = {"outcome": "error", **found.gist}
        report = Report(wait=backoff, why="reconcile again") if backoff else None
    elif found is not None:
        about = {"outcome": "found", "result": brief(run.shown_result(call, json.loads(found)))}
        call.result, call.result_at = found, run.now
    elif policy.resend_after is None:
        about = {"outcome": "not_found"}
    elif still_running(attempts.load(run, key)):
        about = {"outcome": "not_found"}
        if attempts.tries(run, attempts.reconcile_key(call)) < policy.retry.max_attempts:
            wait = max(policy.timeout, policy.resend_after)
            report = Report(wait=wait, why="the tool is still running")
    else:
        # "Not found" proves something only if it was asked after the request could last land.
        settled = settled_at(attempts.load(run, key), policy.resend_after)
        if asked_at >= settled:
            about = {"outcome": "not_applied"}
            attempts.clear(run, key)
        else:
            about = {"outcome": "not_found"}
            wait = max((settled - run.now).total_seconds(), 0)
            report = Report(wait=wait, why="the write may still land")
    ledger.settle(run, call)
    if fresh:
        run.record(EventType.RECONCILIATION, tool=call.tool, output=about, since=asked_at)
    return report
