"""What may follow the attempts made so far: the error table, as one function."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, StrEnum, auto
from typing import Any

from interlock.core.policy import Policy

# A target that asks for a longer pause than this gets no more attempts without an operator.
MAX_RETRY_AFTER = 3600


class Ending(StrEnum):
    OK = auto()
    REJECTED = auto()  # ToolError
    UNAVAILABLE = auto()  # Unavailable
    UNSENT = auto()  # the worker was fenced off before it called the tool
    TRANSIENT = auto()  # connection error, 408, 409, 429, 5xx
    TIMEOUT = auto()
    LOST = auto()  # the worker died or stalled
    TOO_LONG = auto()  # the model refused the transcript, which has been compacted since
    CLIENT_ERROR = auto()  # any other 4xx but 401 and 403
    BROKEN = auto()  # 401, 403, any other exception


NO_EFFECT = frozenset({Ending.REJECTED, Ending.UNAVAILABLE, Ending.UNSENT})
OUTAGE = frozenset({Ending.UNAVAILABLE, Ending.TRANSIENT, Ending.TIMEOUT})
RETRYABLE = OUTAGE | {Ending.LOST, Ending.UNSENT, Ending.TOO_LONG}
# The tool may be running still, and report a late ending.
UNFINISHED = frozenset({None, Ending.TIMEOUT, Ending.LOST})
# In the error of a blocking tool's timeout, until its thread reports how it ended.
RUNNING = "still_running"


@dataclass(frozen=True)
class Fault:
    """How an attempt went wrong. `error` is redacted, and never reaches a model or Temporal."""

    ending: Ending
    error: dict[str, Any]
    retry_after: float | None = None

    @property
    def gist(self) -> dict[str, Any]:
        return {name: value for name, value in self.error.items() if name != "traceback"}


@dataclass
class Attempt:
    token: str  # the fencing token: only its holder can end this attempt
    key: str
    number: int
    generation: int
    tool: str | None
    worker: str
    dispatched_at: datetime  # by Temporal's clock, to tell a stale task from its successor
    started_at: datetime
    deadline: datetime
    ended_at: datetime | None = None
    retry_at: datetime | None = None
    ending: Ending | None = None
    error: dict[str, Any] | None = None
    counted: bool = True  # False during an outage, which uses no attempts
    cleared: bool = False  # found not to have been applied, by an operator or by `reconcile`
    dependency: str | None = None


class Next(Enum):
    SEND = auto()
    BACK_OFF = auto()
    BUSY = auto()  # an attempt is in flight
    FEEDBACK = auto()
    UNKNOWN = auto()
    EXHAUSTED = auto()
    BROKEN = auto()


def doubtful(attempts: Sequence[Attempt]) -> list[Attempt]:
    """The attempts of a write that may have landed without our knowing."""
    return [
        attempt
        for attempt in attempts
        if not attempt.cleared and attempt.ending not in NO_EFFECT and attempt.ending != Ending.OK
    ]


def may_resend(policy: Policy, attempts: Sequence[Attempt], now: datetime) -> bool:
    """Whether the target would still recognise the key, when one more attempt reached it."""
    age = (now - attempts[0].started_at).total_seconds()
    return policy.effect == "idempotent" and age + policy.timeout < policy.key_ttl


def still_running(attempts: Sequence[Attempt]) -> bool:
    """Then a request may not even have been sent yet, and no time makes "not found" a proof."""
    return any(RUNNING in (attempt.error or {}) for attempt in doubtful(attempts))


def settled_at(attempts: Sequence[Attempt], resend_after: float) -> datetime:
    """When no doubtful attempt can land any more. A lost worker may send until its deadline."""
    return timedelta(seconds=resend_after) + max(
        attempt.ended_at
        if attempt.ended_at and attempt.ending not in UNFINISHED
        else max(attempt.deadline, attempt.ended_at or attempt.deadline)
        for attempt in doubtful(attempts)
    )


def plan(policy: Policy, attempts: Sequence[Attempt], generation: int, now: datetime) -> Next:
    """Decide what to do about a call that has no result yet."""
    if any(attempt.ending is None for attempt in attempts):
        return Next.BUSY
    mine = [attempt for attempt in attempts if attempt.generation == generation]
    last = mine[-1] if mine and not mine[-1].cleared else None
    retryable = last is None or last.ending in RETRYABLE

    # Checked first: after an attempt that may have landed, a rejection proves nothing.
    if policy.effect != "read" and doubtful(attempts):
        if not (retryable and may_resend(policy, attempts, now)):
            return Next.UNKNOWN
    elif last and not retryable:
        answered = last.ending in (Ending.REJECTED, Ending.CLIENT_ERROR)
        return Next.FEEDBACK if answered else Next.BROKEN

    if sum(attempt.counted for attempt in mine) >= policy.retry.max_attempts:
        return Next.EXHAUSTED
    if mine and (pause := backoff_left(mine[-1], now)):
        asked_too_much = pause > max(MAX_RETRY_AFTER, policy.retry.delay(len(mine), 1))
        return Next.EXHAUSTED if asked_too_much else Next.BACK_OFF
    return Next.SEND


def rested(dependencies: Sequence[str], attempts: Sequence[Attempt], now: datetime) -> list[str]:
    """Those of an agent's models that may be asked now: the least failed first, else in order."""
    failed = [attempt for attempt in attempts if attempt.ending in OUTAGE]
    failures = Counter(attempt.dependency for attempt in failed)
    resting = {attempt.dependency for attempt in failed if backoff_left(attempt, now)}
    return sorted((name for name in dependencies if name not in resting), key=failures.__getitem__)


def backoff_left(attempt: Attempt, now: datetime) -> float:
    return max((attempt.retry_at - now).total_seconds(), 0) if attempt.retry_at else 0
