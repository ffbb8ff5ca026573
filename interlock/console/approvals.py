"""The approval inbox."""

from typing import Annotated, Any

from fastapi import APIRouter, Path
from pydantic import Field

from interlock.client import Approval
from interlock.console.asking import (
    After,
    Approver,
    Body,
    Done,
    Filter,
    Limit,
    Page,
    Viewer,
    Why,
    page,
)

router = APIRouter(prefix="/approvals", tags=["approvals"])

Id = Annotated[str, Path(max_length=100)]


class Approve(Body):
    arguments: dict[str, Any] | None = Field(None, description="Those to change.")
    why: Why = ""


class Deny(Body):
    why: Annotated[Why, Field(description="The model is told this.")] = ""


@router.get("")
async def list_approvals(
    asker: Viewer,
    agent: Filter = None,
    run_id: Filter = None,
    tenant: Filter = None,
    after: After = None,
    limit: Limit = 50,
) -> Page[Approval]:
    """The calls that wait, oldest first."""
    found = await asker.client.approvals.list(
        agent=agent, run_id=run_id, tenant=asker.tenant(tenant), after=after, limit=limit + 1
    )
    return page(found, limit, lambda approval: approval.id)


@router.get("/{id}")
async def show_approval(asker: Viewer, id: Id) -> Approval:
    """One approval, whatever became of it."""
    return await asker.client.approvals.show(id, tenant=asker.tenant())


@router.post("/{id}/approve")
async def approve(asker: Approver, id: Id, body: Approve) -> Done:
    """Let the call go on. It passes today's guardrails again."""
    approvals = asker.client.approvals
    approval = await approvals.show(id, tenant=asker.tenant())
    await approvals.approve(id, arguments=body.arguments, by=asker.caller.name, why=body.why)
    return Done(run_id=approval.run_id, action="approve")


@router.post("/{id}/deny")
async def deny(asker: Approver, id: Id, body: Deny) -> Done:
    """Stop the call for the rest of its run."""
    approval = await asker.client.approvals.show(id, tenant=asker.tenant())
    await asker.client.approvals.deny(id, by=asker.caller.name, why=body.why)
    return Done(run_id=approval.run_id, action="deny")
