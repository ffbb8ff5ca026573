"""A call whose result comes later: what its tool returns, and what its target then sends."""

import hashlib
import json
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from pydantic import BaseModel

from interlock.contracts.events import DeliveryStatus
from interlock.text import clean

MAX_REFERENCE = 255


def as_reference(given: object) -> str:
    """Raises ValueError."""
    text = str(given) if isinstance(given, str | int) and not isinstance(given, bool) else ""
    if not text.strip() or len(text) > MAX_REFERENCE or text != clean(text):
        raise ValueError(
            "A reference must be the target's id for the request: a number, or text of 1 to "
            f"{MAX_REFERENCE} characters"
        )
    return text


@dataclass(frozen=True)
class Pending:
    """Returned by a tool: the target has accepted the request, and will name it by `reference`.

    With `poll_every`, the tool's `reconcile` hook is asked for the result at that pace.
    """

    reference: str | int  # the target's id for the request
    poll_every: float | timedelta | None = None  # how long to wait between two polls

    def __post_init__(self) -> None:
        as_reference(self.reference)
        if self.poll_seconds is not None and not 0 < self.poll_seconds < 10**9:
            raise ValueError("poll_every must be seconds or a timedelta, above zero.")

    @property
    def poll_seconds(self) -> float | None:
        """The value of `poll_every` in seconds."""
        every = self.poll_every
        return every.total_seconds() if isinstance(every, timedelta) else every


@dataclass(frozen=True)
class Rejected:
    """Returned by a `reconcile` hook: the pending request has failed for good, with no effect."""

    message: str  # why it failed, which the model is told


@dataclass(frozen=True)
class Delivery:
    """A target's word on a pending call: a `result` as JSON, or else why it was `rejected`."""

    tenant: str
    tool: str
    reference: str
    by: str
    result: str | None = None
    rejected: str = ""

    @property
    def digest(self) -> str:
        """Equal for two that say the same. The wording of a rejection does not count."""
        if self.result is None:
            return "rejected"
        text = json.dumps(json.loads(self.result), sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()


class Delivered(BaseModel):
    """What became of a result or a rejection that was given for a pending call."""

    # `settled` if the call now has its outcome, `repeated` if it already had this outcome,
    # `conflict` if it had another, and `early` if the outcome is kept until the tool has returned.
    status: DeliveryStatus | Literal["early"]
    run_id: str | None = None  # the call's run, unless the status is `early`
