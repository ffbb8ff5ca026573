"""Turning exceptions into facts that are safe to store."""

import traceback
from typing import Any, TypeVar

from interlock.agents import hooks, http
from interlock.agents.hooks import Overran
from interlock.agents.model import is_too_long, is_transient_error
from interlock.core.attempts import RUNNING, Ending, Fault
from interlock.core.errors import ToolError, Unavailable
from interlock.core.machine import Reason
from interlock.core.text import clip
from interlock.guardrails.redaction import redact
from interlock.journal.calls import Call
from interlock.journal.dead_letters import Trouble

T = TypeVar("T")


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
        self.trouble = Trouble(detail, call, error)


class Later(Exception):
    """Raised inside an activity: Temporal is to run it again. The message goes into history."""

    def __init__(self, type: str, message: str, delay: float | None = None) -> None:
        super().__init__(message)
        self.type = type
        self.delay = delay


def unless_later(value: T | Later) -> T:
    """A transaction returns its Later, since raising it would undo what it has recorded."""
    if isinstance(value, Later):
        raise value
    return value


def summary(error: BaseException) -> str:
    return clip(redact("".join(traceback.format_exception_only(error)).strip()), 2000)


def describe(error: BaseException) -> dict[str, Any]:
    trace = traceback.TracebackException.from_exception(error, limit=-12)
    ours = [n for n, frame in enumerate(trace.stack[:-1], 1) if frame.filename == hooks.__file__]
    del trace.stack[: max(ours, default=0)]  # how we got to the user's code says nothing
    # Piece by piece, so that a huge message cannot crowd out the frames.
    pieces = [clip(redact(piece), 2000) for piece in trace.format()]
    try:
        message = str(error)
    except Exception:
        message = ""
    return {
        "type": type(error).__name__,
        "message": clip(redact(message), 2000),
        "traceback": "".join(pieces)[-8000:],
    }


def of_tool(error: BaseException) -> Fault:
    response = http.response_of(error)
    status = http.status_of(response)
    described = describe(error) | ({"status": status} if status else {})
    if isinstance(error, ToolError):
        return Fault(Ending.REJECTED, described)
    if isinstance(error, Unavailable):
        return Fault(Ending.UNAVAILABLE, described, _seconds(error.retry_after))
    if isinstance(error, Overran):
        about = {"type": "Timeout", "message": str(error)}
        return Fault(Ending.TIMEOUT, about | {RUNNING: True} if error.running else about)
    if http.is_transient(status) if status else http.is_connection_error(error):
        return Fault(Ending.TRANSIENT, described, http.retry_after(response))
    if status and status >= 400 and status not in (401, 403):
        return Fault(Ending.CLIENT_ERROR, described)
    return Fault(Ending.BROKEN, described)


def of_model(error: BaseException) -> Fault:
    status = http.status_of(error)
    described = describe(error) | ({"status": status} if status else {})
    if is_too_long(error):
        return Fault(Ending.TOO_LONG, described)
    if not is_transient_error(error):
        return Fault(Ending.BROKEN, described)
    return Fault(Ending.TRANSIENT, described, _seconds(getattr(error, "retry_after", None)))


def _seconds(value: object) -> float | None:
    # Often passed on straight from a header, as text.
    try:
        seconds = float(str(value))
    except ValueError:
        return None
    return seconds if seconds >= 0 else None
