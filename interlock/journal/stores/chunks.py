"""A model's text as it is written. It is for viewers: neither history nor the audit holds it."""

import re
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection, bindparam, func, select

from interlock.core.attempts import Attempt
from interlock.errors import Invalid, NoSuchRun
from interlock.journal.tables import chunks, runs
from interlock.journal.transaction import RunTransaction
from interlock.text import clean

PAGE = 500

Kind = Literal["text", "done", "abandoned"]

_LAST = select(chunks.c.upto).where(
    chunks.c.run_id == bindparam("run"), chunks.c.seq == bindparam("at")
)


class Chunk(BaseModel):
    """A piece of the text that a model is writing."""

    cursor: str  # where to resume after it
    step: int
    attempt: int
    kind: Kind  # an attempt ends with `done`, or with `abandoned` if its text is not used
    text: str


def extend(run: RunTransaction, attempt: Attempt, text: str) -> None:
    """`text` is all of it so far, so that a transaction which is repeated adds nothing."""
    last = run.read(_LAST, run=run.id, at=run.row.chunks)
    if attempt.ending is None and (more := text[last[0].upto if last else 0 :]):
        _add(run, attempt, "text", more, len(text))


def close(run: RunTransaction, attempt: Attempt, used: bool) -> None:
    _add(run, attempt, "done" if used else "abandoned", "", 0)


def unfinished(db: Connection, run_id: str) -> str:
    """The text of the attempt in flight."""
    mine = select(chunks.c.text).where(chunks.c.run_id == run_id)
    ended = mine.with_only_columns(func.max(chunks.c.seq)).where(chunks.c.kind != "text")
    since = chunks.c.seq > (db.scalar(ended) or 0)
    return "".join(db.scalars(mine.where(since).order_by(chunks.c.seq)))


def read(db: Connection, run_id: str, cursor: str, masked: bool) -> tuple[list[Chunk], str, bool]:
    """A page, the cursor after it, and whether the run had ended before it was read.

    Text cannot be masked piece by piece. So if `masked`, a run with sensitive values has none.
    """
    if not re.fullmatch("[0-9]{1,9}", cursor):
        raise Invalid("That is not a cursor of streamed text. Leave it out to read from the start.")
    run = db.execute(select(runs.c.ended_at, runs.c.mask).where(runs.c.id == clean(run_id))).first()
    if run is None:
        raise NoSuchRun(run_id)
    page = select(chunks).where(chunks.c.run_id == run_id, chunks.c.seq > int(cursor))
    if masked and run.mask:
        page = page.where(chunks.c.kind != "text")
    rows = db.execute(page.order_by(chunks.c.seq).limit(PAGE))
    found = [Chunk(cursor=str(row.seq), **row._asdict()) for row in rows]
    return found, found[-1].cursor if found else cursor, bool(run.ended_at)


def _add(run: RunTransaction, attempt: Attempt, kind: Kind, text: str, upto: int) -> None:
    run.set(chunks=run.row.chunks + 1)
    place = {"seq": run.row.chunks, "step": run.state.step + 1}
    about = {"attempt": attempt.number, "kind": kind, "text": clean(text), "upto": upto}
    run.stage("chunks", place["seq"], place | about)
