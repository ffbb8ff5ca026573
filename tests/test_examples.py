"""The code of the docs' pages that no other test runs."""

import asyncio
import re
from datetime import timedelta
from types import SimpleNamespace

import httpx2
import pytest
from temporalio.worker import Worker

from interlock import Client, InterlockPlugin, ToolError, check_response
from interlock.testing import ScriptedModel, call
from tests.support.pages import await_block, run_block
from tests.support.payments import PAY, agent, errors, paying
from tests.support.world import until
from tests.test_mcp import FILESYSTEM


@pytest.mark.skipif(not FILESYSTEM, reason="npm install -g @modelcontextprotocol/server-filesystem")
async def test_the_reference_filesystem_server(world, serve, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    note = str(folder / "note.txt")
    script = [
        call("read_text_file", path=note),
        call("write_file", path=str(folder / "run.sh"), content="x"),
        call("write_file", path=str(tmp_path / "outside.txt"), content="x"),
        call("write_file", path=note, content="Hello"),
        call("read_text_file", path=note),
        lambda heard: heard[-1]["content"],
    ]
    page = run_block("integrations", 0, FOLDER=folder, MODEL=(model := ScriptedModel(script)))
    async with serve(page["agent"]):
        assert await world.run("notes", "go") == "Hello"
    assert errors(model) == ["tool_error", "denied", "tool_error"]
    assert sorted(each.name for each in tmp_path.rglob("*")) == ["note.txt", "notes"]


async def test_a_moved_agent(world, serve):
    paid, model = [], ScriptedModel([call("refund", order_id="A1", cents=5), "ok"])
    async with serve(run_block("integrations", 1, MODEL=model, DEPS=lambda: paid)["agent"]):
        assert [await world.run("refunds", "go") for _ in range(2)] == ["ok", "ok"]
    assert paid == [("A1", 5)]


async def test_streaming_from_a_fallback(world, serve, capsys):
    def down(heard):
        raise ConnectionError

    page = run_block("models", 0, MODEL=ScriptedModel([down]), SPARE=ScriptedModel(["Hi there."]))
    async with serve(page["agent"]):
        await page["show"](world.client)
    assert capsys.readouterr().out == " [abandoned]Hi there. [done]"


async def test_a_sub_agent(world, serve, ledger):
    models = {
        "MODEL": ScriptedModel([call("clerk", input="A1"), lambda heard: heard[-1]]),
        "CLERK_MODEL": ScriptedModel([PAY, "Paid."]),
    }
    page = run_block("composition", 0, pay=paying(ledger.url, scopes=["pay"]), **models)
    async with serve(page["agent"]):
        assert await world.run("manager", "go", principal={"scopes": ["pay"]}) == "Paid."
    assert len(ledger.payments) == 1


async def test_the_client_and_its_statistics(world, monkeypatch):
    for name in ("TEMPORAL_ADDRESS", "INTERLOCK_DATABASE_URL"):
        monkeypatch.setenv(name, world.env[name])
    given = {"Worker": Worker, "InterlockPlugin": InterlockPlugin, "temporal": world.temporal}
    async with run_block("reference", 1, agent=agent(["Done."], name="refunds"), **given)["worker"]:
        assert (await await_block("reference", 0, Client=Client))["output"] == "Done."
    page = await await_block("stats", 0, client=world.client, timedelta=timedelta)
    assert (page["overview"].totals.completed, page["comparison"].verdict) == (1, "too_few_runs")


async def test_watching_an_agent(world, serve, monkeypatch):
    for name in ("TEMPORAL_ADDRESS", "INTERLOCK_DATABASE_URL"):
        monkeypatch.setenv(name, world.env[name])
    types = []
    page = await_block("api", 0, Client=Client, print=lambda id, type, _: types.append(type))
    watching = asyncio.create_task(page)
    async with serve(agent(["Done."], name="refunds")):

        async def seen():
            return await world.run("refunds", "go") and "model_reply" in types

        await until(seen)
    assert watching.cancel()
    await asyncio.wait([watching])


def test_the_embedded_stack(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run_block("embedded", 0)
    assert re.fullmatch(r"127\.0\.0\.1:\d+ http://127\.0\.0\.1:\d+\n", capsys.readouterr().out)


async def test_a_declined_request_is_a_tool_error(ledger):
    ledger.faults.append(402)
    given = {"ctx": SimpleNamespace(idempotency_key="k"), "body": {}}
    async with httpx2.AsyncClient(base_url=ledger.url, trust_env=False) as http:
        with pytest.raises(ToolError, match="declined"):
            await await_block("tools", 0, http=http, check_response=check_response, **given)
    assert ledger.keys == ["k"]
