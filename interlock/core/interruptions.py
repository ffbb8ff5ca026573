"""The two ways in which an activity stops short: it parks its run, or is run again later."""

from dataclasses import dataclass
from typing import Any, TypeVar

from interlock.contracts.calls import Call
from interlock.contracts.machine import Reason
from interlock.core.budget import BudgetShortfall

T = TypeVar("T")


@dataclass(frozen=True)
class DeadLetterDetails:
    """What an operator is told, beyond the reason."""

    detail: str
    call: Call | None = None
    error: dict[str, Any] | None = None
    dependency: str | None = None
    budget: BudgetShortfall | None = None


class Park(Exception):
    """Raised inside an activity: the run cannot go on without an operator."""

    def __init__(
        self,
        reason: Reason,
        detail: str,
        call: Call | None = None,
        error: dict[str, Any] | None = None,
    ) -> None:
        self.reason = reason
        self.details = DeadLetterDetails(detail, call, error)


class RetryActivity(Exception):
    """Raised inside an activity: Temporal is to run it again. The message goes into history."""

    def __init__(self, type: str, message: str, delay: float | None = None) -> None:
        super().__init__(message)
        self.type = type
        self.delay = delay


def raise_if_retry(value: T | RetryActivity) -> T:
    """A transaction returns its RetryActivity, since raising it would undo what it has recorded."""
    if isinstance(value, RetryActivity):
        raise value
    return value
