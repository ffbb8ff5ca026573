"""Telling the model no, and counting how often."""

from typing import Any

from interlock.contracts.calls import Call
from interlock.contracts.machine import Outcome, Trigger, strikes_with
from interlock.contracts.payloads import ActivityResult
from interlock.contracts.transcript import Role
from interlock.core.interruptions import DeadLetterDetails
from interlock.guardrails.feedback import Denial
from interlock.journal.transaction import RunTransaction
from interlock.runs import transitions
from interlock.text import dumps


class Rejections:
    """Those of one transaction."""

    def __init__(self, run: RunTransaction, step: int | None = None) -> None:
        self._run = run
        self._step = run.state.step if step is None else step
        self._codes: dict[str, str] = {}
        self._details: DeadLetterDetails | None = None

    def of_call(self, call: Call, denial: Denial, counts_as: str | None = None) -> None:
        """The rejection that parks a run stays unanswered, so an operator can edit that call."""
        feedback, last = self._strike(counts_as or call.tool, denial, call)
        if not last:
            self._run.answer(call, feedback)

    def of_reply(self, counts_as: str, denial: Denial, calls: list[Call]) -> None:
        feedback, _ = self._strike(counts_as, denial, None)
        for call in calls:
            self._run.answer(call, feedback)
        if not calls:
            self._run.add_entry(Role.FEEDBACK, dumps(feedback))

    def advance(
        self, trigger: Trigger, calls: list[Call] | None = None, **facts: Any
    ) -> ActivityResult:
        outcome = Outcome(trigger=trigger, rejected=self._codes, **facts)
        return transitions.advance(self._run, outcome, self._details, calls)

    def _strike(self, name: str, denial: Denial, call: Call | None) -> tuple[dict[str, Any], bool]:
        self._codes[name] = denial.code
        allowed = self._run.state.config.max_repairs
        steps = strikes_with(self._run.state, name, self._step)
        left = allowed - len(steps)
        if left <= 0:
            # If the model ever reads this, a redrive has renewed its attempts.
            feedback = denial.feedback(allowed)
            detail = (
                f"The model's proposal was rejected {len(steps)} times in a row ({denial.code}), "
                "which is the limit in Limits.max_repairs."
            )
            self._details = self._details or DeadLetterDetails(detail, call, denial.words())
            return feedback, True
        tried = [
            f"{each.tool} {each.raw}"
            for step in (steps[-5:] if call and left == 1 else ())
            for each in self._run.calls(step)
            if each.tool == name or (each.key is None and call and call.tool != name)
        ]
        return denial.feedback(left, tried[-5:]), False
