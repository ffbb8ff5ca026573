"""Taking a run's writes back."""

import asyncio

import pytest
from temporalio.client import WorkflowFailureError

from interlock import (
    Abandon,
    DefinitionError,
    Limits,
    NotFound,
    Refused,
    RunFailed,
    RunParked,
    ToolError,
    tool,
)
from interlock.testing import call
from tests.support.payments import PAY, agent, paying
from tests.support.transfers import amounts, statuses, transferring, voidable, waits
from tests.support.world import until

PAY_MORE = call("pay", order_id="B2", cents=200)


@tool
async def email(to: str) -> str:
    return "sent"


@tool
async def book(order_id: str) -> str:
    raise Abandon("The period is closed.")


def undoable(ledger, effect="idempotent", **options):
    return voidable(paying(ledger.url, once_per="order_id"), ledger.url, effect, **options)


async def undone(world, run):
    return await world.result(await world.undo(run, by="op", why="A mistake."))


@pytest.mark.slow
async def test_writes_are_undone_newest_first_once_and_free_their_identities(world, serve, ledger):
    pay = undoable(ledger)
    clerk = agent([PAY_MORE, "paid"], pay, name="clerk").as_tool("Pays.")
    last = call("pay", order_id="C3", cents=300)
    script = [PAY, call("email", to="a"), call("clerk", input="B2"), last, "done"]
    payer = agent(script, pay, email, clerk)
    async with serve(payer):
        run = await world.start("agent", "go")
        await world.result(run)
        asked = payer.model.requests
        ledger.faults.extend(["lose", 503])
        ids = await asyncio.gather(world.undo(run, by="a"), world.undo(run, by="b"))
        assert await world.result(ids[0]) == {"undone": 3, "standing": 1}
        assert (ids[1], payer.model.requests) == (ids[0], asked)
        assert amounts(ledger) == [100, 200, 300, -300, -200, -100]
        assert [each["voids"] for each in ledger.payments[3:]] == [3, 2, 1]
        assert await statuses(world, run) == ["undone", "standing", "undone", "undone"]
        with pytest.raises(Refused, match="itself an undo"):
            await world.undo(ids[0], by="a")
        await world.reset(ids[0])
        await world.handle(ids[0]).result()
        await world.run("agent", "again")
        await undone(world, run)  # the new payments are not this run's
    assert amounts(ledger)[6:] == [100, 200, 300]


async def test_abandon_fails_the_run_once_its_writes_are_undone(world, serve, ledger):
    script = [PAY, call("book", order_id="A1"), "All done"]
    payer = agent(script, undoable(ledger), book, undo_on_failure=True)
    async with serve(payer):
        run = await world.start("agent", "go")
        with pytest.raises(WorkflowFailureError) as failed:
            await world.handle(run).result()
        assert (amounts(ledger), payer.model.requests) == ([100, -100], 2)
        cause = failed.value.cause
        assert (cause.type, cause.message) == ("Abandoned", "The period is closed.")
        assert [each["status"] for each in cause.details[0]["writes"]] == ["undone", "not_applied"]
        with pytest.raises(RunFailed):
            await world.result(run)


async def test_a_recalled_write_is_not_undone_and_a_reversal_frees_it(world, serve, ledger):
    async with serve(agent([PAY, "done"], undoable(ledger))):
        await world.result(first := await world.start("agent", "a"))
        await world.result(second := await world.start("agent", "b"))
        assert await undone(world, second) == {"undone": 0, "standing": 0}
        assert (await statuses(world, second), amounts(ledger)) == (["recalled"], [100])
        with pytest.raises(NotFound):
            await world.mark_reversed(first, "nothing", by="op")
        await world.mark_reversed(first, ledger.keys[0][:8], by="op", why="By phone.")
        with pytest.raises(Refused, match="reversed"):
            await world.mark_reversed(first, ledger.keys[0], by="op")
        await undone(world, first)
        assert await statuses(world, first) == ["reversed"]
        await world.run("agent", "c")
    assert amounts(ledger) == [100, 100]


