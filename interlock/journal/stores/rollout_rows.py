"""The `rollouts` table."""

from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, func, select

from interlock.contracts.rollouts import Rollout
from interlock.journal.clauses import named_lock
from interlock.journal.tables import AnyRow, rollouts
from interlock.text import clean

_ALERT_AGAIN = timedelta(minutes=1)
_NEWEST_FIRST = select(rollouts).order_by(rollouts.c.id.desc())


def in_force(db: Connection, agent: str) -> AnyRow | None:
    return db.execute(_NEWEST_FIRST.filter_by(agent=agent).limit(1)).first()


def lock(db: Connection, agent: str) -> AnyRow | None:
    """The rollout in force, which nobody else can replace until this transaction ends."""
    db.execute(select(named_lock(f"interlock rollout {agent}")))
    return in_force(db, agent)


def add(db: Connection, **columns: Any) -> Rollout:
    added = rollouts.insert().values(**columns, alert_at=func.now()).returning(rollouts)
    return Rollout(**db.execute(added).one()._asdict())


def listed(db: Connection, agent: str | None, past: bool, limit: int) -> list[Rollout]:
    query = _NEWEST_FIRST if agent is None else _NEWEST_FIRST.filter_by(agent=clean(agent))
    if not past:
        latest = select(func.max(rollouts.c.id)).group_by(rollouts.c.agent)
        query = query.where(rollouts.c.id.in_(latest))
    return [Rollout(**row._asdict()) for row in db.execute(query.limit(limit))]


def note_test(db: Connection, id: int, tested: dict[str, int]) -> None:
    db.execute(rollouts.update().filter_by(id=id).values(tested=tested))


def take_alerts(db: Connection) -> list[AnyRow]:
    """If they are not marked as sent within a minute, any worker gets them again."""
    due = rollouts.update().where(rollouts.c.alert.is_not(None), rollouts.c.alert_at <= func.now())
    taken = due.values(alert_at=func.now() + _ALERT_AGAIN)
    return list(db.execute(taken.returning(*rollouts.c["id", "alert"])))


def alert_sent(db: Connection, id: int) -> None:
    db.execute(rollouts.update().filter_by(id=id).values(alert=None))
