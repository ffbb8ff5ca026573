"""Pruning removes what was said, and nothing that stops a write from happening twice."""

import asyncio
import json
from datetime import timedelta

import pytest
from temporalio.client import WorkflowFailureError

from interlock import Budget, Quota, Refused, RunFailed, Sensitive, ask, tool
from interlock.journal import prune
from interlock.testing import call
from tests.audit.test_audit import finished, found, tampered
from tests.support.payments import PAY, agent, errors, paying
from tests.support.world import until


def everything(world):
    """All that the journal holds, as text, whatever tables it has."""
    tables = world.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'interlock'")
    return str([world.sql(f"SELECT t::text FROM {name} t") for (name,) in tables])


def pay_the_input(text):
    order, cents = text.split()[:2]
    return [call("pay", order_id=order, cents=int(cents), note="private note"), "ok"]


async def test_a_pruned_run_leaves_no_words_and_its_id_and_write_stay_used(
    world, serve, ledger, id
):
    payer = agent(pay_the_input, paying(ledger.url, "write", once_per="order_id"))
    start = {"agent": "agent", "input": "A1 100 private input"}
    async with serve(payer):
        result = await (await world.start_plainly(start, id=id)).result()
        events = len(await world.events(id))
        assert (await world.audit.prune(timedelta(hours=1))).runs == 0
        planned = await world.audit.prune(0, dry_run=True)
        assert (planned.runs, planned.events) == (1, events) and "private" in everything(world)

        done = json.loads((await world.cli("prune", "--older-than", "0s", "--json")).stdout)
        assert (done["runs"], done["events"], done["spared"]) == (1, events, 0)
        assert "private" not in everything(world)
        assert await world.events(id) == [] and (await world.show(id)).pruned_at
        assert (await world.audit.prune(0)).runs == 0
        assert (await world.backtest([payer], run_ids=[id])).calls == 0

        await world.reset(id)
        assert await world.handle(id).result() == result
        assert await (await world.start_plainly(start, id=id)).result() == result
        assert await world.run("agent", start["input"], id=id) == "ok"
        with pytest.raises(WorkflowFailureError) as other:
            await (await world.start_plainly(start | {"input": "B2 5"}, id=id)).result()
        assert (other.value.cause.type, payer.model.requests) == ("IdInUse", 2)

        await world.run("agent", "A1 100")
        assert payer.model.heard[-1]["result"] == {"number": 1}
        await world.run("agent", "A1 200")
        assert errors(payer.model) == ["already_done"]
    assert ledger.payments == [{"order_id": "A1", "cents": 100}]
    report = await world.audit.verify()
    assert (report.findings, report.runs, report.pruned) == ([], 3, 1)


async def test_open_and_unresolved_runs_are_spared_and_go_on(world, serve, ledger):
    asking = paying(ledger.url)
    asking.guard(lambda: ask("Sure?"))
    async with serve(
        agent([PAY, "ok"], paying(ledger.url, "write")), agent([PAY, "ok"], asking, name="asks")
    ):
        ledger.faults.extend(["lose", "lose"])
        parked, aborted = [await world.parked("outcome_unknown") for _ in range(2)]
        await world.dlq.abort(aborted)
        waiting = await world.start("asks", "go")
        await world.reaches(waiting, "awaiting_approval")
        await finished(world)
        before = {run: await world.events(run) for run in (parked, aborted, waiting)}

        done = await world.audit.prune(0)
        assert (done.runs, done.spared) == (1, 3)
        assert {run: await world.events(run) for run in before} == before

        for run in (parked, aborted):
            await world.dlq.resolve(run, {"number": 1})
        await world.approvals.approve((await world.approvals.list())[0].id)
        assert [await world.result(run) for run in (parked, waiting)] == ["ok", "ok"]
        done = await world.audit.prune(0)
    assert (done.runs, done.spared, len(ledger.payments)) == (3, 0, 4)
    with pytest.raises(RunFailed):
        await world.result(aborted)
    assert await found(world) == []


