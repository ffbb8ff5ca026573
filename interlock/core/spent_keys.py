"""Whether a target would replay a failure under a key, as Stripe does."""

from collections.abc import Sequence

from interlock.core.attempts import AFTER_PENDING, PARTIAL, Attempt, AttemptStatus, doubtful

# Given before a target looks at the key, or while another request holds it.
_NOT_STORED = (401, 403, 407, 408, 409, 423, 425, 429, 499)
# Also the answer to a key that is known with another body, whose first request may have landed.
_OR_A_MISMATCH = (400, 422)


def is_spent(tried: Sequence[Attempt]) -> bool:
    """Whether the target itself failed this key, and the write was then declared not applied.

    In any other case the old key stays, and still protects if that declaration was wrong.
    """
    if doubtful(tried) or any(attempt.ending is AttemptStatus.OK for attempt in tried):
        return False
    if any(PARTIAL in (attempt.error or {}) for attempt in tried):
        return False  # a new key would repeat the requests that had succeeded
    if any(AFTER_PENDING in (attempt.error or {}) for attempt in tried):
        return True  # the key would only name the rejected request again
    statuses = [(attempt.error or {}).get("status") or 0 for attempt in tried]
    for attempt, status in zip(tried, statuses, strict=True):
        if status in _OR_A_MISMATCH and any(other != status for other in statuses):
            continue
        # Any other 5xx may be a gateway's, and say nothing of what the target did.
        if attempt.cleared and 400 <= status <= 500 and status not in _NOT_STORED:
            return True
    return False
