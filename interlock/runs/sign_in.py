"""A call that waits for its user to sign in. Its latest attempt has the address."""

from datetime import datetime, timedelta
from itertools import takewhile

from interlock.contracts.calls import Call, key_of
from interlock.contracts.machine import Reason, Waiting
from interlock.contracts.payloads import ActivityResult
from interlock.core.attempts import SIGN_IN
from interlock.core.interruptions import Park
from interlock.core.policy import Limits, seconds
from interlock.guardrails import feedback
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import attempts, waits

_LONGEST_PAUSE = 3600  # seconds


def asked_at(run: RunTransaction, call: Call) -> datetime | None:
    """When the user was first asked, if the call still waits for that."""
    tried = (
        x for x in attempt_rows.load(run, key_of(call)) if x.generation == run.state.generation
    )
    asking = [*takewhile(lambda x: SIGN_IN in (x.error or {}), reversed([*tried]))]
    return asking[-1].started_at if asking else None


def wait(run: RunTransaction, call: Call, since: datetime, limits: Limits) -> ActivityResult:
    """Look again soon at first, and less often as time passes."""
    until = _deadline(since, limits)
    pause = min(max((run.now - since).total_seconds() / 10, 1), _LONGEST_PAUSE)
    waiting = Waiting(kind="authorization", why=f"{call.tool} needs it", until=until)
    return waits.begin(run, waiting, min(pause, (until - run.now).total_seconds()))


def expire(run: RunTransaction, call: Call, limits: Limits) -> None:
    """Tell the model if the user has not signed in in time. Raises Park if it cannot be told."""
    since = None if call.has_result or call.answered else asked_at(run, call)
    if since is None or run.now < _deadline(since, limits):
        return
    if attempts.in_doubt(run, call) or run.state.config.undo_of:
        detail = (
            f"The user did not sign in for {call.tool} within Limits.approval_ttl. Retry the run "
            "once they have."
        )
        raise Park(Reason.BLOCKED, detail, call)
    run.answer(call, feedback.NOT_SIGNED_IN.feedback(run.state.config.max_repairs))


def _deadline(since: datetime, limits: Limits) -> datetime:
    return since + timedelta(seconds=seconds(limits.approval_ttl))
