"""The numbers that users set."""

import math
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from interlock.contracts.calls import Effect
from interlock.errors import DefinitionError

Duration = float | timedelta

_LONGEST = 3650 * 86400


def seconds(value: Duration) -> float:
    return value.total_seconds() if isinstance(value, timedelta) else float(value)


def check_duration(name: str, value: object, *, zero: bool = False) -> None:
    if isinstance(value, bool) or not isinstance(value, int | float | timedelta):
        raise DefinitionError(f"{name} must be seconds or a timedelta, not {value!r}.")
    if not 0 <= seconds(value) <= _LONGEST or not (zero or seconds(value)):
        least = "zero or more" if zero else "more than zero"
        raise DefinitionError(f"{name} must be {least}, and at most ten years, not {value!r}.")


def check_count(name: str, value: object, most: int = 10**9) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not 1 <= value <= most:
        raise DefinitionError(f"{name} must be a whole number from 1 to {most:,}, not {value!r}.")


def is_amount(value: object) -> bool:
    number = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    return number and (exact := Decimal(str(value))).is_finite() and 0 <= exact <= 10**20


def check_amount(name: str, value: object) -> None:
    if not is_amount(value):
        raise DefinitionError(f"{name} must be a number from 0 to 10**20, not {value!r}.")


@dataclass(frozen=True, kw_only=True)
class Retry:
    """How often a failed call is attempted, and how long Interlock waits between attempts.

    Each wait is a random time between zero and a ceiling, which doubles after each failure. It is
    never shorter than the `Retry-After` that the target asked for.

    Args:
        max_attempts: The number of attempts, including the first.
        initial: The ceiling of the first wait.
        max_delay: The highest that the ceiling gets.
    """

    max_attempts: int = 5
    initial: Duration = 0.5
    max_delay: Duration = 30

    def __post_init__(self) -> None:
        check_count("Retry.max_attempts", self.max_attempts)
        check_duration("Retry.initial", self.initial, zero=True)
        check_duration("Retry.max_delay", self.max_delay, zero=True)

    def delay(self, failures: int, jitter: float, retry_after: float | None = None) -> float:
        """Seconds to wait after that many failures, for a `jitter` drawn from [0, 1]."""
        ceiling = math.ldexp(seconds(self.initial), min(failures - 1, 60))
        return max(jitter * min(ceiling, seconds(self.max_delay)), retry_after or 0)


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The limits of each run of an agent. A run that parks waits for an operator.

    Args:
        max_steps: The number of steps after which the run parks as `limit_reached`. In a
            conversation they are counted from the last message.
        max_repairs: How many times in a row the model's calls of one tool may be rejected. The run
            then parks as `fixation`.
        max_stalls: How many steps in a row may only repeat earlier calls and get the same results.
            The run then parks as `no_progress`.
        max_result_chars: How much of a result the model is shown. Of a longer result it gets the
            beginning, and it can read the rest with the tool `read_more`.
        max_context_tokens: The size of a request above which old turns are left out of it. By
            default there is no such size.
        hook_timeout: How long a guard, a validator or an `instructions` function may take before
            the run parks as `hook_failed`. It also parks so if guards or `verify` hooks take nine
            minutes in all.
        blocked_for: How long a call waits while another run is making the same write. The run then
            parks as `blocked`.
        outage_wait: How long a call waits for a target or a model that is down, or for its turn
            under a tool's `max_concurrency` or `max_per_second`. The run then parks as
            `dependency_down` or `blocked`.
        approval_ttl: How long an approval, a confirmation or a sign-in is waited for. The model is
            then told `approval_expired` or `not_signed_in`.
        parked_for: How long a run may stay parked before it fails.
    """

    max_steps: int = 25
    max_repairs: int = 3
    max_stalls: int = 4
    max_result_chars: int = 20_000
    max_context_tokens: int | None = None
    hook_timeout: Duration = 10
    blocked_for: Duration = 20
    outage_wait: Duration = timedelta(hours=1)
    approval_ttl: Duration = timedelta(days=7)
    parked_for: Duration = timedelta(days=14)

    def __post_init__(self) -> None:
        for name in ("max_steps", "max_repairs", "max_stalls", "max_result_chars"):
            check_count(f"Limits.{name}", getattr(self, name))
        if self.max_context_tokens is not None:
            check_count("Limits.max_context_tokens", self.max_context_tokens)
        for name in ("hook_timeout", "blocked_for", "outage_wait", "approval_ttl", "parked_for"):
            check_duration(f"Limits.{name}", getattr(self, name))


@dataclass(frozen=True, kw_only=True)
class Policy:
    """How a tool or a model may be attempted. A model counts as a read."""

    dependency: str
    effect: Effect
    retry: Retry
    timeout: float
    key_ttl: float = 86400
    resend_after: float | None = None
    pending_for: float | None = None  # None if it always answers at once
    max_concurrency: int | None = None
    max_per_second: float | None = None
    per_tenant: bool = False

    def for_tenant(self, name: str, tenant: str) -> str:
        """What a breaker or a limit is kept under."""
        return f"{name}@{tenant}" if self.per_tenant else name