async def test_quotas_and_todays_budget_still_count_what_pruned_runs_used(world, serve, ledger):
    quotas = [Quota(150, of="cents", per="tenant", window=3600), Quota(5)]
    payer = agent(
        pay_the_input,
        paying(ledger.url, repeatable=True, quotas=quotas),
        run_budget=Budget(tokens=10**6),
        daily_budget=Budget(tokens=10**6),
        model_settings={"max_tokens": 100},
    )
    async with serve(payer):
        await world.run("agent", "A1 100")
        today = world.sql("SELECT * FROM budgets WHERE run_id IS NULL AND tokens > 0")
        world.sql("INSERT INTO budgets (scope, created_at) VALUES ('past', now() - interval '3d')")
        assert (await world.audit.prune(0)).runs == 1
        assert world.sql("SELECT * FROM budgets") == today != []
        assert world.sql("SELECT quota FROM charges") == [("pay.cents",)]
        await world.run("agent", "A2 100")
    assert (errors(payer.model), len(ledger.payments)) == (["quota_exceeded"], 1)


async def test_sensitive_values_do_not_outlive_a_run(world, serve):
    issued = []

    @tool(once_per="user")
    async def issue(user: str) -> Sensitive[str]:
        issued.append(user)
        return "hush-1234"

    issuer = agent([call("issue", user="u7"), lambda heard: f"It is {heard[-1]}."], issue)
    async with serve(issuer):
        run = await finished(world)
        assert await world.result(run) == "It is hush-1234."
        await world.audit.prune(0)
        assert "hush" not in everything(world)
        assert await world.result(run) == "It is [sensitive]."
        await finished(world)
    assert (errors(issuer.model), issued) == (["already_done"], ["u7"])


async def test_a_message_to_a_pruned_conversation_is_refused_and_extends_its_chain(
    world, serve, id
):
    start = {"agent": "agent", "input": "hi"}

    async def signal(message):
        options = {"start_signal": "message", "start_signal_args": [{"id": message, "text": "x"}]}
        return await world.start_plainly(start, id=id, **options)

    async with serve(agent(["one", "two"], conversational=True)):
        handle = await signal("first")
        await until(lambda: world.sql("SELECT FROM messages"))
        await world.close(id)
        result = await handle.result()
        await world.audit.prune(0)
        assert await (await signal("first")).result() == result
        with pytest.raises(WorkflowFailureError):
            await (await signal("second")).result()
    [event] = [event async for event in world.audit.export()]
    assert f"{event['seq'] - 1}:{event['previous']}" == result["audit_head"]
    assert await found(world) == []
    assert (await world.audit.prune(0)).events == 1
    assert await found(world) == []


async def test_stats_outlive_pruning_and_verify_sees_a_false_or_early_tombstone(world, serve):
    async with serve(agent(["ok"])):
        await finished(world)
    await world.audit.prune(0)
    [counted] = (await world.stats.report()).agents
    assert (counted.totals.completed, counted.totals.steps) == (1, 1)
    assert await found(world) == await found(world, retention=0) == []
    with tampered(world, "UPDATE workflow_runs SET ended_at = ended_at - interval '1 year'"):
        assert await found(world, retention=timedelta(days=90)) == [("premature", None, None)]
    with tampered(world, "UPDATE workflow_runs SET head = 'x', pruned_head = 'x'"):
        assert [kind for kind, *_ in await found(world)] == ["rewritten"]
    for bad in (-1, float("nan"), "90d", timedelta.max):
        with pytest.raises(Refused, match="older_than"):
            await world.audit.prune(bad)


async def test_two_pruners_and_a_verifier_work_beside_a_busy_worker(
    world, serve, ledger, monkeypatch
):
    monkeypatch.setattr(prune, "BATCH_RUNS", 2)
    async with serve(agent(pay_the_input, paying(ledger.url, "write", once_per="order_id"))):
        work = asyncio.gather(*(world.run("agent", f"A{n % 3} 100") for n in range(6)))
        pruned, last_round = 0, False
        while not last_round:
            last_round = work.done()
            *done, findings = await asyncio.gather(
                world.audit.prune(0), world.audit.prune(0), found(world)
            )
            pruned += sum(each.runs for each in done)
            assert findings == []
            await asyncio.wait([work], timeout=0.2)
    assert (work.result(), pruned) == (["ok"] * 6, 6)
    assert sorted(each["order_id"] for each in ledger.payments) == [f"A{n}" for n in range(3)]
    assert world.sql("SELECT FROM workflow_events") == []
