"""Reaching a call's verdict with what the journal knows, and recording it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from interlock.agents.agent import Agent
from interlock.contracts import keys, votes
from interlock.contracts.calls import Call, CallStatus, key_of
from interlock.contracts.events import EventType, VerdictRecord
from interlock.contracts.verdicts import ApprovalRow, Charge, Claim, Question
from interlock.core.policy import seconds
from interlock.guardrails.decision import Verdict, decide
from interlock.guardrails.rules import RuleResults
from interlock.journal.stores import approval_rows, charges, effect_rows, session_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import approvals, effects, near_matches, sessions, turns
from interlock.text import brief, clean

_FROZEN = ("arguments", "digest", "key", "identity", "effect", "charges", "hearsay")


def reach(run: RunTransaction, agent: Agent, call: Call, rules: RuleResults) -> Verdict:
    """Changes nothing. Raises Park for a rule that failed."""
    tool = agent.tools.get(call.tool)
    once_per, undoable = (tool.once_per, bool(tool.undoer)) if tool else ((), False)
    return decide(call, bool(once_per), rules, _Records(run, call, once_per, undoable))


def record(run: RunTransaction, agent: Agent, release: str | None, verdict: Verdict) -> None:
    """Write a verdict into the call, the approvals and the audit."""
    frozen, rules = verdict.call, verdict.rule_results
    holder, approval, call = verdict.holder, verdict.approval, run.calls()[frozen.slot]
    about = VerdictRecord(verdict=verdict.kind, slot=call.slot, seen=rules.seen)
    about |= {"version": agent.version, "release": release, "rules": rules.evaluated}
    if verdict.kind == "ask":
        if approval:
            return  # asked already, together with an earlier call
        # What the approver is shown is what will run, whatever defaults a deploy changes.
        call.arguments, call.digest = frozen.arguments, frozen.digest
        ttl = seconds(agent.limits.approval_ttl)
        about["approval"] = approvals.request(run, call, rules.questions, ttl)
    elif verdict.kind == "hold":
        rule, hold = rules.longest_hold
        about |= {"rule": rule, "message": hold.reason, "until": hold.until.isoformat()}
        approvals.outlast(run, hold.until + timedelta(seconds=seconds(agent.limits.approval_ttl)))
    else:
        approvals.withdraw(run, call)
        if approval:
            approval_rows.update(run, approval.id, used_at=run.now)
    if approval:
        about |= {"approval": approval.id, "by": approval.decided_by}
        if approval.status == "approved" and len(voters := votes.names(approval.votes or [])) > 1:
            about["votes"] = voters
    if verdict.denial:
        words = verdict.denial.words()
        about |= {"error": words["error"], "message": words["message"], "fields": words["fields"]}
        about["rule"] = None if approval else rules.rule
    elif verdict.kind not in ("ask", "hold"):
        # An edit may lead back to an earlier key.
        if call.status is CallStatus.PROPOSED and not call.edited:
            run.attempts[key_of(frozen)] = []
        vars(call).update({name: getattr(frozen, name) for name in _FROZEN})
    if holder and verdict.kind == "repeat":
        call.result, call.result_at = holder.result, holder.result_at
        call.repeat_of, call.verified = holder.key, holder.verified
    if holder and verdict.kind in ("repeat", "deny"):
        about |= {"of_run": holder.run_id, "of_step": holder.step}
    arguments = brief(run.masked_arguments(frozen), 16_000)
    if rules.questions:
        about["reasons"] = run.mask.scrub(rules.questions)
    if rules.shadow:
        about["shadow"] = rules.shadow
    run.record(EventType.VERDICT, tool=call.tool, input=arguments, output=about)


class _Records:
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
