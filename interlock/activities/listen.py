"""Taking a conversation's next message from the journal."""

from interlock.contracts.machine import Outcome, Trigger
from interlock.contracts.payloads import ActivityResult, ExpectedPosition
from interlock.contracts.transcript import Role
from interlock.journal.stores import message_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import attachments, transitions
from interlock.runtime.shared import Runtime
from interlock.text import clean, dumps


async def listen(runtime: Runtime, expected: ExpectedPosition) -> ActivityResult:
    def take(run: RunTransaction) -> ActivityResult:
        message = message_rows.take(run)
        if message is None:
            return ActivityResult(why="waiting for a message", head=run.head)
        if message.files_waiting:
            attachments.take(run)
        if not message.closes:
            run.add_entry(Role.USER, dumps(clean(message.text)))
        trigger = Trigger.CLOSED if message.closes else Trigger.MESSAGE
        return transitions.advance(run, Outcome(trigger=trigger))

    return await runtime.update_at(expected, take)
