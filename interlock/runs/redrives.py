"""What operators can do about a dead letter.

Each action is one transaction under the run's lock, which moves the run and is audited, so of two
at once the second finds the letter closed. The workflow is then woken, and catches up.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, cast

from interlock.contracts.calls import Call, key_of
from interlock.contracts.events import EventType, OperatorAction
from interlock.contracts.machine import ALARMS, ENDED, Outcome, Reason, Trigger
from interlock.core.operator_actions import Action, Parked, ParkedCall
from interlock.errors import Refused
from interlock.journal.stores import letter_rows
from interlock.journal.stores.reviews import Change
from interlock.journal.tables import AnyRow
from interlock.journal.transaction import RunTransaction
from interlock.runs import (
    approvals,
    attempts,
    budgets,
    dead_letters,
    edits,
    effects,
    transitions,
    undo,
)
from interlock.text import brief, clean, dumps


@dataclass(frozen=True)
class Decision:
    by: str
    why: str = ""
    letter: int | None = None  # the one that the operator looked at


def retry(
    run: RunTransaction,
    decision: Decision,
    max_steps: int | None = None,
    top_up: Decimal | None = None,
) -> None:
    letter, call = _allowed(run, decision, "retry")
    if call and (call.effect == "read" or call.repeat_of):
        # It is harmless to read again, and the write that was recalled may be gone since.
        call.result, call.repeat_of, call.verified = None, None, False
    details = {}
    if budget := letter.budget:
        # A tenant's budget is never raised unasked: a bulk retry would do it once for each run.
        if top_up is None and budget["budget"].startswith("run_budget"):
            top_up = max(Decimal(budget["limit"]), Decimal(budget["needs"]))
        if top_up:
            budgets.top_up(run, budget["budget"], budget["measure"], top_up)
            details["top_up"] = {budget["budget"]: {budget["measure"]: float(top_up)}}
    elif top_up is not None:
        raise Refused(f"Run {run.id} is not parked for a budget, so there is nothing to top up.")
    elif max_steps is None and letter.reason == Reason.LIMIT_REACHED:
        max_steps = 2 * run.state.config.max_steps
    if max_steps is not None and not run.state.turn_steps < max_steps <= 10**9:
        raise Refused(
            f"The run has taken {run.state.turn_steps} steps, so the new step limit must be more "
            "than that, and at most 1,000,000,000."
        )
    conclude(run, letter, "retry", decision, max_steps=max_steps, **details)


def edit(run: RunTransaction, decision: Decision, arguments: dict[str, Any]) -> Change:
    letter, call = _with_call(run, decision, "edit")
    approvals.withdraw(run, call)
    arguments, kept = edits.arguments(run, call, arguments)
    unseen = kept if call.arguments is None else []
    call.rewrite(arguments)
    run.learn_sensitive(call)
    shown = run.mask.hide(f"arguments of {call.tool}", arguments)
    conclude(run, letter, "edit", decision, arguments=brief(shown, 16_000))
    return Change(call.step, call.slot, raw=call.raw, unseen=unseen)


def skip(run: RunTransaction, decision: Decision) -> None:
    letter, call = _allowed(run, decision, "skip")
    if call is None:  # an alarm
        dead_letters.close(run, letter, _audit(run, letter, "skip", decision))
        return
    if call.writes and call.has_result:
        code, message = "unverified", "The call ran, but its result could not be verified."
    else:
        code, message = "skipped", "An operator skipped this call. It changed nothing."
    feedback = {"error": code, "message": f"{message} Do not repeat it.", "fields": []}
    approvals.withdraw(run, call)
    run.answer(call, feedback | {"attempts_left": 0})
    conclude(run, letter, "skip", decision)


def resolve(run: RunTransaction, decision: Decision, result: Any) -> Change:
    letter, call = _with_call(run, decision, "resolve")
    result = edits.result(run, call, result)
    if call.writes and not call.repeat_of and not effects.claim(run, call):
        raise Refused(
            f"Another run has made or begun this write of {call.tool}. Use retry or skip."
        )
    attempts.mark_lost(run, key_of(call))
    call.result, call.result_at = dumps(result), run.now
    effects.settle(run, call)
    conclude(run, letter, "resolve", decision, result=brief(run.masked_result(call, result)))
    return Change(call.step, call.slot, result=call.result)


def not_applied(run: RunTransaction, decision: Decision) -> None:
    letter, call = _with_call(run, decision, "not_applied")
    if child := effects.child_that_wrote(run, call):
        raise Refused(
            f"The sub-agent's run {child} has made writes, or still may, and running it again "
            "would repeat them. Resolve its own dead letter first, then resolve this one with its "
            "result."
        )
    attempts.clear(run, key_of(call))
    call.result = None
    effects.settle(run, call)
    conclude(run, letter, "not_applied", decision)


def abort(run: RunTransaction, decision: Decision, and_undo: bool = False) -> None:
    letter, _ = _allowed(run, decision, "abort")
    _audit(run, letter, "abort", decision)
    if and_undo:
        undo.request(run, decision.by, decision.why)
    because = f": {decision.why}" if decision.why else "."
    transitions.stop(
        run, "Aborted", clean(f"Aborted by {decision.by}{because}"), clean(decision.by)
    )
    run.set(wake_at=run.now)


def conclude(
    run: RunTransaction,
    letter: AnyRow,
    action: str,
    decision: Decision,
    max_steps: int | None = None,
    **details: Any,
) -> None:
    """Audit an action, close its letter, and resume the run unless it has ended."""
    config = None
    if max_steps is not None:
        details["max_steps"] = max_steps
        config = run.state.config.model_copy(update={"max_steps": max_steps})
    raised = {name: details[name] for name in ("top_up", "max_steps") if name in details}
    dead_letters.close(run, letter, _audit(run, letter, action, decision, **details) | raised)
    if run.state.phase not in ENDED:
        transitions.advance(run, Outcome(trigger=Trigger.RESUMED, config=config))
        run.set(wake_at=run.now)
    else:
        dead_letters.write_for_unknown(run)


def _audit(
    run: RunTransaction, letter: AnyRow, action: str, decision: Decision, **details: Any
) -> dict[str, Any]:
    about = OperatorAction(action=action, by=decision.by, why=decision.why, letter=letter.id)
    run.record(EventType.OPERATOR, tool=letter.tool, input=details or None, output=about)
    return dict(about)


def _letter(run: RunTransaction, decision: Decision) -> AnyRow:
    letters = [each for each in letter_rows.of(run) if decision.letter in (None, each.id)]
    if open_ := [letter for letter in letters if letter.resolved_at is None]:
        return min(open_, key=lambda letter: letter.reason in ALARMS)
    if not letters:
        which = "no dead letter" if decision.letter is None else f"no dead letter {decision.letter}"
        raise Refused(f"Run {run.id} has {which}: it is {run.state.phase}.")
    last = letters[-1]
    raise Refused(
        f"Dead letter {last.id} of run {run.id} was already decided: {last.resolution['action']} "
        f"by {last.resolution['by']} at {last.resolved_at:%Y-%m-%d %H:%M:%S %Z}."
    )


def _allowed(run: RunTransaction, decision: Decision, action: Action) -> tuple[AnyRow, Call | None]:
    """The letter and its call. Raises Refused."""
    letter = _letter(run, decision)
    alarm = letter.reason in ALARMS
    call = None if alarm or letter.slot is None else run.calls(letter.step)[letter.slot]
    subject = None
    if call:
        in_doubt, recalled = attempts.in_doubt(run, call), bool(call.repeat_of)
        subject = ParkedCall(call.tool, call.effect, in_doubt, call.has_result, recalled)
    undoes = bool(run.state.config.undo_of)
    parked = Parked(run.id, run.state.phase, Reason(letter.reason), subject, undoes)
    if refusal := parked.refusal(action):
        raise Refused(refusal, hint=parked.hint)
    return letter, call


def _with_call(run: RunTransaction, decision: Decision, action: Action) -> tuple[AnyRow, Call]:
    """For an action that is refused without one."""
    letter, call = _allowed(run, decision, action)
    return letter, cast(Call, call)
