"""Sub-agents of one reply that run at once."""

import asyncio
import json
import threading
from datetime import timedelta

import pytest
from pydantic import BaseModel
from temporalio import workflow

from interlock import Abandon, Quota, ToolContext, ask, hold, tool
from interlock.testing import call
from tests.support.payments import agent, paying
from tests.support.transfers import amounts, statuses, transferring, voidable, waits
from tests.support.world import until


def boss(inputs, script, *tools, parallel):
    clerk = agent(script, *tools, name="clerk").as_tool("Pays.", parallel=parallel)
    calls = [call("clerk", input=each) for each in inputs]
    return agent([calls, lambda heard: json.dumps(heard[1:])], clerk)


def pays(text):
    order, cents = text.split()
    return [call("pay", order_id=order, cents=int(cents)), text]


async def test_no_more_run_at_once_than_allowed_and_results_keep_their_order(world, serve):
    at_work, most, done = set(), [], []

    @tool(effect="read")
    async def work(name: str) -> str:
        at_work.add(name)
        most.append(len(at_work))
        while len(done) < 3 if name == "a" else "a" not in at_work:
            await asyncio.sleep(0.02)
        at_work.remove(name)
        done.append(name)
        return name

    async with serve(boss("abcd", lambda name: [call("work", name=name), name], work, parallel=2)):
        assert json.loads(await world.run("agent", "go")) == list("abcd")
    assert (max(most), done) == (2, list("bcda"))


async def test_siblings_share_identities_and_quotas(world, serve, ledger):
    pay = paying(ledger.url, once_per="order_id", quotas=[Quota(250, of="cents")])
    inputs = ["A 100", "A  100", "B 100", "C 100", "D 100"]
    async with serve(boss(inputs, pays, pay, parallel=5)):
        assert json.loads(await world.run("agent", "go")) == inputs
    assert len({each["order_id"] for each in ledger.payments}) == len(ledger.payments) == 2


async def test_a_child_that_waits_holds_up_no_sibling_and_a_cancel_ends_it(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda cents: ask("Large.") if cents > 100 else None)
    inputs = ["A 500", "B 1", "C 2", "D 600", "E 3"]
    async with serve(boss(inputs, pays, pay, parallel=2)):
        run = await world.start("agent", "go")

        async def two_wait():
            return len(await world.approvals.list()) == 2

        await until(two_wait)
        await world.reset(run)
        await until(two_wait)
        await world.cancel(run)
        await world.reaches(run, "cancelled")
        await until(lambda: not world.sql("SELECT FROM workflow_runs WHERE ended_at IS NULL"))
    assert amounts(ledger) == [1, 2]


async def test_a_child_that_has_failed_is_not_asked_about_again(world, serve):
    new_rule, go = threading.Event(), threading.Event()

    @tool
    async def book() -> str:
        raise Abandon("Closed.")

    @tool(effect="read")
    def slow() -> bool:
        return go.wait(20)

    scripts = {"0": ["ok"], "1": [call("book")], "2": [call("slow"), "ok"]}
    chief = boss("012", scripts.get, book, slow, parallel=3)

    @chief.tools["clerk"].guard
    def rule(ctx: ToolContext, input: str):
        if input == "0":
            return hold("Not due.", until=ctx.proposed_at + timedelta(days=1))
        return ask("Sure?") if new_rule.is_set() else None

    async with serve(chief):
        run = await world.start("agent", "go")
        refused = "SELECT FROM attempts WHERE run_id = %s AND ending = 'rejected'"
        await until(lambda: world.sql(refused, run))
        new_rule.set()
        go.set()
        await waits(world, run, "hold")
        assert world.sql("SELECT FROM approvals") == []


@pytest.mark.slow
async def test_a_cancelled_parent_is_in_doubt_only_as_long_as_its_children(world, serve, ledger):
    pay = voidable(transferring(ledger.url), ledger.url)
    async with serve(boss(["A 1", "B 1"], pays, pay, parallel=2)):
        run = await world.start("agent", "go")

        async def both_pending():
            return len(await world.calls.list()) == 2

        await until(both_pending)
        await world.cancel(run, undo=True)
        await world.reaches(run, "cancelled")
        await world.calls.complete("pay", 1, {"number": 1})
        assert run in [letter.run_id for letter in await world.dlq.list()]
        await world.calls.reject("pay", 2, "The account is closed.")
        await until(lambda: not world.sql("SELECT FROM dead_letters WHERE resolved_at IS NULL"))
        assert sorted(await statuses(world, run)) == ["not_applied", "undone"]
        assert world.sql("SELECT FROM effects WHERE run_id = %s", run) == []
    assert amounts(ledger) == [1, 1, -1]


async def test_a_parent_waits_for_children_that_were_starting_at_its_cancel(
    world, serve, monkeypatch
):
    start, starting = workflow.start_child_workflow, threading.Event()

    async def slowly(*arguments, **options):
        handle = await start(*arguments, **options)
        starting.set()
        await workflow.wait_condition(lambda: workflow.cancellation_reason() is not None)
        await workflow.sleep(0.5)
        return handle

    @tool
    def never() -> None: ...

    never.guard(lambda: ask("Sure?"))
    monkeypatch.setattr(workflow, "start_child_workflow", slowly)
    async with serve(boss("ab", [call("never")], never, parallel=2)):
        run = await world.start("agent", "go")
        await until(starting.is_set)
        await world.cancel(run)
        await world.reaches(run, "cancelled")
        assert world.sql("SELECT FROM workflow_runs WHERE ended_at IS NULL") == []
        assert (await world.show(run)).failure.type == "Cancelled"


async def test_the_limit_holds_for_children_whose_calls_need_no_rule(world, serve):
    class Job(BaseModel):
        number: int

    @tool(effect="read")
    async def look() -> int:
        return 1

    clerk = agent(["done"], look, name="clerk", input_type=Job).as_tool("Looks.", parallel=2)
    script = [[*(call("clerk", input={"number": n}) for n in range(3)), call("look")], repr]
    async with serve(agent(script, clerk, look)):
        assert await world.run("agent", "go") == "['go', 'done', 'done', 'done', 1]"
    children = world.sql(
        "SELECT created_at, ended_at FROM workflow_runs WHERE parent_id IS NOT NULL ORDER BY 1"
    )
    assert children[2][0] >= min(ended for _, ended in children)
