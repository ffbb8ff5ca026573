"""A refund agent that needs no API key. Serve it with `interlock dev examples/quickstart.py`."""

from interlock import Agent, ToolContext, deny, tool
from interlock.testing import ScriptedModel, call


@tool(effect="read")
def order_total(order_id: str) -> int:
    """What the customer paid, in cents."""
    return 4200


@tool(effect="idempotent", once_per="order_id")
def refund(ctx: ToolContext, order_id: str, cents: int) -> str:
    """Refund an order."""
    print(f"paying {cents} with Idempotency-Key {ctx.idempotency_key}")  # your API call
    return "refunded"


@refund.guard
def within_total(ctx: ToolContext, order_id: str, cents: int):
    total = ctx.last(order_total, order_id=order_id)
    if total is None or cents > total:
        return deny("Refund at most the total of an order that you have looked up.")


script = [
    call("order_total", order_id="A1"),
    call("refund", order_id="A1", cents=9900),
    call("refund", order_id="A1", cents=4200),
    "Refunded 42.00.",
]
# For a real model: model="openai:NAME" or "anthropic:NAME", and its API key in the environment.
agent = Agent("refunds", model=ScriptedModel(script), tools=[order_total, refund])
