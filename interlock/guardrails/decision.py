"""`decide`: every check of a call, in order. Deny beats ask, which beats hold."""

from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, Protocol

from interlock.contracts import keys, votes
from interlock.contracts.calls import Call
from interlock.contracts.verdicts import FORK, REPEAT, ApprovalRow, Charge, Claim, Question
from interlock.core.interruptions import Park
from interlock.guardrails import feedback
from interlock.guardrails.feedback import Ask, Denial
from interlock.guardrails.rules import RuleResults


@dataclass
class Verdict:
    kind: Literal["allow", "repeat", "ask", "hold", "deny", "blocked"]
    call: Call  # with its arguments frozen, if they were valid
    rule_results: RuleResults
    denial: Denial | None = None
    holder: Claim | None = None  # the write that has the same identity
    approval: ApprovalRow | None = None


class CallRecords(Protocol):
    """What the journal knows about one call. `decide` asks only for what it needs."""

    run_id: str
    now: datetime
    is_fork: bool
    shown: str | None  # the arguments that an approver was shown. None after an edit.

    def same_identity(self) -> Claim | None: ...
    def same_in_a_fork(self) -> Claim | None: ...
    def near_matches(self) -> list[Question]: ...
    def gaps(self, rules: RuleResults) -> list[Question]: ...
    def is_own(self, write: Claim) -> bool: ...
    def overtaken(self, write: Claim) -> bool: ...
    def fits(self, charge: Charge) -> bool: ...
    def denial(self) -> ApprovalRow | None: ...
    def approval(self) -> ApprovalRow | None: ...
    def masked(self, questions: list[Question]) -> list[Question]: ...


def decide(call: Call, once_per: bool, given: RuleResults, records: CallRecords) -> Verdict:
    """`given` is what the schema and the user's rules said. Raises Park for a rule that failed."""
    rules = replace(given, questions=[*given.questions], shadow=[*given.shadow])

    # 1. Has this write been made, or one like it?
    holder = records.same_identity()
    if not holder and call.writes and not rules.objection:
        holder = records.same_in_a_fork()
        if not holder and records.is_fork:
            rules.add(FORK, Ask("This is a fork, and the original did not make this write."), False)
        if not holder and once_per:
            rules.questions += records.near_matches()
        if not holder:
            rules.questions += records.gaps(rules)
    same = bool(holder and holder.result and holder.digest == call.digest)
    own = bool(holder and holder.digest == call.digest and records.is_own(holder))
    if holder and own and holder.status != "applied" and holder.run_id != records.run_id:
        # Another call of its session. A denial would say that nothing has happened.
        return Verdict("blocked", call, rules, holder=holder)
    if holder and own and same:
        if once_per or not records.overtaken(holder):
            # Nothing will run, so what the rules said does not count.
            unheeded = RuleResults(evaluated=rules.evaluated, seen=rules.seen)
            return Verdict("repeat", call, unheeded, holder=holder)
        where = f"step {holder.step}" if holder.run_id == records.run_id else f"run {holder.run_id}"
        rules.add(REPEAT, Ask(f"The same write was made in {where}."), False)
        call, holder = replace(call, identity=keys.identity_after(holder.key)), None

    # 2. Does a person, a rule or a quota say no?
    if refusal := records.denial():
        told = feedback.refused(refusal.why or "", bool(refusal.declined))
        return Verdict("deny", call, rules, told, approval=refusal)
    if not holder and not rules.objection:
        call = replace(call, charges=_charges(rules, records) or None)
    if isinstance(rules.objection, Park):
        raise rules.objection
    if rules.objection:
        return Verdict("deny", call, rules, rules.objection)

    # 3. Does another call hold this write?
    if holder and holder.status != "applied":
        return Verdict("blocked", call, rules, holder=holder)
    if holder:
        done = feedback.ALREADY_DONE if holder.digest else feedback.DONE_AND_FORGOTTEN
        denial = None if same else done
        return Verdict("deny" if denial else "repeat", call, rules, denial, holder)

    # 4. Must a person say yes?
    verdict = _by_approval(call, rules, records)

    # 5. Is it time?
    return replace(verdict, kind="hold") if verdict.kind == "allow" and rules.holds else verdict


def _charges(rules: RuleResults, records: CallRecords) -> list[Charge]:
    """Those that are to be checked again with the intent keep their `over`."""
    charges = deepcopy([charge for charge, _ in rules.charges])
    for charge, (_, shadow) in zip(charges, rules.charges, strict=True):
        fits = records.fits(charge)
        if not fits:
            rules.exceed(charge, shadow)
        if shadow or not fits:
            charge["over"] = "allow"  # if it runs at all, a person has approved the excess
    return charges


def _by_approval(call: Call, rules: RuleResults, records: CallRecords) -> Verdict:
    approval, as_shown = records.approval(), records.shown in (None, call.arguments)
    used = approval and approval.status == "approved" and as_shown and approval.used_at
    if approval and not used:
        rules.questions = votes.standing(approval.questions, rules.questions)
    if not rules.questions:
        return Verdict("allow", call, rules)
    rules.questions = records.masked(rules.questions)
    if approval and approval.status == "expired" and not approval.used_at:
        return Verdict("deny", call, rules, feedback.EXPIRED, approval=approval)
    if not (approval and as_shown):
        return Verdict("ask", call, rules)
    covers = all(each in approval.reasons for each in rules.questions)
    if approval.status == "approved" and covers and records.now < approval.expires_at:
        return Verdict("allow", call, rules, approval=approval)
    waiting = approval.status == "pending" and approval.questions == rules.questions
    return Verdict("ask", call, rules, approval=approval if waiting else None)
