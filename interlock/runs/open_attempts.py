"""An attempt that stays open after its activity has returned, and that someone else ends later.

It holds its claim and its quotas, and no worker. It is a sub-agent's run, which has no ending until
then, or a request that its target has accepted, which is `pending` until then.
"""

import uuid
from typing import NamedTuple

from interlock.contracts.calls import Call, key_of
from interlock.core.attempts import STAYS_OPEN, Attempt, AttemptError
from interlock.core.policy import Policy, Retry
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import results


class OpenAttempt(NamedTuple):
    call: Call
    attempt: Attempt


def new_token() -> str:
    return STAYS_OPEN + uuid.uuid4().hex


def of(run: RunTransaction) -> list[OpenAttempt]:
    """Those of its sub-agents."""
    calls = [call for call in run.open_calls() if call.key and not call.has_result]
    attempt_rows.load_all(run, [key_of(call) for call in calls])
    return [
        OpenAttempt(call, attempt)
        for call in calls
        for attempt in attempt_rows.load(run, key_of(call))
        if attempt.ending is None and attempt.stays_open
    ]


def end(run: RunTransaction, found: OpenAttempt, outcome: str | AttemptError) -> None:
    """`outcome` is the result as JSON, or the error."""
    results.save(run, found.call, found.attempt.token, policy_of(found), outcome)


def policy_of(found: OpenAttempt) -> Policy:
    """All that is known of it where the agent's definition is not at hand."""
    dependency, effect = found.attempt.dependency or "", found.call.attempted_as
    return Policy(dependency=dependency, effect=effect, retry=Retry(), timeout=0)
