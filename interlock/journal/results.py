"""Saving how a tool's attempt ended, however late its worker reports it."""

import json
from dataclasses import replace

from interlock.core.attempts import NO_EFFECT, UNFINISHED, Attempt, Ending, Fault, may_resend
from interlock.core.machine import Phase, Reason
from interlock.core.policy import Policy
from interlock.core.text import brief
from interlock.journal import approvals, attempts, dead_letters, gates, ledger, moves
from interlock.journal.calls import Call, key_of
from interlock.journal.dead_letters import Trouble
from interlock.journal.decisions import Decision, conclude
from interlock.journal.run import Run


def save(run: Run, sent: Call, token: str, policy: Policy, outcome: str | Fault) -> None:
    """`sent` is the call as it was sent, and `outcome` its result as JSON, or its fault."""
    attempt = attempts.find(run, key_of(sent), token)
    ending = outcome.ending if isinstance(outcome, Fault) else Ending.OK
    if attempt is None or attempt.ending not in UNFINISHED or attempt.ending is ending:
        return  # saved before, by a commit whose acknowledgement was lost
    late, written_off = attempt.ending is not None, attempt.cleared
    call = run.calls(sent.step)[sent.slot]
    edited = call.key != sent.key
    if edited:
        call = replace(sent, answered=True)

    if isinstance(outcome, Fault):
        outage = not late and gates.leave(run, policy, attempt, ending, outcome.retry_after)
        attempts.fail(run, attempt, outcome, policy, not outage and ending is not Ending.UNSENT)
    else:
        if not late:
            gates.leave(run, policy, attempt, ending)
        attempts.succeed(
            run, attempt, {"result": brief(run.shown_result(call, json.loads(outcome)))}
        )
        if written_off and call.writes:
            _landed_after_all(run, call, attempt, policy, outcome)
        if call.result is None:
            call.result, call.result_at = outcome, run.now
    ledger.settle(run, call)
    if late and not edited:
        _release(run, call)


def _landed_after_all(run: Run, call: Call, attempt: Attempt, policy: Policy, result: str) -> None:
    """A write that was declared not applied has been. Alarm if anything has relied on that."""
    tried = attempts.load(run, attempt.key)
    resent = any(a is not attempt and not a.cleared and a.ending not in NO_EFFECT for a in tried)
    moved_on = call.answered or call.result is not None
    held = ledger.claim(run, call)
    if not held:
        ledger.claim(run, replace(call, identity=None))
    if not held or (not may_resend(policy, tried, run.now) if resent else moved_on):
        detail = (
            f"Attempt {attempt.number} of {call.tool} was applied after it had been declared not "
            "applied, so the target may hold this write twice."
        )
        trouble = Trouble(detail, replace(call, result=result))
        dead_letters.write(run, Reason.DUPLICATE_EFFECT, trouble)


def _release(run: Run, call: Call) -> None:
    """Let a run go on, if this outcome is what it was waiting to know."""
    if attempts.in_doubt(run, call):
        return
    letter = dead_letters.holding(run)
    if letter and (letter.step, letter.slot) == (call.step, call.slot):
        found = call.result is not None and letter.reason != Reason.VERIFICATION_FAILED
        if found or letter.reason == Reason.OUTCOME_UNKNOWN:
            conclude(run, letter, "settle", Decision("interlock", "A late outcome arrived."))
    elif run.state.phase is Phase.AWAITING_APPROVAL and call.result is not None:
        approvals.withdraw(run, call)
        if moves.follow_approval(run):
            run.set(wake_at=run.now)
    elif run.state.phase is Phase.EXECUTING:
        run.set(wake_at=run.now)
