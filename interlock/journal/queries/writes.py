"""The writes of a run and of its sub-agents, and what became of each."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import (
    ColumnElement,
    Connection,
    Text,
    and_,
    bindparam,
    case,
    cast,
    exists,
    func,
    literal_column,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import JSON, aggregate_order_by

from interlock.contracts.arguments import as_the_tool_gets
from interlock.contracts.calls import SIMULATED
from interlock.contracts.keys import identity_of_undo
from interlock.contracts.machine import ALARMS
from interlock.journal import run_rows
from interlock.journal.clauses import PENDING_ATTEMPT, among, same_call
from interlock.journal.stores import undo_rows
from interlock.journal.tables import attempts, calls, dead_letters, effects, runs
from interlock.masking.mask import Mask
from interlock.text import brief, clean

Status = Literal[
    "in_flight",
    "pending",
    "unknown",
    "applied",
    "standing",  # applied, and an undo has left it
    "undoing",  # its undo was sent, and has no outcome yet
    "undone",
    "reversed",  # elsewhere, as an operator has recorded
    "recalled",  # not sent, because an earlier call had made it
    "simulated",  # not sent, because its run is a dry run
    "not_applied",
]
UNSETTLED = ("in_flight", "pending", "unknown")


class Write(BaseModel):
    """One write of a run, and what became of it. docs/how-to/undo.md explains each status."""

    run_id: str
    step: int
    tool: str
    key: str  # its idempotency key
    arguments: Any  # its arguments, with sensitive values hidden
    status: Status


@dataclass(frozen=True)
class WriteRow:
    run_id: str
    agent: str
    ancestors: list[list[str]] | None
    step: int
    slot: int
    tool: str
    key: str
    status: Status
    claimed: str | None  # the masked arguments that its claim has
    frozen: str | None  # its call's, if it has no claim
    mask: str | None
    delegated: bool  # it is a call of a sub-agent, whose own writes are the real ones
    has_call: bool  # its arguments and its result are still there
    after_undo: bool  # an undo of its run has ended

    @property
    def stands(self) -> bool:
        return self.status == "applied"

    @property
    def lineage(self) -> set[str]:
        """The ids of its run, and of the runs that that one works for."""
        return {self.run_id, *(id for id, _ in self.ancestors or ())}

    @property
    def arguments(self) -> Any:
        if self.frozen is None:
            return brief(json.loads(self.claimed or "null"))
        mask = Mask(json.loads(self.mask or "null"))
        return brief(mask.hide(f"arguments of {self.tool}", as_the_tool_gets(self.frozen)))


_FAMILY = run_rows.with_descendants(runs.c.id == bindparam("family_of"))
_RUN = runs.alias("writer")
_CLAIMS = select(effects).where(effects.c.run_id == _RUN.c.id).correlate(_RUN).lateral("claim")
_CALLS = (
    select(calls)
    .where(calls.c.run_id == _RUN.c.id, calls.c.effect != "read")
    .correlate(_RUN)
    .lateral("made")
)
_claim, _call = _CLAIMS.c, _CALLS.c


def status_of(claim: Any) -> ColumnElement[Any]:
    """Of the columns of `effects`. It is NULL if there is no claim."""
    pending = exists().where(
        attempts.c.run_id == claim.run_id,
        attempts.c.key == claim.key,
        PENDING_ATTEMPT,
        attempts.c.retry_at > func.clock_timestamp(),
    )
    return case(
        (claim.undone_by.is_not(None), "undone"),
        (claim.undone_at.is_not(None), "reversed"),
        (claim.status == "applied", "applied"),
        (pending, "pending"),
        else_=claim.status,
    )


_COLUMNS = {
    "run_id": _RUN.c.id,
    "agent": _RUN.c.workflow_name,
    "ancestors": _RUN.c.ancestors,
    **{name: func.coalesce(_claim[name], _call[name]) for name in ("step", "slot", "tool", "key")},
    "status": func.coalesce(
        status_of(_claim),
        case(
            (_call.repeat_of.is_not(None), "recalled"),
            ((_call.effect == SIMULATED) & _call.result.is_not(None), "simulated"),
            else_="not_applied",
        ),
    ),
    "claimed": _claim.arguments,
    "frozen": case((_claim.key.is_(None), _call.arguments)),
    "mask": case((_claim.key.is_(None), cast(_RUN.c.mask, Text))),
    "delegated": func.coalesce(_call.hearsay, False),
    "has_call": and_(_call.arguments.is_not(None), _call.result.is_not(None)),
    "after_undo": undo_rows.has_ended_for(_RUN.c.id),
}
_OBJECT = func.json_build_object(
    *(part for name, value in _COLUMNS.items() for part in (literal_column(f"'{name}'"), value))
)
_OLDEST_FIRST = (
    func.coalesce(_claim.created_at, _call.proposed_at),
    _COLUMNS["step"],
    _COLUMNS["slot"],
)
# One value, so that it costs a run's conclusion no further statement. It takes `family_of`.
AS_JSON = (
    select(func.json_agg(aggregate_order_by(_OBJECT, *_OLDEST_FIRST), type_=JSON))
    .select_from(
        _RUN.join(_FAMILY, _FAMILY.c.id == _RUN.c.id).join(
            _CLAIMS.outerjoin(_CALLS, _claim.key == _call.key, full=True), true()
        )
    )
    .where(_claim.key.is_not(None) | _call.answered)
    .scalar_subquery()
)


def of_family(db: Connection, run_id: str) -> list[WriteRow]:
    """Oldest first."""
    return rows(db.scalar(select(AS_JSON), {"family_of": clean(run_id)}))


def rows(found: list[dict[str, Any]] | None) -> list[WriteRow]:
    return [WriteRow(**each) for each in found or ()]


def undoing(db: Connection, found: list[WriteRow]) -> set[str]:
    """The keys of those whose undo was sent, and has no outcome yet."""
    of = {identity_of_undo(row.key): row.key for row in found if row.stands}
    sent = select(effects.c.identity).where(among(effects.c.identity, of))
    return {of[identity] for identity in db.scalars(sent)} if of else set()


def shown(found: list[WriteRow], after_undo: bool, undoing: Collection[str]) -> list[Write]:
    """`after_undo` says that an undo of the whole family has ended."""

    def status(row: WriteRow) -> Status:
        if row.key in undoing:
            return "undoing"
        return "standing" if row.stands and (after_undo or row.after_undo) else row.status

    return [
        Write(
            **{name: getattr(row, name) for name in ("run_id", "step", "tool", "key", "arguments")},
            status=status(row),
        )
        for row in found
        if not row.delegated
    ]


def once_in_doubt(db: Connection, ids: Collection[str]) -> list[tuple[str, str | None, str]]:
    """For each of these ended runs: the tool of its latest letter, and what became of that call."""
    letter = (
        select(dead_letters)
        .where(dead_letters.c.run_id == runs.c.id, dead_letters.c.reason.not_in(ALARMS))
        .order_by(dead_letters.c.id.desc())
        .limit(1)
        .lateral()
    )
    named = same_call(effects, letter)
    status = case(
        (letter.c.id.is_(None), "settled"),  # and then pruned
        (effects.c.key.is_(None), "not_applied"),
        (effects.c.status == "applied", "applied"),
        (status_of(effects.c) == "pending", "pending"),
        else_="unknown",
    )
    found = runs.outerjoin(letter, true()).outerjoin(effects, named)
    query = select(runs.c.id, letter.c.tool, status).select_from(found).where(runs.c.id.in_(ids))
    return [(id, tool, status) for id, tool, status in db.execute(query)]


def still_at_work(db: Connection, run_id: str, besides: str) -> str | None:
    """A run of this family that is open, or that has an open undo other than `besides`."""
    busy = runs.c.ended_at.is_(None) | (
        undo_rows.is_open_for(runs.c.id, besides) & (runs.c.id != run_id)
    )
    query = select(runs.c.id).join(_FAMILY, _FAMILY.c.id == runs.c.id).where(busy).limit(1)
    found: str | None = db.scalar(query, {"family_of": run_id})
    return found
