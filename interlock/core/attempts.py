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


class AttemptStatus(StrEnum):
    OK = auto()
    PENDING = auto()  # accepted; the outcome comes later, and is waited for until `retry_at`
    REJECTED = auto()  # ToolError
    UNAVAILABLE = auto()  # Unavailable
    UNSENT = auto()  # the worker was fenced off before it called the tool, or NeedsAuthorization
    TRANSIENT = auto()  # connection error, 408, 409, 429, 5xx
    TIMEOUT = auto()
    LOST = auto()  # the worker died or stalled
    TOO_LONG = auto()  # the model refused the transcript, which has been compacted since
    CLIENT_ERROR = auto()  # any other 4xx but 401 and 403
    BROKEN = auto()  # 401, 403, any other exception


NO_EFFECT = frozenset({AttemptStatus.REJECTED, AttemptStatus.UNAVAILABLE, AttemptStatus.UNSENT})
OUTAGE = frozenset({AttemptStatus.UNAVAILABLE, AttemptStatus.TRANSIENT, AttemptStatus.TIMEOUT})
RETRYABLE = OUTAGE | {AttemptStatus.LOST, AttemptStatus.UNSENT, AttemptStatus.TOO_LONG}
# The tool or its target may yet report a late ending.
UNFINISHED = frozenset({None, AttemptStatus.TIMEOUT, AttemptStatus.LOST, AttemptStatus.PENDING})
# In the error of a blocking tool's timeout, until its thread reports how it ended.
RUNNING = "still_running"
# In the error of a call that froze its worker, which must not happen again.
FROZE = "froze_the_worker"
# In the error of a tool that made several requests, of which an earlier one may have been applied.
PARTIAL = "after_another_request"
# In the error of a tool that raised Abandon.
ABANDONED = "abandoned"
# In the error of a request that was accepted and rejected later.
AFTER_PENDING = "after_pending"
# In the error of an attempt that a look-up rejected before its tool had reported.
UNREPORTED = "unreported"
# In an error whose message was too long for events and for the model.
FULL_MESSAGE = "full_message"
# In the error of a call whose user must sign in: the address, which only they are shown.
SIGN_IN = "sign_in"
# Begins the token of an attempt that outlasts its activity. Stored attempts have this spelling.
STAYS_OPEN = "child:"


@dataclass(frozen=True)
class AttemptError:
    """How an attempt went wrong. `error` is redacted, and never reaches a model or Temporal."""

    ending: AttemptStatus
    error: dict[str, Any]
    retry_after: float | None = None

    @property
    def without_traceback(self) -> dict[str, Any]:
        return {
            k: v for k, v in self.error.items() if k not in ("traceback", FULL_MESSAGE, SIGN_IN)
        }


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
    ending: AttemptStatus | None = None
    error: dict[str, Any] | None = None
    counted: bool = True  # False during an outage, which uses no attempts
    cleared: bool = False  # found not to have been applied, by an operator or by `reconcile`
    dependency: str | None = None

    @property
    def stays_open(self) -> bool:
        return self.token.startswith(STAYS_OPEN)


class RetryDecision(Enum):
    SEND = auto()
    BACK_OFF = auto()
    BUSY = auto()  # an attempt is in flight
    PENDING = auto()
    FEEDBACK = auto()
    UNKNOWN = auto()
    EXHAUSTED = auto()
    BROKEN = auto()


def doubtful(attempts: Sequence[Attempt]) -> list[Attempt]:
    """The attempts of a write that may have landed without our knowing."""
    return [
        attempt
        for attempt in attempts
        if not attempt.cleared
        and attempt.ending not in NO_EFFECT
        and attempt.ending != AttemptStatus.OK
    ]


def accepted(attempts: Sequence[Attempt]) -> Attempt | None:
    """The latest attempt whose target has promised an outcome."""
    promised = (each for each in reversed(attempts) if each.ending is AttemptStatus.PENDING)
    return next((each for each in promised if not each.cleared), None)


def may_resend(policy: Policy, attempts: Sequence[Attempt], now: datetime) -> bool:
    """Whether the target would still recognise the key, when one more attempt reached it."""
    age = (now - attempts[0].started_at).total_seconds()
    return policy.effect == "idempotent" and age + policy.timeout < policy.key_ttl


def still_running(attempts: Sequence[Attempt]) -> bool:
    """Then a request may not even have been sent yet, and no time makes "not found" a proof."""
    return any(RUNNING in (attempt.error or {}) for attempt in doubtful(attempts))


def froze(attempts: Sequence[Attempt]) -> Attempt | None:
    """It reports that late, when other attempts may have followed it."""
    return next((attempt for attempt in attempts if FROZE in (attempt.error or {})), None)


def settled_at(attempts: Sequence[Attempt], resend_after: float) -> datetime:
    """When no doubtful attempt can land any more. A lost worker may send until its deadline."""
    return timedelta(seconds=resend_after) + max(
        attempt.ended_at
        if attempt.ended_at and attempt.ending not in UNFINISHED
        else max(attempt.deadline, attempt.ended_at or attempt.deadline)
        for attempt in doubtful(attempts)
    )


def plan(
    policy: Policy, attempts: Sequence[Attempt], generation: int, now: datetime
) -> RetryDecision:
    """Decide what to do about a call that has no result yet."""
    if any(attempt.ending is None for attempt in attempts):
        return RetryDecision.BUSY
    mine = [attempt for attempt in attempts if attempt.generation == generation]
    if (pending := accepted(attempts)) and backoff_left(pending, now):
        return RetryDecision.PENDING
    if accepted(mine):  # only an operator may have it sent again
        return RetryDecision.UNKNOWN
    last = mine[-1] if mine and not mine[-1].cleared else None
    retryable = last is None or (last.ending in RETRYABLE and not froze(mine))

    # Checked first: after an attempt that may have landed, a rejection proves nothing.
    if policy.effect != "read" and doubtful(attempts):
        if not (retryable and may_resend(policy, attempts, now)):
            return RetryDecision.UNKNOWN
    elif last and not retryable:
        answered = last.ending in (AttemptStatus.REJECTED, AttemptStatus.CLIENT_ERROR)
        return RetryDecision.FEEDBACK if answered else RetryDecision.BROKEN

    if sum(attempt.counted for attempt in mine) >= policy.retry.max_attempts:
        return RetryDecision.EXHAUSTED
    if mine and (pause := backoff_left(mine[-1], now)):
        asked_too_much = pause > max(MAX_RETRY_AFTER, policy.retry.delay(len(mine), 1))
        return RetryDecision.EXHAUSTED if asked_too_much else RetryDecision.BACK_OFF
    return RetryDecision.SEND


def available_models(
    dependencies: Sequence[str], attempts: Sequence[Attempt], now: datetime
) -> list[str]:
    """Those of an agent's models that may be asked now: the least failed first, else in order."""
    failed = [attempt for attempt in attempts if attempt.ending in OUTAGE]
    failures = Counter(attempt.dependency for attempt in failed)
    resting = {attempt.dependency for attempt in failed if backoff_left(attempt, now)}
    return sorted((name for name in dependencies if name not in resting), key=failures.__getitem__)


def backoff_left(attempt: Attempt, now: datetime) -> float:
    return max((attempt.retry_at - now).total_seconds(), 0) if attempt.retry_at else 0


@dataclass(frozen=True)
class Wait:
    seconds: float
    why: str
    outage: bool = False
