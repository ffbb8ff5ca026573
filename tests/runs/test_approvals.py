"""Calls that wait for a person."""

import asyncio
import getpass
import json

import pytest

from interlock import Limits, Refused, ask, deny, tool
from interlock.testing import call
from tests.support.payments import PAY, agent, errors, paying
from tests.support.world import until


def pay(cents, order_id="A1"):
    return call("pay", order_id=order_id, cents=cents)


def gated(ledger, *rules, **options):
    made = paying(ledger.url, "write")
    made.guard(lambda: ask("Every payment is reviewed.", **options))
    for rule in rules:
        made.guard(rule)
    return made


async def waiting(world, run):
    assert (await world.wait(run)).phase == "awaiting_approval"
    return await world.approvals.list(run_id=run)


async def test_twenty_decisions_at_once_have_one_winner(world, serve, ledger):
    async with serve(agent([PAY, "ok"], gated(ledger))):
        run = await world.start("agent", "go")
        [approval] = await waiting(world, run)
        assert ((await world.show(run)).current_state, ledger.requests) == ("running", [])
        decisions = [world.approvals.approve, world.approvals.deny] * 10
        outcomes = await asyncio.gather(
            *(decide(approval.id, by=f"person{n}") for n, decide in enumerate(decisions)),
            return_exceptions=True,
        )
        await world.result(run)
    [winner] = [n for n, outcome in enumerate(outcomes) if outcome is None]
    status = "denied" if winner % 2 else "approved"
    assert sum(f"{status} by person{winner} at" in str(each) for each in outcomes) == 19
    assert len(ledger.requests) == (status == "approved")
    assert [each["by"] for each in await world.outputs(run, "approval")] == [f"person{winner}"]


async def test_calls_of_one_reply_wait_together_and_outlast_their_worker(world, serve, ledger):
    reads = []

    @tool(effect="read")
    async def look() -> str:
        reads.append(1)
        return "seen"

    payer = agent([[call("look"), pay(10), pay(900)], pay(900), "ok"], look, gated(ledger))
    async with serve(payer):
        run = await world.start("agent", "go")
        small, large = await waiting(world, run)
    assert (small.arguments["cents"], large.arguments["cents"]) == (10, 900)
    await world.approvals.deny(large.id, why="Too much for a scratch.")
    await world.approvals.approve(small.id)
    async with serve(payer):
        await world.result(run)
        await world.reset(run)
        await world.handle(run).result()
    assert ([each["cents"] for each in ledger.payments], reads) == ([10], [1])
    assert errors(payer.model) == ["approval_denied"] * 2
    assert "Too much for a scratch." in payer.model.heard[3]["message"]


@pytest.mark.parametrize("change", ["tightened", "loosened", "another reason"])
async def test_a_rule_that_changes_during_the_wait(world, serve, ledger, change):
    async with serve(agent([PAY, "ok"], gated(ledger))):
        run = await world.start("agent", "go")
        [approval] = await waiting(world, run)
    await (world.approvals.deny if change == "loosened" else world.approvals.approve)(approval.id)
    today = {
        "tightened": gated(ledger, lambda: deny("No payments today.")),
        "loosened": paying(ledger.url, "write"),
        "another reason": gated(ledger, lambda: ask("It is a holiday.")),
    }
    payer = agent([PAY, "ok"], today[change])
    async with serve(payer):
        if change == "another reason":
            [again] = await waiting(world, run)
            assert again.id != approval.id and len(again.reasons) == 2
        else:
            await world.result(run)
            assert errors(payer.model) == ["denied" if change == "tightened" else "approval_denied"]
    assert ledger.requests == []


async def test_what_was_shown_is_what_runs(world, serve):
    paid = []

    def version(default):
        @tool(name="pay")
        async def made(currency: str = default) -> None:
            paid.append(currency)

        made.guard(lambda: ask("Sure?"))
        return agent([call("pay"), "ok"], made)

    async with serve(version("USD")):
        run = await world.start("agent", "go")
        [approval] = await waiting(world, run)
    async with serve(version("KWD")):
        await world.approvals.approve(approval.id)
        await world.result(run)
    assert paid == [approval.arguments["currency"]] == ["USD"]


async def test_an_edit_is_guarded_again(world, serve, ledger):
    capped = gated(ledger, lambda cents: deny("Never over 500.") if cents > 500 else None)
    payer = agent([PAY, "ok"], capped)
    async with serve(payer):
        run = await world.start("agent", "go")
        [approval] = await waiting(world, run)
        for changes, reason in (({"cents": 501}, "Never over 500"), ({"sents": 5}, "sents")):
            with pytest.raises(Refused, match=reason):
                await world.approvals.approve(approval.id, arguments=changes)
            assert await waiting(world, run) == [approval]
        await world.approvals.approve(approval.id, arguments={"cents": 50})
        await world.result(run)
    assert errors(payer.model) == []
    assert (
        ledger.payments == [payer.model.heard[-1]["arguments"]] == [{"order_id": "A1", "cents": 50}]
    )


async def test_the_requester_may_be_barred_from_approving(world, serve, ledger):
    async with serve(agent([PAY, "ok"], gated(ledger, not_by_requester=True))):
        run = await world.start("agent", "go", principal={"id": "u7"})
        [listed] = json.loads(await until(lambda: _listing(world)))
        with pytest.raises(Refused, match="may not approve"):
            await world.approvals.approve(listed["id"], by="U7")
        assert (await world.cli("approvals", "approve", listed["id"], "--by", "u8")).returncode == 0
        await world.result(run)
    assert (await world.outputs(run, "verdict"))[-1]["by"] == "u8"
    assert len(ledger.payments) == 1


