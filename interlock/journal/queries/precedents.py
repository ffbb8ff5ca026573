"""What has been decided and written already, for the approver of a run's next call."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, case, select

from interlock.contracts.events import EventType
from interlock.journal import run_rows
from interlock.journal.clauses import among
from interlock.journal.queries import effects
from interlock.journal.queries.effects import RecordedWrite
from interlock.journal.rows import root_of
from interlock.journal.stores import registry
from interlock.journal.tables import approvals, events, runs

_SHOWN = 20


class EarlierDecision(BaseModel):
    """An approval that was decided before the one that waits."""

    approval: str
    run_id: str
    tool: str
    status: str
    arguments: Any
    proposed: Any  # the arguments that were asked about, if the approver changed them
    by: str
    why: str
    at: datetime


class Precedents(BaseModel):
    """The earlier decisions and writes that an approver should know of, oldest first.

    They are those of the run, its parents and sub-agents, and the runs that it was forked from.
    """

    decisions: list[EarlierDecision] = []
    writes: list[RecordedWrite] = []
    left_out: int = 0  # how many older ones are not listed


_PROPOSED = (
    select(events.c.input_payload)
    .where(events.c.run_id == approvals.c.run_id, events.c.event_type == EventType.VERDICT.value)
    .where(events.c.output_payload["approval"].astext == approvals.c.id)
    .order_by(events.c.seq)
    .limit(1)
)
_DECISIONS = (
    select(
        approvals.c.id.label("approval"),
        *approvals.c["run_id", "tool", "status", "arguments", "why"],
        case((approvals.c.edited, _PROPOSED.scalar_subquery())).label("proposed"),
        approvals.c.decided_by.label("by"),
        approvals.c.decided_at.label("at"),
        runs.c.workflow_name.label("agent"),
    )
    .join_from(approvals, runs, runs.c.id == approvals.c.run_id)
    .where(approvals.c.status.in_(("approved", "superseded", "denied")))
    .order_by(approvals.c.decided_at)
)


def of_runs(db: Connection, ids: Collection[str]) -> dict[str, Precedents]:
    relatives = _relatives(db, ids)
    ordered = registry.argument_order(db)
    found = {id: Precedents() for id in ids}
    for row in db.execute(_DECISIONS.where(among(runs.c.id, relatives))):
        shown = {
            x: ordered(row.agent, row.tool, getattr(row, x)) for x in ("arguments", "proposed")
        }
        for id in relatives[row.run_id]:
            found[id].decisions.append(EarlierDecision(**row._asdict() | shown))
    for write in effects.of_runs(db, relatives):
        for id in relatives[write.run_id]:
            found[id].writes.append(write)
    for each in found.values():
        each.left_out = len(each.decisions[:-_SHOWN]) + len(each.writes[:-_SHOWN])
        each.decisions, each.writes = each.decisions[-_SHOWN:], each.writes[-_SHOWN:]
    return found


def _relatives(db: Connection, ids: Collection[str]) -> dict[str, set[str]]:
    """For each related run, which of these it is related to."""
    by_root = defaultdict(set)
    for row in db.execute(
        select(*runs.c["id", "ancestors", "forked_from"]).where(among(runs.c.id, ids))
    ):
        for root in (root_of(row.id, row.ancestors), *(row.forked_from or ())):
            by_root[root].add(row.id)
    family = select(run_rows.with_descendants(among(runs.c.id, by_root)).c.id)
    members = db.execute(select(runs.c.id, runs.c.ancestors).where(runs.c.id.in_(family)))
    return {
        id: by_root[id].union(*(by_root[above] for above, _ in ancestors or ()))
        for id, ancestors in members
    }
