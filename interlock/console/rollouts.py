"""The shares of agents' variants."""

from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import Field

from interlock.client import Rollout
from interlock.console.asking import Body, ExactRoute, Filter, Limit, Operator, Viewer, Why
from interlock.contracts.payloads import Label

router = APIRouter(tags=["rollouts"], route_class=ExactRoute)


class NewShares(Body):
    agent: Label
    shares: dict[Label, Annotated[float, Field(ge=0, le=100)]] = Field(
        description="The percentage of new runs for each variant. Any other keeps its share."
    )
    auto_stop: bool | None = Field(None, description="The default keeps it as it is.")
    why: Why = ""


@router.get("/rollouts")
async def list_rollouts(
    asker: Viewer, agent: Filter = None, past: bool = False, limit: Limit = 100
) -> list[Rollout]:
    """List each agent's rollout, which all tenants share. With `past`, list every change."""
    return await asker.client.rollouts(agent, past=past, limit=limit)


@router.post("/rollout")
async def set_rollout(asker: Operator, body: NewShares) -> Rollout:
    """Give variants of an agent their shares of its new runs. A share of 0 rolls one back."""
    if asker.caller.tenant is not None:
        raise HTTPException(403, "A rollout covers every tenant, so it needs a token that does.")
    return await asker.client.rollout(
        body.agent, body.shares, auto_stop=body.auto_stop, by=asker.caller.name, why=body.why
    )
