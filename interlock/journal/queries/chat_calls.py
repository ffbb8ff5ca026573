"""The calls of a reply, as its user sees them."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, select, true

from interlock.contracts import stored, votes
from interlock.contracts.arguments import as_the_tool_gets
from interlock.contracts.calls import SIMULATED
from interlock.contracts.conversation import CallPart, CallState, Confirmation
from interlock.contracts.machine import Phase, State
from interlock.contracts.payloads import safe_name
from interlock.journal import run_rows
from interlock.journal.clauses import same_call
from interlock.journal.stores import attempt_rows
from interlock.journal.tables import AnyRow, approvals, calls, effects, runs, transcript
from interlock.text import clean, too_deep

_APPROVAL = (
    select(*approvals.c["id", "status", "reasons", "votes", "expires_at"])
    .where(same_call(approvals, calls))
    .order_by(approvals.c.created_at.desc())
    .limit(1)
    .lateral("asked")
)
_SIGN_IN = attempt_rows.sign_in_address()
_CALLS = (
    select(
        calls,
        *runs.c["workflow_name", "context_snapshot", "ancestors"],
        effects.c.status.label("claim"),
    )
    .add_columns(transcript.c.body.label("answer"), _SIGN_IN.label("sign_in"))
    .add_columns(*(column.label(f"approval_{column.name}") for column in _APPROVAL.c))
    .join_from(calls, runs, runs.c.id == calls.c.run_id)
    .outerjoin(transcript, same_call(transcript, calls))
    .outerjoin(effects, effects.c.key == calls.c.key)
    .outerjoin(_APPROVAL, true())
    .order_by(runs.c.created_at, calls.c.step, calls.c.slot)
)


def of_steps(db: Connection, run_id: str, first: int, last: int) -> list[AnyRow]:
    mine = _CALLS.where(calls.c.run_id == run_id, calls.c.step.between(first, last))
    return list(db.execute(mine))


def of_sub_agents(db: Connection, run_id: str) -> list[tuple[int, AnyRow]]:
    """Those that have asked something of the user, each with the step of the run that it is for."""
    family = run_rows.with_descendants(runs.c.parent_id == run_id)
    found = db.execute(
        _CALLS.where(calls.c.run_id.in_(select(family.c.id))).where(
            _APPROVAL.c.id.is_not(None) | attempt_rows.asked_to_sign_in()
        )
    )
    return [(_step_above(row), row) for row in found if row.approval_id is None or asks_user(row)]


def _step_above(row: AnyRow) -> int:
    """It is in the id of the run's own sub-agent: see `keys.child_id`."""
    child: str = row.ancestors[1][0] if len(row.ancestors) > 1 else row.run_id
    return int(child.rpartition("/")[2].partition("-")[0])


def asks_user(row: AnyRow) -> bool:
    return bool(votes.confirmations(row.approval_reasons or ()))


def told(row: AnyRow) -> dict[str, Any]:
    """What the model was told of a call that has no result."""
    said = {} if row.verified or row.answer is None else json.loads(row.answer)
    content = said.get("content", said)
    return content if isinstance(content, dict) else {}


def part(row: AnyRow, step: int, ordered: Callable[[str, str, Any], Any]) -> CallPart:
    state = State.model_validate(row.context_snapshot)
    confirmation = _confirmation(row)
    status = "confirm" if confirmation else _status(row, state)
    # An edit makes it another call, which the user must not take for the one that they saw.
    place = ascii([row.run_id, row.step, row.slot, row.edited and row.raw])
    return CallPart(
        id=f"call-{step}-{hashlib.sha256(place.encode()).hexdigest()[:12]}",
        step=step,
        tool=safe_name(row.tool),
        arguments=ordered(row.workflow_name, row.tool, clean(_arguments(row))),
        status=status,
        result=clean(stored.shown(json.loads(row.result))) if row.verified else None,
        confirmation=confirmation,
        sign_in_url=row.sign_in if status == "sign_in" else None,
    )


def _confirmation(row: AnyRow) -> Confirmation | None:
    if row.approval_status != "pending":
        return None
    asked = votes.confirmations(votes.unmet(row.approval_reasons, row.approval_votes or []))
    reason = " ".join(each["message"] for each in asked)
    found = Confirmation(id=row.approval_id, reason=reason, expires_at=row.approval_expires_at)
    return found if asked else None


def _status(row: AnyRow, state: State) -> CallState:
    said = told(row)
    if said.get("status") == "withdrawn":
        return "withdrawn"
    if row.effect == SIMULATED and row.answered and row.result is not None:
        return "simulated"
    recalled = row.repeat_of and row.result is not None
    if row.verified or (row.answered and (row.claim == "applied" or recalled)):
        return "done"
    if row.claim not in (None, "applied") and (row.answered or state.reason):
        return "unknown"
    if row.answered:
        error = said.get("error")
        return "withdrawn" if error is None else "declined" if error == "declined" else "refused"
    if row.sign_in and not state.reason:
        return "sign_in"
    waits = state.waiting or state.phase in (Phase.AWAITING_APPROVAL, Phase.DEAD_LETTERED)
    return "waiting" if waits else "running"


def _arguments(row: AnyRow) -> Any:
    """As they will run, if they have passed the schema."""
    if row.arguments is not None:
        return as_the_tool_gets(row.arguments)
    with suppress(ValueError, RecursionError):
        given = json.loads(row.raw, parse_constant=str)
        if isinstance(given, dict) and not too_deep(given):
            return given
    return {}
