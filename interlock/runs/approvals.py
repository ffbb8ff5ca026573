"""Approvals. Each is bound to one call, its arguments and the reasons that were asked.

A decision is one transaction under the run's lock, so of two at once the second finds it made.
It never runs anything: the run goes back through the guardrail, which reads it.
"""

import secrets
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from interlock.contracts import votes
from interlock.contracts.calls import Call
from interlock.contracts.events import ApprovalDecision, EventType
from interlock.contracts.folding import fold
from interlock.contracts.payloads import Principal
from interlock.contracts.verdicts import NO_REQUESTER, ApprovalRow, Question, StoredVote
from interlock.errors import NotFound, Refused
from interlock.journal.stores import approval_rows, session_rows
from interlock.journal.stores.reviews import Change
from interlock.journal.transaction import RunTransaction
from interlock.masking.unmasking import ABSENT
from interlock.runs import edits
from interlock.text import clean, clip, loads

_NO_REQUESTER = Question(
    rule=NO_REQUESTER,
    message="The requester may not approve this, but it is not known who that is.",
    not_by_requester=False,
)


class Person(NamedTuple):
    """Who decides, and what they say."""

    by: str
    why: str = ""
    roles: tuple[str, ...] = ()


_NOBODY = Person("interlock")


def pending(run: RunTransaction) -> list[ApprovalRow]:
    return approval_rows.of(run, status="pending")


def latest(run: RunTransaction, call: Call) -> ApprovalRow | None:
    """For this very call, as it is written now."""
    found = approval_rows.of(run, **_at(call), binding=_binding(call))
    return found[-1] if found else None


def denial(run: RunTransaction, call: Call) -> ApprovalRow | None:
    """A person's no to this call, or to the same one earlier in the run or the session.

    In a conversation, the user's own no holds until their next message.
    """
    if run.state.config.gateway:
        denied = session_rows.denials(run.lock(), run.state.config.session, call.tool)
    else:
        denied = approval_rows.of(run, status="denied", tool=call.tool)
        earlier_turns = run.state.step - run.state.turn_steps
        denied = [x for x in denied if not (x.declined and x.step <= earlier_turns)]
    found = [x for x in denied if x.digest == call.digest or x.binding == _binding(call)]
    return found[-1] if found else None


def requesters(run: RunTransaction) -> list[str]:
    """The principal, or else whoever started the run or one that it was forked from."""
    if run.principal.id.strip():
        return [run.principal.id]
    return approval_rows.starters(run.lock(), [run.id, *(run.row.forked_from or ())])


def request(run: RunTransaction, call: Call, questions: list[Question], ttl: float) -> str:
    before = latest(run, call)
    fresh = before and not before.used_at and run.now < before.expires_at
    counted = votes.carried(before, questions, requesters(run)) if before and fresh else []
    withdraw(run, call)
    id = secrets.token_hex(8)
    if votes.bars_requester(questions) and not requesters(run):
        questions = [*questions, _NO_REQUESTER]
    approval_rows.add(
        run,
        id=id,
        step=call.step,
        slot=call.slot,
        tool=call.tool,
        arguments=clean(run.masked_arguments(call)),
        binding=_binding(call),
        digest=call.digest,
        reasons=questions,
        status="pending",
        votes=counted,
        expires_at=run.now + timedelta(seconds=ttl),
    )
    return id


def deny(run: RunTransaction, id: str, person: Person) -> None:
    """It takes no role, and someone who has voted for the call may still stop it."""
    _close(run, _open(run, id), "denied", person, declined=votes.USER in person.roles or None)


def user(run: RunTransaction, id: str, principal: Principal, why: str) -> Person:
    """The run's own user, to answer a confirmation. To anyone else it does not exist."""
    [approval], own = approval_rows.of(run, id=id), run.principal
    theirs = (own.id, own.tenant) == (principal.id, principal.tenant)
    if not (theirs and votes.confirmations(approval.questions)):
        raise NotFound(f"This user has no confirmation {id!r}. Check their id and tenant.")
    return Person(own.id or "the user", why, (votes.USER,))


def approve(run: RunTransaction, id: str, person: Person, changes: dict[str, Any]) -> Change | None:
    """Count a vote. One with an edit ends the approval, so nobody can vote for an edit unseen."""
    approval = _open(run, id)
    changes = {k: v for k, v in changes.items() if v != approval.arguments.get(k, ABSENT)}
    _check_vote(run, approval, person, changes)
    by, why = clean([person.by, run.mask.scrub(person.why)])
    vote = StoredVote(
        by=by, roles=list(person.roles), why=why, at=run.now.isoformat(), edited=bool(changes)
    )
    counted = [vote] if changes else [*(approval.votes or []), vote]
    columns: dict[str, Any] = {"votes": counted}
    enough = not votes.unmet(approval.questions, counted)
    if not (enough or changes):
        approval_rows.update(run, id, **columns)
        _record(run, approval, "voted", person, columns)
        return None
    # From now, or from the end of another call's hold, so that it can still be used.
    start = max(run.now, (run.state.waiting and run.state.waiting.until) or run.now)
    columns["expires_at"] = start + (approval.expires_at - approval.created_at)
    change = None
    if changes:
        call = run.calls(approval.step)[approval.slot]
        if call.has_result:
            raise Refused(
                f"The call to {call.tool} was applied, so an edit would be a second write. Approve "
                "or deny it as it is."
            )
        edited = loads(call.raw) | edits.arguments(run, call, changes)[0]
        call.rewrite(edited)
        change = Change(call.step, call.slot, raw=call.raw)
        shown = clean(run.mask.hide(f"arguments of {call.tool}", edited))
        columns |= {"binding": _binding(call), "digest": None, "arguments": shown, "edited": True}
    _close(run, approval, "approved" if enough else "superseded", person, **columns)
    return change


