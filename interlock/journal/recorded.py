"""Reading ended and open runs back, for a backtest."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from interlock.journal.calls import Call
from interlock.journal.events import EventType
from interlock.journal.memory import Memories, Memory
from interlock.journal.run import Run
from interlock.journal.tables import calls, effects, events, runs


@dataclass(frozen=True)
class Judged:
    call: Call
    verdict: dict[str, Any]  # its latest
    at: datetime
    written: bool  # it was applied, or may have been


def latest_runs(db: Connection, agents: list[str], since: datetime | None, limit: int) -> list[str]:
    query = select(runs.c.id).where(runs.c.workflow_name.in_(agents), runs.c.pruned_at.is_(None))
    if since:
        query = query.where(runs.c.created_at >= since)
    return list(db.scalars(query.order_by(runs.c.created_at.desc()).limit(limit)))


def read(run: Run) -> tuple[Run, Memory, list[Judged]]:
    verdicts = (
        select(events.c.step, events.c.output_payload, events.c.created_at)
        .where(events.c.run_id == run.id, events.c.event_type == EventType.VERDICT.value)
        .order_by(events.c.seq)
    )
    latest = {(step, got["slot"]): (got, at) for step, got, at in run.db.execute(verdicts)}
    written = set(run.db.scalars(select(effects.c.key).where(effects.c.run_id == run.id)))
    columns = (calls.c[name] for name in Call.__dataclass_fields__)
    found = (Call(*row) for row in run.db.execute(select(*columns).where(calls.c.run_id == run.id)))
    judged = [
        Judged(call, *latest[call.step, call.slot], call.key in written)
        for call in found
        if (call.step, call.slot) in latest
    ]
    return run, Memories().of(run), judged
