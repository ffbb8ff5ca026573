"""Forks: a new run that begins with the first steps of another."""

from typing import Any

from sqlalchemy import Connection, Table, func, literal, select

from interlock.core.errors import NoSuchRun, Refused
from interlock.core.payloads import Fork
from interlock.core.text import clean
from interlock.core.transcript import Role
from interlock.journal.events import EventType
from interlock.journal.run import Run
from interlock.journal.tables import AnyRow, calls, runs, transcript


def source(db: Connection, fork: Fork) -> tuple[AnyRow, int]:
    """The run to fork, and how many entries of its transcript came before that step."""
    # Shared, so that it is not pruned while it is copied.
    found = select(runs).where(runs.c.id == clean(fork.run)).with_for_update(read=True)
    if (run := db.execute(found).first()) is None:
        raise NoSuchRun(fork.run)
    if run.pruned_at:
        raise Refused(f"Run {run.id} was pruned, so there is nothing left of it to fork.")
    if run.parent_id:
        raise Refused(f"Run {run.id} is a sub-agent's. Fork {run.ancestors[0][0]} instead.")
    # A reply's entry has the number of the step before it.
    reply = (transcript.c.role == Role.MODEL.value) & (transcript.c.step == fork.step - 1)
    at = db.scalar(select(transcript.c.seq).where(transcript.c.run_id == run.id, reply))
    if at is not None:
        return run, at - 1
    state = run.context_snapshot
    last = run.step_count + (state.get("left", state.get("phase")) == "reasoning")
    if fork.step > last:
        raise Refused(f"Run {run.id} has no step {fork.step}. Its last is step {last}.")
    return run, run.entries


def copy(run: Run, fork: Fork, entries: int) -> None:
    """Give a new run the turns before that step."""

    def rows(table: Table, *where: Any, **changed: Any) -> None:
        changed["run_id"] = literal(run.id)
        values = select(*(changed.get(column.name, column) for column in table.c))
        query = values.where(table.c.run_id == fork.run, *where)
        run.db.execute(table.insert().from_select(list(table.c), query))

    rows(transcript, transcript.c.seq <= entries)
    # Under keys of their own: the claims in the ledger stay the source's.
    original = func.coalesce(calls.c.repeat_of, calls.c.key)
    rows(calls, calls.c.step < fork.step, key="fork:" + calls.c.key, repeat_of=original)
    run.set(entries=entries)
    run.record(EventType.FORK, output={"of_run": fork.run, "at_step": fork.step})
