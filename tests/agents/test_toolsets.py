"""Pydantic AI's function tools and toolsets."""

from decimal import Decimal
from typing import Annotated
from uuid import uuid4

from pydantic import BaseModel, Field
from pydantic_ai import FunctionToolset, ModelRetry, RunContext, Tool

from interlock import Retry, Toolset, deny
from interlock.testing import call
from tests.support.payments import agent, errors, request


class Refund(BaseModel):
    order_id: str
    amount: Decimal


async def test_tools_keep_their_code_and_gain_the_guarantees(world, serve, ledger):
    existing = FunctionToolset()

    @existing.tool
    def refund(ctx: RunContext[str], what: Refund) -> dict:
        if what.order_id == "slow":
            raise ModelRetry("The bank timed out.")
        return request(f"{ctx.deps}/pay", {"order_id": what.order_id}, ctx.tool_call_id)

    async def find(order_id: str) -> str:
        raise ModelRetry("No such order.")

    paying = Toolset(existing).tool("refund", effect="idempotent")
    paying.guard(lambda what: deny("Too much.") if what.amount > 10 else None)
    script = [
        call("find", order_id="Z"),
        call("refund", order_id="A1", amount="lots"),
        call("refund", order_id="A1", amount="11"),
        call("refund", order_id="A1", amount="10.0"),
        call("refund", order_id="A1", amount=10),
        call("refund", order_id="slow", amount=1),
    ]
    moved = agent(
        script, paying, Toolset([find]).tool("find", effect="read"), deps=lambda: ledger.url
    )
    ledger.faults.append("lose")
    async with serve(moved):
        await world.parked("outcome_unknown")
    assert errors(moved.model) == ["tool_error", "invalid_arguments", "denied"]
    assert (len(ledger.requests), len(ledger.payments), moved.model.heard[-1]["repeat"]) == (
        2,
        1,
        True,
    )


async def test_requires_approval_still_holds(world, serve):
    deleted = []

    def delete(name: str) -> None:
        deleted.append(name)

    tool = Toolset([Tool(delete, requires_approval=True)]).tool("delete")
    async with serve(agent([call("delete", name="x"), "ok"], tool)):
        run = await world.start("agent", "go")
        assert ((await world.wait(run)).phase, deleted) == ("awaiting_approval", [])
        await world.approvals.approve((await world.approvals.list())[0].id, by="boss")
        assert (await world.result(run), deleted) == ("ok", ["x"])


async def test_defaults_make_no_other_write_and_unknown_fields_are_refused(world, serve):
    sent = []

    def send(what: Refund, reference: Annotated[str, Field(default_factory=lambda: uuid4().hex)]):
        sent.append(reference)

    right = call("send", what={"order_id": "A1", "amount": 1})
    wrong = call("send", what={"order_id": "A1", "amount": 1, "curency": "JPY"})
    async with serve(sender := agent([wrong, right, right, "ok"], Toolset([send]).tool("send"))):
        await world.run("agent", "go")
    assert (errors(sender.model), len(sent)) == (["invalid_arguments"], 1)


async def test_nothing_is_resent_while_its_thread_may_run(world, serve, ledger):
    ledger.faults.append("delay")

    def pay(order_id: str):
        return request(f"{ledger.url}/pay", {"order_id": order_id, "cents": 1})

    listed = Toolset([pay]).tool("pay", timeout=1, resend_after=0, retry=Retry(max_attempts=2))
    listed.reconcile(lambda: None)
    async with serve(agent([call("pay", order_id="A1"), "ok"], listed)):
        try:
            await world.parked("outcome_unknown")
        finally:
            ledger.release.set()
    assert len(ledger.requests) == 1
