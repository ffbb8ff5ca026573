"""What the journal knows about one call, as the guardrail's decision asks for it."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from interlock.contracts import keys
from interlock.contracts.calls import Call
from interlock.contracts.verdicts import ApprovalRow, Charge, Claim, Question
from interlock.guardrails.rules import RuleResults
from interlock.journal.stores import charges, dry_rows, effect_rows, session_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import approvals, effects, near_matches, sessions, turns
from interlock.text import clean


class Records:
    def __init__(
        self, run: RunTransaction, call: Call, once_per: Sequence[str], undoable: bool
    ) -> None:
        self._run, self._call, self._once_per, self._undoable = run, call, once_per, undoable
        self.run_id, self.now, self.is_fork = run.id, run.now, run.row.forked_from is not None
        self.shown = run.calls(call.step)[call.slot].arguments

    def same_identity(self) -> Claim | None:
        write = effects.latest_holder(self._run, self._call.identity)
        write = write or effects.holder_after_undone(self._run, self._call)
        if not (write and self._undoable and write.run_id != self.run_id):
            return write
        # Once its undo has been sent, nobody knows whether the write stands.
        undo = effect_rows.holder(self._run, keys.identity_of_undo(write.key))
        return replace(undo, status="unknown") if undo else write

    def same_in_a_fork(self) -> Claim | None:
        found = effect_rows.before_fork(self._run, self._call) if self.is_fork else None
        return found if found or self._once_per else near_matches.in_family(self._run, self._call)

    def near_matches(self) -> list[Question]:
        return near_matches.questions(self._run, self._call, self._once_per)

    def gaps(self, rules: RuleResults) -> list[Question]:
        return turns.questions(self._run, rules)

    def is_own(self, write: Claim) -> bool:
        return write.run_id == self.run_id or sessions.has(self._run, write.run_id)

    def overtaken(self, write: Claim) -> bool:
        if write.run_id != self.run_id:
            return session_rows.overtaken(self._run.lock(), sessions.lock(self._run), write.run_id)
        return effect_rows.overtaken(self._run, write)

    def fits(self, charge: Charge) -> bool:
        return charges.fits(self._run, self._call, charge)

    def denial(self) -> ApprovalRow | None:
        return approvals.denial(self._run, self._call)

    def approval(self) -> ApprovalRow | None:
        return approvals.latest(self._run, self._call)

    def masked(self, questions: list[Question]) -> list[Question]:
        self._run.masked_arguments(self._call)  # so that the mask knows this call's values
        return [
            each | {"message": clean(self._run.mask.scrub(each["message"]))} for each in questions
        ]


class DryRecords(Records):
    """A dry run meets the real claims and quotas, and its own simulated writes as if they were."""

    def same_identity(self) -> Claim | None:
        if simulated := dry_rows.simulated_holder(self._run, self._call):
            return simulated
        real = super().same_identity()
        return real if real and dry_rows.sees_claim(self._run, self._call, real.key) else None

    def overtaken(self, write: Claim) -> bool:
        return dry_rows.overtaken(self._run, write)

    def fits(self, charge: Charge) -> bool:
        total = dry_rows.used(self._run, self._call, charge) + Decimal(charge["amount"])
        return total <= Decimal(charge["limit"])
