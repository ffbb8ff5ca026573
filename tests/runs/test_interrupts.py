"""An interrupt withdraws what has not begun, and the model hears of what has."""

import asyncio
import json
import os
import random
import time
from datetime import timedelta

import pytest

from interlock import Limits, Refused, Retry, ToolContext, Unavailable, ask, deny, hold, tool
from interlock.testing import call
from tests.support.chats import chat, echo, story
from tests.support.payments import PAY, agent, paying
from tests.support.world import until

RACES = int(os.environ.get("RACES", 100))  # `make soak` runs 500
WITHDRAWN = "withdrawn"
PAY_B2 = call("pay", order_id="B2", cents=100)


def outcomes(model):
    return [x.get("status", x) if isinstance(x, dict) else x for x in model.heard]


def slowly(line, thinking, go):
    async def reply(heard):
        if heard[-1] == "Don't!":
            return "Fine."
        thinking.set()
        await go.wait()
        return line

    reply.lines = [reply] * 3
    return reply


async def test_a_reply_that_was_being_written_is_never_used(world, serve, ledger):
    thinking, go = asyncio.Event(), asyncio.Event()
    talker = chat(slowly(PAY, thinking, go).lines, paying(ledger.url), retry=Retry(max_attempts=1))
    async with serve(talker):
        run = await world.start("chat", "Refund A1")
        await thinking.wait()
        await world.send(run, "Don't!", interrupt=True)
        go.set()
        assert await world.result(run) == "Fine."
    assert (ledger.requests, talker.model.heard) == ([], ["Refund A1", "Don't!"])
    assert len(await world.outputs(run, "late_outcome")) == 1  # its tokens are still counted


@pytest.mark.parametrize("wait", ["approval", "hold", "pause", "backoff"])
async def test_a_call_that_waits_is_withdrawn(world, serve, ledger, wait):
    pay, tried = paying(ledger.url), []
    if wait == "approval":
        pay.guard(lambda: ask("Sure?"))
    elif wait == "hold":
        pay.guard(lambda ctx: hold("Later.", until=ctx.proposed_at + timedelta(days=1)))
    elif wait == "pause":
        await world.pause(writes=True, why="A drill.")
    else:

        @tool(retry=Retry(max_attempts=1000))
        def pay(order_id: str, cents: int) -> str:
            tried.append(time.monotonic())
            raise Unavailable(retry_after=0.3)

    talker = chat([[PAY, PAY_B2], echo], pay)
    async with serve(talker):
        run = await world.start("chat", "Refund both")
        await (until(lambda: tried) if wait == "backoff" else world.wait(run, include_waiting=True))
        await world.send(run, "Don't!", interrupt=True)
        acknowledged = time.monotonic()
        assert await world.approvals.list() == []
        assert await world.result(run) == "Heard Don't!"
    assert outcomes(talker.model) == ["Refund both", WITHDRAWN, WITHDRAWN, "Don't!"]
    assert (ledger.requests, [at for at in tried if at > acknowledged]) == ([], [])


@pytest.mark.parametrize("fault", ["delay", "lose"])
async def test_a_write_in_flight_reports_its_outcome_and_the_next_is_withdrawn(
    world, serve, ledger, fault
):
    ledger.faults += ["delay"] if fault == "delay" else ["lose", "hold"]
    talker = chat([[PAY, PAY_B2], echo], paying(ledger.url))
    async with serve(talker):
        run = await world.start("chat", "Refund both")
        await until(ledger.holding.is_set)
        assert [each.status for each in await world.interrupt(run, wait=0)] == ["in_flight"]
        ledger.release.set()
        assert (await world.wait(run)).phase == "awaiting_input"
        assert (talker.model.requests, await world.interrupt(run)) == (1, [])
        await world.send(run, "And?")
        await world.result(run)
    _, paid, withdrawn, stopped, _ = outcomes(talker.model)
    assert (paid, withdrawn, "stopped you" in stopped) == ({"number": 1}, WITHDRAWN, True)
    assert [each["order_id"] for each in ledger.payments] == ["A1"]
    assert story(await world.messages(run))[1] == [
        *(("pay", "done"), ("pay", "withdrawn"), "interrupted")
    ]


