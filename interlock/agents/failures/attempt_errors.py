"""Turning exceptions into facts that are safe to store."""

import traceback
from typing import Any

from interlock.agents import hooks
from interlock.agents.failures import classification, http, unsent
from interlock.agents.hooks import Overran
from interlock.core.attempts import (
    ABANDONED,
    FULL_MESSAGE,
    RUNNING,
    SIGN_IN,
    AttemptError,
    AttemptStatus,
)
from interlock.errors import Abandon, NeedsAuthorization
from interlock.masking.redaction import redact
from interlock.text import clip

_CALLERS = (hooks.__file__, unsent.__file__)


def summary(error: BaseException) -> str:
    return clip(redact("".join(traceback.format_exception_only(error)).strip()), 2000)


def describe(error: BaseException) -> dict[str, Any]:
    trace = traceback.TracebackException.from_exception(error, limit=-12)
    ours = [n for n, frame in enumerate(trace.stack[:-1], 1) if frame.filename in _CALLERS]
    del trace.stack[: max(ours, default=0)]  # how we got to the user's code says nothing
    # Piece by piece, so that a huge message cannot crowd out the frames.
    pieces = [clip(redact(piece), 2000) for piece in trace.format()]
    return {"type": type(error).__name__, **_message(error), "traceback": "".join(pieces)[-8000:]}


def _message(error: BaseException) -> dict[str, str]:
    try:
        full = redact(str(error))
    except Exception:
        full = ""
    short = clip(full, 2000)
    return {"message": short} | ({FULL_MESSAGE: full} if short != full else {})


def from_tool(error: BaseException, *, writes: bool = True) -> AttemptError:
    if isinstance(error, Overran):
        about = {"type": "Timeout", "message": str(error)}
        return AttemptError(
            AttemptStatus.TIMEOUT, about | {RUNNING: True} if error.running else about
        )
    if isinstance(error, http.StatusError) and error.refusal and not writes:
        error = error.refusal.with_traceback(error.__traceback__)
    failure = classification.classify(error)
    described = describe(error) | ({"status": failure.status} if failure.status else {})
    if isinstance(failure.refusal, NeedsAuthorization):
        return AttemptError(AttemptStatus.UNSENT, described | {SIGN_IN: failure.refusal.url})
    if failure.retryable:
        ending = AttemptStatus.UNAVAILABLE if failure.refusal else AttemptStatus.TRANSIENT
        return AttemptError(ending, described, failure.retry_after)
    if failure.refusal:  # the model is shown the message of a rejection
        described.pop(FULL_MESSAGE, None)
        described |= _message(failure.refusal)
        if isinstance(failure.refusal, Abandon):
            described[ABANDONED] = True
        return AttemptError(AttemptStatus.REJECTED, described)
    if failure.kind == "rejected" and failure.status:
        return AttemptError(AttemptStatus.CLIENT_ERROR, described)
    if failure.kind == "rejected" and not writes:
        return AttemptError(
            AttemptStatus.REJECTED, described | {"message": "The request was rejected."}
        )
    return AttemptError(AttemptStatus.BROKEN, described)
