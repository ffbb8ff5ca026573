"""MCP servers in processes of their own."""

import asyncio
import os
import shutil
import signal
import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from interlock import InterlockError, MCPServer, deny
from interlock.testing import call
from tests.support.payments import PAY, agent, errors
from tests.support.ports import free_port
from tests.support.processes import Process, environment
from tests.support.world import until

# Run with -P, or its neighbour http.py would hide the standard library's.
FILE = Path(__file__).parents[1] / "support" / "mcp_server.py"
FILESYSTEM = shutil.which("mcp-server-filesystem")


@pytest.fixture
def stdio(ledger, tmp_path):
    return lambda **options: MCPServer.stdio(
        sys.executable, "-P", FILE, ledger.url, tmp_path, **options
    )


def kill(folder):
    os.kill(int((folder / "pid").read_text()), signal.SIGKILL)


@pytest.mark.slow
async def test_listed_tools_pass_the_guardrails_and_the_ledger(world, serve, stdio, ledger):
    server = stdio()
    pay = server.tool("pay", rejected_if="is closed", scopes=["pay"])
    pay.guard(lambda cents: deny("Too much.") if cents > 100 else None)
    script = [
        call("pay_keyed", order_id="A1"),
        call("total", order_id="A1"),
        [call("pay", order_id="A1"), call("pay", order_id="A1", cents=1, tip=1)],
        call("pay", order_id="A1", cents="900"),
        PAY,
        call("pay", order_id="A1", cents="100", note=""),
        call("pay", order_id="closed", cents=1),
        call("pay", order_id="broken", cents=1),
    ]
    wary = agent(script, pay, server.tool("total"))
    trusting = agent([call("total", order_id=7), "ok"], stdio(trusted=True).tool("total"), name="t")
    async with serve(wary, trusting):
        await world.parked("outcome_unknown", principal={"scopes": ["pay"]})
        await world.run("t", "go")
    codes = ["unknown_tool", "invalid_arguments", "invalid_arguments", "denied", "tool_error"]
    assert (errors(wary.model), wary.model.heard[-2]["repeat"]) == (codes, True)
    assert ledger.payments == [{"order_id": "A1", "cents": 100}]
    effects = world.sql("SELECT effect FROM calls WHERE tool = 'total' ORDER BY result_at")
    assert effects == [("write",), ("read",)]


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.slow
async def test_killing_the_server_during_a_write(world, serve, stdio, ledger, tmp_path, transport):
    port = free_port()

    def listening():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    async def start():
        if transport == "http":
            log = tmp_path / "server.log"
            running.enter_context(
                Process("-P", FILE, ledger.url, tmp_path, port, env=environment(), log=log)
            )
            await until(listening)

    server = stdio() if transport == "stdio" else MCPServer.http(f"http://127.0.0.1:{port}/mcp")
    payer = agent([PAY, call("pay", order_id="B2", cents=1), "ok"], server.tool("pay"))
    ledger.faults.append("hold")
    with ExitStack() as running:
        await start()
        async with serve(payer):
            run = await world.start("agent", "go")
            await until(ledger.holding.is_set)
            kill(tmp_path)
            assert (await world.wait(run)).reason == "outcome_unknown"
            assert (len(ledger.requests), errors(payer.model)) == (1, [])
            await start()
            await world.dlq.resolve(run, 1)
            assert await world.result(run) == "ok"
    assert [paid["order_id"] for paid in ledger.payments] == ["A1", "B2"]


async def test_a_schema_that_changes_is_checked_before_the_call_is_sent(
    world, serve, stdio, ledger, tmp_path
):
    payer = agent(
        [PAY, call("pay", order_id="A1", cents=1, currency="EUR"), "ok"], stdio().tool("pay")
    )
    async with serve(payer):
        await until(world.agents)
        (tmp_path / "v2").touch()
        kill(tmp_path)
        run = await world.start("agent", "go")
        assert await world.result(run) == "ok"
    assert (errors(payer.model), len(ledger.requests)) == (["invalid_arguments"], 1)
    before, *after = [verdict["version"] for verdict in await world.outputs(run, "verdict")]
    assert before not in after


@pytest.mark.slow
async def test_a_mistake_stops_the_worker_and_names_the_fix(serve, stdio):
    server = stdio()
    misspelt = server.tool("pay")
    misspelt.guard(lambda amount: None)
    for tool, message in [
        (server.tool("refund"), "has no tool `refund`. It has: pay, pay.keyed, total"),
        (misspelt, "asks for `amount`.*order_id, cents"),
        (
            MCPServer.stdio("no-such-program").tool("x"),
            "Cannot list the tools of .*no-such-program",
        ),
    ]:
        with pytest.raises(InterlockError, match=message):
            async with serve(agent([], tool)):
                await asyncio.sleep(60)


@pytest.mark.slow
async def test_the_fault_sweep_with_mcp_writes(interlock, stdio, ledger):
    server = stdio()
    tools = server.tool("pay"), server.tool("pay.keyed", effect="idempotent")
    payer = agent([[call("pay_keyed", order_id="B2"), PAY], "ok"], *tools)
    async with server.opened(None, None):  # one process for all the trials
        swept = await interlock.sweep(
            payer, "go", effects=lambda: ledger.payments, reset=ledger.reset
        )
    assert not swept.duplicates, swept
    assert {trial.outcome for trial in swept.trials} == {"completed", "outcome_unknown"}


@pytest.mark.skipif(not FILESYSTEM, reason="npm install -g @modelcontextprotocol/server-filesystem")
async def test_the_reference_filesystem_server(world, serve, tmp_path):
    (folder := tmp_path / "notes").mkdir()
    note = str(folder / "note.txt")
    files = MCPServer.stdio(FILESYSTEM, folder)
    write = files.tool("write_file", rejected_if="^Access denied")
    write.guard(lambda path: None if path.endswith(".txt") else deny("Write only text files."))
    script = [
        call("read_text_file", path=note),
        call("write_file", path=str(folder / "run.sh"), content="x"),
        call("write_file", path=str(tmp_path / "outside.txt"), content="x"),
        call("write_file", path=note, content="Hello"),
        call("read_text_file", path=note),
        lambda heard: heard[-1]["content"],
    ]
    async with serve(writer := agent(script, files.tool("read_text_file", effect="read"), write)):
        assert await world.run("agent", "go") == "Hello"
    assert errors(writer.model) == ["tool_error", "denied", "tool_error"]
    assert sorted(each.name for each in tmp_path.rglob("*")) == ["note.txt", "notes"]
