"""What a run and its sub-agents did, in the terms in which an evaluation compares two runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Select, exists, select

from interlock.contracts.arguments import as_the_tool_gets
from interlock.contracts.dry_runs import CEILING_REACHED, UNRECORDED_READ, WOULD_PARK
from interlock.contracts.events import EventType
from interlock.contracts.machine import Failure, Phase, Reason, State, Trigger
from interlock.journal import run_rows
from interlock.journal.queries.views import REAL
from interlock.journal.tables import AnyRow, attempts, calls, events, runs
from interlock.masking.mask import Mask, Paths
from interlock.text import as_text, brief, with_problems

_TERMS = runs.c.context_snapshot["terms"]
_TELLING = (EventType.VERDICT, EventType.DEAD_LETTER, EventType.OPERATOR, EventType.APPROVAL)
_STEERING = ("edit", "skip", "interrupt", "abort")
# A person got the run past these, and no person will be there when it is evaluated.
_STUCK = (Reason.FIXATION, Reason.NO_PROGRESS, Reason.MODEL_REFUSED, Reason.LIMIT_REACHED)


@dataclass(frozen=True)
class SentWrite:
    """One that was sent or simulated, whatever its target then said."""

    tool: str
    digest: str
    arguments: str  # frozen, with sensitive values
    shown: Any


@dataclass(frozen=True)
class Denied:
    tool: str
    rule: str
    message: str


@dataclass(frozen=True)
class Summary:
    id: str
    variant: str | None
    writes: list[SentWrite]
    denials: list[Denied]
    output: Any  # with sensitive values
    mask: Mask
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


def of(db: Connection, run_id: str, sensitive: Mapping[str, Paths]) -> Summary | None:
    """`sensitive` has what each agent marks today, which the run may not have known of."""
    ids = select(run_rows.with_descendants(runs.c.id == run_id).c.id)
    about = select(*runs.c["id", "workflow_name", "context_snapshot", "mask", "cost", "output"])
    family = db.execute(about.where(runs.c.id.in_(ids)).order_by(runs.c.created_at)).all()
    if not family:
        return None
    states = {row.id: State.model_validate(row.context_snapshot) for row in family}
    sent, told = _sent(db, ids), _told(db, ids)
    masks = _masks(family, sensitive, sent)
    costs, output = [row.cost for row in family], family[0].output
    return Summary(
        id=run_id,
        variant=states[run_id].config.variant or None,
        writes=[_write(row, masks[row.run_id]) for row in sent],
        denials=[_denied(row) for row in told if row.said.get("verdict") == "deny"],
        output=output,
        mask=masks[run_id],
        failure=_failure(states, told),
        steered=any(map(_steers, told)),
        tokens=sum(each.input_tokens + each.output_tokens for each in states.values()),
        cost=None if None in costs else float(sum(costs)),
    )


def _sent(db: Connection, ids: Select[Any]) -> Sequence[AnyRow]:
    attempted = exists().where(attempts.c.run_id == calls.c.run_id, attempts.c.key == calls.c.key)
    query = (
        select(*calls.c["run_id", "tool", "raw", "digest", "arguments"])
        .where(calls.c.run_id.in_(ids), calls.c.effect != "read", attempted)
        .where(~calls.c.hearsay, calls.c.repeat_of.is_(None))
    )
    return db.execute(query.order_by(calls.c.proposed_at, calls.c.step, calls.c.slot)).all()


def _told(db: Connection, ids: Select[Any]) -> Sequence[AnyRow]:
    interrupts = events.c.input_payload["trigger"].astext == Trigger.INTERRUPTED.value
    query = (
        select(*events.c["run_id", "event_type", "tool_name", "input_payload"])
        .add_columns(events.c.output_payload.label("said"))
        .where(events.c.run_id.in_(ids), events.c.event_type.in_(_TELLING) | interrupts)
    )
    return db.execute(query.order_by(events.c.created_at, events.c.seq)).all()


def _masks(
    family: Sequence[AnyRow], sensitive: Mapping[str, Paths], sent: Sequence[AnyRow]
) -> dict[str, Mask]:
    """Each hides the values that any of them knows."""
    masks, known = {row.id: Mask(row.mask) for row in family}, Mask(None)
    for row in family:
        masks[row.id].mark(sensitive.get(row.workflow_name, {}))
    for call in sent:
        masks[call.run_id].learn(call.tool, call.raw)
    for mask in masks.values():
        known.adopt(mask.stored)
    for mask in masks.values():
        mask.adopt(known.stored)
    return masks


def _write(call: AnyRow, mask: Mask) -> SentWrite:
    shown = mask.hide(f"arguments of {call.tool}", as_the_tool_gets(call.arguments))
    return SentWrite(call.tool, call.digest, call.arguments, brief(shown))


def _denied(event: AnyRow) -> Denied:
    rule = event.said.get("rule") or event.said["error"]
    return Denied(event.tool_name, rule, with_problems(event.said["message"], event.said["fields"]))


def _failure(states: dict[str, State], told: Sequence[AnyRow]) -> Failure | None:
    """The first of the states is the run's own."""
    if (own := next(iter(states.values())).failure) is None:
        return None
    for id, state in states.items():
        if state.failure and state.failure.type == UNRECORDED_READ:
            asked = (f"{x.tool_name} {as_text(x.input_payload)}" for x in told if x.run_id == id)
            message = f"{state.failure.message} Its last call was {[*asked][-1]}."
            return Failure(type=UNRECORDED_READ, message=message)
        if state.failure and state.failure.type == CEILING_REACHED:
            return state.failure
    parked = next((row.said for row in told if row.event_type == EventType.DEAD_LETTER), None)
    if parked and own.type == WOULD_PARK:
        return Failure(type=own.type, message=f"{parked['reason']}: {parked['detail']}")
    return own


def _steers(event: AnyRow) -> bool:
    said = event.said
    edited = said.get("edited") or said.get("action") in _STEERING
    return bool(edited or said.get("reason") in _STUCK or event.event_type == EventType.TRANSITION)
