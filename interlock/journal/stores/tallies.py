"""Adding events to the tallies, which is what statistics read. No step ever waits for this.

A run's events commit in order, and its place among them moves in the transaction that counts them.
So each is counted once, whoever does it and however often they are interrupted.
"""

import struct
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from typing import Any, Protocol, TypeVar, cast

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    DateTime,
    Double,
    Executable,
    Integer,
    LargeBinary,
    Table,
    Text,
    any_,
    bindparam,
    case,
    func,
    select,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, insert

from interlock.contracts.machine import WORKING, Phase
from interlock.journal.tables import AnyRow, events, metadata, runs
from interlock.stats.drift import Sample
from interlock.stats.reports import TIMED
from interlock.stats.tally import Count, Event, Tally

T = TypeVar("T")

# Seconds that one row covers. Fine rows are for live charts, and are dropped as they age.
FINE, MINUTE, HOUR = 5, 60, 3600
FINE_FOR = timedelta(hours=1)

_KEPT = FINE_FOR + timedelta(minutes=5)
# Events in a transaction. A worker's event loop does nothing else while it adds them up.
_SMALL_BATCH, _LARGE_BATCH = 200, 2000
_LOCK = 0x696C2D74616C6C79  # "il-tally"
_TIME = DateTime(timezone=True)

_Rows = dict[tuple[Any, ...], dict[str, Any]]  # amounts by a row's key and a column's name


class Journal(Protocol):
    async def read(self, query: Callable[[Connection], T]) -> T: ...
    async def transact(self, work: Callable[[Connection], T]) -> T: ...


def _columns(type: Any, *names: str, key: bool = False) -> list[Column[Any]]:
    return [Column(name, type, primary_key=key) for name in names]


def _tallies(name: str, *columns: Column[Any]) -> Table:
    return Table(
        name,
        metadata,
        *_columns(Integer, "grain", key=True),
        *_columns(Boolean, "pooled", key=True),  # of all tenants together
        *_columns(_TIME, "at", key=True),
        *_columns(Text, "agent", "version", "tenant", key=True),
        *columns,
        *_columns(Integer, "tool_calls", "denials", "checks", "verified"),
    )


# A binary column holds every observation, packed. Joining those is far quicker than an unnest.
agent_tallies = _tallies(
    "agent_tallies",
    *_columns(Integer, "started", "completed", "failed", "parked", "steps"),
    *_columns(Integer, "unpriced", "priced_runs"),
    *_columns(Double, "tokens", "productive_tokens", "idle_tokens", "cost", "run_cost"),
    *_columns(Double, *(phase.value for phase in TIMED)),
    *_columns(LargeBinary, "model_ms", "run_ms", "run_steps", "run_tokens"),
)
tool_tallies = _tallies(
    "tool_tallies",
    *_columns(Text, "tool", key=True),
    *_columns(Integer, "errors"),
    *_columns(LargeBinary, "latency_ms"),
)
run_tallies = Table(
    "run_tallies",
    metadata,
    *_columns(Text, "run_id", key=True),
    *_columns(Text, "agent", "version", "tenant"),
    *_columns(BigInteger, "seq", "undecided"),
    *_columns(JSONB, "judged", "sample"),
    *_columns(_TIME, "sampled_at"),
    *_columns(Double, "lot"),  # random, for drawing runs
)

_RUNS = runs.outerjoin(run_tallies, run_tallies.c.run_id == runs.c.id)
_SEQ = func.coalesce(run_tallies.c.seq, 0)
_THESE = runs.c.id == any_(bindparam("ids", type_=ARRAY(Text)))
_OUTPUT = events.c.output_payload
_PACKED = {
    c.name for t in (agent_tallies, tool_tallies) for c in t.c if c.type.python_type is bytes
}

