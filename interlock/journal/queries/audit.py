"""Reading events back to check or export them, a page to a transaction."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Text, case, cast, func, select, tuple_

from interlock.contracts import chain
from interlock.contracts.keys import encode
from interlock.errors import InterlockError
from interlock.journal.queries.views import TENANT, matching
from interlock.journal.tables import AnyRow, agents, events, runs
from interlock.text import clean

PAGE = 500
EXPORTED = ("agent", "principal", "tenant", *chain.CHAINED, "previous", "hash")

# As text, because the driver would fail a whole page over one row with a time such as 'infinity'.
_ROW = cast(func.to_json(events.table_valued()), Text).label("text")


@dataclass(frozen=True)
class Selection:
    run_id: str | None = None
    agent: str | None = None
    tenant: str | None = None
    since: datetime | None = None
    until: datetime | None = None


def task_queues(db: Connection) -> set[str]:
    """Those that a worker of this journal has served."""
    return set(db.scalars(select(agents.c.task_queue).distinct()))


def run_ids(db: Connection, after: str, limit: int) -> list[str]:
    query = select(runs.c.id).where(runs.c.id > after).order_by(runs.c.id)
    return list(db.scalars(query.limit(limit)))


def absent(db: Connection, ids: Collection[str]) -> set[str]:
    return set(ids) - set(db.scalars(select(runs.c.id).where(runs.c.id.in_(clean(list(ids))))))


def summary(db: Connection, run_id: str) -> AnyRow | None:
    """One statement, so that `events` and `last` agree while a worker is adding to the run."""
    last = select(func.max(events.c.seq)).where(events.c.run_id == runs.c.id).scalar_subquery()
    names = ("workflow_name", "principal", "events", "head", "pruned_events", "pruned_head")
    query = select(
        *(runs.c[name] for name in names),
        runs.c.ended_at,
        runs.c.erased_at,
        func.coalesce(last, 0).label("last"),
        func.now().label("now"),
    )
    return db.execute(query.where(runs.c.id == run_id)).first()


def links(db: Connection, run_id: str, after: int, last: int) -> list[AnyRow]:
    mine = (events.c.run_id == run_id) & events.c.seq.between(after + 1, last)
    query = select(events.c.seq, events.c.hash, _ROW).where(mine)
    return list(db.execute(query.order_by(events.c.seq).limit(PAGE)))


def event_of(row: AnyRow) -> dict[str, Any] | None:
    """The hashed fields of a row, or None if it holds what no event could."""
    try:
        event = json.loads(row.text)
        event = chain.chained(event | {"created_at": datetime.fromisoformat(event["created_at"])})
        encode(event)
    except (ValueError, OverflowError, RecursionError):
        return None
    return event


def selected(db: Connection, selection: Selection, after: tuple[str, int]) -> list[AnyRow]:
    """A page of events, by run and then in order."""
    before = events.alias("before")
    link = (before.c.run_id == events.c.run_id) & (before.c.seq == events.c.seq - 1)
    previous = case(
        (events.c.seq == runs.c.pruned_events + 1, runs.c.pruned_head),
        else_=select(before.c.hash).where(link).scalar_subquery(),
    )
    wanted = {
        events.c.run_id: selection.run_id,
        runs.c.workflow_name: selection.agent,
        TENANT: selection.tenant,
    }
    query = (
        select(
            events.c.run_id,
            events.c.seq,
            events.c.hash,
            _ROW,
            previous.label("previous"),
            runs.c.workflow_name.label("agent"),
            runs.c.principal["id"].astext.label("principal"),
            TENANT.label("tenant"),
        )
        .join_from(events, runs, runs.c.id == events.c.run_id)
        # Said of both tables, or each page would read through the runs of all pages before it.
        .where(tuple_(events.c.run_id, events.c.seq) > after, runs.c.id >= after[0])
        .where(*matching(wanted))
    )
    if selection.since:
        query = query.where(events.c.created_at >= selection.since)
    if selection.until:
        query = query.where(events.c.created_at < selection.until)
    return list(db.execute(query.order_by(events.c.run_id, events.c.seq).limit(PAGE)))


def exported(row: AnyRow) -> dict[str, Any]:
    event = event_of(row)
    if event is None:
        raise InterlockError(
            f"Event {row.seq} of run {row.run_id} holds a value that Interlock cannot have "
            "written, and the export stopped before it. See `interlock audit verify`."
        )
    fields = row._asdict() | event
    return {name: fields[name] for name in EXPORTED}
