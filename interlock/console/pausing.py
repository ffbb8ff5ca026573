"""Pausing and resuming, and what else holds runs up."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from interlock.client import Pause, Paused, Resumed, Status
from interlock.console.asking import Body, ExactRoute, Filter, Limit, Operator, Viewer, Why

router = APIRouter(tags=["pauses"], route_class=ExactRoute)


class Covered(Body):
    agent: Filter = None
    tool: Filter = None
    tenant: Filter = Field(
        None, description="The default is the token's tenant, or else all tenants."
    )
    writes: bool = Field(False, description="Include only writes, so that reads go on.")


class NewPause(Covered):
    why: Annotated[Why, Field(min_length=1)]
    wait: float = Field(
        5, ge=0, le=20, description="How many seconds to wait for writes that had begun."
    )


class Resumption(Covered):
    why: Why = ""
    per_second: float = Field(10, ge=0.001, le=1000, description="How many runs go on each second.")


@router.get("/status")
async def show_status(asker: Viewer, tenant: Filter = None) -> Status:
    """Get whether Temporal and a worker are up, what is down, and what is paused."""
    return await asker.client.status(tenant=asker.tenant(tenant))


@router.get("/pauses")
async def list_pauses(
    asker: Viewer, past: bool = False, tenant: Filter = None, limit: Limit = 100
) -> list[Pause]:
    """List the pauses that are in force, oldest first.

    With `past`, list the latest pauses, including those that were lifted, newest first.
    """
    return await asker.client.pauses(past=past, tenant=asker.tenant(tenant), limit=limit)


@router.post("/pause")
async def pause(asker: Operator, body: NewPause) -> Paused:
    """Stop the tool calls that match, on every worker and within the token's tenant.

    The answer lists the writes that had already begun.
    """
    given: dict[str, Any] = body.model_dump() | {"tenant": asker.tenant(body.tenant)}
    return await asker.client.pause(**given, by=asker.caller.name)


@router.post("/resume")
async def resume(asker: Operator, body: Resumption) -> Resumed:
    """Lift the pause that has exactly these filters."""
    given: dict[str, Any] = body.model_dump() | {"tenant": asker.tenant(body.tenant)}
    lifted = (await asker.client.resume(**given, by=asker.caller.name)).pause
    return Resumed(pause=lifted, still_in_force=await asker.client.pauses(tenant=asker.tenant()))
