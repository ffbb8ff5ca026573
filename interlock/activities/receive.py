"""Storing a signalled message in the journal."""

import hashlib

from temporalio import activity
from temporalio.common import RawValue

from interlock.contracts.payloads import Message
from interlock.journal.stores import message_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import interrupts, messages
from interlock.runtime.shared import Runtime, run_id


async def receive(runtime: Runtime, closes: bool, signal: RawValue) -> bool:
    """Store a signal once. Return whether the run will take it, or has."""
    if closes:
        await runtime.journal.update(run_id(), messages.close, retry_for=3)
        return True
    message = _read(signal)
    id, text = message.id, message.text if isinstance(message.text, str) else None

    def store(run: RunTransaction) -> bool:
        if known := message_rows.find(run, id):
            return known.refusal is None
        refusal = messages.refusal(run, text)
        messages.add(run, id, text, refusal)
        if message.interrupt and not refusal:
            interrupts.interrupt(run)
        return refusal is None

    return await runtime.journal.update(run_id(), store, retry_for=3)


def _read(signal: RawValue) -> Message:
    try:
        return Message.model_validate(activity.payload_converter().from_payload(signal.payload))
    except Exception:
        digest = hashlib.sha256(signal.payload.data).hexdigest()
        return Message(id=f"malformed-{digest[:12]}", text=None)
