"""Recording a compaction, with the journal's account of what it leaves out."""

import json

from interlock.contracts.events import Compaction, EventType
from interlock.contracts.transcript import Entry, Role
from interlock.core import compaction
from interlock.core.history import RunHistory
from interlock.journal.stores import transcript_rows
from interlock.journal.transaction import RunTransaction
from interlock.text import as_text


def compact(run: RunTransaction, history: RunHistory, share: float, why: str) -> RunHistory | None:
    """Keep that share of what the model is shown. None if only one turn is left."""
    cut = compaction.next_cut(history.transcript, history.summary, share)
    if cut is None:
        return None
    step = transcript_rows.step_at(run.lock(), run.id, cut + 1)
    # The answer and not the result, which may hold fields that the return type hides.
    writes = [
        (tool, raw, as_text(json.loads(body)["content"] if body else json.loads(result)))
        for tool, raw, result, body in transcript_rows.writes(run.lock(), run.id, step)
    ]
    body = compaction.summarise(history.transcript, cut, writes)
    run.add_entry(Role.SUMMARY, body)
    run.record(EventType.COMPACTION, output=Compaction(through_step=step, why=why))
    run.set(context_tokens=0)
    return history.after([(Entry(Role.SUMMARY, None, body), None)])
