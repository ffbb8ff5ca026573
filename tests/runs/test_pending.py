"""Results that come later."""

import asyncio
import json
import threading
from datetime import timedelta

import pytest
from temporalio.client import WorkflowFailureError

from interlock import Invalid, NotFound, Pending, Quota, Refused, Rejected, tool
from interlock.testing import call
from tests.support.payments import PAY, agent, errors, request
from tests.support.transfers import Receipt, amounts, statuses, transferring, waits
from tests.support.world import until

ONE = {"number": 1}


async def pending(world, input="go", **options):
    run = await world.start("agent", input, **options)
    await waits(world, run, "result")
    return run


async def letters(world):
    return [letter.reason for letter in await world.dlq.list()]


async def test_the_model_hears_nothing_until_a_result_that_fits_is_in(world, serve, ledger):
    pay = transferring(ledger.url)
    pay.verify(lambda result: result.number < 10)
    payer = agent([PAY, lambda heard: json.dumps(heard[-1])], pay)
    async with serve(payer):
        run = await pending(world, principal={"tenant": "t"})
        (listed,) = await world.calls.list()
        assert (listed.reference, listed.status, listed.run_id) == ("1", "pending", run)
        assert await statuses(world, run) == ["pending"]
        for unfit in ({"number": "one"}, {"number": 10}):
            with pytest.raises(Refused, match="the call still waits"):
                await world.calls.complete("pay", 1, unfit, tenant="t")
        for tool_, reference, tenant in (("pay", 1, ""), ("pay", 1, "u"), ("other", 1, "t")):
            with pytest.raises(NotFound):
                await world.calls.complete(tool_, reference, ONE, tenant=tenant)
        with pytest.raises(Invalid):
            await world.calls.reject("pay", 1, " ", tenant="t")
        assert (payer.model.requests, await letters(world)) == (1, [])
        both = [world.calls.complete("pay", 1, Receipt(number=1), tenant="t") for _ in "ab"]
        assert sorted(x.status for x in await asyncio.gather(*both)) == ["repeated", "settled"]
        assert json.loads(await world.result(run)) == ONE
        (write,) = (await world.handle(run).result())["writes"]
        assert (write["tool"], write["status"]) == ("pay", "applied")
        (listed,) = (await world.show(run)).writes
        assert (listed.key, listed.arguments) == (write["key"], {"order_id": "A1", "cents": 100})
        assert (await world.calls.list(), await letters(world)) == ([], [])

        for why in ("Closed.", "Closed!"):
            assert (await world.calls.reject("pay", 1, why, tenant="t")).status == "conflict"
        assert await letters(world) == ["conflicting_outcome"]
        assert await statuses(world, run) == ["applied"]
    assert (len(ledger.requests), len(await world.outputs(run, "delivery"))) == (1, 4)


async def test_the_claim_and_the_quota_stay_held_and_a_rejection_frees_them(world, serve, ledger):
    pay = transferring(ledger.url, quotas=[Quota(150, of="cents", per="tenant")])
    payer = agent(lambda order: [call("pay", order_id=order, cents=100), "done"], pay)
    async with serve(payer):
        first = await pending(world, "A1")
        await world.run("agent", "B2")
        assert errors(payer.model) == ["quota_exceeded"]
        second = await world.start("agent", "A1")
        await waits(world, second, "write")
        await world.calls.reject("pay", 1, "The account is closed.")
        await world.result(first)
        assert await statuses(world, first) == ["not_applied"]
        await waits(world, second, "result")
        assert len(set(ledger.keys)) == 2
        await world.calls.complete("pay", 2, {"number": 2})
        await world.result(second)
        # The bank paid the first after all.
        assert (await world.calls.complete("pay", 1, ONE)).status == "conflict"
        assert "conflicting_outcome" in await letters(world)


@pytest.mark.parametrize("rejected", [False, True])
async def test_a_webhook_may_come_before_the_tool_has_returned(world, serve, ledger, rejected):
    ledger.faults.append("hold")
    payer = agent([PAY, "done"], transferring(ledger.url))
    async with serve(payer):
        run = await world.start("agent", "go")
        await until(ledger.holding.is_set)
        with pytest.raises(Refused):
            await world.calls.complete("pay", 1, "no receipt")
        for _ in range(2):
            word = (world.calls.reject, "Closed.") if rejected else (world.calls.complete, ONE)
            assert (await word[0]("pay", 1, word[1])).status == "early"
        ledger.release.set()
        await world.result(run)
    assert [x["status"] for x in await world.outputs(run, "delivery")] == ["settled", "repeated"]
    assert errors(payer.model) == ["tool_error"] * rejected
    assert len(ledger.requests) == 1


