"""Saving how a tool's attempt ended, however late its worker reports it."""

import json
from dataclasses import replace
from typing import Any

from interlock.contracts.calls import Call, key_of
from interlock.contracts.machine import Outcome, Phase, Reason, Trigger
from interlock.core.attempts import (
    NO_EFFECT,
    RUNNING,
    UNFINISHED,
    Attempt,
    AttemptError,
    AttemptStatus,
    may_resend,
)
from interlock.core.interruptions import DeadLetterDetails
from interlock.core.policy import Policy
from interlock.journal.stores import attempt_rows
from interlock.journal.tables import AnyRow
from interlock.journal.transaction import RunTransaction
from interlock.runs import (
    approvals,
    attempts,
    dead_letters,
    effects,
    sessions,
    throttling,
    transitions,
)
from interlock.runs.redrives import Decision, conclude
from interlock.text import brief


def save(
    run: RunTransaction, sent: Call, token: str, policy: Policy, outcome: str | AttemptError
) -> None:
    """`sent` is the call as it was sent, and `outcome` its result as JSON, or its fault."""
    find = attempts.find if isinstance(outcome, AttemptError) else attempts.reporting
    attempt = find(run, key_of(sent), token)
    ending = outcome.ending if isinstance(outcome, AttemptError) else AttemptStatus.OK
    if attempt is None or attempt.ending not in UNFINISHED or attempt.ending is ending:
        return  # saved before, by a commit whose acknowledgement was lost
    late, written_off = attempt.ending is not None, attempt.cleared
    call = run.calls(sent.step)[sent.slot]
    edited = call.key != sent.key
    if edited:
        call = replace(sent, answered=True)

    if isinstance(outcome, AttemptError):
        outage = not late and throttling.report(run, policy, attempt, outcome)
        attempts.fail(
            run, attempt, outcome, policy, not outage and ending is not AttemptStatus.UNSENT
        )
    else:
        if not late:
            throttling.report(run, policy, attempt)
        attempts.succeed(run, attempt, {"result": shown(run, call, outcome)})
        if written_off and call.writes:
            _landed_after_all(run, call, attempt, policy, outcome)
        if call.result is None:
            call.result, call.result_at = outcome, run.now
    effects.settle(run, call)
    if late and not edited:
        release(run, call)


def shown(run: RunTransaction, call: Call, result: str) -> Any:
    """A result as the audit has it."""
    return brief(run.masked_result(call, json.loads(result)))


def claim_again(run: RunTransaction, call: Call) -> bool:
    """Put a write back in the ledger. False if another has taken its identity since."""
    sessions.unsettle(run)
    if not (held := effects.claim(run, call)):
        effects.claim(run, replace(call, identity=None))
    return held


def note_stopped(run: RunTransaction, sent: Call, token: str) -> None:
    """A function that ran on past its timeout has ended, with nothing more to tell."""
    attempt = attempts.find(run, key_of(sent), token)
    if attempt and attempt.error and RUNNING in attempt.error:
        run.require_exact_time()
        error = {name: value for name, value in attempt.error.items() if name != RUNNING}
        attempt_rows.save(run, attempt, error=error, ended_at=run.now)


def _landed_after_all(
    run: RunTransaction, call: Call, attempt: Attempt, policy: Policy, result: str
) -> None:
    """A write that was declared not applied has been. Alarm if anything has relied on that."""
    tried = attempt_rows.load(run, attempt.key)
    resent = any(a is not attempt and not a.cleared and a.ending not in NO_EFFECT for a in tried)
    moved_on = call.answered or call.has_result
    held = claim_again(run, call)
    if not held or (not may_resend(policy, tried, run.now) if resent else moved_on):
        detail = (
            f"Attempt {attempt.number} of {call.tool} was applied after it had been declared not "
            "applied, so the target may have this write twice. Check the target, and reverse any "
            "extra write."
        )
        details = DeadLetterDetails(detail, replace(call, result=result))
        dead_letters.write(run, Reason.DUPLICATE_EFFECT, details)


def release(run: RunTransaction, call: Call) -> None:
    """Let a run go on, if this outcome is what it was waiting to know."""
    if attempts.in_doubt(run, call):
        return
    if letter := dead_letters.about(run, call):
        found = call.has_result and letter.reason != Reason.VERIFICATION_FAILED
        if found or call.answered or letter.reason == Reason.OUTCOME_UNKNOWN:
            resume(run, letter)
    elif run.state.phase is Phase.AWAITING_APPROVAL and call.has_result:
        approvals.withdraw(run, call)
        if transitions.follow_approval(run):
            run.set(wake_at=run.now)
    elif run.state.phase is Phase.EXECUTING and call.step == run.state.step:
        if run.state.waiting and run.state.batch and call.slot in run.state.batch.slots:
            transitions.advance(run, Outcome(trigger=Trigger.RELEASED, batch=run.state.batch))
        run.set(wake_at=run.now)


def resume(run: RunTransaction, letter: AnyRow) -> None:
    conclude(run, letter, "settle", Decision("interlock", "A late outcome arrived."))
