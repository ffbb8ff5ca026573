"""The tables `transcript` and `calls`, beyond what a transaction holds of them."""

from typing import Any

from sqlalchemy import Connection, Table, func, literal, select

from interlock.contracts.payloads import OUTPUT_TOOL, Fork
from interlock.contracts.transcript import Role
from interlock.journal.clauses import same_call
from interlock.journal.tables import AnyRow, calls, transcript


def reply_at(db: Connection, run_id: str, step: int) -> int | None:
    """The place of a step's reply, whose entry has the number of the step before it."""
    reply = {"run_id": run_id, "role": Role.MODEL.value, "step": step - 1}
    seq: int | None = db.scalar(select(transcript.c.seq).filter_by(**reply))
    return seq


def step_at(db: Connection, run_id: str, seq: int) -> int:
    step: int = db.execute(select(transcript.c.step).filter_by(run_id=run_id, seq=seq)).scalar_one()
    return step


def writes(db: Connection, run_id: str, through_step: int) -> list[AnyRow]:
    """The tool, the arguments, the result and the model's answer of each."""
    query = (
        select(calls.c.tool, calls.c.raw, calls.c.result, transcript.c.body)
        .join(transcript, same_call(calls, transcript))
        .where(calls.c.run_id == run_id, calls.c.step <= through_step)
        .where(calls.c.effect != "read", calls.c.result.is_not(None))
    )
    return list(db.execute(query.order_by(calls.c.step, calls.c.slot)))


def typed_output(db: Connection, run_id: str, step: int) -> str | None:
    """A sub-agent's output as a result. Its run's own row has only what its type shows."""
    answer = {"run_id": run_id, "step": step, "tool": OUTPUT_TOOL}
    found: str | None = db.scalar(select(calls.c.result).filter_by(**answer))
    return found


def copy(db: Connection, fork: Fork, entries: int, to: str) -> None:
    def rows(table: Table, *where: Any, **changed: Any) -> None:
        changed["run_id"] = literal(to)
        values = select(*(changed.get(column.name, column) for column in table.c))
        query = values.where(table.c.run_id == fork.run, *where)
        db.execute(table.insert().from_select(list(table.c), query))

    rows(transcript, transcript.c.seq <= entries)
    # Under keys of their own: the claims stay the source's.
    original = func.coalesce(calls.c.repeat_of, calls.c.key)
    rows(calls, calls.c.step < fork.step, key="fork:" + calls.c.key, repeat_of=original)
