"""Loading a run and saving it, in one statement each.

A step saves six times. So the work is done by `interlock.save`, a function in the schema: Postgres
keeps its plans, also behind PgBouncer, and it needs no transaction around it.
"""

from collections import namedtuple
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlalchemy import Connection, DateTime, Table, Text, bindparam, func, literal_column, select
from sqlalchemy.dialects.postgresql import ARRAY

from interlock.core.breaker import RECOVERY
from interlock.core.errors import NoSuchRun
from interlock.core.text import clean, dumps
from interlock.journal.tables import Exact, breakers, runs

# The columns of a run that `interlock.save` writes, besides `output`.
SAVED = (
    *("current_state", "phase", "step_count", "max_steps", "context_snapshot", "agent_version"),
    *("model", "events", "head", "entries", "chunks", "mask", "asked", "context_tokens", "cost"),
    *("worked", "billed", "traceparent", "unobserved", "wake_at", "phase_at", "progress_at"),
    *("checked_at", "updated_at", "ended_at"),
)

_CLOCK = func.clock_timestamp()
# How far a worker's idea of the database's clock may lag. It may never be ahead.
_LAG = timedelta(seconds=1)
# Dependencies whose breakers are not at rest. Only one that has failed has a row.
_TROUBLED = func.array(
    select(breakers.c.name)
    .where(
        breakers.c.opened_at.is_not(None)
        | (breakers.c.failing != literal_column("'[]'"))
        | (breakers.c.closed_at > func.now() - RECOVERY)
    )
    .order_by(breakers.c.name)
    .scalar_subquery(),
    type_=ARRAY(Text),
)
_LOAD = select(
    *(column for column in runs.c if column.name not in ("input", "output")),
    literal_column("xmin::text").label("version"),  # which any update of the row changes
    _CLOCK.label("now"),
    _TROUBLED.label("troubled"),
).where(runs.c.id == bindparam("id"))
_LOCK = _LOAD.with_for_update(key_share=True)

_NOW = bindparam("now", type_=DateTime(timezone=True))
_SAVE = select(
    func.interlock.save(*(bindparam(name, type_=Text) for name in ("id", "version", "changes"))),
    _CLOCK,
)
_SAVE_IF_AS_SEEN = _SAVE.where(
    _CLOCK.between(_NOW, _NOW + _LAG), bindparam("troubled", type_=ARRAY(Text)) == _TROUBLED
)

RunRow: Any = namedtuple("RunRow", _LOAD.selected_columns.keys())  # type: ignore[misc]


class Saved(NamedTuple):
    version: str
    at: datetime


class Stale(Exception):
    """A copy of a run was out of date, or lacked what was asked of it. Nothing was saved."""


def begin(db: Connection) -> None:
    # A worker that stalls inside a transaction must not keep its locks.
    db.exec_driver_sql(
        "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '8s'"
    )


def load(db: Connection, run_id: str, lock: bool) -> Any:
    if row := db.execute(_LOCK if lock else _LOAD, {"id": clean(run_id)}).first():
        return RunRow._make(row)
    raise NoSuchRun(run_id)


def save(db: Connection, row: Any, changes: Mapping[str, Any], locked: bool) -> Saved:
    """Lock the run and write the changes. Raises Stale if it is no longer as in `row`."""
    given = {"id": row.id, "version": row.version, "changes": to_json(changes).decode()}
    seen = {} if locked else {"now": row.now, "troubled": row.troubled}
    saved = db.execute(_SAVE if locked else _SAVE_IF_AS_SEEN, given | seen).first()
    if saved is None or saved[0] is None:
        raise Stale
    return Saved._make(saved)


def stored(table: Table, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values as their columns hold them."""
    return {**values} | {n: dumps(values[n]) for n in _exact(table) if values.get(n) is not None}


@cache
def _exact(table: Table) -> list[str]:
    return [column.name for column in table.c if isinstance(column.type, Exact)]
