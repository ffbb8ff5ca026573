"""Giving checked results to the model, or parking the run for one that failed its check."""

import json
from datetime import datetime
from typing import Any

from interlock.agents.agent import Agent
from interlock.agents.tools import read_more
from interlock.contracts.calls import Call, key_of
from interlock.contracts.dry_runs import NOT_SENT
from interlock.contracts.events import EventType
from interlock.contracts.gateway import EDIT_NOTE, REPEAT_NOTE
from interlock.contracts.machine import Outcome, Reason, Trigger, stalls_after
from interlock.contracts.payloads import (
    READ_TOOL,
    ActivityResult,
)
from interlock.core.interruptions import DeadLetterDetails
from interlock.journal.transaction import RunTransaction
from interlock.runs import attempts, transitions
from interlock.runtime.result_checks import CheckedResult
from interlock.text import as_text, brief

_STALLING = "You are repeating calls whose results do not change. Do something else, or answer."


def give(
    run: RunTransaction,
    agent: Agent,
    checked: list[CheckedResult],
    news: int,
    token: str,
    began: datetime,
) -> ActivityResult:
    def record(each: CheckedResult, output: Any) -> None:
        run.record(
            EventType.VERIFICATION,
            tool=each.call.tool,
            input=brief(run.masked_arguments(each.call), 16_000),
            output=output,
            since=began,
            verified=each.fault is None,
        )

    for each in checked:
        if fault := each.fault:
            key = f"verify:{each.call.key}"
            fresh, backoff = attempts.count_hook_call(run, key, token, each.tool.policy, fault)
            if fresh:
                record(each, fault.without_traceback)
            if backoff:
                return ActivityResult(wait=backoff, why="verify again")
            detail = f"The call to {each.call.tool} ran, but its result did not pass verification."
            details = DeadLetterDetails(detail, each.call, fault.error)
            return transitions.park(run, Reason.VERIFICATION_FAILED, details)
    succeeded = tuple(dict.fromkeys(each.call.tool for each in checked))
    outcome = Outcome(trigger=Trigger.VERIFIED, succeeded=succeeded, changed=news)
    last_chance = (
        not news and len(stalls_after(run.state, outcome)) == run.state.config.max_stalls - 1
    )
    for each in checked:
        call = run.calls()[each.call.slot]
        if call.result == each.call.result and each.kept and each.kept != call.result:
            call.result = each.kept
            run.masked_result(call, json.loads(each.kept))  # so that the mask knows its values
        # A late outcome may have given the result, while a later attempt's worker died.
        attempts.mark_lost(run, key_of(call))
        call.verified = not (run.row.dry_run and call.result == NOT_SENT)
        told = _for_the_model(call, each.shown, agent.limits.max_result_chars)
        run.answer(call, {"warning": _STALLING, "result": told} if last_chance else told)
        if call.verified:
            record(each, brief(run.mask.hide(f"result of {call.tool}", each.shown)))
    return transitions.advance(run, outcome)


def _for_the_model(call: Call, result: Any, limit: int) -> Any:
    if call.tool != READ_TOOL and len(text := as_text(result)) > limit:
        result = read_more.excerpt(text, call.repeat_of or key_of(call), 0, limit)
    if call.repeat_of:
        return {"repeat": True, "note": REPEAT_NOTE, "result": result}
    if call.edited:
        return {"note": EDIT_NOTE, "arguments": json.loads(call.raw), "result": result}
    return result