_NEW_PLACE = insert(run_tallies)
_PLACE = _NEW_PLACE.on_conflict_do_update(
    index_elements=["run_id"],
    set_={c.name: c for c in _NEW_PLACE.excluded if c.name not in ("run_id", "lot")},
)
_RESTS = runs.c.phase.not_in(WORKING) | runs.c.context_snapshot["waiting"].is_not(None)
_BEHIND = (
    select(runs.c.id, runs.c.events - _SEQ)
    .select_from(_RUNS)
    .where(~runs.c.tallied, (runs.c.events > _SEQ) | _RESTS)
)
# A run that has ended or waits is not looked at again until its next event. No lock is waited for.
_SET_ASIDE = (
    runs.update()
    .values(tallied=True)
    .where(
        runs.c.id.in_(
            select(runs.c.id)
            .select_from(_RUNS)
            .where(_THESE, runs.c.events == _SEQ)
            .with_for_update(of=runs, key_share=True, skip_locked=True)
            .correlate(None)
        )
    )
)
_PLACES = (
    select(
        *runs.c["id", "workflow_name", "agent_version", "events", "step_count", "cost"],
        *runs.c["principal", "context_snapshot", "created_at", "ended_at"],
        _RESTS.label("rests"),
        *run_tallies.c["undecided", "judged", "sample", "sampled_at"],
        run_tallies.c.version,
        _SEQ.label("seq"),
        func.least(runs.c.events, _SEQ + bindparam("most", type_=Integer)).label("upto"),
        func.now().label("now"),
    )
    .select_from(_RUNS)
    .where(_THESE, ~runs.c.tallied)
)
_WANTED = (
    func.unnest(
        bindparam("ids", type_=ARRAY(Text)),
        bindparam("after", type_=ARRAY(Integer)),
        bindparam("upto", type_=ARRAY(Integer)),
    )
    .table_valued("id", "after", "upto")
    .render_derived()
)
_EVENTS = (
    select(
        *events.c["run_id", "event_type", "tool_name", "execution_duration_ms", "verified"],
        events.c.created_at,
        case((events.c.event_type == "transition", events.c.input_payload)).label("move"),
        *(_OUTPUT[name].astext.label(name) for name in ("to", "verdict", "slot", "error")),
        *(_OUTPUT[name].astext.label(name) for name in ("waited", "action", "edited")),
        (
            _OUTPUT["input_tokens"].astext.cast(BigInteger)
            + _OUTPUT["output_tokens"].astext.cast(BigInteger)
        ).label("tokens"),
        _OUTPUT["cost"].as_float().label("cost"),
    )
    .join_from(_WANTED, events, events.c.run_id == _WANTED.c.id)
    .where(events.c.seq > _WANTED.c.after, events.c.seq <= _WANTED.c.upto)
    .order_by(events.c.seq)
)


async def catch_up(journal: Journal) -> None:
    """Count every event that has been committed."""
    behind = await journal.transact(lambda db: db.execute(_BEHIND).all())
    for ids in _batches(behind, _LARGE_BATCH):
        await journal.transact(partial(_add, ids=ids, most=_LARGE_BATCH, wait=True))


async def keep_up(journal: Journal) -> None:
    """Count a few hundred runs' events, unless somebody else is counting."""
    behind = await journal.read(lambda db: db.execute(_BEHIND.limit(500)).all())
    for ids in _batches(behind, _SMALL_BATCH):
        if not await journal.transact(partial(_add, ids=ids, most=_SMALL_BATCH, wait=False)):
            return


