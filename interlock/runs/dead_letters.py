"""Writing and closing dead letters."""

import json
from typing import Any

from pydantic_core import to_jsonable_python

from interlock.contracts.calls import SIMULATED, Call
from interlock.contracts.events import EventType, Parking
from interlock.contracts.machine import ALARMS, Reason
from interlock.contracts.payloads import safe_name
from interlock.core.attempts import FULL_MESSAGE, SIGN_IN, Attempt
from interlock.core.interruptions import DeadLetterDetails
from interlock.journal.stores import attempt_rows, letter_rows
from interlock.journal.tables import AnyRow
from interlock.journal.transaction import RunTransaction, model_key
from interlock.runs import attempts
from interlock.text import brief, clean, clip, dumps

_OF_AN_OUTAGE = (Reason.RETRIES_EXHAUSTED, Reason.DEPENDENCY_DOWN)
# A flapping dependency must not redrive a run forever.
_AUTOMATIC_REDRIVES = 3
_SHOWN = ("number", "generation", "worker", "started_at", "deadline", "ended_at", "ending")


def write(run: RunTransaction, reason: Reason, details: DeadLetterDetails) -> None:
    # Whatever the trouble, a write in doubt can be resolved only through a letter that names it.
    doubtful = (call for call in run.open_calls() if attempts.in_doubt(run, call))
    call, state = details.call or next(doubtful, None), run.state
    key = call.key if call else model_key(run)
    tried = attempt_rows.load(run, key) if key else []
    described = call and _describe(run, call)  # first, so that the mask knows the call's values
    detail = run.mask.scrub(details.detail)
    error = attempts.masked_error(run, details.error or (tried[-1].error if tried else None))
    tool = call.tool if call else None
    if state.config.dry_run:  # no operator is to hear of it, so its event must say it all
        cause = f" The error: {error['message']}" if error and "message" in error else ""
        if call and call.effect == SIMULATED and not call.hearsay:
            cause += (
                " The tool was not called: this came from its simulate hook or from the record."
            )
        run.record(
            EventType.DEAD_LETTER,
            tool=tool,
            output=Parking(reason=reason.value, detail=detail + cause),
        )
        return
    snapshot = {
        "detail": detail,
        "error": error,
        "agent": state.config.agent,
        "agent_version": run.loaded.agent_version,
        "model": run.row.model,
        "principal": run.principal,
        "phase": state.left or state.phase,
        "step": state.step,
        "call": described,
        "attempts": [_attempt(each) for each in tried],
        "usage": {"input_tokens": state.input_tokens, "output_tokens": state.output_tokens},
        "budget": details.budget,
        "worker": attempts.worker_name(),
        "trace_id": run.row.traceparent and run.row.traceparent.split("-")[1],
    }
    if state.config.undo_of:
        snapshot["undo_of"] = state.config.undo_of
    outage = reason in _OF_AN_OUTAGE and details.dependency
    cause = outage or (f"{reason}:{safe_name(call.tool)}" if call else reason.value)
    if details.budget and details.budget.budget.startswith("daily_budget"):
        cause = f"daily_budget:{run.principal.tenant}"
    letter_rows.add(
        run,
        reason=reason.value,
        cause=cause,
        tool=tool,
        step=call.step if call else state.step,
        slot=call.slot if call else None,
        snapshot=to_jsonable_python(clean(snapshot)),
        automatic=bool(outage) and state.generation < _AUTOMATIC_REDRIVES,
    )
    parking = Parking(reason=reason.value, detail=detail)
    run.record(EventType.DEAD_LETTER, tool=tool, output=parking)


def _attempt(attempt: Attempt) -> dict[str, Any]:
    error = attempt.error and {
        k: v for k, v in attempt.error.items() if k not in (FULL_MESSAGE, SIGN_IN)
    }
    return {name: getattr(attempt, name) for name in _SHOWN} | {"error": error}


def _describe(run: RunTransaction, call: Call) -> dict[str, Any]:
    return {
        "tool": call.tool,
        "arguments": brief(run.masked_arguments(call), 16_000),
        "effect": call.effect,
        "idempotency_key": call.key,
        "may_have_landed": attempts.in_doubt(run, call),
        "result": call.result
        and clip(dumps(run.masked_result(call, json.loads(call.result))), 16_000),
    } | ({"repeat_of": call.repeat_of} if call.repeat_of else {})


def holding(run: RunTransaction) -> AnyRow | None:
    """The open letter that the run, or its unknown write, waits on."""
    open_ = (letter for letter in letter_rows.of(run) if letter.resolved_at is None)
    return next((letter for letter in open_ if letter.reason not in ALARMS), None)


def about(run: RunTransaction, call: Call) -> AnyRow | None:
    """That letter, if it names this call and the call's outcome could close it."""
    letter = holding(run)
    named = letter and (letter.step, letter.slot) == (call.step, call.slot)
    return letter if named and run.state.reason is not Reason.JOURNAL_BEHIND else None


def write_for_unknown(run: RunTransaction) -> None:
    """Keep a letter open about one of an ended run's writes in doubt, for as long as it has any."""
    doubts = [call for call in run.calls() if call.key and attempts.in_doubt(run, call)]
    letter = holding(run)
    if not doubts or (letter and any(about(run, call) for call in doubts)):
        return
    if letter:
        close(run, letter, {"action": "superseded", "by": "interlock", "why": "The run ended."})
    stopped = run.state.failure.message if run.state.failure else "The run has ended."
    write(run, Reason.OUTCOME_UNKNOWN, DeadLetterDetails(stopped, doubts[-1]))


def close(run: RunTransaction, letter: AnyRow, resolution: dict[str, Any]) -> None:
    if why := resolution.get("why"):
        resolution = resolution | {"why": run.mask.scrub(why)}
    letter_rows.resolve(run, letter.id, clean(resolution))
