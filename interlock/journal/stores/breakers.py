"""The `breakers` table. Only a dependency that has failed has a row."""

from dataclasses import fields

from sqlalchemy import bindparam, select
from sqlalchemy.dialects.postgresql import insert

from interlock.core.breaker import Breaker
from interlock.core.policy import Policy
from interlock.journal.tables import breakers
from interlock.journal.transaction import RunTransaction

_READ = select(*(breakers.c[field.name] for field in fields(Breaker))).where(
    breakers.c.name == bindparam("of")
)


def read(run: RunTransaction, policy: Policy) -> Breaker:
    if policy.dependency not in run.row.unhealthy:
        return Breaker()
    return Breaker(*run.read(_READ, of=policy.dependency)[0])


def lock(run: RunTransaction, policy: Policy) -> Breaker:
    run.lock().execute(insert(breakers).values(name=policy.dependency).on_conflict_do_nothing())
    return Breaker(*run.lock().execute(_READ.with_for_update(), {"of": policy.dependency}).one())


def save(run: RunTransaction, policy: Policy, breaker: Breaker, **more: str) -> None:
    mine = breakers.c.name == policy.dependency
    run.lock().execute(breakers.update().where(mine).values(**vars(breaker), **more))