def unpack(packed: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(packed) // 4}I", packed)


def floor(moment: datetime, seconds: int) -> datetime:
    return datetime.fromtimestamp(moment.timestamp() // seconds * seconds, UTC)


def _batches(behind: Sequence[AnyRow], most: int) -> Iterator[list[str]]:
    """A run with more than `most` events waiting is in several."""
    ids, size = [], 0
    for run_id, waiting in behind:
        for left in range(max(waiting, 1), 0, -most):
            ids.append(run_id)
            if (size := size + left) >= most:
                yield ids
                ids, size = [], 0
    if ids:
        yield ids


def _add(db: Connection, ids: list[str], most: int, wait: bool) -> bool:
    if wait:
        db.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    elif not db.scalar(select(func.pg_try_advisory_xact_lock(_LOCK))):
        return False
    found = db.execute(_PLACES, {"ids": ids, "most": most}).all()
    if moved := [run for run in found if run.events > run.seq]:
        _count(db, moved)
    if resting := [run.id for run in found if run.rests and run.upto == run.events]:
        db.execute(_SET_ASIDE, {"ids": resting})
    return True


def _count(db: Connection, moved: list[AnyRow]) -> None:
    fresh = defaultdict(list)
    ids, after, upto = zip(*((run.id, run.seq, run.upto) for run in moved), strict=True)
    for event in db.execute(_EVENTS, {"ids": [*ids], "after": [*after], "upto": [*upto]}):
        fresh[event.run_id].append(event)

    oldest, places = moved[0].now - _KEPT, []
    sums: _Rows = defaultdict(dict)
    for run in moved:
        tally = Tally()
        if run.seq:
            tally = Tally(run.undecided, run.judged, Sample(**run.sample), run.sampled_at)
        whose = (run.workflow_name, run.agent_version or "", run.principal.get("tenant", ""))
        is_undo = "undo_of" in run.context_snapshot.get("terms", ())
        for event in fresh[run.id]:
            if run.ended_at and event.created_at > run.ended_at:
                break
            counts = [*tally.count(cast(Event, event))]
            counts += _of_completed(run) if event.to == Phase.COMPLETED else ()
            at = floor(event.created_at, FINE)
            for tool, name, amount in counts:
                if tool or not is_undo:
                    _enter(sums[tool, at, *whose], name, amount)
        if is_undo:  # it has no model, so only its tools count, and it is no sample of the agent
            tally.sampled_at = None
        places.append(
            dict(zip(("agent", "version", "tenant"), whose, strict=True))
            | vars(tally)
            | {"run_id": run.id, "seq": run.upto, "sample": vars(tally.sample)}
            # A redrive after a deploy must not lend the old version's sample to the new one.
            | ({"version": run.version} if run.sampled_at else {})
        )

    db.execute(_PLACE, places)
    rows = _roll_up(sums, oldest)
    of_agents = {key[1:]: row for key, row in rows.items() if key[0] is None}
    of_tools = {(*key[1:], key[0]): row for key, row in rows.items() if key[0]}
    _merge(db, agent_tallies, of_agents, oldest)
    _merge(db, tool_tallies, of_tools, oldest)


def _of_completed(run: AnyRow) -> Iterator[Count]:
    state = run.context_snapshot
    yield None, "run_ms", (run.ended_at - run.created_at) / timedelta(milliseconds=1)
    yield None, "run_steps", run.step_count
    yield None, "run_tokens", state.get("input_tokens", 0) + state.get("output_tokens", 0)
    if run.cost is not None:
        yield None, "priced_runs", 1
        yield None, "run_cost", float(run.cost)


def _enter(row: dict[str, Any], name: str, amount: float) -> None:
    if name in _PACKED:
        row[name] = row.get(name, b"") + struct.pack("<I", min(max(round(amount), 0), 2**32 - 1))
    else:
        row[name] = row.get(name, 0) + amount


def _roll_up(fine: _Rows, oldest: datetime) -> _Rows:
    rows: _Rows = defaultdict(dict)
    for (tool, at, agent, version, tenant), amounts in fine.items():
        for grain in (HOUR, MINUTE, FINE) if at >= oldest else (HOUR, MINUTE):
            start = floor(at, grain)
            for pooled in (False, True):
                row = rows[tool, grain, pooled, start, agent, version, "" if pooled else tenant]
                row |= {name: row[name] + x if name in row else x for name, x in amounts.items()}
    return rows


def _merge(db: Connection, table: Table, sums: _Rows, oldest: datetime) -> None:
    keys = [each.name for each in table.primary_key]
    zero = {c.name: b"" if c.name in _PACKED else 0 for c in table.c if not c.primary_key}
    if rows := [zero | row | dict(zip(keys, key, strict=True)) for key, row in sums.items()]:
        merge, drop_old = _upkeep(table)
        db.execute(merge, rows)
        db.execute(drop_old, {"oldest": oldest})


@cache
def _upkeep(table: Table) -> tuple[Executable, Executable]:
    new, names = insert(table), [column.name for column in table.c if not column.primary_key]
    added = {n: table.c[n].op("||" if n in _PACKED else "+")(new.excluded[n]) for n in names}
    fine = (table.c.grain == FINE) & table.c.pooled.in_((False, True))  # to use the whole key
    return (
        new.on_conflict_do_update(index_elements=table.primary_key, set_=added),
        table.delete().where(fine, table.c.at < bindparam("oldest")),
    )
