"""A dry run reads for real, and leaves nothing behind that a real run or an operator would meet."""

import asyncio
from datetime import timedelta

import psycopg
import pytest
from pydantic import BaseModel

from interlock import (
    Abandon,
    Budget,
    IdInUse,
    Limits,
    Pending,
    Quota,
    Refused,
    Retry,
    RunFailed,
    ToolError,
    Unavailable,
    ask,
    deny,
    hold,
    tool,
)
from interlock.errors import DefinitionError
from interlock.testing import call
from tests.support.payments import PAY, agent, errors, paying

SHARED = ("effects", "charges", "approvals", "dead_letters", "breakers", "pending_calls", "undos")
COUNTED = ("agent_tallies", "tool_tallies", "run_tallies")


class Receipt(BaseModel):
    number: int


async def assert_no_trace(world, ledger):
    overview = await world.stats.overview()
    assert (overview.totals.started, sum(overview.open_runs.values())) == (0, 0)
    assert [table for table in (*SHARED, *COUNTED) if world.sql(f"SELECT FROM {table}")] == []
    assert ledger.requests == []


def statuses(info):
    return [(write.tool, write.status) for write in info.writes]


@pytest.mark.parametrize("local", [False, True])
async def test_a_write_is_not_sent_and_the_real_run_still_makes_it(world, serve, ledger, local):
    looked = []

    @tool(effect="read")
    def look(ctx) -> str:
        looked.append(ctx.dry_run)
        return "open"

    pay = paying(ledger.url, once_per="order_id", quotas=[Quota(100, of="cents", per="tenant")])
    pay.verify(lambda: bool(ledger.payments))
    payer = agent([call("look"), PAY, "Paid."], look, pay, local=local)
    async with serve(payer):
        dry = await world.start("agent", "go", dry_run=True)
        result = await world.handle(dry).result()
        assert "not sent" in payer.model.heard[-1]["note"]
        await assert_no_trace(world, ledger)
        real = await world.wait(await world.start("agent", "go"))
    assert (result["dry_run"], result["writes"][0]["status"]) == (True, "simulated")
    assert (looked, statuses(real), len(ledger.payments)) == (
        [True, False],
        [("pay", "applied")],
        1,
    )
    assert [run.id for run in await world.runs(dry_run=True)] == [dry]
    assert [run.id for run in await world.runs(dry_run=False)] == [real.id]
    assert (await world.messages(dry))[1].parts[1].status == "simulated"
    assert (await world.audit.verify()).findings == []


async def test_a_simulated_result_is_typed_and_known_to_later_guards(world, serve, ledger):
    @tool
    def book(cents: int) -> Receipt | Pending:
        raise AssertionError("it was sent")

    @book.simulate
    def pretend(cents: int):
        if cents > 500:
            raise ToolError("Too much.")
        return Receipt(number=7)

    pay = paying(ledger.url)
    pay.guard(lambda ctx: None if ctx.last(book).number == 7 else deny("Book first."))
    script = [call("book", cents=900), call("book", cents=100), PAY, "Done."]
    payer = agent(script, book, pay, credentials=lambda: 1 / 0)
    async with serve(payer):
        info = await world.wait(await world.start("agent", "go", dry_run=True))
    assert (errors(payer.model), payer.model.heard[2]) == (["tool_error"], {"number": 7})
    assert [status for _, status in statuses(info)] == ["not_applied", "simulated", "simulated"]
    await assert_no_trace(world, ledger)


async def test_it_records_what_would_be_asked_or_held_and_goes_on(world, serve, ledger, receiver):
    pay = paying(ledger.url)
    pay.guard(lambda: ask("A large payment"))
    pay.guard(lambda ctx: hold("Not due", until=ctx.proposed_at + timedelta(days=9)))
    await world.pause(writes=True, why="An incident")
    async with serve(agent([PAY, "Paid."], pay)):
        run = await world.start("agent", "go", dry_run=True)
        assert await world.result(run) == "Paid."
    [verdict] = await world.outputs(run, "verdict")
    assert (verdict["would"], verdict["message"]) == (["ask", "hold"], "Not due")
    assert verdict["reasons"][0]["message"] == "A large payment"
    assert receiver.alerts == []
    await assert_no_trace(world, ledger)


async def test_its_writes_meet_each_other_and_the_real_ones_as_a_real_runs_would(
    world, serve, ledger
):
    def order(id, cents=100):
        return call("pay", order_id=id, cents=cents)

    scripts = {
        "first": [order("A"), "Paid."],
        "many": [order("A"), order("B"), order("B"), order("B", 5), order("C"), order("D"), "Ok."],
    }
    quota = Quota(300, of="cents", per="tenant")
    payer = agent(scripts.get, paying(ledger.url, once_per="order_id", quotas=[quota]))
    async with serve(payer):
        await world.run("agent", "first")
        verdicts = []
        for dry_run in (True, False):
            await world.result(run := await world.start("agent", "many", dry_run=dry_run))
            found = await world.outputs(run, "verdict")
            verdicts.append([each.get("error", each["verdict"]) for each in found])
    expected = ["repeat", "allow", "repeat", "already_done", "allow", "quota_exceeded"]
    assert verdicts == [expected, expected]
    assert [each["order_id"] for each in ledger.payments] == ["A", "B", "C"]


