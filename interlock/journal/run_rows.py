"""Loading a run and saving it, in one statement each.

A step saves several times. So the work is done by `interlock.save`, a function in the schema:
Postgres keeps its plans, also behind PgBouncer, and it needs no transaction around it.
"""

from collections.abc import Mapping
from dataclasses import fields
from datetime import datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlalchemy import (
    CTE,
    ColumnElement,
    Connection,
    Table,
    Text,
    bindparam,
    exists,
    func,
    literal_column,
    select,
)
from sqlalchemy.dialects.postgresql import ARRAY

from interlock.core.breaker import RECOVERY
from interlock.errors import NoSuchRun
from interlock.journal.rows import RunColumns, RunRow
from interlock.journal.tables import AnyRow, Exact, pauses, runs
from interlock.text import clean, dumps

# How far a worker's idea of the database's clock may lag. It may never be ahead.
_LAG = timedelta(seconds=1)
LOAD = select(
    *(runs.c[field.name] for field in fields(RunColumns)),
    literal_column("xmin::text").label("version"),
    func.clock_timestamp().label("now"),
    func.interlock.unhealthy(RECOVERY, type_=ARRAY(Text)).label("unhealthy"),
    exists().where(pauses.c.resumed_at.is_(None)).label("any_pause"),
).where(runs.c.id == bindparam("id"))
_LOCK = LOAD.with_for_update(key_share=True)
_SAVE = "SELECT interlock.save(%s, %s, %s), clock_timestamp()"


class Saved(NamedTuple):
    version: str
    at: datetime


class WriteConflict(Exception):
    """A copy of a run was out of date, or lacked what was asked of it. Nothing was saved."""


def begin(db: Connection, level: str = "READ COMMITTED") -> None:
    # A worker that stalls inside a transaction must not keep its locks.
    db.exec_driver_sql(
        f"BEGIN ISOLATION LEVEL {level}; SET LOCAL idle_in_transaction_session_timeout = '8s'"
    )


def load(db: Connection, run_id: str, lock: bool) -> RunRow:
    if row := db.execute(_LOCK if lock else LOAD, {"id": clean(run_id)}).first():
        return RunRow(**row._asdict())
    raise NoSuchRun(run_id)


def save(
    db: Connection, row: RunRow, changes: dict[str, Any], assumed: Mapping[str, Any] | None
) -> Saved:
    """Lock the run and write the changes. `assumed` is None if it was locked when it was loaded.

    Raises WriteConflict if the run is no longer as in `row`, or an assumption is false.
    """
    if assumed is not None:
        seen = {"from": row.now, "until": row.now + _LAG, "unhealthy": row.unhealthy}
        changes = changes | {"assumed": {**assumed, **seen, "recovery": RECOVERY}}
    saved = db.exec_driver_sql(_SAVE, (row.id, row.version, to_json(changes).decode())).one()
    if saved[0] is None:
        raise WriteConflict
    return Saved._make(saved)


def stored(table: Table, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values as their columns hold them."""
    return {**values} | {n: dumps(values[n]) for n in _exact(table) if values.get(n) is not None}


@cache
def _exact(table: Table) -> list[str]:
    return [column.name for column in table.c if isinstance(column.type, Exact)]


def find(db: Connection, run_id: str, *, shared: bool = False) -> AnyRow | None:
    """With its input and its output. A `shared` lock keeps it from being changed or pruned."""
    query = select(runs).where(runs.c.id == clean(run_id))
    return db.execute(query.with_for_update(read=True) if shared else query).first()


def with_descendants(chosen: ColumnElement[bool]) -> CTE:
    """The ids of these runs, of their sub-agents' runs, and so on."""
    family = select(runs.c.id).where(chosen).cte(recursive=True)
    return family.union_all(select(runs.c.id).join(family, runs.c.parent_id == family.c.id))
