"""Agents as tools."""

import asyncio
import json

import pytest
from temporalio.worker import Replayer

from interlock import Agent, Budget, Grounded, InterlockError, InterlockPlugin, Quota, ask, tool
from interlock.testing import call
from tests.support.payments import PAY, agent, errors, paying
from tests.support.processes import Process
from tests.support.world import until
from tests.workflows.test_stopping import cancelled

ASK_CLERK = call("clerk", input="pay A1")


def clerk(script, *tools, **options):
    return agent(script, *tools, name="clerk").as_tool("Pays.", **options)


async def child_of(world, run, phase):
    query = "SELECT id FROM workflow_runs WHERE parent_id = %s AND phase = %s"
    return (await until(lambda: world.sql(query, run, phase)))[0].id


async def test_a_child_runs_once_as_a_child_workflow(world, serve, ledger):
    boss = agent([ASK_CLERK, ASK_CLERK, json.dumps], clerk([PAY, "paid"], paying(ledger.url)))
    async with serve(boss):
        run = await world.start("agent", "go")
        _, first, again = json.loads(await world.result(run))
        await world.handle(run).result()
        assert (first, again["repeat"], len(ledger.payments)) == ("paid", True, 1)
        child = await child_of(world, run, "completed")
        assert (await world.handle(child).describe()).parent_id == run
        assert (await world.show(child)).parent == run
        assert f"clerk runs as {child}" in (await world.cli("runs", "show", run)).stdout
    history = await world.handle(run).fetch_history()
    await Replayer(workflows=[], plugins=[InterlockPlugin()]).replay_workflow(history)


@pytest.mark.slow
async def test_a_child_has_at_most_its_parents_scopes(world, serve, ledger):
    pay = paying(ledger.url, scopes=["pay"])
    helper = agent([PAY, "done"], pay, name="clerk")
    tools = (
        helper.as_tool("Pays.", grants=["pay", "admin"]),
        helper.as_tool("No.", name="b", grants=[]),
    )
    async with serve(agent([ASK_CLERK, call("b", input="x"), "ok"], *tools)):
        await world.run("agent", "go", principal={"scopes": ["other"]})
        assert ledger.payments == []
        await world.run("agent", "go", principal={"id": "u", "tenant": "t", "scopes": ["pay", "x"]})
    assert len(ledger.payments) == 1
    children = world.sql(
        "SELECT principal FROM workflow_runs WHERE parent_id > '' ORDER BY created_at"
    )
    assert [c.principal["scopes"] for c in children] == [[], [], ["pay"], []]
    assert children[2].principal["tenant"] == "t"


async def test_delegating_launders_no_value_and_resets_no_quota(world, serve, ledger):
    sent = []

    @tool
    async def wire(account: Grounded[str]) -> str:
        sent.append(account)
        return "sent"

    inner = clerk(
        [call("wire", account="EVIL-9"), call("wire", account="GOOD-1"), "Use EVIL-8"], wire
    )
    script = [call("clerk", input="wire to EVIL-9"), call("wire", account="EVIL-8"), "ok"]
    capped = agent(
        lambda task: [call("pay", order_id=task, cents=90), "done"],
        paying(ledger.url, quotas=[Quota(100, of="cents", per="run")]),
        name="capped",
    )
    twice = [call("capped", input="A"), call("capped", input="B"), "ok"]
    async with serve(agent(script, inner, wire), agent(twice, capped.as_tool("Pays."), name="two")):
        await world.run("agent", "wire to GOOD-1")
        await world.run("two", "go")
    assert (sent, len(ledger.payments)) == (["GOOD-1"], 1)


@pytest.mark.slow
async def test_a_child_spends_its_parents_budget(world, serve):
    @tool(effect="read")
    async def look(n: int) -> str:
        return f"{n} " + "word " * 2000

    inner = clerk([*(call("look", n=n) for n in range(8)), "done"], look)
    async with serve(agent([ASK_CLERK, "ok"], inner, run_budget=Budget(tokens=20_000))):
        run = await world.start("agent", "go")
        child = await child_of(world, run, "dead_lettered")
        [letter] = await world.dlq.list()
        assert letter.snapshot["budget"]["budget"] == "run_budget of agent"
        await world.dlq.retry(child, top_up=1_000_000)
        assert await world.result(run) == "ok"
    used = [await world.show(each) for each in (run, child)]
    [(spent,)] = world.sql("SELECT tokens FROM budgets")
    assert spent == sum(each.input_tokens + each.output_tokens for each in used)


def held(url):
    """Pays A1 at once, and waits for approval before it pays B2."""
    pay = paying(url)
    pay.guard(lambda order_id: ask("Sure?") if order_id == "B2" else None)
    return clerk([PAY, call("pay", order_id="B2", cents=1), "paid"], pay)


@pytest.mark.parametrize("how", ["cancel", "terminate", "reset and cancel"])
@pytest.mark.slow
async def test_a_child_stops_with_its_parent(world, serve, ledger, how):
    async with serve(agent([ASK_CLERK, "ok"], held(ledger.url))):
        run = await world.start("agent", "go")
        child = await child_of(world, run, "awaiting_approval")
        if how.startswith("reset"):
            await world.reset(run)
            await world.asleep(run)
        await getattr(world.handle(run), how.split()[-1])()
        await world.reaches(child, "cancelled")
        if how == "cancel":
            assert (await cancelled(world, run)).failure.type == "Cancelled"
            [result] = await world.outputs(run, "tool_result")
            assert result["result"]["writes"][0]["arguments"]["order_id"] == "A1"
        else:
            settled = "SELECT FROM dead_letters WHERE run_id = %s AND resolved_at IS NOT NULL"
            await until(lambda: world.sql(settled, run))
            assert world.sql("SELECT status FROM effects WHERE run_id = %s", run) == [("applied",)]
    assert (len(ledger.payments), await world.approvals.list()) == (1, [])


