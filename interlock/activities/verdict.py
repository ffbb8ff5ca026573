"""A call's verdict: its ruling, put together with the ledger, the quotas and people's decisions."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Literal

from interlock.activities.faults import Park
from interlock.activities.rules import Ruling
from interlock.agents.agent import Agent
from interlock.core import keys
from interlock.core.policy import seconds
from interlock.core.text import brief, clean
from interlock.core.verdicts import FORK, REPEAT, Charge
from interlock.guardrails import feedback
from interlock.guardrails.feedback import Ask, Denial
from interlock.journal import approvals, ledger, quotas
from interlock.journal.calls import Call, key_of
from interlock.journal.events import EventType
from interlock.journal.run import Run
from interlock.journal.tables import AnyRow

_FROZEN = ("arguments", "digest", "key", "identity", "effect", "charges", "hearsay")


@dataclass
class Verdict:
    kind: Literal["allow", "repeat", "ask", "deny", "blocked"]
    call: Call  # with its arguments frozen, if they were valid
    ruling: Ruling
    denial: Denial | None = None
    holder: AnyRow | None = None  # the write that has the same identity
    approval: AnyRow | None = None


def reach(run: Run, agent: Agent, call: Call, ruling: Ruling) -> Verdict:
    """Changes nothing. Raises Park for a rule that failed."""
    ruling = replace(ruling, questions=[*ruling.questions], shadow=[*ruling.shadow])
    holder = ledger.latest_holder(run, call.identity)
    if not holder and call.writes and run.row.forked_from is not None:
        holder = ledger.before_fork(run, call)
        if not holder:
            ruling.add(
                FORK, Ask("This is a fork, and the original did not make this write."), False
            )
    same = bool(holder and holder.result and holder.digest == call.digest)
    if holder and same and holder.run_id == run.id:
        if agent.tools[call.tool].once_per or not ledger.overtaken(run, holder):
            return Verdict("repeat", call, Ruling(), holder=holder)  # nothing will run
        ruling.add(REPEAT, Ask(f"The same write was made in step {holder.step}."), False)
        call, holder = replace(call, identity=keys.identity_after(holder.key)), None

    if refusal := approvals.denial(run, call):
        return Verdict("deny", call, ruling, feedback.refused(refusal.why), approval=refusal)
    if not holder and not ruling.objection:
        call = replace(call, charges=_charges(run, call, ruling) or None)
    if isinstance(ruling.objection, Park):
        raise ruling.objection
    if ruling.objection:
        return Verdict("deny", call, ruling, ruling.objection)
    if holder and holder.status != "applied":
        return Verdict("blocked", call, ruling, holder=holder)
    if holder:
        denial = None if same else feedback.ALREADY_DONE
        return Verdict("deny" if denial else "repeat", call, ruling, denial, holder)
    return _by_approval(run, call, ruling) if ruling.questions else Verdict("allow", call, ruling)


def _charges(run: Run, call: Call, ruling: Ruling) -> list[Charge]:
    """Those that are to be checked again with the intent keep their `over`."""
    charges = deepcopy([charge for charge, _ in ruling.charges])
    for charge, (_, shadow) in zip(charges, ruling.charges, strict=True):
        fits = quotas.fits(run, call, charge)
        if not fits:
            ruling.exceed(charge, shadow)
        if shadow or not fits:
            charge["over"] = "allow"  # if it runs at all, a person has approved the excess
    return charges


def _by_approval(run: Run, call: Call, ruling: Ruling) -> Verdict:
    run.shown(call)  # so that the mask knows this call's values
    for question in (questions := deepcopy(ruling.questions)):
        question["message"] = clean(run.mask.scrub(question["message"]))
    ruling.questions = questions
    approval = approvals.latest(run, call)
    if approval and approval.status == "expired" and not approval.used_at:
        return Verdict("deny", call, ruling, feedback.EXPIRED, approval=approval)
    if approval and approval.status == "approved" and approvals.covers(run, approval, questions):
        return Verdict("allow", call, ruling, approval=approval)
    waiting = approval and approval.status == "pending" and approval.reasons == questions
    return Verdict("ask", call, ruling, approval=approval if waiting else None)


def enter(run: Run, agent: Agent, verdict: Verdict) -> None:
    """Write a verdict into the call, the approvals and the audit."""
    frozen, ruling, holder, approval = (
        verdict.call,
        verdict.ruling,
        verdict.holder,
        verdict.approval,
    )
    call = run.calls()[frozen.slot]
    about: dict[str, Any] = {"verdict": verdict.kind, "slot": call.slot, "seen": run.row.entries}
    if verdict.kind == "ask":
        if approval:
            return  # asked already, together with an earlier call
        # What the approver is shown is what will run, whatever defaults a deploy changes.
        call.arguments, call.digest = frozen.arguments, frozen.digest
        ttl = seconds(agent.limits.approval_ttl)
        about["approval"] = approvals.request(run, call, ruling.questions, ttl)
    else:
        approvals.withdraw(run, call)
        if approval:
            approvals.stamp(run, approval.id, "used_at")
            about |= {"approval": approval.id, "by": approval.decided_by}
    if verdict.denial:
        about |= {"rule": None if approval else ruling.rule, **verdict.denial.words()}
    elif verdict.kind != "ask":
        if call.key is None and not call.edited:  # an edit may lead back to an earlier key
            run.attempts[key_of(frozen)] = []
        vars(call).update({name: getattr(frozen, name) for name in _FROZEN})
    if holder and verdict.kind == "repeat":
        call.result, call.result_at = holder.result, holder.result_at
        call.repeat_of, call.verified = holder.key, holder.verified
        about |= {"of_run": holder.run_id, "of_step": holder.step}
    arguments = brief(run.shown(frozen), 16_000)
    noted = {"reasons": run.mask.scrub(ruling.questions), "shadow": ruling.shadow}
    about |= {name: value for name, value in noted.items() if value}
    run.record(EventType.VERDICT, tool=call.tool, input=arguments, output=about)
