"""A support agent that refunds Stripe charges. The run's principal is the Stripe customer."""

import os
from contextlib import asynccontextmanager
from typing import Annotated

import stripe
from pydantic import BaseModel, Field

from interlock import (
    Agent,
    Grounded,
    GroundedIn,
    Limits,
    ToolContext,
    ToolError,
    Unavailable,
    deny,
    tool,
)


@asynccontextmanager
async def connect():
    """Opened once by each worker, and given to tools and hooks as `ctx.deps`."""
    http = stripe.HTTPXClient(timeout=20)
    yield stripe.StripeClient(
        os.environ["STRIPE_API_KEY"],
        base_addresses={"api": os.environ.get("STRIPE_API_BASE", stripe.DEFAULT_API_BASE)},
        max_network_retries=0,  # Interlock retries, and records each attempt
        http_client=http,
    ).v1
    await http.close_async()


class Charge(BaseModel):
    charge_id: str
    paid_cents: int
    refunded_cents: int


class Receipt(BaseModel):
    refund_id: str
    cents: int
    status: str


@tool(effect="read")
async def get_charge(ctx: ToolContext, charge_id: Grounded[str]) -> Charge:
    """Look up a charge."""
    try:
        charge = await ctx.deps.charges.retrieve_async(charge_id)
    except stripe.InvalidRequestError:
        charge = None
    # A customer can write any id into a ticket, so the charge must be their own.
    if charge is None or not charge.customer or charge.customer != ctx.principal.id:
        raise ToolError("The customer has no such charge. Ask them to check the id.")
    return Charge(
        charge_id=charge.id, paid_cents=charge.amount, refunded_cents=charge.amount_refunded
    )


@tool(
    effect="idempotent",  # Stripe honours the key, so a call in doubt may be sent again
    once_per="charge_id",  # across all runs: a second ticket would have a new key
)
async def refund(
    ctx: ToolContext,
    charge_id: Annotated[str, GroundedIn(get_charge)],
    cents: Annotated[int, Field(gt=0)],
) -> Receipt:
    """Refund a charge that you have looked up."""
    key = ctx.idempotency_key
    try:
        made = await ctx.deps.refunds.create_async(
            {"charge": charge_id, "amount": cents, "metadata": {"interlock_key": key}},
            {"idempotency_key": key},
        )
    # These two prove that nothing was paid. Interlock takes any other failure for an unknown one.
    except stripe.RateLimitError as error:
        raise Unavailable() from error
    except stripe.InvalidRequestError as error:
        raise ToolError(f"Stripe refused the refund: {error.user_message}") from error
    return receipt(made)


@refund.guard
def within_total(ctx: ToolContext, charge_id: str, cents: int):
    charge = ctx.last(get_charge, charge_id=charge_id)
    if charge is None:
        return deny("Call get_charge first.")
    left = charge.paid_cents - charge.refunded_cents
    if left <= 0:
        return deny("This charge is already refunded in full. Tell the customer.")
    if cents > left:
        return deny(f"Call refund again with cents={left} at most.")


@refund.reconcile
async def find_refund(ctx: ToolContext, charge_id: str) -> Receipt | None:
    """For when the key cannot help: Stripe replays a 500 for it, and forgets it after a day."""
    refunds = await ctx.deps.refunds.list_async({"charge": charge_id})
    async for each in refunds.auto_paging_iter():
        if each.metadata.to_dict().get("interlock_key") == ctx.idempotency_key:
            return receipt(each)
    return None


def receipt(made: stripe.Refund) -> Receipt:
    return Receipt(refund_id=made.id, cents=made.amount, status=made.status)


class Resolution(BaseModel):
    # Grounded, so that the model cannot name a refund that was never made.
    refund_id: Annotated[str, GroundedIn(refund)] | None = Field(
        None, description="From the receipt. Leave it out if you made no refund."
    )
    reply: str = Field(description="One sentence for the customer.")


agent = Agent(
    "refunds",
    model=os.environ.get("MODEL", "openai:gpt-5"),
    instructions=(
        "You settle support tickets. First call get_charge. If the customer asks for money back, "
        "call refund. Then call final_result."
    ),
    tools=[get_charge, refund],
    output_type=Resolution,
    limits=Limits(max_steps=8),
    deps=connect,
)
