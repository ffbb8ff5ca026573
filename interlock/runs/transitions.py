"""Transitions. Each is committed together with the work that caused it."""

from typing import Any

from interlock.contracts import doubts, machine
from interlock.contracts.calls import Call, key_of
from interlock.contracts.dry_runs import CEILING, CEILING_REACHED, WOULD_PARK
from interlock.contracts.events import Arrival, EventType, Move
from interlock.contracts.machine import ENDED, WORKING, Failure, Outcome, Phase, Reason, Trigger
from interlock.contracts.payloads import ActivityResult, safe_name
from interlock.core.attempts import accepted
from interlock.core.interruptions import DeadLetterDetails
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import RunTransaction, model_key
from interlock.runs import (
    approvals,
    attempts,
    dead_letters,
    effects,
    messages,
    sessions,
    undo,
    withdrawals,
)

_COARSE = {Phase.COMPLETED: "completed", Phase.FAILED: "failed", Phase.CANCELLED: "failed"}


def advance(
    run: RunTransaction,
    outcome: Outcome,
    details: DeadLetterDetails | None = None,
    calls: list[Call] | None = None,
    asked: Any = None,
    why: str | None = None,
) -> ActivityResult:
    """Apply an outcome. `calls` are those of a new reply; `details` are used if the run parks.

    `asked` is a new run's input, as people may see it, and `why` the reason for a recheck.
    """
    report = _move(run, outcome, details, calls, asked, why)
    state = run.state
    if state.config.gateway and state.phase is Phase.REASONING and state.step:
        # Its one call is answered, and the next proposal is another run's.
        report = report.then(_move(run, Outcome(trigger=Trigger.FINISHED)))
    if state.config.gateway and run.state.phase in ENDED:
        sessions.end(run, refusal=next(iter(outcome.rejected.values()), None))
        report = report.model_copy(update={"head": run.head})
    obeyed = follow_interrupt(run)
    return report.then(obeyed) if obeyed else report


def _move(
    run: RunTransaction,
    outcome: Outcome,
    details: DeadLetterDetails | None = None,
    calls: list[Call] | None = None,
    asked: Any = None,
    why: str | None = None,
) -> ActivityResult:
    before = run.state
    left = run.open_calls() if calls is None else calls
    names = tuple(safe_name(call.tool) for call in left if not call.answered)
    if names != before.calls:
        outcome = outcome.model_copy(update={"calls": names})
    if before.interrupted and outcome.trigger is not Trigger.MESSAGE:
        outcome = outcome.model_copy(update={"interrupted": True})
    after = run.state = machine.advance(before, outcome)

    old, new = run.row.context_snapshot, after.wire()
    delta = {name: new.get(name) for name in old | new if old.get(name) != new.get(name)}
    move: Move = {"from": before.phase, "trigger": outcome.trigger}
    if why is not None:
        move["why"] = why
    if before.waiting:
        move["waited"] = before.waiting.kind
    if outcome.changed is not None:
        move["changed"] = outcome.changed
    if before.position == 0:
        move |= {"principal": run.row.principal, "input": asked}
    arrival = Arrival(to=after.phase, delta=delta)
    run.record(EventType.TRANSITION, input=move, output=arrival, since=run.row.phase_at)
    verified = outcome.trigger is Trigger.VERIFIED and after.phase is not Phase.DEAD_LETTERED
    run.set(
        context_snapshot=new,
        phase=after.phase.value,
        current_state=_COARSE.get(after.phase, "validated" if verified else "running"),
        step_count=after.step,
        max_steps=after.config.max_steps,
        worked=run.worked,
        phase_at=run.now,
        wake_at=None,
    )
    # Going back and forth through the guardrail is not progress, or waits would have no bound.
    if before.waiting or outcome.trigger not in (Trigger.STALE, Trigger.ALLOWED):
        run.set(progress_at=run.now)
    if after.reason is Reason.LIMIT_REACHED and outcome.trigger is not Trigger.PARKED:
        details = DeadLetterDetails(
            f"The run has used all {after.config.max_steps} steps that it is allowed. If it is "
            "making progress, retry it with a higher step limit."
        )
    if after.reason is Reason.NO_PROGRESS:
        details = DeadLetterDetails(
            f"For {len(after.stalls)} steps in a row, the model repeated a call and got the same "
            "result. Retry the run if something has changed since. If the model is meant to poll, "
            "raise Limits.max_stalls."
        )
    if after.reason:
        dead_letters.write(run, after.reason, details or DeadLetterDetails(after.reason))
    if after.phase in ENDED:
        run.set(ended_at=run.now)
        messages.refuse_the_rest(run)
        approvals.withdraw(run)
    # Not after every move: it would be a fifth of the history.
    anchored = after.phase not in WORKING or before.phase is Phase.EXECUTING or after.waiting
    report = ActivityResult(outcomes=(outcome,), reached=after, head=run.head if anchored else "")
    if after.reason and after.config.dry_run:
        return report.then(_end_dry_run(run, details))
    return report


