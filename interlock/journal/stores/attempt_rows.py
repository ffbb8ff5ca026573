"""The `attempts` table."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any

from sqlalchemy import (
    Connection,
    Exists,
    ScalarSelect,
    bindparam,
    exists,
    func,
    literal_column,
    select,
)

from interlock.contracts.dry_runs import SIMULATION
from interlock.core.attempts import (
    RUNNING,
    SIGN_IN,
    Attempt,
    AttemptStatus,
)
from interlock.journal.tables import attempts, calls
from interlock.journal.transaction import RunTransaction

COLUMNS = [attempts.c[field.name] for field in fields(Attempt)]
_LOAD = (
    select(*COLUMNS)
    .where(
        attempts.c.run_id == bindparam("run"), attempts.c.key.in_(bindparam("of", expanding=True))
    )
    .order_by(attempts.c.number)
)
_ENDED_AT_A_CALL = (
    attempts.c.run_id == calls.c.run_id,
    attempts.c.key == calls.c.key,
    attempts.c.ending.is_not(None),
)


def load(run: RunTransaction, key: str) -> list[Attempt]:
    load_all(run, [key])
    return run.attempts[key]


def load_all(run: RunTransaction, keys: Sequence[str]) -> None:
    """In one statement."""
    if missing := [key for key in keys if key not in run.attempts]:
        rows = run.read(_LOAD, run=run.id, of=missing)
        run.attempts |= {key: [] for key in missing}
        for row in rows:
            run.attempts[row.key].append(attempt_of(row))


def attempt_of(row: Sequence[Any]) -> Attempt:
    attempt = Attempt(*row)
    attempt.ending = attempt.ending and AttemptStatus(attempt.ending)
    return attempt


def numbers(db: Connection, run_id: str, key: str) -> list[int]:
    """Of the attempts under a key of any run."""
    query = select(attempts.c.number).where(attempts.c.run_id == run_id, attempts.c.key == key)
    return list(db.scalars(query))


def sign_in_address() -> ScalarSelect[Any]:
    """Where the user must sign in, if the latest attempt that has ended at a call says so."""
    query = select(attempts.c.error[SIGN_IN].astext).where(*_ENDED_AT_A_CALL).correlate(calls)
    return query.order_by(attempts.c.number.desc()).limit(1).scalar_subquery()


def asked_to_sign_in() -> Exists:
    return exists().where(*_ENDED_AT_A_CALL, attempts.c.error.has_key(SIGN_IN)).correlate(calls)


def save(run: RunTransaction, attempt: Attempt, **changes: Any) -> None:
    vars(attempt).update(changes)
    run.stage("attempts", attempt.token, vars(attempt))


def counted_since_progress(run: RunTransaction, tool: str) -> int:
    """Under any key. Nothing else is attempted while a write is."""
    query = select(func.count()).where(
        attempts.c.run_id == run.id,
        attempts.c.tool == tool,
        attempts.c.counted,
        attempts.c.generation == run.state.generation,
        attempts.c.started_at >= run.loaded.progress_at,
    )
    [(count,)] = run.read(query)
    return int(count)


def running(run: RunTransaction, tool: str, due_after: datetime, dependency: str | None) -> int:
    """Of any run, with this dependency or else with any."""
    # With the key written out, so that it matches the index.
    overdue = attempts.c.error.has_key(literal_column(f"'{RUNNING}'"))
    query = select(func.count()).where(
        attempts.c.ending.is_(None) | overdue,
        attempts.c.tool == tool,
        attempts.c.deadline > due_after,
        attempts.c.dependency.is_distinct_from(SIMULATION),
    )
    if dependency:
        query = query.where(attempts.c.dependency == dependency)
    return run.lock().execute(query).scalar_one()


def keep_place(db: Connection, token: str) -> None:
    """Say that an attempt's function still runs, so that it counts towards `max_concurrency`."""
    later = func.greatest(attempts.c.deadline, func.now())
    db.execute(attempts.update().where(attempts.c.token == token).values(deadline=later))
