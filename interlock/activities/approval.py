"""Waiting for an approval: tell the approvers once, and let what nobody decides expire."""

from functools import partial

from interlock.activities.runtime import Runtime
from interlock.activities.webhook import Webhook
from interlock.core.payloads import Cue, Report
from interlock.journal import approvals, moves
from interlock.journal.run import Run
from interlock.journal.tables import AnyRow


async def await_approval(runtime: Runtime, cue: Cue) -> Report:
    def look(run: Run) -> Report | tuple[Run, list[AnyRow]]:
        approvals.expire(run)
        return moves.follow_approval(run) or (run, approvals.pending(run))

    found = await runtime.at(cue, look)
    if isinstance(found, Report):
        return found
    run, waiting = found
    wait = min(approval.expires_at - run.now for approval in waiting).total_seconds()
    for approval in waiting:
        if runtime.webhook is None or approval.notified_at:
            continue
        if await _notify(runtime.webhook, run, approval):
            wait = min(wait, max((run.now - approval.created_at).total_seconds(), 1), 300)
            break
        notified = partial(approvals.stamp, id=approval.id, column="notified_at")
        await runtime.journal.update(run.id, notified, patience=3)
    return Report(wait=wait, why="waiting for approval", head=run.head)


async def _notify(webhook: Webhook, run: Run, approval: AnyRow) -> str | None:
    agent, reasons = run.state.terms.agent, [each["message"] for each in approval.reasons]
    text = (
        f"Interlock, agent {agent}: {approval.tool} in run {run.id} needs approval. "
        f"{' '.join(reasons)} See: interlock approvals show {approval.id}"
    )
    data = {
        "id": approval.id,
        "agent": agent,
        "run_id": run.id,
        "tool": approval.tool,
        "reasons": reasons,
        "expires_at": approval.expires_at.isoformat(),
    }
    return await webhook.send(f"msg_{approval.id}", "approval.requested", text, data)
