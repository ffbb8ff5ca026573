"""What a run and its sub-agents did, in the terms in which an evaluation compares two runs."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from interlock.contracts.arguments import as_the_tool_gets
from interlock.contracts.dry_runs import CEILING_REACHED, UNRECORDED_READ
from interlock.contracts.events import EventType
from interlock.contracts.machine import Failure, Phase, Reason, State, Trigger
from interlock.journal import run_rows
from interlock.journal.queries.views import REAL
from interlock.journal.tables import AnyRow, calls, events, runs
from interlock.masking.mask import Mask
from interlock.text import brief

_TERMS = runs.c.context_snapshot["terms"]
_TELLING = (EventType.VERDICT, EventType.DEAD_LETTER, EventType.OPERATOR, EventType.APPROVAL)
_STEERING = ("edit", "skip", "interrupt", "abort")
# A person got the run past these, and no person will be there when it is evaluated.
_STUCK = (Reason.FIXATION, Reason.NO_PROGRESS, Reason.MODEL_REFUSED, Reason.LIMIT_REACHED)


@dataclass(frozen=True)
class SentWrite:
    """One that passed the guardrail, whatever its target then said."""

    tool: str
    identity: str | None
    digest: str
    arguments: dict[str, Any]  # with sensitive values
    shown: Any


@dataclass(frozen=True)
class Denied:
    tool: str
    rule: str
    message: str


@dataclass(frozen=True)
class Summary:
    id: str
    writes: list[SentWrite]
    denials: list[Denied]
    output: Any  # with sensitive values
    shown_output: Any
    failure: Failure | None  # of a sub-agent, if that is why the run failed
    steered: bool  # a person changed its course
    tokens: int
    cost: float | None


def latest(db: Connection, agents: list[str], since: datetime | None, limit: int) -> list[str]:
    """The latest runs that a user started and that have answered, oldest first."""
    query = select(runs.c.id).where(
        runs.c.workflow_name.in_(agents),
        runs.c.phase.in_((Phase.COMPLETED, Phase.AWAITING_INPUT)),
        *(runs.c[name].is_(None) for name in ("parent_id", "forked_from", "pruned_at")),
        *(_TERMS[name].is_(None) for name in ("undo_of", "gateway")),
        REAL,
    )
    if since:
        query = query.where(runs.c.created_at >= since)
    return list(db.scalars(query.order_by(runs.c.created_at.desc()).limit(limit)))[::-1]


def of(db: Connection, run_id: str) -> Summary | None:
    ids = select(run_rows.with_descendants(runs.c.id == run_id).c.id)
    about = select(*runs.c["id", "context_snapshot", "mask", "cost", "output"])
    if not (
        family := db.execute(about.where(runs.c.id.in_(ids)).order_by(runs.c.created_at)).all()
    ):
        return None
    masks = {row.id: Mask(row.mask) for row in family}
    states = {row.id: State.model_validate(row.context_snapshot) for row in family}
    sent = (
        select(*calls.c["run_id", "tool", "identity", "digest", "arguments"])
        .where(calls.c.run_id.in_(ids), calls.c.effect != "read")
        .where(~calls.c.hearsay, calls.c.repeat_of.is_(None))
        .order_by(calls.c.proposed_at, calls.c.step, calls.c.slot)
    )
    moves = events.c.input_payload["trigger"].astext == Trigger.INTERRUPTED.value
    told = db.execute(
        select(
            *events.c["run_id", "event_type", "tool_name"], events.c.output_payload.label("said")
        )
        .where(events.c.run_id.in_(ids), events.c.event_type.in_(_TELLING) | moves)
        .order_by(events.c.created_at, events.c.seq)
    ).all()
    costs = [row.cost for row in family]
    output = next(row.output for row in family if row.id == run_id)
    return Summary(
        id=run_id,
        writes=[_write(row, masks[row.run_id]) for row in db.execute(sent)],
        denials=[_denied(row) for row in told if row.said.get("verdict") == "deny"],
        output=output,
        shown_output=masks[run_id].output(output),
        failure=_failure(run_id, states, told),
        steered=any(map(_steers, told)),
        tokens=sum(each.input_tokens + each.output_tokens for each in states.values()),
        cost=None if None in costs else float(sum(costs)),
    )


def _write(call: AnyRow, mask: Mask) -> SentWrite:
    shown = mask.hide(f"arguments of {call.tool}", as_the_tool_gets(call.arguments))
    return SentWrite(
        call.tool, call.identity, call.digest, json.loads(call.arguments), brief(shown)
    )


def _denied(event: AnyRow) -> Denied:
    fields = "".join(f" {each['field']}: {each['problem']}." for each in event.said["fields"])
    rule = event.said.get("rule") or event.said["error"]
    return Denied(event.tool_name, rule, event.said["message"] + fields)


def _failure(run_id: str, states: dict[str, State], told: Any) -> Failure | None:
    if (own := states[run_id].failure) is None:
        return None
    for state in states.values():
        if state.failure and state.failure.type in (UNRECORDED_READ, CEILING_REACHED):
            return state.failure
    parked = next((row.said for row in told if row.event_type == EventType.DEAD_LETTER), None)
    return Failure(type=own.type, message="{reason}: {detail}".format(**parked)) if parked else own


def _steers(event: AnyRow) -> bool:
    said = event.said
    edited = said.get("edited") or said.get("action") in _STEERING
    return bool(edited or said.get("reason") in _STUCK or event.event_type == EventType.TRANSITION)
