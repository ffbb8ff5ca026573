"""What a dead letter says about the attempts of a call. `tool` is None for a model call."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from interlock.core.attempts import (
    MAX_RETRY_AFTER,
    PARTIAL,
    SIGN_IN,
    Attempt,
    AttemptStatus,
    accepted,
    backoff_left,
)

_TIMES = ("once", "twice", "three times", "four times", "five times")
# Each is a verb, and what follows the number of times.
_ENDINGS = {
    None: ("was still running", ""),
    AttemptStatus.OK: ("returned a result", ""),
    AttemptStatus.PENDING: ("returned Pending", ""),
    AttemptStatus.UNSENT: ("was not called", " because its worker was interrupted"),
    AttemptStatus.LOST: ("was cut off", " because its worker stopped or stalled"),
    AttemptStatus.TOO_LONG: ("rejected the conversation as too long", ""),
}


def exhausted(tool: str | None, attempts: Sequence[Attempt], now: datetime, in_doubt: bool) -> str:
    said = [_doubt(tool)] if in_doubt else []
    said.append(summary(tool, attempts))
    if backoff_left(attempts[-1], now) > MAX_RETRY_AFTER:
        said.append("The next attempt would have to wait for over an hour. Retry the run then.")
    elif all(each.ending is AttemptStatus.TIMEOUT for each in attempts):
        said.append("Retry the run when it answers again, or raise its timeout first.")
    else:
        said.append("Retry the run when the cause is gone.")
    return " ".join(said)


def not_retryable(tool: str | None, last: Attempt) -> str:
    return (
        f"{summary(tool, [last])} Another attempt would not help. Fix the cause, then retry "
        "the run."
    )


def unknown(tool: str | None, attempts: Sequence[Attempt], looks: Sequence[Attempt]) -> str:
    """`looks` are the calls of its reconcile hook."""
    advice = "Check the target, then say whether the call was applied."
    if any(PARTIAL in (each.error or {}) for each in attempts):
        cause = "The tool makes several requests, and an earlier one may have succeeded."
        advice = "If so, finish the call by hand and resolve it with its result."
    elif promised := accepted(attempts):
        cause = (
            f"It was {(promised.error or {}).get('message')}, and no result came within "
            "pending_for. A result that comes now still lets the run go on."
        )
    else:
        cause = f"{summary(tool, attempts)} That does not show whether the target applied it."
    said = [_doubt(tool), cause, advice]
    if looks and looks[-1].error:
        said.append(f"The tool's reconcile hook failed with {looks[-1].error['type']}.")
    return " ".join(said)


def summary(tool: str | None, attempts: Sequence[Attempt]) -> str:
    """How they ended. With fallbacks, each model that was asked has a sentence."""
    if tool:
        return _sentence(f"The tool {tool}", attempts)
    models = dict.fromkeys(each.dependency or "" for each in attempts)
    if len(models) == 1:
        return _sentence("The model", attempts)
    return " ".join(
        _sentence(
            f"The model {name.removeprefix('model:')}".rstrip(),
            [each for each in attempts if (each.dependency or "") == name],
        )
        for name in models
    )


def _doubt(tool: str | None) -> str:
    return f"The call to {tool or 'the model'} may or may not have been applied."


def _sentence(subject: str, attempts: Sequence[Attempt]) -> str:
    clauses = []
    for (verb, rest), count in Counter(map(_ending, attempts)).items():
        if len(attempts) == 1:
            clauses.append(f"{verb}{rest}")
        else:
            times = _TIMES[count - 1] if count <= len(_TIMES) else f"on {count} attempts"
            each = " each" if verb == "timed out" and count > 1 else ""
            clauses.append(f"{verb} {times}{rest and ','}{rest}{each}")
    *first, last = clauses
    comma = "; " if any("," in clause for clause in first) and len(first) > 1 else ", "
    return f"{subject} {comma.join([*first, f'and {last}']) if first else last}."


def _ending(attempt: Attempt) -> tuple[str, str]:
    error = attempt.error or {}
    if SIGN_IN in error:
        return "waited for its user to sign in", ""
    if attempt.ending in _ENDINGS:
        return _ENDINGS[attempt.ending]
    if attempt.ending is AttemptStatus.TIMEOUT:
        return "timed out", f" after {(attempt.deadline - attempt.started_at).total_seconds():g} s"
    if status := error.get("status"):
        return f"{'got' if attempt.tool else 'returned'} HTTP {status}", ""
    if kind := error.get("type"):
        return f"{'raised' if attempt.tool else 'failed with'} {kind}", ""
    return "gave no usable result", ""