async def test_a_plain_undo_of_unknown_outcome_parks_and_is_not_sent_again(world, serve, ledger):
    ledger.faults.extend([None, None, "lose"])
    script = [PAY, PAY_MORE, call("book", order_id="A1")]
    async with serve(agent(script, undoable(ledger, "write"), book, undo_on_failure=True)):
        run = await world.start("agent", "go")
        with pytest.raises(RunParked, match="outcome_unknown"):
            await world.result(run)
        assert amounts(ledger) == [100, 200, -200]
        with pytest.raises(Refused, match="has sent the undo"):
            await world.mark_reversed(run, ledger.keys[1], by="op")
        await world.dlq.resolve((await world.show(run)).undo, None, by="op")
        with pytest.raises(RunFailed):
            await world.result(run)
    assert amounts(ledger) == [100, 200, -200, -100]


async def test_a_write_whose_undo_is_in_doubt_is_not_recalled(world, serve, ledger):
    ledger.faults.extend([None, "lose"])
    pay = undoable(ledger, "write")
    failing = agent([PAY, call("book", order_id="A1")], pay, book, undo_on_failure=True)
    other = agent([PAY, "done"], pay, name="other", limits=Limits(blocked_for=0.1))
    async with serve(failing, other):
        undo = (await world.wait(run := await world.start("agent", "go"))).undo
        second = await world.parked("blocked", "other")
        await world.handle(undo).terminate()
        with pytest.raises(WorkflowFailureError):
            await world.handle(run).result()
        await world.dlq.resolve(undo, None, by="op")
        await world.dlq.retry(second, by="op")
        await world.result(second)
    assert amounts(ledger) == [100, -100, 100]


async def test_a_pending_write_is_settled_before_it_is_undone(world, serve, ledger):
    pay = voidable(transferring(ledger.url), ledger.url)
    async with serve(agent([PAY, PAY_MORE, "done"], pay)):
        run = await world.start("agent", "go")
        await waits(world, run, "result")
        with pytest.raises(Refused, match="cancel --undo"):
            await world.undo(run, by="op")
        await world.calls.complete("pay", 1, {"number": 1})
        await until(lambda: world.calls.list())
        await world.cancel(run, undo=True, by="op")
        undo = (await world.show(run)).undo
        await until(lambda: world.sql("SELECT FROM workflow_runs WHERE id = %s", undo))
        await waits(world, undo, "write")
        assert amounts(ledger) == [100, 200]
        await world.calls.reject("pay", 2, "Closed.")
        await world.result(undo)
        assert await statuses(world, run) == ["undone", "not_applied"]
    assert amounts(ledger) == [100, 200, -100]


async def test_a_write_that_its_target_has_taken_back_is_not_voided(world, serve, ledger):
    async with serve(agent([PAY, "done"], voidable(transferring(ledger.url), ledger.url))):
        await waits(world, run := await world.start("agent", "go"), "result")
        await world.calls.complete("pay", 1, {"number": 1})
        await world.result(run)
        await world.calls.reject("pay", 1, "Returned by the other bank.")
        undo = await world.undo(run, by="op")
        assert (await world.wait(undo)).reason == "blocked"
        await world.mark_reversed(run, ledger.keys[0], by="op")
        await world.dlq.skip(run, by="op")
        await world.dlq.retry(undo, by="op")
        assert await world.result(undo) == {"undone": 0, "standing": 0}
    assert amounts(ledger) == [100]


async def test_an_unknown_write_is_settled_before_an_abort_undoes_it(world, serve, ledger):
    ledger.faults.append("lose")
    async with serve(agent([PAY, "done"], voidable(paying(ledger.url, "write"), ledger.url))):
        run = await world.parked("outcome_unknown")
        await world.dlq.abort(run, undo=True, by="op")
        info = await world.wait(run)
        assert (info.undoing, amounts(ledger)) == (True, [100])
        await world.dlq.resolve(run, {"number": 1}, by="op")
        await world.result(info.undo)
    assert amounts(ledger) == [100, -100]


