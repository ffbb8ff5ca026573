"""What may hold an attempt back, across all workers: a breaker, a rate, a concurrency limit."""

import random
from datetime import timedelta

from interlock.core.attempts import OUTAGE, Attempt, AttemptError, AttemptStatus, Wait
from interlock.core.policy import Limits, Policy, seconds
from interlock.journal.stores import attempt_rows, breakers, throttles
from interlock.journal.transaction import RunTransaction

_BAD_CREDENTIAL = (401, 403)

# For how long past its deadline an attempt keeps its place, in case its worker has died.
LEASE = timedelta(seconds=10)


def admit(
    run: RunTransaction, policy: Policy, limits: Limits, tool: str | None, token: str
) -> Wait | None:
    """Take a place for an attempt that starts in this transaction, or say how long to wait."""
    throttled = tool and (policy.max_concurrency or policy.max_per_second)
    if tool and throttled and (delay := _throttle(run, policy, tool)):
        return delay
    # Healthy traffic only reads the breaker's row, so it never queues on it.
    seen = breakers.read(run, policy)
    if seen.restricts(run.now) and seen.covers(run.principal.tenant) and not run.row.dry_run:
        breaker = breakers.lock(run, policy)
        down = breaker.opened_at is not None
        if down and wait_left(run, limits) <= 0:  # probes use no attempts, so this is their bound
            return Wait(0, "breaker open", down)
        if wait := breaker.admit(token, policy.timeout, run.now, random.random()):
            return Wait(wait, "breaker open" if down else "recovering", down)
        breakers.save(run, policy, breaker)
    if tool and policy.max_per_second:
        name = policy.for_tenant(tool, run.principal.tenant)
        throttles.put_off(run, name, run.now + timedelta(seconds=1 / policy.max_per_second))
    return None


def wait_left(run: RunTransaction, limits: Limits) -> float:
    """For how many more seconds the run may be held back."""
    waited: timedelta = run.now - run.loaded.progress_at
    return seconds(limits.outage_wait) - waited.total_seconds()


def report(
    run: RunTransaction, policy: Policy, attempt: Attempt, fault: AttemptError | None = None
) -> bool:
    """Tell the breaker how an attempt ended. True if it met an outage, and so does not count."""
    if run.row.dry_run:  # trying a change, perhaps with a wrong key, must hold up no real run
        return False
    ending, retry_after = (fault.ending, fault.retry_after) if fault else (AttemptStatus.OK, None)
    if fault and fault.error.get("status") in _BAD_CREDENTIAL:
        ending = AttemptStatus.REJECTED  # the dependency is up
    seen, tenant = breakers.read(run, policy), run.principal.tenant
    if not (ending in OUTAGE or seen.heeds_success(tenant)):
        return False
    breaker = breakers.lock(run, policy)
    was_open = breaker.opened_at is not None
    call = f"{run.id} {attempt.key}"
    breaker.note(call, attempt.token, ending, run.now, retry_after or 0, tenant)
    opener = {"task_queue": run.row.task_queue, "agent": run.state.config.agent}
    breakers.save(run, policy, breaker, **({} if was_open else opener))
    return ending in OUTAGE and breaker.opened_at is not None and breaker.covers(tenant)


def _throttle(run: RunTransaction, policy: Policy, tool: str) -> Wait | None:
    next_at = throttles.lock(run, policy.for_tenant(tool, run.principal.tenant))
    if policy.max_per_second and next_at and next_at > run.now:
        return Wait((next_at - run.now).total_seconds(), "rate limit")
    limit, among = policy.max_concurrency, policy.dependency if policy.per_tenant else None
    if limit and attempt_rows.running(run, tool, run.now - LEASE, among) >= limit:
        return Wait(0.05, "concurrency limit")
    return None