async def test_messages_that_waited_are_read_together_with_the_interrupt(world, serve, ledger):
    talker = chat(["Hello.", echo], paying(ledger.url))
    async with serve(talker):
        await world.result(run := await world.start("chat", "Hi"))
    await world.send(run, "Refund A1")
    for _ in range(2):
        await world.send(run, "Don't!", id="m", interrupt=True)
    async with serve(talker):
        assert await world.result(run) == "Heard Don't!"
    assert (talker.model.requests, talker.model.heard) == (2, ["Hi", "Refund A1", "Don't!"])


async def test_the_same_message_again_interrupts_nothing(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda: ask("Sure?"))
    async with serve(chat(["Hello.", PAY], pay)):
        await world.result(run := await world.start("chat", "Hi"))
        for _ in range(2):
            await world.send(run, "Refund A1", id="m", interrupt=True)
            await world.reaches(run, "awaiting_approval")
    assert len(await world.approvals.list()) == 1


async def test_a_signal_interrupts_too(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda: ask("Sure?"))
    async with serve(chat([PAY, echo], pay)):
        await world.wait(run := await world.start("chat", "Refund A1"))
        await world.handle(run).signal("message", {"id": "m", "text": "No", "interrupt": True})
        await until(lambda: world.sql("SELECT FROM messages"))
        assert await world.result(run) == "Heard No"
    assert ledger.requests == []


async def test_it_reaches_sub_agents_and_the_model_hears_what_they_wrote(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda order_id: ask("Sure?") if order_id == "B2" else None)
    scripts = {"both": [PAY, PAY_B2], "one": [PAY_B2]}
    clerk = agent(scripts.get, pay, name="clerk").as_tool("Pays.", parallel=2)
    tasks = [call("clerk", input=task) for task in ("both", "one")]
    manager = agent([tasks], clerk, name="manager").as_tool("Manages.")
    talker = chat([call("manager", input="go"), echo], manager)
    async with serve(talker):
        run = await world.start("chat", "Refund all")

        async def both_ask():
            return len(await world.approvals.list()) == 2

        await until(both_ask)
        await world.send(run, "Don't!", interrupt=True)
        assert await world.approvals.list() == []
        assert await world.result(run) == "Heard Don't!"
    assert [each["order_id"] for each in ledger.payments] == ["A1"]
    assert "after these writes" in json.dumps(talker.model.heard[1])
    assert "A1" in json.dumps(talker.model.heard[1])
    assert {x.phase for x in await world.runs() if x.parent} == {"cancelled"}


async def test_a_parked_call_is_withdrawn_when_an_operator_retries_it(world, serve):
    tried = []

    @tool(retry=Retry(max_attempts=1))
    def pay(order_id: str, cents: int) -> str:
        tried.append(order_id)
        raise Unavailable

    async with serve(chat([PAY, echo], pay)):
        run = await world.parked("retries_exhausted", "chat")
        await world.send(run, "Don't!", interrupt=True)
        await world.dlq.retry(run)
        assert await world.result(run) == "Heard Don't!"
    assert tried == ["A1"]


@pytest.mark.parametrize("by_signal", [False, True])
async def test_a_stopped_sub_agent_has_no_output_to_verify(world, serve, ledger, by_signal):
    pay = paying(ledger.url)
    pay.guard(lambda order_id: ask("Sure?") if order_id == "B2" else None)
    clerk = agent([PAY, PAY_B2], pay, name="clerk").as_tool("Pays.")
    clerk.verify(lambda result: result.endswith("."))
    async with serve(chat([call("clerk", input="go"), echo], clerk)):
        run = await world.start("chat", "Refund all")
        await until(world.approvals.list)
        if by_signal:
            await world.handle(run).signal("message", {"id": "m", "text": "No", "interrupt": True})
            await until(lambda: world.sql("SELECT id FROM messages"))
        else:
            await world.send(run, "No", interrupt=True)
        assert (await world.approvals.list(), await world.result(run)) == ([], "Heard No")
    assert len(ledger.payments) == 1


