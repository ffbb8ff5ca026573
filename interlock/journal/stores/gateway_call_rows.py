"""The tables `gateway_calls` and `gateway_requests`."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, bindparam, exists, func, select

from interlock.contracts.machine import WORKING, Phase
from interlock.journal.clauses import named_lock
from interlock.journal.rows import GatewayCallRow
from interlock.journal.tables import (
    AnyRow,
    attempts,
    calls,
    effects,
    gateway_calls,
    gateway_requests,
    installation,
    runs,
    sessions,
)
from interlock.journal.transaction import RunTransaction

_OVERDUE = timedelta(seconds=5)
_ITS_RUN = runs.c.id == gateway_calls.c.run_id
_HAS_ENDED = exists().where(_ITS_RUN, runs.c.ended_at.is_not(None))
UNADMITTED = gateway_calls.c.arguments.is_not(None) & ~exists().where(_ITS_RUN)

_CALLER = select(
    named_lock(bindparam("of")),
    func.clock_timestamp().label("now"),
    installation.c.id,
)
_FIND = select(gateway_calls).where(gateway_calls.c.run_id == bindparam("of"))
_UPDATE = gateway_calls.update().where(gateway_calls.c.run_id == bindparam("of"))
_OF_REQUEST = (
    select(gateway_calls, gateway_requests.c.repeat)
    .join(gateway_requests, gateway_requests.c.run_id == gateway_calls.c.run_id)
    .where(gateway_requests.c.id == bindparam("of"))
)
# A plain read that ended a while ago is better made again.
_OLD_READ = exists().where(
    _ITS_RUN,
    runs.c.ended_at < func.now() - timedelta(minutes=1),
    ~runs.c.asked & ~runs.c.context_snapshot.has_key("has_waited"),
    ~gateway_calls.c.writes,
)
_UNANSWERED = (
    select(gateway_calls)
    .filter_by(session_id=bindparam("of"), digest=bindparam("asked"))
    .where(gateway_calls.c.told.is_distinct_from("final"), ~_OLD_READ)
    .order_by(gateway_calls.c.created_at)
)
_OPEN = select(func.count()).where(
    gateway_calls.c.caller == bindparam("of"), ~gateway_calls.c.settled, ~_HAS_ENDED
)
_BELOW = runs.alias("below")
_A_SUB_AGENT_WAITS = exists().where(
    _BELOW.c.parent_id.is_not(None),
    _BELOW.c.ended_at.is_(None),
    _BELOW.c.ancestors[0][0].astext == runs.c.id,
    _BELOW.c.phase.not_in([each.value for each in WORKING])
    | _BELOW.c.context_snapshot.has_key("waiting"),
)
_IN_FLIGHT = exists().where(attempts.c.run_id == runs.c.id, attempts.c.ending.is_(None))
_IS_DUE = (sessions.c.writer == runs.c.id) & sessions.c.writer_due
# A run that has parked may have left an attempt open.
_EXECUTES = (runs.c.phase == Phase.EXECUTING.value) & ~runs.c.context_snapshot.has_key("waiting")
_AT_WORK = _EXECUTES & (_IS_DUE | (_IN_FLIGHT & ~_A_SUB_AGENT_WAITS))
_OTHER_WRITES = (
    select(gateway_calls.c.run_id, *calls.c["tool", "arguments", "key"], runs.c.ended_at)
    .add_columns(effects.c.status.label("claim"))
    .add_columns(_AT_WORK.label("at_work"))
    .join_from(gateway_calls, runs, _ITS_RUN)
    .join(sessions, sessions.c.id == gateway_calls.c.session_id)
    .join(calls, calls.c.run_id == runs.c.id)
    .outerjoin(effects, (effects.c.key == calls.c.key) & effects.c.undone_at.is_(None))
    .where(gateway_calls.c.session_id == bindparam("of"), ~gateway_calls.c.settled)
    .where(calls.c.effect != "read", runs.c.id != bindparam("besides"))
    .order_by(gateway_calls.c.created_at)
)


def lock_caller(db: Connection, name: str) -> tuple[datetime, str]:
    """One caller's requests take turns. Return the time, and the installation's id."""
    _, now, id = db.execute(_CALLER, {"of": f"interlock caller {name}"}).one()
    return now, id


def find(db: Connection, run_id: str) -> GatewayCallRow | None:
    found = db.execute(_FIND, {"of": run_id}).first()
    return GatewayCallRow(**found._asdict()) if found else None


def of_request(db: Connection, id: str) -> tuple[GatewayCallRow, bool] | None:
    """And whether its write is another request's."""
    if (found := db.execute(_OF_REQUEST, {"of": id}).first()) is None:
        return None
    columns = found._asdict()
    repeat = columns.pop("repeat")
    return GatewayCallRow(**columns), repeat


def unanswered(db: Connection, session_id: str, digest: str) -> list[GatewayCallRow]:
    """The same calls whose final answer nobody has been given."""
    found = db.execute(_UNANSWERED, {"of": session_id, "asked": digest})
    return [GatewayCallRow(*row) for row in found]


def count_open(db: Connection, caller: str) -> int:
    count: int = db.execute(_OPEN, {"of": caller}).scalar_one()
    return count


def add(db: Connection, row: GatewayCallRow) -> None:
    db.execute(gateway_calls.insert(), vars(row))


def add_request(db: Connection, id: str, run_id: str, repeat: bool) -> None:
    db.execute(gateway_requests.insert(), {"id": id, "run_id": run_id, "repeat": repeat})


def update(db: Connection, run_id: str, **columns: Any) -> None:
    db.execute(_UPDATE, {"of": run_id, **columns})


def note_told(db: Connection, run_id: str, told: str) -> None:
    not_yet = gateway_calls.c.told.is_distinct_from("final")
    db.execute(_UPDATE.where(not_yet), {"of": run_id, "told": told})


def remove_unadmitted(db: Connection, run_id: str) -> None:
    db.execute(gateway_calls.delete().where(gateway_calls.c.run_id == run_id, UNADMITTED))


def take_overdue(db: Connection, task_queue: str) -> list[GatewayCallRow]:
    """Those whose workflow may never have been started. Each is given out now and then."""
    due = UNADMITTED & (gateway_calls.c.tried_at < func.now() - _OVERDUE)
    some = select(gateway_calls.c.run_id).where(due, gateway_calls.c.task_queue == task_queue)
    some = some.order_by(gateway_calls.c.tried_at).limit(100).with_for_update(skip_locked=True)
    take = gateway_calls.update().where(gateway_calls.c.run_id.in_(some))
    taken = db.execute(take.values(tried_at=func.now()).returning(gateway_calls))
    return [GatewayCallRow(**row._asdict()) for row in taken]


def other_writes(run: RunTransaction) -> list[AnyRow]:
    """Those of its session that have passed the guardrail, and whose results are no facts."""
    return run.read(_OTHER_WRITES, of=run.state.config.session, besides=run.id)