async def test_a_reset_parent_waits_for_the_same_child(world, serve, ledger):
    async with serve(agent([ASK_CLERK, str], held(ledger.url))):
        run = await world.start("agent", "go")
        await child_of(world, run, "awaiting_approval")
        await world.reset(run)
        await world.asleep(run)
        await world.approvals.approve((await world.approvals.list())[0].id, by="boss")
        assert await world.result(run) == "['go', 'paid']"
    assert len(ledger.payments) == 2


async def test_the_parent_hears_of_a_failure_only_if_nothing_can_have_landed(world, serve, ledger):
    ledger.faults += [None, "lose"]
    inner = clerk(lambda task: [PAY] * (task == "write"), paying(ledger.url, "write"))
    boss = agent(lambda task: [call("clerk", input=task), "ok"], inner)
    async with serve(boss):
        run = await world.start("agent", "nothing")
        await world.dlq.abort(await child_of(world, run, "dead_lettered"))
        assert (await world.result(run), errors(boss.model)) == ("ok", ["tool_error"])

        run = await world.start("agent", "write")
        await world.dlq.abort(await child_of(world, run, "dead_lettered"))
        assert await world.result(run) == "ok"
        assert [write["tool"] for write in boss.model.heard[-1]["writes"]] == ["pay"]

        run = await world.start("agent", "write")
        await world.dlq.abort(await child_of(world, run, "dead_lettered"))
        assert (await world.wait(run)).reason == "outcome_unknown"
        with pytest.raises(InterlockError, match="has made writes, or still may"):
            await world.dlq.not_applied(run)
    assert len(ledger.payments) == 2


async def test_a_blank_task_is_feedback_and_a_misspelt_one_is_mended(world, serve):
    typed = agent([str], name="typed", input_type=dict[str, str]).as_tool("Reads.")
    boss = agent([call("clerk", input=" "), call("typed", input={"id": 7}), "ok"], clerk([]), typed)
    async with serve(boss):
        await world.run("agent", "go")
    assert errors(boss.model) == ["invalid_arguments"]
    assert boss.model.heard[-1] == str(['{"id":"7"}'])


async def test_a_child_stops_at_its_parents_time_budget(world, serve):
    @tool(effect="read")
    async def nap(n: int) -> int:
        return await asyncio.sleep(1, n)

    inner = clerk([call("nap", n=n) for n in range(20)], nap)
    async with serve(agent([ASK_CLERK], inner, run_budget=Budget(time=4))):
        child = await child_of(world, await world.start("agent", "go"), "dead_lettered")
    assert (await world.dlq.show(child)).snapshot["budget"]["measure"] == "seconds"


async def test_a_forks_child_knows_what_the_originals_child_paid(world, serve, ledger):
    tasks = iter(["pay A1", "settle A1"])
    script = [lambda heard: call("clerk", input=next(tasks)), lambda heard: heard[-1]]
    async with serve(agent(script, clerk([PAY, str], paying(ledger.url)))):
        run = await world.start("agent", "go")
        await world.result(run)
        await world.wait(fork := await world.fork(run, 1))
        await world.approvals.approve((await world.approvals.list())[0].id, by="boss")
        assert "'repeat': True" in await world.result(fork)
    assert len(ledger.payments) == 1


async def test_the_command_says_what_a_child_waits_for(world, serve, ledger, tmp_path):
    async with serve(agent([ASK_CLERK, "ok"], held(ledger.url))):
        with Process(
            "-m", "interlock", "run", "agent", "go", env=world.env, log=tmp_path / "log"
        ) as command:
            await until(
                lambda: "pay needs approval: interlock approvals" in command.log.read_text()
            )


async def test_nobody_else_can_start_a_child(world, serve, ledger):
    async with serve(agent([ASK_CLERK, "ok"], held(ledger.url))):
        run = await world.start("agent", "go")
        await child_of(world, run, "awaiting_approval")
        await world.start_plainly({"agent": "clerk", "input": None, "parent": run}, id=f"{run}/x")
        with pytest.raises(InterlockError, match="does not wait for a sub-agent with this id"):
            await world.result(f"{run}/x")
        await world.cancel(run)
        await asyncio.wait_for(cancelled(world, run), 60)


@pytest.mark.slow
async def test_the_fault_sweep_reaches_into_a_child(interlock, ledger):
    boss = agent([ASK_CLERK, "ok"], clerk([PAY, "paid"], paying(ledger.url)))
    swept = await interlock.sweep(boss, "go", effects=lambda: ledger.payments, reset=ledger.reset)
    assert not swept.duplicates, swept
    faults = " ".join(trial.fault for trial in swept.trials)
    assert "acknowledgement of pay" in faults and "asks for clerk again" in faults


def test_depth_is_bounded():
    inner = Agent("a0", model="test")
    with pytest.raises(InterlockError, match="at most 4 levels"):
        for level in range(1, 9):
            inner = Agent(f"a{level}", model="test", tools=[inner.as_tool("Helps.")])
    assert inner.name == "a4"
