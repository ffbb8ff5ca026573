"""What operators can do about a dead letter.

Each action is one transaction under the run's lock, which moves the run and is audited, so of two
at once the second finds the letter closed. The workflow is then woken, and catches up.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from interlock.core.errors import Refused
from interlock.core.machine import ENDED, Outcome, Reason, Trigger
from interlock.core.payloads import OUTPUT_TOOL
from interlock.core.text import brief, clean, dumps
from interlock.journal import approvals, attempts, budgets, dead_letters, ledger, moves
from interlock.journal.calls import Call, key_of
from interlock.journal.events import EventType
from interlock.journal.run import Run
from interlock.journal.tables import AnyRow


@dataclass(frozen=True)
class Decision:
    by: str
    why: str = ""
    letter: int | None = None  # the one that the operator looked at


def retry(
    run: Run, decision: Decision, max_steps: int | None = None, top_up: Decimal | None = None
) -> None:
    letter, call = _subject(run, decision)
    if call and call.effect == "write":
        _refuse_in_doubt(run, call, "retry")
    if call and (call.effect == "read" or call.repeat_of):
        # It is harmless to read again, and the write that was recalled may be gone since.
        call.result, call.repeat_of, call.verified = None, None, False
    details = {}
    if budget := letter.budget:
        # A tenant's budget is never raised unasked: a bulk retry would do it once for each run.
        if top_up is None and budget["budget"].startswith("run_budget"):
            top_up = max(Decimal(budget["limit"]), Decimal(budget["needs"]))
        if top_up is not None:
            budgets.top_up(run, budget["budget"], budget["measure"], top_up)
            details["top_up"] = {budget["budget"]: {budget["measure"]: float(top_up)}}
    elif top_up is not None:
        raise Refused(f"Run {run.id} is not parked for a budget, so there is nothing to top up.")
    elif max_steps is None and letter.reason == Reason.LIMIT_REACHED:
        max_steps = 2 * run.state.terms.max_steps
    if max_steps is not None and not run.state.turn_steps < max_steps <= 10**9:
        raise Refused(f"The run has taken {run.state.turn_steps} steps: allow more than that.")
    conclude(run, letter, "retry", decision, max_steps=max_steps, **details)


def edit(run: Run, decision: Decision, arguments: dict[str, Any]) -> None:
    letter, call = _subject(run, decision)
    if call is None or call.tool == OUTPUT_TOOL:
        raise _no_call(run, letter, "edit")
    _refuse_in_doubt(run, call, "edit")
    if call.writes and call.result is not None:
        raise Refused(
            f"The call of {call.tool} was applied, so an edit would be a second write. "
            "Use retry, resolve or skip."
        )
    approvals.withdraw(run, call)
    call.rewrite(arguments)
    run.learn(call)
    shown = run.mask.words(arguments)
    conclude(run, letter, "edit", decision, arguments=brief(shown, 16_000))


def skip(run: Run, decision: Decision) -> None:
    letter = _letter(run, decision)
    if letter.reason == Reason.DUPLICATE_EFFECT:
        dead_letters.close(run, letter, _audit(run, letter, "skip", decision))
        return
    letter, call = _subject(run, decision)
    if call is None:
        raise _no_call(run, letter, "skip")
    _refuse_in_doubt(run, call, "skip")
    if call.writes and call.result is not None:
        code, message = "unverified", "The call ran, but its result could not be verified."
    else:
        code, message = "skipped", "An operator skipped this call. It changed nothing."
    feedback = {"error": code, "message": f"{message} Do not repeat it.", "fields": []}
    approvals.withdraw(run, call)
    run.answer(call, feedback | {"attempts_left": 0})
    conclude(run, letter, "skip", decision)


def resolve(run: Run, decision: Decision, result: Any) -> None:
    letter, call = _sent(run, decision)
    if call.writes and not call.repeat_of and not ledger.claim(run, call):
        raise Refused(f"Another run holds this write of {call.tool}. Use retry or skip.")
    attempts.give_up_on(run, key_of(call))
    call.result, call.result_at = dumps(result), run.now
    ledger.settle(run, call)
    conclude(run, letter, "resolve", decision, result=brief(run.shown_result(call, result)))


def not_applied(run: Run, decision: Decision) -> None:
    letter, call = _sent(run, decision)
    if not call.writes or call.repeat_of:
        raise Refused(f"This run made no write with {call.tool}. Use retry or skip.")
    if child := ledger.child_that_wrote(run, call):
        raise Refused(
            f"The sub-agent's run {child} has made writes, or still may, and another would repeat "
            "them. Settle its own dead letter, then resolve this one with --result."
        )
    attempts.clear(run, key_of(call))
    call.result = None
    ledger.settle(run, call)
    conclude(run, letter, "not_applied", decision)


def abort(run: Run, decision: Decision) -> None:
    letter, _ = _subject(run, decision)
    _audit(run, letter, "abort", decision)
    because = f": {decision.why}" if decision.why else "."
    moves.stop(run, "Aborted", clean(f"Aborted by {decision.by}{because}"), clean(decision.by))
    run.set(wake_at=run.now)


def conclude(
    run: Run,
    letter: AnyRow,
    action: str,
    decision: Decision,
    max_steps: int | None = None,
    **details: Any,
) -> None:
    """Audit an action, close its letter, and resume the run unless it has ended."""
    terms = None
    if max_steps is not None:
        details["max_steps"] = max_steps
        terms = run.state.terms.model_copy(update={"max_steps": max_steps})
    dead_letters.close(run, letter, _audit(run, letter, action, decision, **details))
    if run.state.phase not in ENDED:
        moves.advance(run, Outcome(trigger=Trigger.RESUMED, terms=terms))
        run.set(wake_at=run.now)


def _audit(
    run: Run, letter: AnyRow, action: str, decision: Decision, **details: Any
) -> dict[str, Any]:
    about = {"action": action, "by": decision.by, "why": decision.why, "letter": letter.id}
    run.record(EventType.OPERATOR, tool=letter.tool, input=details or None, output=about)
    return about


def _letter(run: Run, decision: Decision) -> AnyRow:
    letters = [each for each in dead_letters.of(run) if decision.letter in (None, each.id)]
    if open_ := [letter for letter in letters if letter.resolved_at is None]:
        return min(open_, key=lambda letter: letter.reason == Reason.DUPLICATE_EFFECT)
    if not letters:
        which = "no dead letter" if decision.letter is None else f"no letter {decision.letter}"
        raise Refused(f"Run {run.id} has {which}: it is {run.state.phase}.")
    last = letters[-1]
    raise Refused(
        f"Dead letter {last.id} of run {run.id} was already decided: {last.resolution['action']} "
        f"by {last.resolution['by']} at {last.resolved_at:%Y-%m-%d %H:%M:%S %Z}."
    )


def _subject(run: Run, decision: Decision, ended: bool = False) -> tuple[AnyRow, Call | None]:
    letter = _letter(run, decision)
    if letter.reason == Reason.DUPLICATE_EFFECT:
        raise Refused("This letter is an alarm. Put the target right, then close it with skip.")
    if run.state.phase in ENDED and not ended:
        raise Refused(
            f"Run {run.id} is {run.state.phase} and cannot go on. Say what became of its write "
            "with `interlock dlq resolve` and --result or --not-applied."
        )
    return letter, None if letter.slot is None else run.calls(letter.step)[letter.slot]


def _sent(run: Run, decision: Decision) -> tuple[AnyRow, Call]:
    letter, call = _subject(run, decision, ended=True)
    if call is None or call.key is None:
        raise _no_call(run, letter, "resolve")
    return letter, call


def _no_call(run: Run, letter: AnyRow, action: str) -> Refused:
    return Refused(
        f"Run {run.id} is parked as {letter.reason}, with no tool call to {action}. "
        "See `interlock dlq show` for what can be done."
    )


def _refuse_in_doubt(run: Run, call: Call, action: str) -> None:
    if attempts.in_doubt(run, call):
        raise Refused(
            f"Cannot {action}: the call of {call.tool} may have been applied. Check the target, "
            f"then use `interlock dlq resolve {run.id}` with --result or --not-applied."
        )
