"""Waiting for an approval: tell the approvers once, and let what nobody decides expire."""

from functools import partial
from typing import Any

from interlock.contracts import votes
from interlock.contracts.payloads import ActivityResult, ExpectedPosition
from interlock.contracts.verdicts import ApprovalRow
from interlock.journal.queries.approvals import Need
from interlock.journal.stores import approval_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import approvals, transitions
from interlock.runtime import requester
from interlock.runtime.shared import Runtime
from interlock.text import brief

_REQUESTED = "approval.requested"


async def await_approval(runtime: Runtime, expected: ExpectedPosition) -> ActivityResult:
    def look(run: RunTransaction) -> ActivityResult | tuple[RunTransaction, list[ApprovalRow]]:
        approvals.expire(run)
        return transitions.follow_approval(run) or (run, approvals.pending(run))

    found = await runtime.update_at(expected, look)
    if isinstance(found, ActivityResult):
        return found
    run, waiting = found
    wait = min(approval.expires_at - run.now for approval in waiting).total_seconds()
    for approval in waiting:
        only_the_user = votes.confirmations(approval.questions) == approval.questions
        if runtime.approval_webhook is None or approval.notified_at or only_the_user:
            continue
        text, data = _request(
            run, approval, await requester.name(runtime, run), runtime.console_url
        )
        if await runtime.approval_webhook.send(f"msg_{approval.id}", _REQUESTED, text, data):
            wait = min(wait, max((run.now - approval.created_at).total_seconds(), 1), 300)
            break
        notified = partial(approval_rows.update, id=approval.id, notified_at=run.now)
        await runtime.journal.update(run.id, notified, retry_for=3)
    return ActivityResult(wait=wait, why="waiting for approval", head=run.head)


def _request(
    run: RunTransaction, approval: ApprovalRow, requested_by: str | None, console: str | None
) -> tuple[str, dict[str, Any]]:
    """For a chat, and for a program."""
    agent, reasons = run.state.config.agent, [each["message"] for each in approval.reasons]
    questions, given = approval.questions, approval.votes or []
    link = console and f"{console.rstrip('/')}/#/approvals?id={approval.id}"
    who = f" by {votes.in_words(questions, given)}" * any(map(votes.has_terms, questions))
    text = (
        f"Interlock, agent {agent}: {approval.tool} in run {run.id} needs approval{who}. "
        f"{' '.join(reasons)} See: {link or f'interlock approvals show {approval.id}'}"
    )
    return text, {
        "id": approval.id,
        "agent": agent,
        "run_id": run.id,
        "tenant": run.principal.tenant,
        "requester": requested_by,
        "tool": approval.tool,
        "arguments": brief(approval.arguments, 16_000),
        "reasons": reasons,
        "needs": [need.model_dump() for need in Need.of(questions, given)],
        "votes": votes.names(given),
        "editable": votes.editable(questions),
        "expires_at": approval.expires_at.isoformat(),
        "url": link,
    }
