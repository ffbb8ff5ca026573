"""Reading the tallies."""

import math
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    LargeBinary,
    Select,
    Table,
    and_,
    exists,
    func,
    select,
)

from interlock.contracts.machine import ALARMS, ENDED, Phase
from interlock.contracts.rollouts import DEFAULT
from interlock.journal.queries import obstacles
from interlock.journal.queries.views import REAL, TENANT, matching
from interlock.journal.stores import registry
from interlock.journal.stores.approval_rows import FOR_APPROVERS
from interlock.journal.stores.tallies import (
    FINE,
    FINE_FOR,
    HOUR,
    MINUTE,
    agent_tallies,
    floor,
    run_tallies,
    tool_tallies,
    unpack,
)
from interlock.journal.tables import agents, approvals, dead_letters, runs
from interlock.stats.drift import MAX_RUNS, MIN_RUNS, Sample, VariantSample
from interlock.stats.reports import (
    TIMED,
    AgentStats,
    Bucket,
    Draw,
    Overview,
    Side,
    Spread,
    StatsReport,
    ToolStats,
    Totals,
    VariantStats,
    Version,
    bottleneck,
)
from interlock.text import clean

_BUCKETS = 60
_MINUTES_FOR = timedelta(days=2)
_COUNTED = [name for name in Totals.model_fields if name != "phase_seconds"]
_TOTALS = [*_COUNTED, *(phase.value for phase in TIMED)]


ASSIGNED = and_(
    runs.c.forked_from.is_(None), runs.c.context_snapshot["terms"]["variant_named"].is_(None)
)
_FAILED = (runs.c.phase == Phase.FAILED.value) | exists().where(
    dead_letters.c.run_id == runs.c.id, dead_letters.c.reason.not_in(ALARMS)
)


def now(db: Connection) -> datetime:
    return db.execute(select(func.now())).scalar_one()


