"""The approval inbox."""

from typing import Annotated, Any

from fastapi import APIRouter, Path
from pydantic import Field

from interlock.client import ActionOutcome, Approval
from interlock.console.asking import (
    After,
    Approver,
    Body,
    Done,
    ExactRoute,
    Filter,
    Limit,
    Page,
    Starter,
    Viewer,
    Wait,
    Why,
    page,
)
from interlock.console.tokens import Caller, Token
from interlock.contracts.votes import is_role

router = APIRouter(prefix="/approvals", tags=["approvals"], route_class=ExactRoute)

Id = Annotated[str, Path(max_length=100)]


class Approve(Body):
    arguments: dict[str, Any] | None = Field(None, description="The arguments to change.")
    why: Why = ""


class Deny(Body):
    why: Annotated[Why, Field(description="Your reason, which the model is told.")] = ""


@router.get("")
async def list_approvals(
    asker: Viewer,
    agent: Filter = None,
    run_id: Filter = None,
    tenant: Filter = None,
    decided: bool = False,
    after: After = None,
    limit: Limit = 50,
) -> Page[Approval]:
    """List the calls that wait for a person, oldest first.

    With `decided`, list those that were decided, latest first.
    """
    tenant = asker.tenant(tenant)
    found = await asker.client.approvals.list(
        agent=agent,
        run_id=run_id,
        tenant=tenant,
        decided=decided,
        earlier=True,
        after=after,
        limit=limit + 1,
    )
    return page(found, limit, lambda approval: approval.id)


@router.get("/{id}")
async def show_approval(asker: Viewer, id: Id) -> Approval:
    """Get one approval, whether it waits or was decided."""
    return await asker.client.approvals.show(id, tenant=asker.tenant())


@router.get("/{id}/outcome")
async def show_approval_outcome(asker: Viewer, id: Id, wait: Wait = 0) -> ActionOutcome:
    """Get what became of the approval's call."""
    await asker.client.approvals.show(id, tenant=asker.tenant())
    return await asker.client.approvals.outcome(id, wait=wait)


@router.post("/{id}/approve")
async def approve(asker: Approver, id: Id, body: Approve) -> Done:
    """Vote for the call, with any arguments changed.

    `needs` in the answer is what the call still waits for. Once it has enough votes, the guardrail
    checks it again and it runs.
    """
    approvals = asker.client.approvals
    approval = await approvals.show(id, tenant=asker.tenant())
    by, roles = asker.caller.name, _roles(asker.caller, approval)
    needs = await approvals.approve(id, arguments=body.arguments, by=by, roles=roles, why=body.why)
    return Done(run_id=approval.run_id, action="approve", needs=needs or [])


@router.post("/{id}/deny")
async def deny(asker: Approver, id: Id, body: Deny) -> Done:
    """Stop the call for the rest of its run."""
    approval = await asker.client.approvals.show(id, tenant=asker.tenant())
    by, roles = asker.caller.name, _roles(asker.caller, approval)
    await asker.client.approvals.deny(id, by=by, roles=roles, why=body.why)
    return Done(run_id=approval.run_id, action="deny")


# Not for the role `call`, whose token a model may hold.
@router.post("/{id}/confirm")
async def confirm(asker: Starter, id: Id) -> Done:
    """Confirm the call, as a guard has asked of the run's own principal."""
    approval = await asker.client.approvals.show(id, tenant=asker.tenant())
    await asker.client.approvals.confirm(id, principal=asker.caller.principal)
    return Done(run_id=approval.run_id, action="confirm")


@router.post("/{id}/decline")
async def decline(asker: Starter, id: Id, body: Deny) -> Done:
    """Decline the call, as the run's own principal."""
    approval = await asker.client.approvals.show(id, tenant=asker.tenant())
    await asker.client.approvals.decline(id, principal=asker.caller.principal, why=body.why)
    return Done(run_id=approval.run_id, action="decline")


def _roles(caller: Caller, approval: Approval) -> list[str]:
    """A server with no tokens has one caller, who has any role, as on the command line."""
    if not isinstance(caller, Token):
        return [each["role"] for each in approval.reasons if is_role(each.get("role"))]
    parts = (scope.partition(":") for scope in caller.scopes)
    return [role for kind, _, role in parts if kind == "approve" and is_role(role)]
