"""Reading ended and open runs back, for a backtest."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from interlock.contracts.calls import Call
from interlock.contracts.events import EventType, VerdictRecord
from interlock.core.history import RunHistory
from interlock.journal.history_cache import HistoryCache
from interlock.journal.queries.views import REAL
from interlock.journal.tables import calls, effects, events, runs, undos
from interlock.journal.transaction import CALL_COLUMNS, RunTransaction


@dataclass(frozen=True)
class Judged:
    call: Call
    verdict: VerdictRecord  # its latest
    at: datetime
    written: bool  # it was applied, or may have been


def latest_runs(db: Connection, agents: list[str], since: datetime | None, limit: int) -> list[str]:
    query = select(runs.c.id).where(runs.c.workflow_name.in_(agents), runs.c.pruned_at.is_(None))
    query = query.where(REAL, runs.c.id.not_in(select(undos.c.id)))  # no rule judges an undo
    if since:
        query = query.where(runs.c.created_at >= since)
    return list(db.scalars(query.order_by(runs.c.created_at.desc()).limit(limit)))


def read(run: RunTransaction) -> tuple[RunTransaction, RunHistory, list[Judged]]:
    verdicts = (
        select(events.c.step, events.c.output_payload, events.c.created_at)
        .where(events.c.run_id == run.id, events.c.event_type == EventType.VERDICT.value)
        .order_by(events.c.seq)
    )
    latest = {(step, got["slot"]): (got, at) for step, got, at in run.lock().execute(verdicts)}
    written = set(run.lock().scalars(select(effects.c.key).where(effects.c.run_id == run.id)))
    of_the_run = select(*CALL_COLUMNS).where(calls.c.run_id == run.id)
    found = (Call(*row) for row in run.lock().execute(of_the_run))
    judged = [
        Judged(call, *latest[call.step, call.slot], call.key in written)
        for call in found
        if (call.step, call.slot) in latest
    ]
    return run, HistoryCache().of(run), judged