async def test_a_refused_undo_parks_and_can_be_skipped(world, serve, ledger):
    ledger.faults.extend([None, None, 400])
    async with serve(agent([PAY, PAY_MORE, "done"], undoable(ledger))):
        await world.result(run := await world.start("agent", "go"))
        undo = await world.undo(run, by="op")
        assert (await world.wait(undo)).reason == "tool_failed"
        await world.dlq.skip(undo, by="op")
        assert await world.result(undo) == {"undone": 1, "standing": 1}
        assert await undone(world, run) == {"undone": 2, "standing": 0}
    assert amounts(ledger) == [100, 200, -100, -200]


def test_a_hook_that_cannot_work_is_refused():
    for options, hook, said in [
        ({"effect": "read"}, lambda: None, '"write" or "idempotent"'),
        ({"once_per": "x"}, lambda: None, "no option `once_per`"),
        ({}, lambda receipt: None, "asks for `receipt`"),
    ]:
        with pytest.raises(DefinitionError, match=said):
            paying("").undo(**options)(hook)
    with pytest.raises(DefinitionError, match="makes no write"):
        paying("", "read").undo(lambda: None)


async def test_a_sub_agent_s_call_is_freed_with_its_last_write(world, serve, ledger):
    @tool
    async def reserve(what: str) -> str:
        return "ok"

    @reserve.undo
    async def release() -> None:
        raise ToolError("No.")

    pay = voidable(paying(ledger.url, once_per="order_id"), ledger.url)
    clerk = agent([PAY, "paid"], pay, name="clerk").as_tool("Pays.", once_per="input")
    script = [call("reserve", what="x"), call("clerk", input="A1"), "done"]
    async with serve(agent(script, reserve, clerk)):
        await world.result(run := await world.start("agent", "a"))
        undo = await world.undo(run, by="op")
        assert (await world.wait(undo)).reason == "tool_failed"
        await world.dlq.abort(undo, by="op")
        assert await statuses(world, run) == ["standing", "undone"]
        await world.run("agent", "b")
    assert amounts(ledger) == [100, -100, 100]


async def test_a_dispute_stops_an_undo_that_was_already_planned(world, serve, ledger):
    async with serve(agent([PAY, "done"], voidable(transferring(ledger.url), ledger.url))):
        await waits(world, run := await world.start("agent", "go"), "result")
        await world.calls.complete("pay", 1, {"number": 1})
        await world.result(run)
        await world.pause(agent="agent", why="Look.")
        undo = await world.undo(run, by="op")
        await until(lambda: world.sql("SELECT FROM workflow_runs WHERE id = %s", undo))
        await waits(world, undo, "pause")
        assert (await world.calls.reject("pay", 1, "Returned.")).status == "conflict"
        await world.resume(agent="agent", why="ok")
        assert (await world.wait(undo)).reason == "blocked"
    assert amounts(ledger) == [100]


async def test_a_write_whose_undo_is_in_doubt_is_not_said_to_stand(world, serve, ledger):
    @tool
    async def book() -> str:
        raise Abandon("Closed.")

    ledger.faults.extend([None, "lose"])
    pay = voidable(paying(ledger.url, once_per="order_id"), ledger.url, "write")
    async with serve(agent([PAY, call("book")], pay, book, undo_on_failure=True)):
        undo = (await world.wait(run := await world.start("agent", "go"))).undo
        await world.dlq.abort(undo, by="op")
        with pytest.raises(WorkflowFailureError) as failed:
            await world.handle(run).result()
        assert failed.value.cause.details[0]["writes"][0]["status"] == "undoing"
        await world.dlq.resolve(undo, None, by="op")
        assert (await statuses(world, run))[0] == "undone"
    assert amounts(ledger) == [100, -100]
