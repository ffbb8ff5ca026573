"""A user's interrupt, which reaches a conversation and its sub-agents in one commit.

It changes each run's row, and so does the intent to call a tool. So an intent is either committed
before the interrupt, which then waits for its outcome, or never.
"""

from interlock.contracts.events import EventType, OperatorAction
from interlock.contracts.machine import ENDED, Phase, Reason
from interlock.journal.stores import message_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import approvals, sub_agents, transitions, withdrawals


def stop_turn(run: RunTransaction, by: str) -> list[str]:
    """An interrupt with no message. Return the runs to wake."""
    idle = run.state.phase is Phase.AWAITING_INPUT and not message_rows.any_queued(run)
    if idle or run.state.phase in ENDED:
        return []
    run.record(EventType.OPERATOR, output=OperatorAction(action="interrupt", by=by, why=""))
    return interrupt(run)


def interrupt(run: RunTransaction) -> list[str]:
    """The run's latest event is the interrupt. Return the runs to wake, this one first."""
    db, reached = run.lock(), [run.id]
    run.note(interrupted=run.row.events)
    # First, so that a sub-agent which has not been admitted never will be.
    sub_agents.collect(run)
    for id in sub_agents.running(run):
        child = RunTransaction.locked(db, id)
        reached += stop_turn(child, "its parent")
        child.save()
    sub_agents.collect(run)
    if run.state.reason is None:
        transitions.follow_interrupt(run)
    elif run.row.parent_id and _can_end(run):
        transitions.stop(run, "Cancelled", withdrawals.STOPPED)
    else:  # an operator has it, and the rest follows when it resumes
        approvals.withdraw(run)
    run.set(wake_at=run.now)
    return reached


def _can_end(run: RunTransaction) -> bool:
    begun = any(withdrawals.has_begun(run, call) for call in run.open_calls())
    return not begun and run.state.reason is not Reason.JOURNAL_BEHIND
