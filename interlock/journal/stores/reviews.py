"""A client's request that a worker check a person's edit or result. Only workers have the tools.

It goes through the journal, because Temporal's history would keep its sensitive values, and
because a run that has ended has no workflow to ask.
"""

import json
import secrets
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, func, select

from interlock.contracts.verdicts import Question
from interlock.journal.stores import registry
from interlock.journal.tables import reviews, runs
from interlock.text import clean

# After this a worker that took a review up is presumed dead, and another takes it.
_LEASE = timedelta(seconds=20)
# Its client was killed, and it may hold sensitive values.
_ABANDONED = timedelta(minutes=5)
_ANY = select(reviews.c.id).limit(1)


@dataclass(frozen=True)
class Change:
    """What a person's decision would make of a call: new arguments, or a result. Both are JSON."""

    step: int
    slot: int
    raw: str | None = None
    result: str | None = None
    # Hidden values that no guardrail has passed. The person has not seen them, so cannot vouch.
    unseen: list[Any] = field(default_factory=list)
    early: bool = False  # the result may be of another call of that tool, so only its type counts


@dataclass(frozen=True)
class Finding:
    """A worker's answer."""

    refusal: str = ""  # an empty one accepts the change
    questions: list[Question] = field(default_factory=list)  # that the edited call raises


def ask(db: Connection, run_id: str, change: Change) -> str:
    id, text = secrets.token_hex(8), json.dumps(asdict(change))
    db.execute(reviews.insert().values(id=id, run_id=run_id, change=text, created_at=func.now()))
    return id


def can_be_answered(db: Connection, run_id: str) -> bool:
    found = select(runs.c.task_queue, runs.c.workflow_name).where(runs.c.id == run_id)
    return registry.reviews(db, *db.execute(found).one())


def any_asked(db: Connection) -> bool:
    return db.execute(_ANY).first() is not None


def take(db: Connection, task_queue: str, agents: Collection[str]) -> list[tuple[str, str, Change]]:
    """Those that wait, each with its id and its run's."""
    db.execute(reviews.delete().where(reviews.c.created_at < func.now() - _ABANDONED))
    free = reviews.c.taken_at.is_(None) | (reviews.c.taken_at < func.now() - _LEASE)
    served = (runs.c.task_queue == task_queue) & runs.c.workflow_name.in_(agents)
    mine = reviews.update().where(
        reviews.c.refusal.is_(None), free, runs.c.id == reviews.c.run_id, served
    )
    taken = db.execute(mine.values(taken_at=func.now()).returning(reviews))
    return [(row.id, row.run_id, Change(**json.loads(row.change))) for row in taken]


def answer(db: Connection, id: str, found: Finding | None) -> None:
    """None leaves it to another worker."""
    unanswered = reviews.update().where(reviews.c.id == id, reviews.c.refusal.is_(None))
    db.execute(unanswered.values(taken_at=None, **clean(asdict(found) if found else {})))


def finding(db: Connection, id: str) -> Finding | None:
    answered = select(reviews).where(reviews.c.id == id, reviews.c.refusal.is_not(None))
    row = db.execute(answered).first()
    return Finding(row.refusal, row.questions or []) if row else None


def forget(db: Connection, id: str) -> None:
    db.execute(reviews.delete().where(reviews.c.id == id))