async def test_a_call_is_withdrawn_while_its_guard_runs(world, serve, ledger):
    pay, inside, go = paying(ledger.url), asyncio.Event(), asyncio.Event()
    pay.guard(lambda: ask("Sure?"))
    scripts = {"quick": ["ok"], "slow": [PAY, "ok"], "third": ["ok"]}
    clerk = agent(scripts.get, pay, name="clerk").as_tool("Pays.", parallel=2)

    @clerk.guard
    async def slow_to_deny(input):
        if input == "third":
            inside.set()
            await go.wait()
            return deny("No.")

    async with serve(chat([[call("clerk", input=task) for task in scripts], echo], clerk)):
        run = await world.start("chat", "go")
        await until(inside.is_set)
        await world.send(run, "Don't!", interrupt=True)
        go.set()
        assert await world.result(run) == "Heard Don't!"


async def test_a_stopped_turn_reaches_no_limit_and_has_no_reply(world, serve, ledger):
    ledger.faults.append("delay")
    async with serve(chat(["Hello.", PAY], paying(ledger.url), limits=Limits(max_steps=1))):
        await world.result(run := await world.start("chat", "Hi"))
        await world.send(run, "Pay")
        await until(ledger.holding.is_set)
        await world.interrupt(run, wait=0.01)
        ledger.release.set()
        assert await world.result(run) is None
        await world.close(run)
        assert (await world.handle(run).result()).get("output") is None


async def test_a_withdrawn_call_stays_so_in_a_fork_and_after_its_repeat(world, serve, ledger):
    await world.pause(writes=True, why="A drill.")
    async with serve(chat([PAY, echo, PAY, "Paid."], paying(ledger.url))):
        await world.wait(run := await world.start("chat", "Pay"), include_waiting=True)
        await world.send(run, "Don't!", interrupt=True)
        await world.result(run)
        await world.result(fork := await world.fork(run, 2))
        await world.resume(writes=True)
        await world.send(run, "Do.")
        assert await world.result(run) == "Paid."
    for each in (run, fork):
        assert story(await world.messages(each))[1][0] == ("pay", WITHDRAWN)


async def test_only_a_conversation_can_be_interrupted(world, serve):
    async with serve(agent(["ok"])):
        await world.result(run := await world.start("agent", "go"))
        with pytest.raises(Refused, match="cancel it"):
            await world.interrupt(run)


@pytest.mark.slow
async def test_races_of_an_interrupt_against_a_write(world, serve, ledger):
    """Each is sent a seeded time after the model has proposed the write."""
    proposed, heard_by, acknowledged = {}, {}, {}
    pay = paying(ledger.url)

    @pay.guard
    def noted(ctx: ToolContext):
        return None

    def script(order):
        def reply(heard):
            if heard[-1] == "Don't!":
                heard_by[order] = heard[1:-1]
                return "Fine."
            if len(heard) > 1:
                return "Paid."
            proposed[order].set()
            return call("pay", order_id=order, cents=100)

        return [reply] * 3

    async def race(order, delay, task):
        proposed[order] = asyncio.Event()
        run = await world.start("team" if task else "chat", order)
        await proposed[order].wait()
        await asyncio.sleep(delay)
        await world.send(run, "Don't!", interrupt=True)
        acknowledged[order] = time.monotonic()
        assert await world.result(run) == "Fine."
        await world.close(run)

    def delegating(order):
        def reply(heard):
            return script(order)[0](heard) if len(heard) > 1 else call("clerk", input=order)

        return [reply] * 3

    clerk = agent(script, pay, name="clerk").as_tool("Pays.")
    seeded, began = random.Random(19), time.monotonic()
    async with serve(chat(script, pay), chat(delegating, clerk, name="team")):
        for first in range(0, RACES, 4):
            # The spread follows the machine's pace, so that both sides win some races.
            pace, began = min((time.monotonic() - began) / 2, 1), time.monotonic()
            await asyncio.gather(
                *(
                    race(f"order-{n}", pace * seeded.random() ** 2, task=n % 5 == 0)
                    for n in range(first, first + 4)
                )
            )
    sent = {request.body["order_id"]: request.at for request in ledger.requests}
    assert [order for order, at in sent.items() if at > acknowledged[order]] == []
    knows = {
        order
        for order, heard in heard_by.items()
        if any(x == "Paid." or (isinstance(x, dict) and {"number", "writes"} & {*x}) for x in heard)
    }
    assert (knows, len(ledger.requests)) == ({*sent}, len(sent))
    print(f"The write won {len(sent)} of {len(acknowledged)} races.")
    assert 0 < len(sent) < len(acknowledged) == RACES
