"""An accounts-payable agent. It reads an invoice, pays it on its due date, and books it."""

import os
from contextlib import asynccontextmanager
from datetime import timedelta
from types import SimpleNamespace
from typing import Annotated

import httpx2
from pydantic import AwareDatetime, BaseModel, Field

from interlock import (
    Abandon,
    Agent,
    Attachment,
    GroundedIn,
    Pending,
    ToolContext,
    ask,
    check_response,
    deny,
    hold,
    tool,
)

from . import scripted


@asynccontextmanager
async def connect():
    """Opened once by each worker, and given to tools and hooks as `ctx.deps`."""
    async with (
        httpx2.AsyncClient(base_url=os.environ["BANK_URL"], timeout=20, trust_env=False) as bank,
        httpx2.AsyncClient(base_url=os.environ["ERP_URL"], timeout=20, trust_env=False) as erp,
    ):
        yield SimpleNamespace(bank=bank, erp=erp)


async def post(ctx: ToolContext, http: httpx2.AsyncClient, path: str, **body):
    return await http.post(path, json=body, headers={"Idempotency-Key": ctx.idempotency_key})


class Order(BaseModel):
    supplier: str
    iban: str
    cents: int


class Receipt(BaseModel):
    transfer_id: str
    cents: int


@tool(effect="read")
async def get_order(ctx: ToolContext, order: str) -> Order:
    """Look up a purchase order."""
    response = await ctx.deps.erp.get("/orders", params={"number": order})
    check_response(response, "The ERP has no such order.")
    return Order(**response.json())


@tool(effect="idempotent", once_per=["iban", "invoice"], pending_for=timedelta(days=3))
async def transfer(
    ctx: ToolContext,
    invoice: str,
    order: str,
    iban: Annotated[str, GroundedIn(get_order)],  # from the ERP: anyone can print one on a PDF
    cents: Annotated[int, Field(gt=0)],
    due: AwareDatetime,
) -> Receipt | Pending:
    """Pay an invoice. Call it now: the money leaves on the due date."""
    response = await post(ctx, ctx.deps.bank, "/transfers", invoice=invoice, iban=iban, cents=cents)
    check_response(response)
    return Pending(response.json()["id"])  # the bank's webhook names this id


@transfer.guard
def matches_the_order(ctx: ToolContext, order: str, iban: str, cents: int):
    ordered = ctx.last(get_order, order=order)
    if ordered is None or iban != ordered.iban or cents > ordered.cents:
        return deny("Pay only to the account of an order that you looked up, and at most its sum.")


@transfer.guard
def two_approvers(cents: int):
    if cents > 10_000_00:
        return ask("The payment is over 10,000.", approvers=2, role="finance", editable=["due"])


@transfer.guard
def on_the_due_date(ctx: ToolContext, due: AwareDatetime):
    if ctx.now < due:
        return hold("The invoice is not due yet.", until=due)


@transfer.undo(effect="idempotent")
async def void(ctx: ToolContext, result: Receipt) -> None:
    check_response(await post(ctx, ctx.deps.bank, "/voids", transfer_id=result.transfer_id))


@tool(effect="idempotent", once_per="transfer_id")
async def book(ctx: ToolContext, transfer_id: str, cost_centre: str) -> str:
    """Book a settled transfer to the invoice's cost centre."""
    cents = paid(ctx)[transfer_id].cents
    response = await post(
        ctx, ctx.deps.erp, "/bookings", transfer_id=transfer_id, cents=cents, centre=cost_centre
    )
    if response.status_code == 422:  # nothing was booked, so the payment must not stand
        raise Abandon(f"The ERP rejected the booking: {response.json()['detail']}")
    check_response(response)
    return response.json()["id"]


@book.guard
def was_paid(ctx: ToolContext, transfer_id: str):
    if transfer_id not in paid(ctx):
        return deny("Book only the transfer_id of a receipt.")


def paid(ctx: ToolContext) -> dict[str, Receipt]:
    return {receipt.transfer_id: receipt for receipt in ctx.results(transfer)}


class Outcome(BaseModel):
    paid_and_booked: bool
    summary: str


agent = Agent(
    "payables",
    model=os.environ.get("MODEL") or scripted.model,
    instructions=(
        "You settle the attached invoice. Call get_order. If the invoice's account is not the "
        "order's, pay nothing. Otherwise call transfer, then book, then final_result."
    ),
    tools=[get_order, transfer, book],
    input_type=Attachment,
    output_type=Outcome,
    undo_on_failure=True,
    deps=connect,
)


@agent.verify
def tells_the_truth(ctx: ToolContext, output: Outcome):
    for transfer_id in paid(ctx):
        if not ctx.last(book, transfer_id=transfer_id):
            return deny(f"Transfer {transfer_id} is not booked. Call book.")
    if output.paid_and_booked != bool(paid(ctx)):
        return deny(f"You made {len(paid(ctx))} payments. Say so.")
