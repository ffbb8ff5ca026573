"""Transitions. Each is committed together with the work that caused it."""

from typing import Any

from interlock.core import machine
from interlock.core.machine import ENDED, WORKING, Failure, Outcome, Phase, Reason, Trigger
from interlock.core.payloads import Report, safe_name
from interlock.journal import approvals, attempts, dead_letters, ledger, messages
from interlock.journal.calls import Call, key_of
from interlock.journal.dead_letters import Trouble
from interlock.journal.events import EventType
from interlock.journal.run import Run, model_key

_COARSE = {Phase.COMPLETED: "completed", Phase.FAILED: "failed", Phase.CANCELLED: "failed"}


def advance(
    run: Run,
    outcome: Outcome,
    trouble: Trouble | None = None,
    calls: list[Call] | None = None,
    asked: Any = None,
) -> Report:
    """Apply an outcome. `calls` are those of a new reply; `trouble` is used if the run parks.

    `asked` is a new run's input, as people may see it.
    """
    before = run.state
    left = run.open_calls() if calls is None else calls
    names = tuple(safe_name(call.tool) for call in left if not call.answered)
    if names != before.calls:
        outcome = outcome.model_copy(update={"calls": names})
    after = run.state = machine.advance(before, outcome)

    old, new = run.get("context_snapshot"), after.wire()
    delta = {name: new.get(name) for name in old | new if old.get(name) != new.get(name)}
    run.record(
        EventType.TRANSITION,
        input={"from": before.phase, "trigger": outcome.trigger}
        | ({} if outcome.changed is None else {"changed": outcome.changed})
        | ({"principal": run.row.principal, "input": asked} if before.position == 0 else {}),
        output={"to": after.phase, "delta": delta},
        since=run.row.phase_at,
    )
    verified = outcome.trigger is Trigger.VERIFIED and after.phase is not Phase.DEAD_LETTERED
    run.set(
        context_snapshot=new,
        phase=after.phase.value,
        current_state=_COARSE.get(after.phase, "validated" if verified else "running"),
        step_count=after.step,
        max_steps=after.terms.max_steps,
        worked=run.worked,
        phase_at=run.now,
        wake_at=None,
    )
    # Going back and forth through the guardrail is not progress, or waits would have no bound.
    if outcome.trigger not in (Trigger.STALE, Trigger.ALLOWED):
        run.set(progress_at=run.now)
    if after.reason is Reason.LIMIT_REACHED and outcome.trigger is not Trigger.PARKED:
        trouble = Trouble(f"The run has used its {after.terms.max_steps} steps.")
    if after.reason is Reason.NO_PROGRESS:
        trouble = Trouble(
            f"{len(after.stalls)} steps in a row repeated a call, to the same result."
        )
    if after.reason:
        dead_letters.write(run, after.reason, trouble or Trouble(after.reason))
    if after.phase in ENDED:
        run.set(ended_at=run.now)
        messages.refuse_the_rest(run)
        approvals.withdraw(run)
    # Not after every move: it would be a fifth of the history.
    witnessed = after.phase not in WORKING or before.phase is Phase.EXECUTING
    return Report(outcomes=(outcome,), reached=after, head=run.head if witnessed else "")


def follow_approval(run: Run) -> Report | None:
    """Go back to the guardrail, if the call that the run waits on has been decided."""
    if run.state.phase is not Phase.AWAITING_APPROVAL:
        return None
    approval = approvals.latest(run, run.open_calls()[0])
    if approval and approval.status == "pending":
        return None
    return advance(run, Outcome(trigger=Trigger.DECIDED))


def park(run: Run, reason: Reason, trouble: Trouble) -> Report:
    return advance(run, Outcome(trigger=Trigger.PARKED, reason=reason), trouble)


def stop(run: Run, type: str, message: str, by: str = "interlock") -> Report:
    """End a run early. A write that may have landed keeps its claim and an open dead letter."""
    attempts.give_up_on(run, model_key(run))
    unknown = None
    for call in run.open_calls():
        if call.key and attempts.give_up_on(run, key_of(call)):
            ledger.settle(run, call)
        if attempts.in_doubt(run, call):
            unknown = call
            status = "unknown"
        else:
            status = "not_run" if call.result is None else "ran"
        run.answer(call, {"status": status, "message": "The run was stopped."})

    trigger = Trigger.CANCELLED if type == "Cancelled" else Trigger.STOPPED
    if unknown:
        type = "OutcomeUnknown"
        message += (
            f" A call of {unknown.tool} may or may not have been applied: check the target, "
            "then use `interlock dlq resolve`."
        )
    report = advance(run, Outcome(trigger=trigger, failure=Failure(type=type, message=message)))
    letter = dead_letters.holding(run)
    if letter and not unknown:
        dead_letters.close(run, letter, {"action": type.lower(), "by": by, "why": message})
    elif unknown and not letter:
        dead_letters.write(run, Reason.OUTCOME_UNKNOWN, Trouble(message, unknown))
    return report
