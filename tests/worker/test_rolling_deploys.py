"""Workers with two versions of one tool, side by side and one after the other."""

import asyncio
from collections import Counter

import pytest
from pydantic import BaseModel

from interlock import Retry, ask, tool
from interlock.testing import call
from tests.support.payments import PAY, agent, errors, paying, request

pytestmark = pytest.mark.slow


def pays_its_input(order):
    return [call("pay", order_id=order, cents=100), "ok"]


def fails_first(ledger, fault):
    ledger.fault = lambda body: (
        fault
        if [r.body["order_id"] for r in ledger.requests].count(body["order_id"]) == 1
        else None
    )


def workers_are_gone(world):
    world.sql("DELETE FROM agents")


async def test_a_retry_runs_on_a_worker_with_the_effect_that_was_frozen(world, serve, ledger):
    fails_first(ledger, "lose")
    old = agent(pays_its_input, paying(ledger.url, "write", reconcile=True))
    new = agent(pays_its_input, paying(ledger.url, "idempotent"))
    orders = [f"A{n}" for n in range(12)]
    async with serve(old), serve(new):
        assert await asyncio.gather(*(world.run("agent", x) for x in orders)) == ["ok"] * 12
    assert Counter(each["order_id"] for each in ledger.payments) == Counter(orders)
    keyed = {(r.body["order_id"], r.key) for r in ledger.requests}
    assert len(keyed) == 12


@pytest.mark.parametrize("change", [{"effect": "write"}, {"once_per": "order_id"}])
async def test_a_write_in_doubt_is_unknown_once_no_worker_agrees(world, serve, ledger, change):
    ledger.faults.append("drop")
    async with serve(agent([PAY, "ok"], paying(ledger.url, retry=Retry(max_attempts=1)))):
        run = await world.parked("retries_exhausted")
    workers_are_gone(world)
    today = paying(ledger.url, reconcile=True, resend_after=0.01, **change)
    async with serve(agent([PAY, "ok"], today)):
        await world.dlq.retry(run)
        assert (await world.wait(run)).reason == "outcome_unknown"
        assert "a deploy has changed" in (await world.dlq.show(run)).snapshot["detail"]
        assert len(ledger.requests) == 1
        await world.dlq.not_applied(run)
        await world.result(run)
        if "once_per" in change:  # the claim is today's
            await world.run("agent", "go")
    assert len(ledger.payments) == 1


def versions(ledger):
    """The second adds an optional argument, and an optional field to another."""

    class Line(BaseModel):
        cents: int

    class NotedLine(Line):
        note: str = ""

    @tool(effect="idempotent", name="pay")
    def old(ctx, order_id: str, line: Line) -> dict:
        body = {"order_id": order_id, **line.model_dump()}
        return request(f"{ledger.url}/pay", body, ctx.idempotency_key)

    @tool(effect="idempotent", name="pay")
    def new(ctx, order_id: str, line: NotedLine, rush: bool = False) -> dict:
        body = {"order_id": order_id, "rush": rush, **line.model_dump()}
        return request(f"{ledger.url}/pay", body, ctx.idempotency_key)

    return old, new


def orders_a_line(order):
    rush = {"rush": True} if order.startswith("rush") else {}
    line = {"cents": 1} | ({"note": "n"} if order.startswith("note") else {})
    return [call("pay", order_id=order, line=line, **rush), "ok"]


async def test_an_added_optional_argument_parks_nothing(world, serve, ledger):
    fails_first(ledger, 502)
    old, new = (agent(orders_a_line, each) for each in versions(ledger))
    orders = [f"{kind}{n}" for kind in ("plain", "rush", "note") for n in range(4)]
    async with serve(old), serve(new):
        assert await asyncio.gather(*(world.run("agent", x) for x in orders)) == ["ok"] * 12
    assert errors(old.model) + errors(new.model) == []
    assert Counter(each["order_id"] for each in ledger.payments) == Counter(orders)
    for paid in ledger.payments:
        assert paid.get("rush", False) == paid["order_id"].startswith("rush")
        assert bool(paid.get("note")) == paid["order_id"].startswith("note")
    assert len({(each.key, str(each.body)) for each in ledger.requests}) == 12


async def test_a_rollback_of_an_optional_argument_parks_nothing(world, serve, ledger):
    ledger.faults += ["lose", *[502] * (Retry().max_attempts - 1)]
    old, new = versions(ledger)
    for each in (old, new):
        each.guard(lambda order_id: ask("Sure?") if order_id == "asked" else None)
    async with serve(agent(orders_a_line, new)):
        sent = await world.parked("retries_exhausted", input="sent")
        asked = await world.start("agent", "asked")
        await world.wait(asked)
    workers_are_gone(world)
    async with serve(agent(orders_a_line, old)):
        await world.dlq.retry(sent)
        await world.result(sent)
        for shown in ({"cents": 1, "note": ""}, {"cents": 1}):
            await world.wait(asked)
            [approval] = await world.approvals.list()
            assert approval.arguments["line"] == shown
            await world.approvals.approve(approval.id)
        await world.result(asked)
    assert [each["order_id"] for each in ledger.payments] == ["sent", "asked"]
