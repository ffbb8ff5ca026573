"""Forks: a new run that begins with the first steps of another."""

from typing import Any

from interlock.contracts.events import EventType, ForkOrigin
from interlock.contracts.machine import Reason
from interlock.contracts.payloads import Fork
from interlock.errors import NoSuchRun, Refused
from interlock.journal import run_rows
from interlock.journal.stores import attachment_rows, letter_rows, transcript_rows
from interlock.journal.tables import AnyRow, Connection
from interlock.journal.transaction import RunTransaction
from interlock.runs import attachments


def source(db: Connection, fork: Fork) -> tuple[AnyRow, int]:
    """The run to fork, and how many entries of its transcript came before that step."""
    if (run := run_rows.find(db, fork.run, shared=True)) is None:
        raise NoSuchRun(fork.run)
    if run.pruned_at:
        raise Refused(f"Run {run.id} was pruned or erased, so there is nothing left of it to fork.")
    if run.parent_id:
        raise Refused(f"Run {run.id} belongs to a sub-agent. Fork {run.ancestors[0][0]} instead.")
    if run.recorded_run:
        raise Refused(f"Run {run.id} is an evaluation. Fork {run.recorded_run} instead.")
    if undone := run.context_snapshot.get("terms", {}).get("undo_of"):
        raise Refused(f"Run {run.id} is an undo, which asks no model. Fork {undone} instead.")
    if run.context_snapshot.get("terms", {}).get("gateway"):
        raise Refused(
            f"Run {run.id} is one call through a gateway, with no model to go on from it."
        )
    if lost_steps(db, run.id, run.context_snapshot):
        raise Refused(
            f"The journal has lost steps of run {run.id}, so a fork could repeat a write. "
            "Check the targets, and start what is left of its work under a new id."
        )
    if (at := transcript_rows.reply_at(db, run.id, fork.step)) is not None:
        return run, at - 1
    state = run.context_snapshot
    last = run.step_count + (state.get("left", state.get("phase")) == "reasoning")
    if fork.step > last:
        raise Refused(f"Run {run.id} has no step {fork.step}. Its last is step {last}.")
    return run, run.entries


def lost_steps(db: Connection, run_id: str, snapshot: dict[str, Any]) -> bool:
    ended_so = snapshot.get("failure", {}).get("type") == "JournalBehind"
    return ended_so or letter_rows.ever_parked_as(db, run_id, Reason.JOURNAL_BEHIND)


def copy(run: RunTransaction, fork: Fork, entries: int) -> None:
    """Give a new run the turns before that step."""
    transcript_rows.copy(run.lock(), fork, entries, to=run.id)
    run.set(entries=entries)
    if attachment_rows.copy(run.lock(), fork, to=run.id):
        attachments.take(run)
    run.record(EventType.FORK, output=ForkOrigin(of_run=fork.run, at_step=fork.step))
