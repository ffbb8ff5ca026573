"""What a failed soak leaves behind, so that it can be diagnosed without being run again."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, is_dataclass
from datetime import UTC, datetime

from temporalio.service import RPCError

from tests.support.audit import sql

_TABLES = ("workflow_runs", "workflow_events", "calls", "attempts", "effects", "dead_letters")
_TABLES += ("sessions", "session_entries", "gateway_calls")
_MAX_TIMELINES = 50


def save_evidence(folder, evidence):
    """One file for each kind of record, a record to a line."""
    folder.mkdir(exist_ok=True)
    for name, records in vars(evidence).items():
        if records:
            _save(folder / name, records.items() if isinstance(records, dict) else records)


async def save_journal(folder, cluster, evidence, violations):
    """Its tables, and the timeline and Temporal histories of each run that a violation names."""
    (folder / "journal").mkdir()
    tables = {name: sql(cluster.database_url, f"SELECT * FROM {name}") for name in _TABLES}
    for name, rows in tables.items():
        _save(folder / "journal" / name, rows)
    words = set(re.findall(r"[\w-]+", " ".join(violations)))
    words |= {evidence.owner(word) for word in words}
    jobs = evidence.jobs | evidence.conversations
    named = [id for id, job in jobs.items() if words & {id, *job.orders}]
    for id in named[:_MAX_TIMELINES]:
        (place := folder / "runs" / id).mkdir(parents=True)
        lines = timeline(evidence, tables["workflow_events"], id)
        (place / "timeline.txt").write_text("\n".join(lines) + "\n")
        for run in (run.id for run in evidence.runs if evidence.owner(run.id) == id):
            with suppress(RPCError):
                history = await cluster.temporal.get_workflow_handle(run).fetch_history()
                (place / f"{run.replace('/', '.')}.history.json").write_text(history.to_json())


def timeline(e, events, id):
    """The events of a run's family or of a session's calls, among all that was done to them."""
    orders = e.job_of(id).orders
    references = {each.reference for each in e.transfers if each.order_id in orders}
    at_the_ledger = {"payment": e.payments, "undo": e.undos, "": e.visits + e.transfers}
    entries = [
        (x.created_at.timestamp(), f"{x.run_id} {x.event_type} {x.tool_name or ''}", _payloads(x))
        for x in events
        if e.owner(x.run_id) == id
    ]
    for name, records in at_the_ledger.items():
        for record in records:
            if (plain := _plain(record))["order_id"] in orders:
                entries.append((plain["at"], f"LEDGER {name or type(record).__name__}", plain))
    entries += [(x.at, "WEBHOOK", x) for x in e.webhooks if x.reference in references]
    entries += [(x.at, "OWNER", x) for x in e.deeds + e.votes if e.owner(x.run) == id]
    entries += [(x.at, "CALLER", x) for x in e.heard if x.session == id]
    of_others = (e.jobs.keys() | e.conversations.keys()) - {id}
    span = [at for at, *_ in entries] or [0]
    entries += [(x.at, "PAUSE", x) for x in e.pauses if min(span) < x.until and x.at < max(span)]
    for fault in e.faults:
        victim = e.owner(str(fault.victim))
        if victim == id or (victim not in of_others and min(span) - 10 < fault.at < max(span)):
            entries.append((fault.at, "FAULT", fault))
    yield repr(e.job_of(id))
    for at, what, details in sorted(entries, key=lambda entry: entry[0]):
        yield f"{datetime.fromtimestamp(at, UTC):%H:%M:%S.%f} {what} {details}"


def _payloads(event):
    return f"{event.input_payload or ''} {event.output_payload or ''}"


def _plain(record):
    if is_dataclass(record):
        return asdict(record)
    return record._asdict() if hasattr(record, "_asdict") else record


def _save(path, records):
    lines = (json.dumps(_plain(record), default=str) + "\n" for record in records)
    path.with_suffix(".jsonl").write_text("".join(lines))
