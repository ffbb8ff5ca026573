"""An agent whose payment is held, then pending, and can be undone. The ledger counts both."""

from datetime import timedelta

from interlock import Pending, Retry, ToolContext, Unavailable, hold, tool
from interlock.testing import call
from tests.support.payments import agent, request
from tests.support.world import until


def payer(url, held_for=timedelta(days=20)):
    """Its input is an order, whose reference is `ref-ORDER`.

    An order that begins with `held` is on hold first, and one with `stuck` parks after its payment.
    """

    @tool(effect="idempotent", once_per="order_id", pending_for=timedelta(days=3))
    def pay(ctx: ToolContext, order_id: str) -> dict | Pending:
        request(f"{url}/pay", {"order_id": order_id, "cents": 100}, ctx.idempotency_key)
        return Pending(f"ref-{order_id}")

    @pay.guard
    def when_due(ctx: ToolContext, order_id: str):
        due = ctx.proposed_at + held_for
        return hold("Not due yet.", until=due) if order_id.startswith("held") else None

    @pay.undo(effect="idempotent")
    def void(ctx: ToolContext, order_id: str) -> None:
        request(f"{url}/pay", {"order_id": order_id, "cents": -100}, ctx.idempotency_key)

    @tool(effect="read", retry=Retry(max_attempts=1))
    def book() -> str:
        raise Unavailable

    def script(order):
        return [call("pay", order_id=order), call("book") if "stuck" in order else "Paid."]

    return agent(script, pay, book)


async def waiting(world, order, kind="result", **options):
    """Start a run, and return its id once it waits."""
    run_id = await world.start("agent", order, **options)
    assert (await world.wait(run_id, include_waiting=True)).waiting.kind == kind
    return run_id


async def paid(world, order, **options):
    """Start a run, settle its payment, and return its id once it has ended or parked."""
    run_id = await waiting(world, order, **options)
    tenant = options.get("principal", {}).get("tenant", "")
    await world.calls.complete("pay", f"ref-{order}", {"number": 1}, tenant=tenant)
    await world.wait(run_id)
    return run_id


async def undone(world, run_id):
    """Wait for the run's undo to end, and return the statuses of the run's writes."""

    async def ended():
        info = await world.show(run_id)
        return info.undo and not info.undoing and info

    return [write.status for write in (await until(ended)).writes]


def balances(ledger):
    """The amounts that the ledger took, by order."""
    found = {}
    for each in ledger.payments:
        found.setdefault(each["order_id"], []).append(each["cents"])
    return found