async def test_with_no_principal_whoever_started_the_run_is_its_requester(world, serve, ledger, id):
    async with serve(agent([PAY, "ok"], gated(ledger, not_by_requester=True))):
        run = await world.start("agent", "go")
        [approval] = await waiting(world, run)
        [forked] = await waiting(world, await world.fork(run, 1, by="ada"))
        assert (approval.started_by, len(approval.reasons)) == (getpass.getuser(), 1)
        for each, by in ((approval, None), (forked, None), (forked, "Ada")):
            with pytest.raises(Refused, match="may not approve"):
                await world.approvals.approve(each.id, by=by)
        assert ledger.requests == []

        await world.start_plainly({"agent": "agent", "input": "go"}, id=id)
        [approval] = await waiting(world, id)
        assert "not known who" in approval.reasons[1]["message"]
        await world.approvals.approve(approval.id)
        await world.result(id)
    assert (await world.outputs(id, "approval"))[0]["requester"] == "unknown"
    assert len(ledger.payments) == 1


async def test_a_question_stands_when_its_rule_stops_asking(world, serve, ledger):
    flagged, made = [True], paying(ledger.url, "write")
    made.guard(lambda: ask("The account is flagged.") if flagged else None)
    payer = agent([[pay(1), pay(2), pay(3)], "ok"], made)
    async with serve(payer):
        run = await world.start("agent", "go")
        expired, approved, silent = await waiting(world, run)
        flagged.clear()
        await world.approvals.approve(approved.id)
        world.sql("UPDATE approvals SET expires_at = now() WHERE id = %s", expired.id)
        await world.handle(run).signal("wake")
        await until(lambda: ledger.payments)
        assert await waiting(world, run) == [silent]
        await world.approvals.deny(silent.id)
        await world.result(run)
    assert errors(payer.model) == ["approval_expired", "approval_denied"]
    assert [each["cents"] for each in ledger.payments] == [2]


async def _listing(world):
    return await world.approvals.list() and (await world.cli("approvals", "list", "--json")).stdout


async def test_expiry_and_cancel_end_the_wait(world, serve, ledger):
    hasty = agent([PAY, "ok"], gated(ledger), name="hasty", limits=Limits(approval_ttl=0.2))
    async with serve(hasty, agent([PAY], gated(ledger))):
        await world.run("hasty", "go")
        run = await world.start("agent", "go")
        await waiting(world, run)
        await world.cancel(run)
        await world.reaches(run, "cancelled")
    rows = world.sql("SELECT id, status FROM approvals ORDER BY created_at")
    assert [row.status for row in rows] == ["expired", "withdrawn"]
    for row in rows:
        with pytest.raises(Refused, match=row.status):
            await world.approvals.approve(row.id)
    assert (errors(hasty.model), ledger.requests) == (["approval_expired"], [])


async def test_an_approval_that_lay_unused_too_long_is_asked_again(world, serve, ledger):
    payer = agent([PAY, "ok"], gated(ledger))
    async with serve(payer):
        run = await world.start("agent", "go")
        [approval] = await waiting(world, run)
    await world.approvals.approve(approval.id)
    world.sql("UPDATE approvals SET expires_at = now()")
    async with serve(payer):
        assert [each.id != approval.id for each in await waiting(world, run)] == [True]
    assert ledger.requests == []


async def test_an_identical_write_asks_once_something_came_between(world, serve, ledger):
    script = [PAY, PAY, pay(5, "B2"), PAY, PAY, "done", PAY, "done"]
    payer = agent(script, paying(ledger.url, "write"), conversational=True)
    async with serve(payer):
        run = await world.start("agent", "go")
        [after_a_write] = await waiting(world, run)
        assert len(ledger.payments) == 2
        await world.approvals.approve(after_a_write.id)
        await world.result(run)
        assert payer.model.heard[-1]["result"] == {"number": 3}
        await world.send(run, "again")
        [after_a_message] = await waiting(world, run)
        assert after_a_message.reasons[0]["message"] == "The same write was made in step 4."
        await world.approvals.deny(after_a_message.id)
        await world.result(run)
    assert [each["order_id"] for each in ledger.payments] == ["A1", "B2", "A1"]


@pytest.mark.slow
async def test_three_rounds_are_three_notices(world, serve, ledger, receiver):
    receiver.refusals = 1
    async with serve(agent([pay(1), pay(2), pay(3), "ok"], gated(ledger))):
        run, ids = await world.start("agent", "go"), []
        for _ in range(3):
            ids += [each.id for each in await waiting(world, run)]
            await until(lambda: not world.sql("SELECT FROM approvals WHERE notified_at IS NULL"))
            await world.reset(run)
            await world.approvals.approve(ids[-1])
        await world.result(run)
    assert [(x["type"], x["data"]["id"]) for x in receiver.alerts] == [
        ("approval.requested", id) for id in ids
    ]


async def test_a_write_that_lands_late_withdraws_its_approval(world, serve, ledger):
    ledger.faults.append("delay")
    pay = paying(ledger.url, "write", timeout=0.5)
    pay.guard(lambda: ask("Again?") if ledger.requests else None)
    async with serve(agent([PAY, str], pay)):
        run = await world.parked("outcome_unknown")
        await world.dlq.not_applied(run)
        await world.reaches(run, "awaiting_approval")
        [approval] = await world.approvals.list()
        ledger.release.set()
        assert await world.result(run) == "['go', {'number': 1}]"
        with pytest.raises(Refused, match="withdrawn"):
            await world.approvals.approve(approval.id, arguments={"cents": 90})
    assert len(ledger.payments) == 1
