"""Calls whose results come later, and giving those results."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from interlock.client import Delivered, PendingCall
from interlock.console.asking import Body, Deliverer, ExactRoute, Filter, Limit, Page, Viewer, page
from interlock.console.problems import Contradicted, Problem
from interlock.contracts.pending import MAX_REFERENCE

router = APIRouter(tags=["calls"], route_class=ExactRoute)

_ANSWERS: dict[int | str, dict[str, Any]] = {
    202: {"model": Delivered, "description": "The outcome is kept until the tool has returned."},
    409: {
        "model": Problem,
        "description": (
            "`refused`: the result does not fit, and nothing changed. `conflict`: it contradicts "
            "the settled outcome. It is recorded, and has raised an alarm."
        ),
    },
}


class Named(Body):
    tool: str = Field(max_length=64)
    reference: Annotated[str, Field(max_length=MAX_REFERENCE)] | int
    tenant: Filter = Field(
        None, description="The tenant of the call's run. The default is the token's."
    )


class Completion(Named):
    result: Any


class Rejection(Named):
    message: str = Field(description="Why it failed. The model is shown this.")


@router.get("/calls")
async def list_calls(
    asker: Viewer,
    run_id: Filter = None,
    tool: Filter = None,
    tenant: Filter = None,
    after: Annotated[int, Query(ge=0, lt=10**15, description="The `next` of the page before.")] = 0,
    limit: Limit = 50,
) -> Page[PendingCall]:
    """List the calls that wait for a result, and results that match no call yet, oldest first."""
    found = await asker.client.calls.list(
        run_id=run_id, tool=tool, tenant=asker.tenant(tenant), after=after, limit=limit + 1
    )
    return page(found, limit, lambda call: call.id)


@router.post("/calls/complete", responses=_ANSWERS)
async def complete_call(asker: Deliverer, body: Completion, response: Response) -> Delivered:
    """Give a pending call its result. It is safe to repeat."""
    tenant = asker.tenant(body.tenant) or ""
    delivered = await asker.client.calls.complete(
        body.tool, body.reference, body.result, tenant=tenant, by=asker.caller.name
    )
    return _answer(delivered, response)


@router.post("/calls/reject", responses=_ANSWERS)
async def reject_call(asker: Deliverer, body: Rejection, response: Response) -> Delivered:
    """State that a pending call has failed for good, with no effect. It is safe to repeat."""
    tenant = asker.tenant(body.tenant) or ""
    delivered = await asker.client.calls.reject(
        body.tool, body.reference, body.message, tenant=tenant, by=asker.caller.name
    )
    return _answer(delivered, response)


def _answer(delivered: Delivered, response: Response) -> Delivered:
    if delivered.status == "conflict":
        raise Contradicted(
            "This contradicts the outcome that is already recorded for the call in run "
            f"{delivered.run_id}. It is recorded too, and has raised an alarm for an operator. Do "
            "not send it again."
        )
    response.status_code = 202 if delivered.status == "early" else 200
    return delivered
