"""Taking a conversation's next message from the journal."""

from interlock.contracts.machine import Outcome, Trigger
from interlock.contracts.payloads import ActivityResult, ExpectedPosition
from interlock.contracts.transcript import Role
from interlock.journal.stores import message_rows
from interlock.journal.tables import AnyRow
from interlock.journal.transaction import RunTransaction
from interlock.runs import attachments, dry_runs, transitions
from interlock.runtime.shared import Runtime
from interlock.text import clean, dumps

_STOPPED = "The user stopped you here. Go on with the earlier request only if they ask again."


async def listen(runtime: Runtime, expected: ExpectedPosition) -> ActivityResult:
    def take(run: RunTransaction) -> ActivityResult:
        config = dry_runs.hear_recorded_message(run) if run.row.recorded_run else None
        message = _through_the_interrupt(run) or _read(run)
        if message is None:
            return ActivityResult(why="waiting for a message", head=run.head)
        trigger = Trigger.CLOSED if message.closes else Trigger.MESSAGE
        return transitions.advance(run, Outcome(trigger=trigger, config=config))

    return await runtime.update_at(expected, take)


def _through_the_interrupt(run: RunTransaction) -> AnyRow | None:
    """Read all that came before it, so that the model acts on none of that alone.

    Return the message that interrupted, if one did.
    """
    if not (seq := run.state.interrupted):
        return None
    run.note(interrupted=0)
    while message := _read(run, through=seq):
        if message.seq == seq:
            return message
    run.add_entry(Role.FEEDBACK, dumps(_STOPPED))
    return None


def _read(run: RunTransaction, through: int | None = None) -> AnyRow | None:
    if message := message_rows.take(run, through):
        if message.files_waiting:
            attachments.take(run)
        if not message.closes:
            run.add_entry(Role.USER, dumps(clean(message.text)))
    return message
