"""Noticing that the journal has lost part of a run, as it does when a backup is restored.

Temporal keeps the head of the run's hash chain, and hands it to each activity. A journal that
lacks that event may also lack a write, so nothing in it may be acted on.
"""

from contextvars import ContextVar
from dataclasses import dataclass

from sqlalchemy import bindparam, select

from interlock.contracts.calls import Call
from interlock.contracts.machine import ENDED, Reason
from interlock.journal.tables import events
from interlock.journal.transaction import RunTransaction

_HASH = select(events.c.hash).where(
    events.c.run_id == bindparam("run"), events.c.seq == bindparam("at")
)


class JournalBehind(Exception):
    """Temporal knows of steps of the run that the journal does not have."""


@dataclass
class Checkpoint:
    """How far one activity knows its run to have come."""

    run_id: str
    admitted: bool
    head: str = ""  # "seq:hash", or its beginning
    saved: RunTransaction | None = None  # as this activity last committed it
    write: Call | None = None  # the one that the run was making, if any
    _checked: bool = False

    @property
    def seq(self) -> int:
        return int(self.head.partition(":")[0] or 0)

    def check(self, run: RunTransaction, loaded: bool) -> None:
        """Raises JournalBehind. A cached run is not `loaded`, and was checked when it was."""
        if self.head and not is_stopped(run):
            at_hand = self.seq >= run.loaded.events
            if (at_hand or (loaded and not self._checked)) and not has_event(run, self.head):
                raise JournalBehind
        self._checked |= loaded
        self.head = run.head

    def committed(self, run: RunTransaction) -> None:
        self.saved = run
        if (batch := run.state.batch) and batch.writes:
            self.write = next((c for c in run.known_calls() if c.slot in batch.slots), self.write)
        # The transactions of reads that run together can return in any order.
        if run.row.events >= self.seq:
            self.head = run.head


current: ContextVar[Checkpoint | None] = ContextVar("checkpoint", default=None)


def of(run_id: str) -> Checkpoint | None:
    checkpoint = current.get()
    return checkpoint if checkpoint and checkpoint.run_id == run_id else None


def has_event(run: RunTransaction, head: str) -> bool:
    seq, _, hash = head.partition(":")
    if int(seq) >= run.loaded.events:
        return run.head.startswith(head)
    if int(seq) <= run.row.pruned_events:
        return True
    if known := run.hashes.get(int(seq)):
        return known.startswith(hash)
    return any(row.hash.startswith(hash) for row in run.read(_HASH, run=run.id, at=int(seq)))


def is_stopped(run: RunTransaction) -> bool:
    """Then the run sends nothing more, and its workflow may take the journal's word for it."""
    return run.state.phase in ENDED or run.state.reason is Reason.JOURNAL_BEHIND