async def test_a_write_that_another_run_has_in_flight_is_not_waited_for(world, serve, ledger):
    ledger.faults.append("lose")
    async with serve(agent([PAY, "Paid."], paying(ledger.url, "write", once_per="order_id"))):
        real = await world.parked("outcome_unknown")
        await world.result(dry := await world.start("agent", "go", dry_run=True))
    [verdict] = await world.outputs(dry, "verdict")
    assert (verdict["would"], verdict["of_run"], len(ledger.requests)) == (["wait"], real, 1)


async def test_sub_agents_are_dry_too(world, serve, ledger):
    clerk = agent(
        lambda order: [call("pay", order_id=order, cents=1), "Paid."],
        paying(ledger.url),
        name="clerk",
    )
    both = [call("clerk", input="A"), call("clerk", input="B")]
    manager = agent([both, "Done."], clerk.as_tool("Pays.", parallel=2, once_per="input"))
    async with serve(manager):
        info = await world.wait(await world.start("agent", "go", dry_run=True))
    assert (info.output, statuses(info)) == ("Done.", [("pay", "simulated")] * 2)
    assert [run.dry_run for run in await world.runs()] == [True] * 3
    await assert_no_trace(world, ledger)


@pytest.mark.parametrize("delegated", [False, True])
@pytest.mark.slow
async def test_it_ends_where_a_real_run_would_park(world, serve, ledger, receiver, delegated):
    @tool(effect="read", retry=Retry(max_attempts=8))
    def look() -> str:
        raise Unavailable("The target is down.")

    served = agent([call("look"), "Seen."], look, name="clerk", undo_on_failure=True)
    if delegated:
        served = agent([call("clerk", input="go"), "It went well."], served.as_tool("Looks."))
    async with serve(served):
        runs = [await world.start(served.name, "go", dry_run=True) for _ in range(6)]
        for run in runs:
            with pytest.raises(RunFailed, match="would have parked"):
                await world.result(run)
    [parking] = await world.outputs(runs[0], "dead_letter")
    assert ("retries_exhausted" if delegated else "The target is down") in parking["detail"]
    assert receiver.alerts == []
    await assert_no_trace(world, ledger)


async def test_its_tokens_count_against_a_tenants_budget(world, serve):
    async with serve(agent(["word " * 1500], daily_budget=Budget(tokens=2000))):
        await world.run("agent", "go", dry_run=True)
        await world.parked("limit_reached")


async def test_a_fork_can_be_dry_and_the_fork_of_a_dry_run_always_is(world, serve, ledger, id):
    amounts = iter([100, 200, 300, 400])
    script = [lambda _: call("pay", order_id="A1", cents=next(amounts)), "Paid."]
    async with serve(agent(script, paying(ledger.url), limits=Limits(max_steps=3))):
        await world.result(real := await world.start("agent", "go"))
        await world.result(dry := await world.fork(real, 1, dry_run=True))
        again = await world.wait(await world.fork(dry, 1))
        plain = {"agent": "agent", "input": None, "fork": {"run": dry, "step": 1}}
        assert (await (await world.start_plainly(plain, id=id)).result())["dry_run"]
    assert (again.dry_run, statuses(again)) == (True, [("pay", "simulated")])
    assert (len(ledger.requests), await world.approvals.list()) == (1, [])


async def test_it_cannot_pass_for_a_real_run(world, serve, ledger, id):
    async with serve(agent([PAY, "Paid."], paying(ledger.url))):
        await world.run("agent", "go", id=id, dry_run=True)
        with pytest.raises(IdInUse, match="dry run"):
            await world.start("agent", "go", id=id)
        with pytest.raises(Refused, match="no write to undo"):
            await world.undo(id)
    claim = """INSERT INTO effects (key, run_id, step, slot, tool, effect, status, created_at,
        updated_at) VALUES ('k', %s, 1, 0, 'pay', 'write', 'in_flight', now(), now())"""
    with pytest.raises(psycopg.errors.CheckViolation, match="dry run"):
        world.sql(claim, id)
    assert (await world.backtest([agent([])])).runs == 0


def test_only_a_write_has_a_simulate_hook():
    for unfit in (tool(lambda: 1, name="look", effect="read"), agent([]).as_tool("Helps.")):
        with pytest.raises(DefinitionError, match="remove its simulate hook"):
            unfit.simulate(lambda: 1)


@pytest.mark.parametrize("first", [[], [PAY]], ids=["nothing", "a write"])
async def test_a_parent_is_told_what_a_stopped_sub_agent_did_as_a_real_one_is(
    world, serve, ledger, first
):
    @tool(effect="read")
    def give_up() -> str:
        raise Abandon("It cannot be done.")

    clerk = agent([*first, call("give_up")], paying(ledger.url), give_up, name="clerk")
    script = [call("clerk", input="A"), lambda heard: str(heard[-1])]
    async with serve(agent(script, clerk.as_tool("Pays."))):
        dry = await world.result(await world.start("agent", "go", dry_run=True))
        assert dry == await world.run("agent", "go")
    assert ("after these writes" if first else "It changed nothing") in dry


async def test_parallel_sub_agents_simulate_one_write_once(world, serve, ledger):
    pay = paying(ledger.url, once_per="order_id")

    @pay.simulate
    async def slowly():
        await asyncio.sleep(0.5)
        return {}

    clerk = agent([PAY, "Paid."], pay, name="clerk").as_tool("Pays.", parallel=2)
    async with serve(agent([[call("clerk", input="A"), call("clerk", input="B")], "Done."], clerk)):
        info = await world.wait(await world.start("agent", "go", dry_run=True))
    assert sorted(statuses(info)) == [("pay", "recalled"), ("pay", "simulated")]
