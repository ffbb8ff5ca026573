"""A refund desk, as a gateway. It has the tools and their rules, and no model."""

import os
from typing import Annotated

import httpx2
from pydantic import BaseModel, Field

from interlock import Gateway, Grounded, ToolContext, check_response, deny, tool

PATIENCE = 120  # seconds. The story has the bank hold a reply while a process starts again


def connect():
    return httpx2.AsyncClient(base_url=os.environ["BANK_URL"], timeout=PATIENCE, trust_env=False)


class Charge(BaseModel):
    cents: int


class Receipt(BaseModel):
    receipt: str


@tool(effect="read")
async def get_charge(ctx: ToolContext, order: str) -> Charge:
    """Look up what the customer paid for an order."""
    response = await ctx.deps.get("/charges", params={"order": order})
    check_response(response)
    return Charge(**response.json())


@tool(effect="idempotent", once_per="order", timeout=PATIENCE)
async def refund(
    ctx: ToolContext,
    order: str,
    account: Grounded[str],
    cents: Annotated[int, Field(gt=0)],
) -> Receipt:
    """Refund an order to the account that the customer has named."""
    response = await ctx.deps.post(
        "/refunds",
        json={"order": order, "account": account, "cents": cents},
        headers={"Idempotency-Key": ctx.idempotency_key},
    )
    check_response(response)
    return Receipt(**response.json())


@refund.guard
def at_most_the_charge(ctx: ToolContext, order: str, cents: int):
    charge = ctx.last(get_charge, order=order)
    if charge is None or cents > charge.cents:
        return deny("Look up the order's charge first, and refund at most that.")


desk = Gateway("desk", tools=[get_charge, refund], deps=connect)
