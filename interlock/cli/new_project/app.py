"""A refund agent. Serve it with `interlock dev app.py`."""

import payments

from interlock import Agent, Ask, Denial, Grounded, ToolContext, ask, deny, tool
from interlock.testing import ScriptedModel, call


@tool(effect="read")
def order_total(order_id: str) -> int:
    """What the customer paid for an order, in cents."""
    return payments.total_of(order_id)


# "idempotent" says that the target ignores a request whose key it has seen, so a retry is safe.
# `once_per` says that an order is refunded once, whichever run asks.
@tool(effect="idempotent", once_per="order_id")
def refund(ctx: ToolContext, order_id: Grounded[str], cents: int) -> str:
    """Refund an order."""
    return payments.refund(order_id, cents, idempotency_key=ctx.idempotency_key)


@refund.guard
def within_total(ctx: ToolContext, order_id: str, cents: int) -> Denial | Ask | None:
    total = ctx.last(order_total, order_id=order_id)
    if total is None or not 0 < cents <= total:
        return deny("Look the order up, and refund at most its total.")
    return ask("The refund is over 500.00.") if cents > 500_00 else None


def script(request: str) -> list[object]:
    """What a model might answer to "Refund order A1". It needs no API key."""
    order_id = request.split()[-1]
    return [
        call("order_total", order_id=order_id),
        lambda heard: call("refund", order_id=order_id, cents=heard[-1]),
        f"I have refunded order {order_id}.",
    ]


agent = Agent(
    "refunds",
    # For a real model, write "openai:NAME" or "anthropic:NAME" and set its API key.
    model=ScriptedModel(script),
    instructions="Look up the order that the customer names, and refund its total.",
    tools=[order_total, refund],
)
