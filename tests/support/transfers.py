"""Tools whose results come later, and tools that can be undone, on the tests' ledger."""

from urllib.error import HTTPError

from pydantic import BaseModel

from interlock import Pending, ToolContext, check_response, tool
from tests.support.payments import request
from tests.support.world import until


class Receipt(BaseModel):
    number: int


def transferring(url, effect="idempotent", poll_every=None, **options):
    """A tool called `pay`. Its reference is the number of its payment in the ledger."""

    @tool(effect=effect, once_per="order_id", **options)
    def pay(ctx: ToolContext, order_id: str, cents: int) -> Receipt | Pending:
        body = {"order_id": order_id, "cents": cents}
        return Pending(request(f"{url}/pay", body, ctx.idempotency_key)["number"], poll_every)

    return pay


def voidable(pay, url, effect="idempotent", **options):
    """Its undo is a payment of the opposite amount, which names the payment that it voids."""

    @pay.undo(effect=effect, **options)
    def void(ctx: ToolContext, order_id: str, cents: int, result) -> None:
        body = {"order_id": order_id, "cents": -cents, "voids": dict(result)["number"]}
        try:
            request(f"{url}/pay", body, ctx.idempotency_key if effect == "idempotent" else None)
        except HTTPError as response:
            check_response(response)

    return pay


def amounts(ledger):
    return [payment["cents"] for payment in ledger.payments]


async def statuses(client, run_id):
    return [write.status for write in (await client.show(run_id)).writes]


async def waits(client, run_id, kind):
    async def waiting():
        info = await client.wait(run_id, include_waiting=True)
        return info.waiting and info.waiting.kind == kind and info

    return await until(waiting)