def _open(run: RunTransaction, id: str) -> ApprovalRow:
    [approval] = approval_rows.of(run, id=id)
    if approval.status == "superseded":
        raise Refused(
            f"{approval.decided_by} has edited the call, so approval {id} was replaced by one with "
            "a new id.",
            hint="See `interlock approvals list`.",
        )
    if approval.status != "pending":
        raise Refused(
            f"Approval {id} was already decided: {approval.status} by {approval.decided_by} "
            f"at {approval.decided_at:%Y-%m-%d %H:%M:%S %Z}."
        )
    if run.now >= approval.expires_at:
        raise Refused(f"Approval {id} expired at {approval.expires_at:%Y-%m-%d %H:%M:%S %Z}.")
    return approval


def _check_vote(
    run: RunTransaction, approval: ApprovalRow, person: Person, changes: dict[str, Any]
) -> None:
    by, questions = person.by, approval.questions
    confirms = votes.USER in person.roles
    if not confirms and votes.bars(questions, by, requesters(run)):
        raise Refused(f"{by} requested this call and may not approve it. Someone else must.")
    if not any(votes.may_answer(each, person.roles) for each in questions):
        roles = " or ".join(dict.fromkeys(x["role"] for x in questions if x["role"] != votes.USER))
        if not roles:
            raise Refused("Only the run's own user can confirm this call. You can still deny it.")
        raise Refused(
            f"Approving this call needs the role {roles}, which {by} does not have. A token gets a "
            "role through the scope approve:ROLE.",
            hint="Without a token, state it with --role or `roles=`.",
        )
    alike = [x for x in approval.votes or [] if (votes.USER in x["roles"]) == confirms]
    if not changes and fold(clean(by)) in map(fold, votes.names(alike)):
        raise Refused(
            f"{by} has already voted for this call, and counts once. "
            f"It still needs {votes.in_words(questions, approval.votes or [])}."
        )
    editable = votes.editable(questions)
    if editable is not None and (fixed := sorted(changes.keys() - set(editable))):
        raise Refused(
            f"An approver may not change {clip(', '.join(fixed), 300)} in this call. "
            + (
                f"Only these can be edited: {', '.join(editable)}."
                if editable
                else "No argument can be edited."
            )
        )


def outlast(run: RunTransaction, until: datetime) -> None:
    """Keep a reply's approvals good through a hold, which its later calls wait for too."""
    for approval in approval_rows.of(run, step=run.state.step):
        if approval.status in ("approved", "superseded") and run.now < approval.expires_at < until:
            approval_rows.update(run, approval.id, expires_at=until)


def expire(run: RunTransaction) -> None:
    for approval in pending(run):
        if run.now >= approval.expires_at:
            _close(run, approval, "expired")


def withdraw(run: RunTransaction, call: Call | None = None) -> None:
    """Take out of the inbox what no longer needs an answer: one call's, or all."""
    for approval in approval_rows.of(run, status="pending", **(_at(call) if call else {})):
        _close(run, approval, "withdrawn")


def _close(
    run: RunTransaction,
    approval: ApprovalRow,
    status: str,
    person: Person = _NOBODY,
    **columns: Any,
) -> None:
    by, why = clean([person.by, run.mask.scrub(person.why)])
    approval_rows.update(
        run, approval.id, status=status, decided_by=by, why=why, decided_at=run.now, **columns
    )
    _record(run, approval, status, person, columns)


def _record(
    run: RunTransaction, approval: ApprovalRow, status: str, person: Person, columns: dict[str, Any]
) -> None:
    about = ApprovalDecision(approval=approval.id, status=status, by=person.by, why=person.why)
    if person.roles:
        about["roles"] = list(person.roles)
    if "votes" in columns:
        if votes.bars_requester(approval.questions) and not requesters(run):
            about["requester"] = "unknown"
        if any(map(votes.has_terms, approval.questions)):
            about["votes"] = votes.names(columns["votes"])
    if "edited" in columns:
        about["edited"] = True
        if approval.votes:
            about["voided"] = votes.names(approval.votes)
    run.record(
        EventType.APPROVAL,
        tool=approval.tool,
        input=columns.get("arguments", approval.arguments),
        output=about,
        since=approval.created_at,
    )


def _at(call: Call) -> dict[str, int]:
    return {"step": call.step, "slot": call.slot}


def _binding(call: Call) -> str:
    return approval_rows.binding(call.tool, call.raw)
