"""Recording a compaction, with the ledger's account of what it leaves out."""

import json

from sqlalchemy import and_, select

from interlock.core import compaction
from interlock.core.text import as_text
from interlock.core.transcript import Entry, Role
from interlock.journal.events import EventType
from interlock.journal.memory import Memory
from interlock.journal.run import Run
from interlock.journal.tables import calls, transcript


def compact(run: Run, memory: Memory, share: float, why: str) -> Memory | None:
    """Keep that share of what the model is shown. None if only one turn is left."""
    cut = compaction.next_cut(memory.transcript, memory.summary, share)
    if cut is None:
        return None
    # A reply's entry has the number of the step before it.
    mine = transcript.c.run_id == run.id
    step = run.db.execute(
        select(transcript.c.step).where(mine, transcript.c.seq == cut + 1)
    ).scalar_one()
    made = (
        # The answer and not the result, which may hold fields that the return type hides.
        select(calls.c.tool, calls.c.raw, calls.c.result, transcript.c.body)
        .join(
            transcript, and_(*(calls.c[n] == transcript.c[n] for n in ("run_id", "step", "slot")))
        )
        .where(calls.c.run_id == run.id, calls.c.step <= step)
        .where(calls.c.effect != "read", calls.c.result.is_not(None))
        .order_by(calls.c.step, calls.c.slot)
    )
    writes = [
        (tool, raw, as_text(json.loads(body)["content"] if body else json.loads(result)))
        for tool, raw, result, body in run.db.execute(made)
    ]
    body = compaction.summarise(memory.transcript, cut, writes)
    run.say(Role.SUMMARY, body)
    run.record(EventType.COMPACTION, output={"through_step": step, "why": why})
    run.set(context_tokens=0)
    return memory.after([(Entry(Role.SUMMARY, None, body), None)])
