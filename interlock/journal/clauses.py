"""Parts of SQL statements that several queries and stores share."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import ARRAY, ColumnElement, FromClause, Text, and_, any_, exists, func, literal

from interlock.contracts.transcript import Role
from interlock.core.attempts import AttemptStatus
from interlock.journal.tables import attempts, transcript
from interlock.text import clean

PENDING_ATTEMPT = (attempts.c.ending == AttemptStatus.PENDING.value) & ~attempts.c.cleared


def among(column: ColumnElement[Any], values: Iterable[str]) -> ColumnElement[bool]:
    """Like `in_`, but as one parameter, however many values there are."""
    return column == any_(literal(clean([*values]), ARRAY(Text)))


def same_call(one: FromClause, other: FromClause) -> ColumnElement[bool]:
    return and_(*(one.c[name] == other.c[name] for name in ("run_id", "step", "slot")))


def user_spoke_since(run_id: str, step: int) -> ColumnElement[bool]:
    said = transcript.c
    return exists().where(said.run_id == run_id, said.role == Role.USER.value, said.step >= step)


def named_lock(name: str | ColumnElement[str]) -> ColumnElement[Any]:
    """Selecting this waits for the lock, and holds it until the transaction ends."""
    return func.pg_advisory_xact_lock(func.hashtextextended(name, 0))
