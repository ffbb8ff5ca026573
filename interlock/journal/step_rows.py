"""Loading all that an activity reads of a run in one statement, for a run that is not cached.

That is the ordinary case with several workers, since each activity may land on another.
"""

import json
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, DateTime, Select, Text, bindparam, func, select
from sqlalchemy.dialects.postgresql import JSON

from interlock.contracts.calls import Call
from interlock.contracts.machine import Phase, State
from interlock.core.attempts import Attempt
from interlock.errors import NoSuchRun
from interlock.journal import history_cache, run_rows
from interlock.journal.rows import RunRow
from interlock.journal.stores import attempt_rows
from interlock.journal.tables import Exact, attempts, calls, events, runs
from interlock.journal.transaction import CALL_COLUMNS, CachedRun, RunTransaction, understood
from interlock.text import clean

# For the types of column that JSON does not carry as they are.
_READERS: dict[type, Callable[[str], Any]] = {DateTime: datetime.fromisoformat, Exact: json.loads}

_RUN = bindparam("id", type_=Text)
# While the model reasons, the calls before are answered, and their results may be large.
_HAS_CALLS = runs.c.phase != Phase.REASONING.value
_OF_THE_STEP = (calls.c.run_id == _RUN) & (calls.c.step == runs.c.step_count) & _HAS_CALLS
_CALLS = select(*CALL_COLUMNS).where(_OF_THE_STEP).order_by(calls.c.slot).correlate(runs)
_MODEL_KEY = "model:" + (runs.c.step_count + 1).cast(Text)
_CALL_KEYS = func.array(select(calls.c.key).where(_OF_THE_STEP).correlate(runs).scalar_subquery())
_ATTEMPTS = (
    select(*attempt_rows.COLUMNS)
    .where(attempts.c.run_id == _RUN)
    .where(attempts.c.key == func.any(func.array_append(_CALL_KEYS, _MODEL_KEY)))
    .order_by(attempts.c.number)
    .correlate(runs)
)
_HASH = select(events.c.hash).where(events.c.run_id == _RUN, events.c.seq == bindparam("seq"))


def _as_json(query: Select[Any]) -> ColumnElement[Any]:
    rows = query.with_only_columns(func.json_build_array(*query.selected_columns))
    return func.to_json(func.array(rows.scalar_subquery()), type_=JSON)


def _rows(query: Select[Any], found: list[list[Any]]) -> Iterator[list[Any]]:
    """With the values that the query itself would give."""
    readers = [_READERS.get(type(column.type)) for column in query.selected_columns]
    for row in found:
        yield [read(x) if read and x else x for x, read in zip(row, readers, strict=True)]


_LOAD = run_rows.LOAD.add_columns(
    *map(_as_json, (_CALLS, _ATTEMPTS, history_cache.TAIL)), _HASH.scalar_subquery()
)


def load(db: Connection, run_id: str, entries: int | None, seq: int) -> RunTransaction:
    """With the transcript after so many `entries`, if any, and the hash of the event `seq`."""
    given = {"id": clean(run_id), "run": clean(run_id), "known": entries, "seq": seq}
    if (found := db.execute(_LOAD, given).first()) is None:
        raise NoSuchRun(run_id)
    *columns, its_calls, its_attempts, tail, hash = found
    row = RunRow(*columns)
    proposed = [Call(*each) for each in _rows(_CALLS, its_calls)]
    keys = [f"model:{row.step_count + 1}", *(call.key for call in proposed if call.key)]
    tried: dict[str, list[Attempt]] = {key: [] for key in keys}
    for attempt in map(attempt_rows.attempt_of, _rows(_ATTEMPTS, its_attempts)):
        tried[attempt.key].append(attempt)
    loaded = CachedRun(
        row,
        understood(State, row, row.context_snapshot),
        {row.step_count: proposed} if proposed else {},
        tried,
        [*map(history_cache.entry_of, _rows(history_cache.TAIL, tail))],
    )
    run = RunTransaction.just_loaded(db, loaded)
    run.hashes[seq] = hash
    return run
