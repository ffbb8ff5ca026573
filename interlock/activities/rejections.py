"""Telling the model no, and counting how often."""

from typing import Any

from interlock.core.machine import Outcome, Trigger, strikes_with
from interlock.core.payloads import Report
from interlock.core.text import dumps
from interlock.core.transcript import Role
from interlock.guardrails.feedback import Denial
from interlock.journal import moves
from interlock.journal.calls import Call
from interlock.journal.dead_letters import Trouble
from interlock.journal.run import Run


class Rejections:
    """Those of one transaction."""

    def __init__(self, run: Run, step: int | None = None) -> None:
        self._run = run
        self._step = run.state.step if step is None else step
        self._codes: dict[str, str] = {}
        self._trouble: Trouble | None = None

    def of_call(self, call: Call, denial: Denial, counts_as: str | None = None) -> None:
        """The rejection that parks a run stays unanswered, so an operator can mend that call."""
        feedback, last = self._strike(counts_as or call.tool, denial, call)
        if not last:
            self._run.answer(call, feedback)

    def of_reply(self, counts_as: str, denial: Denial, calls: list[Call]) -> None:
        feedback, _ = self._strike(counts_as, denial, None)
        for call in calls:
            self._run.answer(call, feedback)
        if not calls:
            self._run.say(Role.FEEDBACK, dumps(feedback))

    def advance(self, trigger: Trigger, calls: list[Call] | None = None, **facts: Any) -> Report:
        outcome = Outcome(trigger=trigger, rejected=self._codes, **facts)
        return moves.advance(self._run, outcome, self._trouble, calls)

    def _strike(self, name: str, denial: Denial, call: Call | None) -> tuple[dict[str, Any], bool]:
        self._codes[name] = denial.code
        allowed = self._run.state.terms.max_repairs
        steps = strikes_with(self._run.state, name, self._step)
        left = allowed - len(steps)
        if left <= 0:
            # If the model ever reads this, a redrive has renewed its attempts.
            feedback = denial.feedback(allowed)
            detail = f"The model was rejected {len(steps)} times in a row ({denial.code})."
            self._trouble = self._trouble or Trouble(detail, call, denial.words())
            return feedback, True
        tried = [
            f"{each.tool} {each.raw}"
            for step in (steps[-5:] if call and left == 1 else ())
            for each in self._run.calls(step)
            if each.tool == name or (each.key is None and call and call.tool != name)
        ]
        return denial.feedback(left, tried[-5:]), False
