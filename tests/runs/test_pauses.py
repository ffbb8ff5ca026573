"""Stopping tool calls at once, and letting them go on."""

import asyncio
import json
from datetime import timedelta

import psycopg
import pytest

from interlock import Invalid, NotFound, Retry, deny, tool
from interlock.testing import call
from tests.support.payments import PAY, agent, paying
from tests.support.transfers import amounts, voidable, waits
from tests.support.world import until

WHO = {"by": "op", "why": "An incident."}


async def test_a_pause_covers_what_it_names_and_no_more(world, serve, ledger):
    looked = []

    @tool(effect="read")
    async def look() -> int:
        looked.append(True)
        return 1

    pay = paying(ledger.url)
    clerk = agent([call("look"), PAY, "paid"], look, pay, name="clerk", local=True)
    boss = agent([call("clerk", input="go"), "done"], clerk.as_tool("Pays."), name="boss")
    async with serve(boss):
        for other in ({"agent": "agnet"}, {"tool": "pya"}, {"tenant": "u"}, {"tenant": ""}):
            warned = (await world.pause(**other, **WHO)).warnings
            assert len(warned) == ("tenant" not in other)
        await world.run("boss", "go", principal={"tenant": "t"})

        await world.pause(tool="look", tenant="t", **WHO)
        run = await world.start("boss", "go", principal={"tenant": "t"})
        await until(lambda: world.sql("SELECT FROM paused_runs"))
        child = (await world.show(run)).child
        assert (await world.show(child)).waiting.why == "An incident. (op)"
        await world.pause(agent="boss", writes=True, **WHO)
        with pytest.raises(NotFound, match="all tool calls of 'look' for tenant 't'"):
            await world.resume(tool="look")
        assert len(looked) == 1
        resumed = await world.resume(tool="look", tenant="t", by="boss", why="Over.")
        assert (resumed.pause.waiting, len(resumed.still_in_force)) == (1, 5)

        async def held_by_the_other():
            return (await world.pauses())[-1].waiting

        await until(held_by_the_other)
        assert (len(looked), len(ledger.requests)) == (2, 1)
        await world.resume(agent="boss", writes=True)
        await world.result(run)
    past = (await world.pauses(past=True))[1]
    assert (past.by, past.resumed_by, past.resumed_why) == ("op", "boss", "Over.")
    assert [each["attempt"] for each in await world.outputs(child, "tool_result")] == [1, 1]
    for bad in ({"why": " "}, {"why": "x", "agent": " boss"}, {"why": "x", "wait": -1}):
        with pytest.raises(Invalid):
            await world.pause(**bad)


async def test_it_reports_a_write_in_flight_and_stops_its_retry(world, serve, ledger):
    def fault(body):
        ledger.holding.set()
        ledger.release.wait(60)
        return 503 if len(ledger.requests) == 1 else None

    ledger.fault = fault
    pay = paying(ledger.url, once_per="order_id", retry=Retry(max_attempts=2))
    async with serve(agent([PAY, "done"], pay)):
        run = await world.start("agent", "go")
        await until(ledger.holding.is_set)
        (begun,) = (await world.pause(wait=0, **WHO)).in_flight
        assert (begun.run_id, begun.key, begun.status) == (run, ledger.keys[0], "in_flight")
        again = asyncio.create_task(world.pause(writes=True, wait=60, **WHO))
        await until(lambda: len(world.sql("SELECT FROM pauses")) == 2)
        ledger.release.set()
        assert [each.status for each in (await again).in_flight] == ["unknown"]
        await world.resume(writes=True)
        assert (await world.pause(**WHO)).in_flight == []
        await waits(world, run, "pause")
        await waits(world, second := await world.start("agent", "too"), "write")
        await world.reset(run)
        await world.asleep(run)
        assert (len(ledger.requests), len(await world.pauses())) == (1, 1)
        await world.resume()
        await world.result(run)
        await world.result(second)
    assert (len(ledger.requests), amounts(ledger)) == (2, [100])


async def test_reconciling_goes_on_and_an_undo_waits(world, serve, ledger):
    ledger.faults.append("hold")
    pay = voidable(paying(ledger.url, "write", reconcile=True, timeout=1), ledger.url)
    clerk = agent([PAY, json.dumps], pay, name="clerk").as_tool("Pays.")
    async with serve(agent([call("clerk", input="go"), "done"], clerk)):
        run = await world.start("agent", "go")
        await until(ledger.holding.is_set)
        await world.pause(agent="clerk", tool="pay", wait=0, **WHO)
        await world.result(run)
        ledger.release.set()
        await waits(world, undo := await world.undo(run, by="op"), "pause")
        assert amounts(ledger) == [100]
        await world.resume(agent="clerk", tool="pay")
        await world.result(undo)
    assert amounts(ledger) == [100, -100]


@pytest.mark.slow
async def test_a_long_pause_ages_nothing_and_calls_are_guarded_again(interlock, ledger):
    pay, blocked = paying(ledger.url), set()
    pay.guard(lambda order_id: deny("Blocked.") if order_id in blocked else None)
    payer = agent(lambda order: [call("pay", order_id=order, cents=1), "done"], pay)
    async with interlock.serve(payer) as client:
        await client.pause(**WHO)
        runs = [await client.start("agent", order) for order in "ABC"]
        await interlock.skip_time(timedelta(days=90))
        blocked.add("B")
        await client.resume(per_second=1 / 1000)
        for left in (2, 1, 0):

            async def only_so_many_wait(left=left):
                return sum(each.phase != "completed" for each in await client.runs()) == left

            await until(only_so_many_wait)
            if left:
                await interlock.skip_time(1000)
        assert [await client.result(run) for run in runs] == ["done"] * 3
    assert sorted(each["order_id"] for each in ledger.payments) == ["A", "C"]


async def test_the_schema_refuses_a_worker_that_does_not_look(world, serve, ledger):
    async with serve(agent([PAY, "done"], paying(ledger.url))):
        await world.pause(**WHO)
        run = await waits(world, await world.start("agent", "go"), "pause")
    attempt = """INSERT INTO attempts (token, run_id, key, number, generation, tool, worker,
        dispatched_at, started_at, deadline, counted, cleared)
        VALUES ('t', %s, 'k', 1, 0, 'pay', 'w', now(), now(), now(), true, false)"""
    with pytest.raises(psycopg.OperationalError, match="paused"):
        world.sql(attempt, run.id)