def _end_dry_run(run: RunTransaction, details: DeadLetterDetails | None) -> ActivityResult:
    if details and details.budget and details.budget.budget == CEILING:
        return stop(run, CEILING_REACHED, details.detail)
    return stop(run, WOULD_PARK, f"A real run would have parked as {run.state.reason}.")


def follow_approval(run: RunTransaction) -> ActivityResult | None:
    """Go back to the guardrail, if the call that the run waits on has been decided."""
    if run.state.phase is not Phase.AWAITING_APPROVAL:
        return None
    approval = approvals.latest(run, run.open_calls()[0])
    if approval and approval.status == "pending":
        return None
    return advance(run, Outcome(trigger=Trigger.DECIDED))


def follow_interrupt(run: RunTransaction) -> ActivityResult | None:
    """Withdraw what has not begun. With nothing else left, end the turn, or a sub-agent's run."""
    state = run.state
    if not state.interrupted or state.phase not in (*WORKING, Phase.AWAITING_APPROVAL):
        return None
    withdrawals.withdraw(run)
    if run.open_calls():
        return follow_approval(run)
    if state.config.conversational:
        run.set(output=None)  # or the reply before would pass for this turn's
        return _move(run, Outcome(trigger=Trigger.INTERRUPTED))
    return stop(run, "Cancelled", withdrawals.STOPPED)


def park(run: RunTransaction, reason: Reason, details: DeadLetterDetails) -> ActivityResult:
    return advance(run, Outcome(trigger=Trigger.PARKED, reason=reason), details)


def stop(run: RunTransaction, type: str, message: str, by: str = "interlock") -> ActivityResult:
    """End a run early. A write that may have landed keeps its claim and an open dead letter."""
    attempts.mark_lost(run, model_key(run))
    unknown = None
    for call in run.open_calls():
        if call.key and attempts.mark_lost(run, key_of(call)):
            effects.settle(run, call)
        if attempts.in_doubt(run, call):
            unknown = call
            status = "unknown"
        else:
            status = "not_run" if call.result is None else "ran"
        run.answer(call, {"status": status, "message": "The run was stopped."})

    trigger = Trigger.CANCELLED if type == "Cancelled" else Trigger.STOPPED
    if unknown:
        type = doubts.FAILURE
        pending = accepted(attempt_rows.load(run, key_of(unknown)))
        message = doubts.with_write(message, unknown.tool, "pending" if pending else "unknown")
    report = advance(run, Outcome(trigger=trigger, failure=Failure(type=type, message=message)))
    if unknown:
        effects.settle(run, unknown)
        dead_letters.write_for_unknown(run)
    elif letter := dead_letters.holding(run):
        dead_letters.close(run, letter, {"action": type.lower(), "by": by, "why": message})
    if run.state.config.undo_on_failure and run.state.phase is Phase.FAILED:
        undo.request_after_failure(run)
    return report.model_copy(update={"head": run.head})
