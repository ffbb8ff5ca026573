"""Messages: from Temporal's signals into the journal, and from the journal into the run."""

import hashlib

from temporalio import activity
from temporalio.common import RawValue

from interlock.activities.runtime import Runtime, run_id
from interlock.core.machine import Outcome, Trigger
from interlock.core.payloads import Cue, Message, Report
from interlock.core.text import clean, dumps
from interlock.core.transcript import Role
from interlock.journal import messages, moves
from interlock.journal.run import Run


async def receive(runtime: Runtime, closes: bool, signal: RawValue) -> bool:
    """Store a signal once. Return whether the run will take it, or has."""
    if closes:
        await runtime.journal.update(run_id(), messages.close, patience=3)
        return True
    id, text = _read(signal)

    def store(run: Run) -> bool:
        if known := messages.find(run, id):
            return known.refusal is None
        refusal = messages.refusal(run, text)
        messages.add(run, id, text, refusal)
        return refusal is None

    return await runtime.journal.update(run_id(), store, patience=3)


def _read(signal: RawValue) -> tuple[str, str | None]:
    try:
        message = Message.model_validate(activity.payload_converter().from_payload(signal.payload))
    except Exception:
        return f"malformed-{hashlib.sha256(signal.payload.data).hexdigest()[:12]}", None
    return message.id, message.text if isinstance(message.text, str) else None


async def listen(runtime: Runtime, cue: Cue) -> Report:
    def take(run: Run) -> Report:
        message = messages.take(run)
        if message is None:
            return Report(why="waiting for a message", head=run.head)
        if not message.closes:
            run.say(Role.USER, dumps(clean(message.text)))
        trigger = Trigger.CLOSED if message.closes else Trigger.MESSAGE
        return moves.advance(run, Outcome(trigger=trigger))

    return await runtime.at(cue, take)
