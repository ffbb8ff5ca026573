"""Making a decision on a run, after a worker has checked what a person typed."""

from collections.abc import Callable

from interlock.client.connection import Connection
from interlock.contracts.verdicts import Question
from interlock.errors import Refused
from interlock.journal.database import Journal
from interlock.journal.stores.reviews import Change
from interlock.journal.transaction import RunTransaction
from interlock.runtime.reviewing import reviewed

Action = Callable[[RunTransaction], Change | None]


class _Rehearsed(Exception):
    """Rolls a decision back, and says what it would have changed."""

    def __init__(self, change: Change) -> None:
        super().__init__()  # which would print the change, with its sensitive values
        self.change = change


async def decide(connection: Connection, run_id: str, action: Action) -> list[Question]:
    """Return the questions that an edit raises.

    With no worker up it is taken unchecked, and the guardrail meets it when one is.
    """
    journal, found = connection.journal, None
    if change := await _unless_it_needs_a_review(journal, run_id, action):
        found = await reviewed(journal, run_id, change)
        if found is None and change.unseen:
            raise Refused(
                "This edit keeps hidden values that the guardrail has not checked, and no worker "
                "is running to check them. Start one, or type the real values."
            )
        await journal.update(run_id, action)
    await connection.wake(run_id)
    return found.questions if found else []


async def _unless_it_needs_a_review(journal: Journal, run_id: str, action: Action) -> Change | None:
    def work(run: RunTransaction) -> None:
        if change := action(run):
            raise _Rehearsed(change)

    try:
        await journal.update(run_id, work)
    except _Rehearsed as rehearsed:
        return rehearsed.change
    return None
