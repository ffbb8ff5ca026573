"""The numbers that users set."""

import math
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Literal

from interlock.core.errors import DefinitionError

Duration = float | timedelta
Effect = Literal["read", "idempotent", "write"]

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
    """How often to try, and how long to wait between tries: exponential, with full jitter."""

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
    """The bounds of one run. docs/reference.md says what happens at each."""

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
    max_concurrency: int | None = None
    max_per_second: float | None = None