async def test_a_lost_acknowledgement_a_reset_and_a_cancel_change_nothing(world, serve, ledger):
    ledger.faults.append("lose")
    payer = agent([PAY, "done"], transferring(ledger.url))
    async with serve(payer):
        run = await pending(world)
        await world.reset(run)
        await world.asleep(run)
        await world.cancel(run)
        await world.reaches(run, "cancelled")
        assert await statuses(world, run) == ["pending"]
        assert (await world.calls.complete("pay", 1, ONE)).status == "settled"
        assert (await statuses(world, run), await letters(world)) == (["applied"], [])
        await world.run("agent", "again")
        assert payer.model.heard[-1]["repeat"]
    assert (len(ledger.requests), amounts(ledger)) == (2, [100])


async def test_silence_parks_and_a_late_result_resumes(interlock, ledger):
    pay = transferring(ledger.url, pending_for=timedelta(days=3))
    async with interlock.serve(agent([PAY, "done"], pay)) as client:
        run = await client.start("agent", "go")
        await interlock.skip_time(timedelta(days=2.9))
        assert (await client.show(run)).waiting.kind == "result"
        await interlock.skip_time(timedelta(days=0.2))
        assert (await client.show(run)).reason == "outcome_unknown"
        assert [call.status for call in await client.calls.list()] == ["overdue"]
        assert await statuses(client, run) == ["unknown"]
        assert (await client.calls.complete("pay", 1, ONE)).status == "settled"
        assert await client.result(run) == "done"
        assert await client.dlq.list() == []
    assert len(ledger.requests) == 1


@pytest.mark.parametrize("last", [Receipt(number=1), Rejected("Closed.")])
async def test_polling_asks_the_reconcile_hook(world, serve, ledger, last):
    pay, asked = transferring(ledger.url, "write", poll_every=0.05), []
    answers = [None, OSError("down"), Pending(1), last]

    @pay.reconcile
    def look_up(ctx):
        asked.append(ctx.reference)
        if isinstance(found := answers.pop(0), Exception):
            raise found
        return found

    payer = agent([PAY, "done"], pay)
    async with serve(payer):
        await world.run("agent", "go")
    assert (asked, len(ledger.requests)) == (["1"] * 4, 1)
    assert errors(payer.model) == ["tool_error"] * isinstance(last, Rejected)


async def test_any_temporal_client_can_give_the_result_of_a_read(world, serve, id):
    @tool(effect="read")
    async def credit_check(customer: str) -> int | Pending:
        return Pending(f"check-{customer}")

    def settle(**given):
        named = {"tool": "credit_check", "reference": "check-c"} | given
        queue = world.task_queue
        return world.temporal.execute_workflow("SettleCall", named, id=id, task_queue=queue)

    async with serve(agent([call("credit_check", customer="c"), json.dumps], credit_check)):
        run = await pending(world)
        for given, error in (({}, "Invalid"), ({"result": "high"}, "Refused")):
            with pytest.raises(WorkflowFailureError) as failed:
                await settle(**given)
            assert failed.value.cause.type == error
        assert await settle(result=700) == {"status": "settled", "run_id": run}
        assert json.loads(await world.result(run))[-1] == 700


async def test_a_reference_that_another_call_has_parks_the_run(world, serve):
    @tool
    async def pay(order_id: str) -> str | Pending:
        return Pending("accepted")

    async with serve(agent(lambda order: [call("pay", order_id=order), "done"], pay)):
        first = await pending(world, "A1")
        second = await world.start("agent", "B2")
        assert (await world.wait(second)).phase == "dead_lettered"
        assert (await world.calls.complete("pay", "accepted", "paid")).run_id == first
        await world.result(first)


@pytest.mark.parametrize("blocking", [True, False])
async def test_a_look_up_that_finds_an_older_failure_hides_no_payment(
    world, serve, ledger, blocking
):
    go = threading.Event()

    def send(order_id: str, cents: int) -> dict | Pending:
        go.wait(20)
        return request(f"{ledger.url}/pay", {"order_id": order_id, "cents": cents})

    async def ignoring_its_timeout(order_id: str, cents: int) -> dict | Pending:
        sending = asyncio.ensure_future(asyncio.to_thread(send, order_id, cents))
        try:
            return await asyncio.shield(sending)
        except asyncio.CancelledError:
            return await sending

    options = {"name": "pay", "once_per": "order_id", "timeout": 0.5}
    pay = tool(**options)(send if blocking else ignoring_its_timeout)
    pay.reconcile(lambda: Rejected("Insufficient funds."))
    async with serve(agent([PAY, "done"], pay)):
        await world.wait(run := await world.start("agent", "a"))
        go.set()

        async def recorded():
            return await statuses(world, run) == ["applied"]

        await until(recorded)
        await world.run("agent", "b")
    assert amounts(ledger) == [100]
