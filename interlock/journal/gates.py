"""What may hold an attempt back, across all workers: a breaker, a rate, a concurrency limit."""

import random
from dataclasses import dataclass, fields
from datetime import timedelta

from sqlalchemy import bindparam, func, select
from sqlalchemy.dialects.postgresql import insert

from interlock.core.attempts import OUTAGE, Attempt, Ending
from interlock.core.breaker import Breaker
from interlock.core.policy import Limits, Policy, seconds
from interlock.journal.run import Run
from interlock.journal.tables import attempts, breakers, throttles

_READ = select(*(breakers.c[field.name] for field in fields(Breaker))).where(
    breakers.c.name == bindparam("of")
)


@dataclass(frozen=True)
class Pause:
    seconds: float
    why: str
    outage: bool = False


def enter(run: Run, policy: Policy, limits: Limits, tool: str | None, token: str) -> Pause | None:
    """Take a place for an attempt that starts in this transaction, or say how long to wait."""
    throttled = tool and (policy.max_concurrency or policy.max_per_second)
    if tool and throttled and (pause := _throttle(run, policy, tool)):
        return pause
    # Healthy traffic only reads the breaker's row, so it never queues on it.
    if _read(run, policy).restricts(run.now):
        breaker = _lock(run, policy)
        down = breaker.opened_at is not None
        if down and patience(run, limits) <= 0:  # probes use no attempts, so this is their bound
            return Pause(0, "breaker open", down)
        if wait := breaker.admit(token, policy.timeout, run.now, random.random()):
            return Pause(wait, "breaker open" if down else "recovering", down)
        _save(run, policy, breaker)
    if tool and policy.max_per_second:
        next_at = run.now + timedelta(seconds=1 / policy.max_per_second)
        run.db.execute(throttles.update().where(throttles.c.tool == tool).values(next_at=next_at))
    return None


def patience(run: Run, limits: Limits) -> float:
    """For how many more seconds the run may be held back."""
    waited: timedelta = run.now - run.row.progress_at
    return seconds(limits.outage_wait) - waited.total_seconds()


def leave(
    run: Run, policy: Policy, attempt: Attempt, ending: Ending, retry_after: float | None = None
) -> bool:
    """Tell the breaker how an attempt ended. True if it met an outage, and so does not count."""
    seen = _read(run, policy)
    if not (ending in OUTAGE or seen.failing):
        return False
    breaker = _lock(run, policy)
    was_open = breaker.opened_at is not None
    breaker.note(f"{run.id} {attempt.key}", attempt.token, ending, run.now, retry_after or 0)
    opener = {"task_queue": run.row.task_queue, "agent": run.state.terms.agent}
    _save(run, policy, breaker, **({} if was_open else opener))
    return ending in OUTAGE and breaker.opened_at is not None


def _throttle(run: Run, policy: Policy, tool: str) -> Pause | None:
    run.db.execute(insert(throttles).values(tool=tool).on_conflict_do_nothing())
    next_at = run.db.scalar(
        select(throttles.c.next_at).where(throttles.c.tool == tool).with_for_update()
    )
    if policy.max_per_second and next_at and next_at > run.now:
        return Pause((next_at - run.now).total_seconds(), "rate limit")
    if policy.max_concurrency:
        flying = select(func.count()).where(
            attempts.c.ending.is_(None), attempts.c.tool == tool, attempts.c.deadline > run.now
        )
        if run.db.execute(flying).scalar_one() >= policy.max_concurrency:
            return Pause(0.05, "concurrency limit")
    return None


def _read(run: Run, policy: Policy) -> Breaker:
    if policy.dependency not in run.row.troubled:
        return Breaker()
    return Breaker(*run.read(_READ, of=policy.dependency)[0])


def _lock(run: Run, policy: Policy) -> Breaker:
    run.db.execute(insert(breakers).values(name=policy.dependency).on_conflict_do_nothing())
    return Breaker(*run.db.execute(_READ.with_for_update(), {"of": policy.dependency}).one())


def _save(run: Run, policy: Policy, breaker: Breaker, **more: str) -> None:
    mine = breakers.c.name == policy.dependency
    run.db.execute(breakers.update().where(mine).values(**vars(breaker), **more))