def overview(db: Connection, period: timedelta, agent: str | None, tenant: str | None) -> Overview:
    grain, since, until = _window(db, period)
    width = math.ceil(period.total_seconds() / _BUCKETS / grain) * grain
    first, step = floor(since, width), timedelta(seconds=width)
    number = func.floor((func.date_part("epoch", agent_tallies.c.at) - first.timestamp()) / width)
    query = select(number.cast(Integer).label("number"), *_sums(agent_tallies, _TOTALS))
    query = _within(query, agent_tallies, grain, since, agent=agent, tenant=tenant)
    found = {row.number: row._asdict() for row in db.execute(query.group_by("number"))}
    totals = _totals(_together(list(found.values())))

    mine = matching({runs.c.workflow_name: agent, TENANT: tenant})
    waits = func.count(runs.c.context_snapshot["waiting"])
    open_ = select(runs.c.phase, func.count(), waits).where(runs.c.ended_at.is_(None), REAL, *mine)
    by_phase = db.execute(open_.group_by(runs.c.phase)).all()
    phases = {row[0]: row[1] for row in by_phase}

    def waiting(table: Table, condition: ColumnElement[bool]) -> int:
        rows = table.join(runs, runs.c.id == table.c.run_id) if mine else table
        return db.scalar(select(func.count()).select_from(rows).where(condition, *mine)) or 0

    return Overview(
        since=since,
        until=until,
        open_runs={phase: phases.get(phase, 0) for phase in Phase if phase not in ENDED},
        runs_waiting=sum(row[2] for row in by_phase),
        runs_in_outages=sum(each.waiting for each in obstacles.outages(db, agent, tenant)),
        approvals_waiting=waiting(approvals, (approvals.c.status == "pending") & FOR_APPROVERS),
        open_dead_letters=waiting(dead_letters, dead_letters.c.resolved_at.is_(None)),
        totals=totals,
        bottleneck=bottleneck(totals),
        bucket_seconds=width,
        series=[
            Bucket(start=first + number * step, **dict(_totals(found.get(number, {}))))
            for number in range((until - first) // step + 1)
        ],
    )


def report(db: Connection, period: timedelta, **wanted: str | None) -> StatsReport:
    grain, since, until = _window(db, period)

    def by_agent(table: Table, part: str, *more: Any) -> dict[str, list[dict[str, Any]]]:
        sums = _sums(table, [each.name for each in table.c if not each.primary_key])
        query = _within(
            select(*table.c["agent", part], *sums, *more), table, grain, since, **wanted
        )
        found = defaultdict(list)
        for row in db.execute(query.group_by(*table.c["agent", part])):
            found[row.agent].append(row._asdict())
        return found

    at = agent_tallies.c.at
    seen = func.min(at).label("first_seen"), func.max(at).label("last_seen")
    versions, tools = by_agent(agent_tallies, "version", *seen), by_agent(tool_tallies, "tool")
    active = [
        _agent(name, versions[name], tools[name], registry.variants(db, name))
        for name in sorted(versions)
    ]
    return StatsReport(since=since, until=until, agents=active)


def versions(db: Connection, agent: str, tenant: str | None) -> list[str]:
    """Those with runs to compare, by when their first ended. A rollback keeps its old place."""
    mine = matching({run_tallies.c.agent: agent, run_tallies.c.tenant: tenant})
    query = select(run_tallies.c.version).where(run_tallies.c.sampled_at.is_not(None), *mine)
    return list(db.scalars(query.group_by("version").order_by(func.min(run_tallies.c.sampled_at))))


def draw(db: Connection, since: datetime, until: datetime, **wanted: str | None) -> Draw:
    """A fair draw from the runs that ended or first parked in that time."""
    at = run_tallies.c.sampled_at
    mine = matching({run_tallies.c[name]: value for name, value in wanted.items()})
    query = select(run_tallies.c.sample).where(at > since, at <= until, *mine)
    drawn = [Sample(**row) for row in db.scalars(query.order_by(run_tallies.c.lot).limit(MAX_RUNS))]
    side = Side(version=wanted.get("version") or None, since=since, until=until, runs=len(drawn))
    return side, drawn


def count_of_variant(db: Connection, agent: str, variant: str, since: datetime) -> int:
    """The runs that a rollout has given it."""
    query = _of_variant(agent, variant, since).where(ASSIGNED)
    return db.scalar(query.add_columns(func.count())) or 0


def draw_variant(
    db: Connection, agent: str, variant: str, since: datetime, *among: ColumnElement[bool]
) -> tuple[Draw, Draw]:
    """The default's runs and the variant's, from when the variant's first one started.

    A default with too few in that time, as when the variant gets all, adds its week before. The
    two have then not met the same outages, so failures are not compared.
    """
    until = now(db)

    def drawn(name: str, since: datetime, failures: bool) -> Draw:
        query = _of_variant(agent, name, since).add_columns(run_tallies.c.sample, _FAILED)
        samples = [
            VariantSample(**sample, failed=failed) if failures else Sample(**sample)
            for sample, failed in db.execute(
                query.where(*among).order_by(run_tallies.c.lot).limit(MAX_RUNS)
            )
        ]
        side = Side(version=None, variant=name, since=since, until=until, runs=len(samples))
        return side, samples

    first = _of_variant(agent, variant, since).add_columns(func.min(runs.c.created_at))
    began = db.scalar(first.where(*among)) or since
    default = drawn(DEFAULT, began, True)
    if not (side_by_side := default[0].runs >= MIN_RUNS):
        default = drawn(DEFAULT, began - timedelta(days=7), False)
    return default, drawn(variant, began, side_by_side)


def _of_variant(agent: str, variant: str, since: datetime) -> Select[Any]:
    """Of the runs since then that are sampled. So is an open conversation that has replied."""
    named = select(agents.c.version).where(agents.c.name == clean(agent))
    version = run_tallies.c.version
    replied = (runs.c.phase == Phase.AWAITING_INPUT.value) & runs.c.tallied
    return (
        select()
        .select_from(run_tallies.join(runs, runs.c.id == run_tallies.c.run_id))
        .where(runs.c.workflow_name == clean(agent), runs.c.created_at >= since)
        .where(run_tallies.c.sampled_at.is_not(None) | replied)
        .where(
            version.not_in(named.where(agents.c.variant.is_not(None)))
            if variant == DEFAULT
            else version.in_(named.where(agents.c.variant == clean(variant)))
        )
    )


def draw_periods(
    db: Connection, period: timedelta, baseline: timedelta, **wanted: str | None
) -> tuple[Draw, Draw]:
    until = now(db)
    middle = until - period
    return draw(db, middle - baseline, middle, **wanted), draw(db, middle, until, **wanted)


def _window(db: Connection, period: timedelta) -> tuple[int, datetime, datetime]:
    grain = FINE if period < FINE_FOR else MINUTE if period <= _MINUTES_FOR else HOUR
    until = now(db)
    return grain, floor(until - period, grain), until


def _within(
    query: Select[Any], table: Table, grain: int, since: datetime, **wanted: str | None
) -> Select[Any]:
    mine = matching({table.c[name]: value for name, value in wanted.items()})
    pooled = table.c.pooled == (wanted["tenant"] is None)
    return query.where(table.c.grain == grain, pooled, table.c.at >= since, *mine)


def _sums(table: Table, names: list[str]) -> list[Any]:
    return [
        (func.string_agg(c, b"") if isinstance(c.type, LargeBinary) else func.sum(c)).label(c.name)
        for c in table.c[*names]
    ]


def _together(rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        name: (b"".join if isinstance(value, bytes) else sum)(row[name] for row in rows)
        for name, value in (rows[0] if rows else {}).items()
        if isinstance(value, bytes | int | float)
    }


def _totals(sums: dict[str, Any]) -> Totals:
    seconds = {phase: round(sums.get(phase, 0), 3) for phase in TIMED}
    return Totals(**{name: sums.get(name, 0) for name in _COUNTED}, phase_seconds=seconds)


def _rate(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _agent(
    name: str,
    versions: list[dict[str, Any]],
    tools: list[dict[str, Any]],
    variants: dict[str, str | None],
) -> AgentStats:
    sums, by_variant = _together(versions), defaultdict(list)
    for row in sorted(versions, key=lambda row: variants.get(row["version"]) or ""):
        by_variant[variants.get(row["version"]) or DEFAULT].append(row)
    totals, idle = _totals(sums), sums["idle_tokens"]
    return AgentStats(
        agent=name,
        totals=totals,
        bottleneck=bottleneck(totals),
        denial_rate=_rate(sums["denials"], sums["tool_calls"]),
        verification_rate=_rate(sums["verified"], sums["checks"]),
        idle_token_share=_rate(idle, idle + sums["productive_tokens"]),
        model_latency_ms=Spread.of(unpack(sums["model_ms"])),
        run_ms=Spread.of(unpack(sums["run_ms"])),
        run_steps=Spread.of(unpack(sums["run_steps"])),
        run_tokens=Spread.of(unpack(sums["run_tokens"])),
        run_cost=_rate(sums["run_cost"], sums["priced_runs"]),
        tools=sorted(map(_tool, tools), key=lambda tool: (-tool.tool_calls, tool.tool)),
        versions=sorted((Version(**row) for row in versions), key=lambda each: each.first_seen),
        variants=[
            _variant(variant, _together(rows))
            for variant, rows in by_variant.items()
            if by_variant.keys() != {DEFAULT}
        ],
    )


def _variant(name: str, sums: dict[str, Any]) -> VariantStats:
    return VariantStats(
        variant=name,
        totals=_totals(sums),
        denial_rate=_rate(sums["denials"], sums["tool_calls"]),
        **{each: Spread.of(unpack(sums[each])) for each in ("run_ms", "run_steps", "run_tokens")},
    )


def _tool(sums: dict[str, Any]) -> ToolStats:
    latencies = unpack(sums["latency_ms"])
    return ToolStats(
        tool=sums["tool"],
        tool_calls=sums["tool_calls"],
        denial_rate=_rate(sums["denials"], sums["tool_calls"]),
        # A pending attempt may be rejected in a later period than the one that it was made in.
        error_rate=_rate(min(sums["errors"], len(latencies)), len(latencies)),
        verification_rate=_rate(sums["verified"], sums["checks"]),
        latency_ms=Spread.of(latencies),
    )
