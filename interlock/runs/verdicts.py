"""Reaching a call's verdict with what the journal knows, and recording it."""

from datetime import timedelta

from interlock.agents.agent import Agent
from interlock.contracts import votes
from interlock.contracts.calls import SIMULATED, Call, CallStatus, key_of
from interlock.contracts.events import EventType, VerdictRecord
from interlock.core.policy import seconds
from interlock.guardrails.decision import Verdict, decide
from interlock.guardrails.rules import RuleResults
from interlock.journal.stores import approval_rows, dry_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import approvals, dry_runs
from interlock.runs.call_records import DryRecords, Records
from interlock.text import brief

_FROZEN = ("arguments", "digest", "key", "identity", "effect", "charges", "hearsay")


def reach(run: RunTransaction, agent: Agent, call: Call, rules: RuleResults) -> Verdict:
    """Changes nothing. Raises Park for a rule that failed."""
    tool = agent.tools.get(call.tool)
    once_per, undoable = (tool.once_per, bool(tool.undoer)) if tool else ((), False)
    records = (DryRecords if run.row.dry_run else Records)(run, call, once_per, undoable)
    verdict = decide(call, bool(once_per), rules, records)
    return dry_runs.without_waiting(run, verdict) if run.row.dry_run else verdict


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
        _note_hold(rules, about)
        until = rules.longest_hold[1].until
        approvals.outlast(run, until + timedelta(seconds=seconds(agent.limits.approval_ttl)))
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
    if run.row.dry_run:
        _note_dry(run, call, verdict, about)
    arguments = brief(run.masked_arguments(frozen), 16_000)
    if rules.questions:
        about["reasons"] = run.mask.scrub(rules.questions)
    if rules.shadow:
        about["shadow"] = rules.shadow
    run.record(EventType.VERDICT, tool=call.tool, input=arguments, output=about)


def _note_dry(run: RunTransaction, call: Call, verdict: Verdict, about: VerdictRecord) -> None:
    rules = verdict.rule_results
    if call.writes:
        call.effect = SIMULATED
    if call.charges:
        at = dry_rows.judged_at(run, call).isoformat()
        call.charges = [each | {"at": at} for each in call.charges]
    if verdict.denial and rules.questions and not rules.objection:
        call.digest = verdict.call.digest  # as in the record, where a person refused it
    if verdict.kind != "allow":
        return
    waits = {"wait": verdict.holder, "ask": rules.questions, "hold": rules.holds}
    if would := [kind for kind, cause in waits.items() if cause]:
        about["would"] = would
    if verdict.holder:
        about |= {"of_run": verdict.holder.run_id, "of_step": verdict.holder.step}
    if rules.holds:
        _note_hold(rules, about)


def _note_hold(rules: RuleResults, about: VerdictRecord) -> None:
    rule, hold = rules.longest_hold
    about |= {"rule": rule, "message": hold.reason, "until": hold.until.isoformat()}
