"""A model's text as it is written."""

import asyncio

import pytest
from pydantic_ai.models.function import FunctionModel

from interlock import Agent
from tests.support.api import api, frames  # noqa: F401
from tests.support.payments import PAY, agent, paying


async def test_a_viewer_reconnects_and_sees_the_abandoned_attempt(world, serve):
    seen, attempts = asyncio.Event(), []

    async def write(messages, info):
        attempts.append(1)
        yield "Hel"
        await seen.wait()
        if len(attempts) == 1:
            yield "p\x00"
            raise ConnectionResetError
        yield "lo."

    async with serve(Agent("agent", model=FunctionModel(stream_function=write), stream=True)):
        run = await world.start("agent", "go")
        viewer = world.stream(run)
        first = await anext(viewer)  # while the model is still writing
        await viewer.aclose()
        seen.set()
        chunks = [first] + [chunk async for chunk in world.stream(run, cursor=first.cursor)]
        assert await world.result(run) == "Hello."
    told = "".join(c.text if c.kind == "text" else f"<{c.attempt} {c.kind}>" for c in chunks)
    assert told == "Help\ufffd<1 abandoned>Hello.<2 done>"
    assert [int(chunk.cursor) for chunk in chunks] == list(range(1, len(chunks) + 1))
    assert "Help" not in (await world.handle(run).fetch_history()).to_json()


@pytest.mark.slow
async def test_the_command_and_the_api_stream(world, serve, api, ledger, id):  # noqa: F811
    script = [["One \x1b[2J moment.", PAY], "Paid in full."]
    async with serve(agent(script, paying(ledger.url), stream=True)):
        shown = await world.cli("run", "agent", "go", "--stream", "--id", id, "--tenant", "acme")
    assert (shown.stdout, len(ledger.payments)) == ("One \\x1b[2J moment.\nPaid in full.\n", 1)
    async with api.stream("view", "/run/text", run_id=id) as stream:
        whole = [frame async for frame in frames(stream)]
    sent = [frame for frame in whole if "id" in frame and "data" in frame]
    assert whole[-1]["event"] == "end" and '"kind":"done"' in sent[-1]["data"]
    async with api.stream("view", "/run/text", sent[0]["id"], run_id=id) as stream:
        assert [f async for f in frames(stream) if "id" in f and "data" in f] == sent[1:]
