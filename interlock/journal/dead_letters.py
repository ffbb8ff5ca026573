"""Writing and closing dead letters."""

import json
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import select

from interlock.core.machine import Reason
from interlock.core.payloads import safe_name
from interlock.core.text import brief, clean, clip, dumps
from interlock.journal import attempts
from interlock.journal.budgets import Exhausted
from interlock.journal.calls import Call
from interlock.journal.events import EventType
from interlock.journal.run import Run, model_key
from interlock.journal.tables import AnyRow, dead_letters

_OF_AN_OUTAGE = (Reason.RETRIES_EXHAUSTED, Reason.DEPENDENCY_DOWN)
# A flapping dependency must not redrive a run forever.
_AUTOMATIC_REDRIVES = 3
_SHOWN = ("number", "generation", "worker", "started_at", "deadline", "ended_at", "ending", "error")


@dataclass(frozen=True)
class Trouble:
    """What an operator is told, beyond the reason."""

    detail: str
    call: Call | None = None
    error: dict[str, Any] | None = None
    dependency: str | None = None
    budget: Exhausted | None = None


def write(run: Run, reason: Reason, trouble: Trouble) -> None:
    # Whatever the trouble, a write in doubt can be resolved only through a letter that names it.
    doubtful = (call for call in run.open_calls() if attempts.in_doubt(run, call))
    call, state = trouble.call or next(doubtful, None), run.state
    key = call.key if call else model_key(run)
    tried = attempts.load(run, key) if key else []
    snapshot = {
        "detail": trouble.detail,
        "error": run.mask.scrub(trouble.error or (tried[-1].error if tried else None)),
        "agent": state.terms.agent,
        "agent_version": run.row.agent_version,
        "model": run.get("model"),
        "principal": run.principal,
        "phase": state.left or state.phase,
        "step": state.step,
        "call": call and _describe(run, call),
        "attempts": [{name: getattr(attempt, name) for name in _SHOWN} for attempt in tried],
        "usage": {"input_tokens": state.input_tokens, "output_tokens": state.output_tokens},
        "budget": trouble.budget,
        "worker": attempts.worker_name(),
        "trace_id": run.get("traceparent") and run.get("traceparent").split("-")[1],
    }
    outage = reason in _OF_AN_OUTAGE and trouble.dependency
    cause = outage or (f"{reason}:{safe_name(call.tool)}" if call else reason.value)
    if trouble.budget and trouble.budget.budget.startswith("daily_budget"):
        cause = f"daily_budget:{run.principal.tenant}"
    tool = call.tool if call else None
    run.db.execute(
        dead_letters.insert().values(
            run_id=run.id,
            reason=reason.value,
            cause=cause,
            tool=tool,
            step=call.step if call else state.step,
            slot=call.slot if call else None,
            snapshot=to_jsonable_python(clean(snapshot)),
            automatic=bool(outage) and state.generation < _AUTOMATIC_REDRIVES,
            created_at=run.now,
        )
    )
    about = {"reason": reason.value, "detail": trouble.detail}
    run.record(EventType.DEAD_LETTER, tool=tool, output=about)


def _describe(run: Run, call: Call) -> dict[str, Any]:
    return {
        "tool": call.tool,
        "arguments": brief(run.shown(call), 16_000),
        "effect": call.effect,
        "idempotency_key": call.key,
        "may_have_landed": attempts.in_doubt(run, call),
        "result": call.result
        and clip(dumps(run.shown_result(call, json.loads(call.result))), 16_000),
    }


def of(run: Run) -> list[AnyRow]:
    """The run's letters, oldest first, without their snapshots."""
    columns = (column for column in dead_letters.c if column.name != "snapshot")
    query = (
        select(*columns, dead_letters.c.snapshot["budget"].label("budget"))
        .where(dead_letters.c.run_id == run.id)
        .order_by(dead_letters.c.id)
    )
    return list(run.db.execute(query))


def holding(run: Run) -> AnyRow | None:
    """The open letter that the run, or its unknown write, waits on."""
    open_ = (letter for letter in of(run) if letter.resolved_at is None)
    return next((letter for letter in open_ if letter.reason != Reason.DUPLICATE_EFFECT), None)


def close(run: Run, letter: AnyRow, resolution: dict[str, Any]) -> None:
    run.db.execute(
        dead_letters.update()
        .where(dead_letters.c.id == letter.id)
        .values(resolved_at=run.now, resolution=clean(resolution))
    )
