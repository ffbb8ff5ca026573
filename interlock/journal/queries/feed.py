"""Events as they are committed. It polls, because NOTIFY would serialise every commit."""

import re
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import BigInteger, Connection, Select, Text, cast, column, func, select, values

from interlock.core.cursor import Cursor
from interlock.errors import Invalid
from interlock.journal.queries.views import REAL, TENANT, Event, matching
from interlock.journal.tables import events, runs
from interlock.text import clean

PAGE = 500
# Rows restored from a dump keep the transaction numbers of another server, which this one will
# reach in time. Their age tells them from news.
_LONGEST_TRANSACTION = timedelta(hours=1)


class Update(Event):
    """An `Event` as `watch` yields it."""

    run_id: str
    agent: str
    cursor: str  # where to resume after it
    dry_run: bool = False  # whether its run is one


def read(
    db: Connection, cursor: str | None, run_id: str | None, agent: str | None, tenant: str | None
) -> tuple[list[Update], str, bool]:
    """A page of updates, the cursor after it, and whether the one run had ended before it.

    Without a cursor: all of one run, or all runs from now on.
    """
    query = (
        select(events, runs.c.workflow_name.label("agent"), (~REAL).label("dry_run"))
        .join(runs, runs.c.id == events.c.run_id)
        .where(*matching({runs.c.workflow_name: agent, TENANT: tenant}))
    )
    if run_id is None:
        return *_of_all(db, query, cursor), False
    if cursor is not None and not re.fullmatch("[0-9]{1,9}", cursor):
        raise Invalid("That is not a cursor of one run's feed. Use one that an update carried.")
    ended_at = db.scalar(select(runs.c.ended_at).where(runs.c.id == clean(run_id)))
    mine = query.where(events.c.run_id == clean(run_id), events.c.seq > int(cursor or 0))
    rows = db.execute(mine.order_by(events.c.seq).limit(PAGE))
    updates = [Update(**row._asdict(), cursor=str(row.seq)) for row in rows]
    return updates, updates[-1].cursor if updates else cursor or "0", ended_at is not None


def present(db: Connection) -> Cursor:
    snapshot, now = db.execute(select(cast(func.pg_current_snapshot(), Text), func.now())).one()
    _, end, running = snapshot.split(":")
    return Cursor(int(now.timestamp()), int(end), {int(x): 0 for x in running.split(",") if x})


def _of_all(db: Connection, query: Select[Any], given: str | None) -> tuple[list[Update], str]:
    caught_up = present(db)
    cursor = caught_up if given is None else Cursor.parse(given)
    if cursor.unread > caught_up.unread:
        raise Invalid("That cursor is from another database. Watch again without it.")

    late, fresh = _unread(db, query, cursor, caught_up)
    cut = [fresh[-1].xid] if len(fresh) == PAGE else []
    unfinished = Counter([*caught_up.open, *cut, *(row.xid for row in late + fresh)])
    updates = []
    for row in _in_each_runs_order(late + fresh):
        # If the event before it is on a later page, its transaction stays open in the cursor.
        if row.previous_xid is None or cursor.has_read(row.previous_xid, row.seq - 1):
            unfinished -= Counter([row.xid])
            cursor = cursor.past(row.xid, row.seq, unfinished)
            updates.append(Update(**row._asdict(), cursor=str(cursor)))
    if not cut:
        return updates, str(caught_up)
    after = str(cursor.past(cut[0], cursor.open.get(cut[0], 0), unfinished))
    return (updates, after) if updates else _of_all(db, query, after)


def _unread(
    db: Connection, query: Select[Any], cursor: Cursor, caught_up: Cursor
) -> tuple[list[Any], list[Any]]:
    """The events of the cursor's open transactions that have ended, and a page of later ones."""
    oldest = datetime.fromtimestamp(cursor.since, UTC) - _LONGEST_TRANSACTION
    previous = events.alias("previous")
    previous_xid = select(previous.c.xid).where(
        previous.c.run_id == events.c.run_id,
        previous.c.seq == events.c.seq - 1,
        previous.c.created_at > oldest,
        previous.c.xid < caught_up.unread,
    )
    query = (
        query.add_columns(previous_xid.scalar_subquery().label("previous_xid"))
        .where(events.c.created_at > oldest)
        .order_by(events.c.xid, events.c.seq)
    )
    late: list[Any] = []
    fresh: list[Any] = []
    if ended := [pair for pair in cursor.open.items() if pair[0] not in caught_up.open]:
        read = values(column("xid", BigInteger), column("seq"), name="read").data(ended)
        rest = (events.c.xid == read.c.xid) & (events.c.seq > read.c.seq)
        late += db.execute(query.join(read, rest))
    if cursor.unread < caught_up.unread:
        new = events.c.xid.between(cursor.unread, caught_up.unread - 1)
        fresh += db.execute(query.where(new, events.c.xid.not_in([*caught_up.open])).limit(PAGE))
    return late, fresh


def _in_each_runs_order(rows: list[Any]) -> list[Any]:
    """A transaction may get its number while it waits for a run's lock, and then be overtaken."""
    of_run = defaultdict(list)
    for row in sorted(rows, key=lambda row: -row.seq):
        of_run[row.run_id].append(row)
    return [of_run[row.run_id].pop() for row in rows]
