"""Messages: taken once, in order, and never dropped in silence."""

import pytest
from temporalio.client import WorkflowFailureError
from temporalio.service import RPCError

from interlock import Limits, Refused
from interlock.testing import call
from tests.support.payments import PAY, agent, paying
from tests.support.world import until


def chat(**options):
    return agent([lambda heard: f"You said: {heard[-1]}"] * 99, conversational=True, **options)


@pytest.mark.slow
async def test_a_conversation_by_signals(world, serve, id):
    talker = chat(limits=Limits(max_steps=1))
    handle = await world.start_plainly({"agent": "agent", "input": "0"}, id=id)
    texts = [str(n) for n in range(1, 25)]
    for text in texts:  # all of them wait before any worker does, and outlast a continue-as-new
        for _ in range(2):
            await handle.signal("message", {"id": text, "text": text})
    await handle.signal("message", "no id")
    await handle.signal("close")
    await handle.signal("message", {"id": "late", "text": "too late"})
    async with serve(talker):
        result = await handle.result()
    assert (talker.model.heard, result["output"]) == (["0", *texts], "You said: 24")
    assert [name.partition("-")[0] for name in result["refused_messages"]] == ["malformed", "late"]
    with pytest.raises(RPCError):
        await world.handle(id).signal("message", {"id": "later", "text": "hello?"})


async def test_a_conversation_by_client(world, serve):
    async with serve(chat()):
        run = await world.start("agent", "hello")
        assert await world.result(run) == "You said: hello"
        assert world.sql("SELECT phase, current_state FROM workflow_runs") == [
            ("awaiting_input", "running")
        ]
        for _ in range(2):
            await world.send(run, "again", id="m1")
        assert (await world.result(run), (await world.show(run)).steps) == ("You said: again", 2)
        for text, words in [("other", "another message"), (" ", "text"), ("x" * 10**6, "limit")]:
            with pytest.raises(Refused, match=words):
                await world.send(run, text, id="m1" if text == "other" else None)
        await world.close(run)
        assert (await world.handle(run).result())["output"] == "You said: again"
        with pytest.raises(Refused, match="completed"):
            await world.send(run, "one more thing")
        with pytest.raises(Refused, match="no run"):
            await world.send("nobody", "hello")


async def test_signal_with_start_on_an_ended_run_is_an_error(world, serve, id):
    async with serve(chat()):
        await world.close(await world.start("agent", "hello", id=id))
        await world.handle(id).result()
        handle = await world.start_plainly(
            {"agent": "agent", "input": "hello"},
            id=id,
            start_signal="message",
            start_signal_args=[{"id": "m", "text": "and another thing"}],
        )
        with pytest.raises(WorkflowFailureError) as failed:
            await handle.result()
    assert failed.value.cause.type == "MessageRefused"


async def test_a_message_that_its_run_never_takes_is_reported(world, serve, ledger):
    ledger.faults += ["lose", "hold"]
    pay = paying(ledger.url, "write")
    async with serve(agent([PAY], pay, conversational=True), agent([PAY, "ok"], pay, name="once")):
        run = await world.parked("outcome_unknown")
        await world.send(run, "anybody there?", id="m1")
        await world.dlq.abort(run)
        assert [m["status"] for m in await world.outputs(run, "message")] == ["queued", "refused"]

        run = await world.start("once", "go")
        await until(ledger.holding.is_set)
        with pytest.raises(Refused, match="not conversational"):
            await world.send(run, "wait")
        await world.handle(run).signal("message", {"id": "m2", "text": "wait"})
        ledger.release.set()
        assert (await world.handle(run).result())["refused_messages"] == ["m2"]


async def test_a_message_renews_the_models_repairs(world, serve):
    script = [call("x"), call("x"), "Sorry.", call("x"), call("x"), "Sorry again."]
    async with serve(agent(script, conversational=True)):
        run = await world.start("agent", "go")
        await world.send(run, "try again")
        assert await world.result(run) == "Sorry again."
