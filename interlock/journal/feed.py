"""Events as they are committed. It polls, because NOTIFY would serialise every commit."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import BigInteger, Connection, Select, Text, cast, column, func, select, values

from interlock.core.cursor import Cursor
from interlock.core.errors import Invalid
from interlock.core.text import clean
from interlock.journal.tables import events, runs
from interlock.journal.views import TENANT, Event, matching

PAGE = 500
# Rows restored from a dump keep the transaction numbers of another server, which this one will
# reach in time. Their age tells them from news.
_LONGEST_TRANSACTION = timedelta(hours=1)


class Update(Event):
    run_id: str
    agent: str
    cursor: str  # where to resume after it


def read(
    db: Connection, cursor: str | None, run_id: str | None, agent: str | None, tenant: str | None
) -> tuple[list[Update], str, bool]:
    """A page of updates, the cursor after it, and whether the one run had ended before it.

    Without a cursor: all of one run, or all runs from now on.
    """
    query = (
        select(events, runs.c.workflow_name.label("agent"))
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
    running = set(caught_up.open)
    cursor = caught_up if given is None else Cursor.parse(given)
    if cursor.unread > caught_up.unread:
        raise Invalid("That cursor is from another database. Watch again without it.")

    oldest = datetime.fromtimestamp(cursor.since, UTC) - _LONGEST_TRANSACTION
    # A run's lock is its transactions' first write, so this is also each run's own order.
    query = query.where(events.c.created_at > oldest).order_by(events.c.xid, events.c.seq)
    rows: list[Any] = []
    if ended := [pair for pair in cursor.open.items() if pair[0] not in running]:
        late = values(column("xid", BigInteger), column("seq"), name="late").data(ended)
        unread = (events.c.xid == late.c.xid) & (events.c.seq > late.c.seq)
        rows += db.execute(query.join(late, unread).limit(PAGE))
    if cursor.unread < caught_up.unread:
        fresh = events.c.xid.between(cursor.unread, caught_up.unread - 1)
        rows += db.execute(query.where(fresh, events.c.xid.not_in(running)).limit(PAGE))
    updates = []
    for row in rows[:PAGE]:
        cursor = cursor.past(row.xid, row.seq, running)
        updates.append(Update(**row._asdict(), cursor=str(cursor)))
    return updates, str(cursor if len(rows) >= PAGE else caught_up)
