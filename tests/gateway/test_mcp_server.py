"""A gateway as an MCP server, to the official SDK's client."""

import asyncio
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from interlock import Attachment, MCPServer, Unreachable, ask, tool
from interlock import Client as Interlock
from tests.agents.test_mcp import FILE
from tests.support.gateways import A1, B2
from tests.support.payments import paying
from tests.support.processes import command, environment
from tests.support.world import until


@asynccontextmanager
async def connected(api, token="acme", query="", **options):
    async with (
        httpx2.AsyncClient(headers=api.headers(token), timeout=45, trust_env=False) as http,
        Client(
            streamable_http_client(f"{api.url}/mcp/desk{query}", http_client=http), **options
        ) as it,
    ):
        yield it


@pytest.fixture
def mcp(api):
    return lambda *token, **options: connected(api, *token, **options)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_principal_is_listed_its_tools_and_pays_once(world, desk, ledger, mcp, mode):
    look, pay = paying(ledger.url, "read", name="look"), paying(ledger.url, "write", scopes=["pay"])
    once = paying(ledger.url, "write", name="once", once_per="order_id")
    async with desk(look, pay, once), mcp(mode=mode) as payer, mcp("call", mode=mode) as other:
        listed = {each.name: each for each in (await payer.list_tools()).tools}
        assert [each.name for each in (await other.list_tools()).tools] == ["look", "once"]
        forbidden = await other.call_tool("pay", A1)
        first, again = await payer.call_tool("pay", A1), await payer.call_tool("pay", A1)
        with pytest.raises(MCPError, match="Use one of"):
            await payer.call_tool("refund", A1)
    assert listed["pay"].input_schema == pay.schema
    hints = {
        n: (x.annotations.read_only_hint, x.annotations.idempotent_hint) for n, x in listed.items()
    }
    assert hints == {"look": (True, True), "pay": (False, False), "once": (False, True)}
    assert (forbidden.is_error, first.is_error, again.is_error) == (True, False, False)
    assert (first.content[0].text, again.structured_content["repeat"]) == ('{"number":1}', True)
    run = await world.show(first.structured_content["run_id"])
    assert (run.principal.id, run.principal.tenant, ledger.payments) == ("acme", "acme", [A1])


async def test_the_host_names_the_session_and_the_request(desk, ledger, mcp):
    async with desk(paying(ledger.url)), mcp(query="?session=a") as host:
        named = [{}, {"interlock/session": "a"}, {"interlock/session": "b"}]
        answers = [await host.call_tool("pay", A1, meta=meta) for meta in named]
        await host.call_tool("pay", A1, meta=(meta := {"interlock/idempotency-key": "k"}))
        with pytest.raises(MCPError, match="request id k"):
            await host.call_tool("pay", B2, meta=meta)
    assert [each.structured_content["repeat"] for each in answers] == [False, True, False]


async def test_progress_is_sent_while_a_call_waits(world, desk, ledger, mcp):
    pay, progress = paying(ledger.url), []
    pay.guard(lambda: ask("It is reviewed."))

    async def note(done, *_):
        progress.append(done)

    async with desk(pay), mcp() as host:
        asking = asyncio.create_task(host.call_tool("pay", A1, progress_callback=note))
        await until(lambda: len(progress) >= 2)
        await world.approvals.approve((await until(world.approvals.list))[0].id, by="boss")
        assert (await asking).structured_content["status"] == "done"
    assert progress[:2] == [1, 2]


async def test_an_unknown_outcome_and_an_outage_are_no_errors(desk, ledger, mcp, monkeypatch):
    async def down(*_, **__):
        raise Unreachable("postgres://private")

    ledger.faults.append("lose")
    async with desk(paying(ledger.url, "write")), mcp() as host:
        answers = [await host.call_tool("pay", A1)]
        monkeypatch.setattr(Interlock, "call", down)
        answers.append(await host.call_tool("pay", A1))
    for each in answers:
        assert (each.is_error, each.structured_content["status"]) == (False, "unknown")
        assert "Do not try another way" in each.content[0].text and "private" not in str(each)


async def test_the_files_of_a_result_are_content(desk, mcp):
    @tool(effect="read")
    def scan() -> list[Attachment]:
        kinds = ("image/png", "audio/wav", "text/plain", "application/pdf")
        return [Attachment(kind.encode(), kind, "a") for kind in kinds]

    async with desk(scan), mcp() as host:
        _, *files = (await host.call_tool("scan", {})).content
    assert [each.type for each in files] == ["image", "audio", "resource", "resource"]
    assert files[2].resource.text == "text/plain"


@pytest.mark.parametrize(
    "token, headers, status",
    [(None, {}, 401), ("view", {}, 403), ("acme", {"Origin": "https://evil.example"}, 403)],
)
async def test_it_is_behind_the_gate(api, token, headers, status):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    got = await api.http.post("/mcp/desk", json=ping, headers=api.headers(token) | headers)
    assert (got.status_code, got.json()["error"]["code"]) == (status, -32000)


def test_on_stdio_it_starts_no_servers_in_a_strange_folder(tmp_path):
    done = command("mcp", "desk", env=environment(), cwd=tmp_path)
    assert (done.returncode, [*tmp_path.iterdir()]) == (1, [])
    assert "There is no Interlock in" in done.stderr


@pytest.mark.slow
async def test_on_stdio_it_is_a_guarding_proxy_for_another_server(world, desk, ledger, tmp_path):
    pay = MCPServer.stdio(sys.executable, "-P", FILE, ledger.url, tmp_path).tool(
        "pay", scopes=["pay"]
    )
    pay.guard(lambda order_id: ask("It is reviewed.") if order_id == "B2" else None)
    options = ["--principal=u7", "--tenant=acme", "--scope=pay", "--session=s", "--wait=3"]
    arguments = ["-m", "interlock", "mcp", "desk", *options]
    program = StdioServerParameters(command=sys.executable, args=arguments, env=world.env)

    async def status(order):
        got = await host.call_tool("pay", order)
        assert not got.is_error
        return got.structured_content["status"]

    async def paid():
        return await status(A1) == "done"

    async with desk(pay) as call, Client(program) as host:
        [listed] = (await host.list_tools()).tools
        await until(paid)
        assert await status(B2) == "waiting"
        user = {"id": "u7", "tenant": "acme", "scopes": ["pay"]}
        assert (await call(principal=user)).repeat
    assert {"order_id", "cents"} <= {*listed.input_schema["properties"]}
    assert ledger.payments == [A1]
