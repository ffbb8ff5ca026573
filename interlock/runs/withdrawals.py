"""What an interrupt takes back from one run: all but the calls that have begun."""

from interlock.contracts.calls import Call
from interlock.core.attempts import AttemptError, AttemptStatus
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import RunTransaction, model_key
from interlock.runs import approvals, attempts

STOPPED = "The user interrupted the conversation."
_WITHDRAWN = {
    "status": "withdrawn",
    "message": "The user interrupted before this was carried out, so it changed nothing.",
}
_GIVEN_UP = AttemptError(AttemptStatus.LOST, {"message": STOPPED})


def has_begun(run: RunTransaction, call: Call) -> bool:
    """Then the model must hear its true outcome. A read in flight can simply be dropped."""
    if call.key is None:
        return False
    delegated = any(x.stays_open and not x.ending for x in attempt_rows.load(run, call.key))
    settled = call.has_result or attempts.was_refused(run, call)
    return delegated or settled or attempts.in_doubt(run, call)


def withdraw(run: RunTransaction) -> None:
    attempts.mark_lost(run, model_key(run), _GIVEN_UP)
    approvals.withdraw(run)
    for call in run.open_calls():
        if not has_begun(run, call):
            if call.key:
                attempts.mark_lost(run, call.key, _GIVEN_UP)
            run.answer(call, _WITHDRAWN)
