"""A shop's support agent. Customers confirm each refund, and get time to stop a large one."""

import os
from datetime import timedelta

import httpx2

from interlock import (
    Agent,
    Grounded,
    ToolContext,
    ToolError,
    check_response,
    confirm,
    deny,
    hold,
    tool,
)

from .scripted import scripted

LARGE = 5000  # cents


def shop() -> httpx2.AsyncClient:
    return httpx2.AsyncClient(base_url=os.environ["SHOP_URL"], trust_env=False)


@tool(effect="read")
async def get_order(ctx: ToolContext, order_id: Grounded[str]) -> dict:
    """Look up one of the customer's orders."""
    check_response(response := await ctx.deps.get("/orders"))
    orders = response.json()
    if order_id not in orders:
        raise ToolError("There is no such order.")
    return orders[order_id]


@tool(effect="idempotent", once_per="order_id")
async def refund(ctx: ToolContext, order_id: Grounded[str], cents: int) -> dict:
    """Refund an order."""
    body = {"customer": ctx.principal.id, "order_id": order_id, "cents": cents}
    key = {"Idempotency-Key": ctx.idempotency_key}
    check_response(response := await ctx.deps.post("/refunds", json=body, headers=key))
    return response.json()


@refund.guard
def confirmed(ctx: ToolContext, order_id: str, cents: int):
    order = ctx.last(get_order, order_id=order_id)
    if order is None or not 0 < cents <= order["cents"]:
        return deny("Look the order up, and refund at most what it cost.")
    return confirm(f"Refund {cents / 100:.2f} for the {order['item']}?")


@refund.guard
def time_to_think(ctx: ToolContext, cents: int):
    if cents > LARGE:
        return hold("A large refund can be stopped.", until=ctx.proposed_at + timedelta(minutes=2))


agent = Agent(
    "support",
    model=os.environ.get("MODEL") or scripted,
    instructions="You help a shop's customers with their orders. Look an order up before a refund.",
    tools=[get_order, refund],
    deps=shop,
    conversational=True,
    stream=True,
)
