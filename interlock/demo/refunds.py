"""A refund agent for an HTTP ledger. It has no code for retries, crashes or duplicates."""

import os
from typing import Annotated
from urllib.parse import quote

import httpx2
from pydantic import BaseModel, Field
from pydantic_ai.models import Model

from interlock import (
    Agent,
    Denial,
    Grounded,
    Limits,
    Price,
    Retry,
    ToolContext,
    check_response,
    deny,
    tool,
)


class Ticket(BaseModel):
    order_id: str
    text: str


class Resolution(BaseModel):
    refund_id: Grounded[str] | None = Field(None, description="From the receipt, if you have one.")
    reply: str = Field(description="One sentence for the customer.")


class Order(BaseModel):
    total_cents: int


class Receipt(BaseModel):
    refund_id: str
    cents: int


def connect() -> httpx2.AsyncClient:
    """Opened once by each worker, and given to tools and hooks as `ctx.deps`."""
    # The ledger is on loopback, which a proxy named in the environment could not reach.
    return httpx2.AsyncClient(base_url=os.environ["LEDGER_URL"], timeout=10, trust_env=False)


@tool(effect="read")
async def get_order(ctx: ToolContext, order_id: str) -> Order:
    """Look up what the customer paid for an order."""
    response = await ctx.deps.get(f"/orders/{quote(order_id, safe='')}")
    check_response(response, "There is no such order.")
    return Order.model_validate(response.json())


@tool(
    effect="idempotent",  # the ledger honours the key, so a call in doubt may be sent again
    once_per="order_id",  # across all runs: a model that asks again would get a new key
    scopes=["refunds:write"],
    retry=Retry(max_attempts=3),
)
async def refund(ctx: ToolContext, order_id: str, cents: Annotated[int, Field(gt=0)]) -> Receipt:
    """Pay money back to the customer."""
    response = await ctx.deps.post(
        "/refunds",
        json={"order_id": order_id, "cents": cents},
        headers={"Idempotency-Key": ctx.idempotency_key},
    )
    # List a status as `unavailable` only if your service has certainly done nothing by then.
    check_response(response, unavailable=[503])
    return Receipt.model_validate(response.json())


@refund.guard
def within_total(ctx: ToolContext, order_id: str, cents: int) -> Denial | None:
    if order_id != ctx.input.order_id:
        return deny("Refund only the ticket's order.")
    order = ctx.last(get_order, order_id=order_id)
    if order is None:
        return deny("Call get_order first. Then call refund again.")
    if cents > order.total_cents:
        return deny(f"Call refund again with cents={order.total_cents} at most.")
    return None


@refund.verify
async def in_ledger(ctx: ToolContext, cents: int, result: Receipt) -> bool:
    response = await ctx.deps.get(f"/refunds/{result.refund_id}")
    response.raise_for_status()
    return Receipt.model_validate(response.json()).cents == cents


def refund_agent(model: Model | str, price: Price | None = None) -> Agent:
    return Agent(
        "refunds",
        model=model,
        instructions="You settle support tickets. Call get_order, then refund, then final_result.",
        tools=[get_order, refund],
        input_type=Ticket,
        output_type=Resolution,
        limits=Limits(max_steps=8),
        retry=Retry(max_attempts=3),
        timeout=120,
        price=price,
        deps=connect,
    )
