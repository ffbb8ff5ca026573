"""Each user's credentials, and the agent that each user gets."""

import json
import logging
from dataclasses import dataclass
from datetime import timedelta

import pytest
from pydantic import BaseModel, SecretStr

from interlock import (
    Agent,
    Customization,
    DefinitionError,
    Gateway,
    JsonFormatter,
    Limits,
    MCPServer,
    NeedsAuthorization,
    Retry,
    ToolContext,
    ToolError,
    Unavailable,
    tool,
)
from interlock.testing import ScriptedModel, call
from tests.support.chats import ANN, calls, chat, echo, histories_with, tables_with
from tests.support.mcp_endpoint import Endpoint
from tests.support.payments import PAY, agent, errors, paying
from tests.support.world import until

TOKEN = "marked7credential9of7ann"
URL = "https://id.example/authorize?state=s3cr3tstate"


@dataclass
class Login:
    token: SecretStr
    kind: str = "Bearer"


class Echo(BaseModel):
    sent: str
    kept: SecretStr


@pytest.mark.parametrize(
    "given", [TOKEN, {"Authorization": f"Bearer {TOKEN}"}, Login(SecretStr(TOKEN))], ids=type
)
@pytest.mark.slow
async def test_a_credential_reaches_each_attempt_and_is_stored_nowhere(
    world, serve, given, caplog, receiver
):
    asked, got = [], []
    caplog.handler.setFormatter(JsonFormatter())

    def credentials(ctx, tool):
        asked.append((ctx.principal.id, tool))
        return given

    @tool(effect="idempotent")
    def pay(ctx: ToolContext, how: str) -> Echo:
        got.append(ctx.credentials)
        logging.getLogger("mine").warning("Calling with %s", TOKEN)
        if how == "refuse":
            raise ToolError(f"Bearer of {TOKEN} may not")
        if ctx.attempt == 1 or how == "break":
            raise (RuntimeError if how == "break" else Unavailable)(f"with {TOKEN}")
        return Echo(sent=f"?auth={TOKEN}", kept=SecretStr(TOKEN))

    pay.guard(lambda ctx: got.append(ctx.credentials))
    pay.verify(lambda ctx: ctx.credentials is given)
    script = [call("pay", how=how) for how in ("echo", "refuse", "break")]
    payer = agent(script, pay, credentials=credentials)
    async with serve(payer):
        await world.parked("outcome_unknown", principal=ANN)
        await until(lambda: receiver.alerts)
    assert got == [None, given, given, None, given, None, given]
    assert asked == [("ann", "pay")] * 5
    assert payer.model.heard[1]["sent"] == "?auth=[redacted]"
    assert errors(payer.model) == ["tool_error"] and TOKEN not in str(payer.model.heard)
    assert (tables_with(world.sql, TOKEN), "calls" in tables_with(world.sql, "auth")) == (
        {*()},
        True,
    )
    assert await histories_with(world.temporal, world.task_queue, TOKEN) == set()
    assert ("Calling with [redacted]" in caplog.text, TOKEN in caplog.text) == (True, False)
    assert TOKEN not in json.dumps(receiver.alerts)


@pytest.mark.parametrize("raised_by", ["credentials", "the tool"])
async def test_a_call_waits_for_its_user_to_sign_in(world, serve, ledger, raised_by):
    tokens, plain = {}, paying(ledger.url, "write")

    def credentials(ctx):
        if raised_by == "credentials" and not tokens:
            raise NeedsAuthorization(URL)
        return tokens.get(ctx.principal.id)

    @tool(retry=Retry(max_attempts=1))
    def pay(ctx: ToolContext, order_id: str, cents: int) -> dict:
        if ctx.credentials is None:
            raise NeedsAuthorization(URL)
        return plain(ctx, order_id, cents)

    async with serve(chat([PAY, "Paid."], pay, credentials=credentials)):
        run = await world.start("chat", "go", principal=ANN)
        for _ in range(3):
            assert (await world.wait(run, include_waiting=True)).waiting.kind == "authorization"
            await world.signed_in(run)
        [waiting] = await calls(world, run)
        assert (waiting.status, waiting.sign_in_url, ledger.requests) == ("sign_in", URL, [])
        assert URL not in str(await world.messages(run, masked=True))
        tokens["ann"] = TOKEN
        assert await world.result(run) == "Paid."
    assert (len(ledger.requests), tables_with(world.sql, "s3cr3tstate")) == (1, {"attempts"})
    assert await histories_with(world.temporal, world.task_queue, "s3cr3tstate") == set()


def signed_out():
    raise NeedsAuthorization(URL)


async def test_a_dead_letter_tells_a_sign_in_from_a_fault(world, serve, ledger):
    first = [signed_out]
    ledger.faults.append("lose")
    pay = paying(ledger.url, "write")
    async with serve(agent([PAY], pay, credentials=lambda: first and first.pop()())):
        letter = await world.dlq.show(await world.parked("outcome_unknown"))
    assert "waited for its user to sign in once" in letter.snapshot["detail"]


async def test_a_sign_in_ends_with_its_time_or_an_interrupt(interlock, ledger):
    limits = Limits(approval_ttl=timedelta(hours=1))
    script = [PAY, "Sorry.", PAY, echo]
    talker = chat(script, paying(ledger.url), credentials=signed_out, limits=limits)
    async with interlock.serve(talker) as client:
        run = await client.start("chat", "go")
        await interlock.skip_time(timedelta(hours=2))
        assert (await client.result(run), errors(talker.model)) == ("Sorry.", ["not_signed_in"])
        await client.send(run, "Again")
        await client.wait(run, include_waiting=True)
        await client.send(run, "Never mind", interrupt=True)
        assert await client.result(run) == "Heard Never mind"
    assert ledger.requests == []


async def test_a_gateways_caller_is_told_where_to_sign_in(world, serve, ledger):
    async def told():
        answer = await world.call("desk", "pay", {"order_id": "A1", "cents": 1}, wait=0.05)
        return answer.feedback.error == "authorization" and answer

    async with serve(Gateway("desk", tools=[paying(ledger.url)], credentials=signed_out)):
        await world.tools("desk")
        assert URL in (await until(told)).feedback.message


@pytest.mark.parametrize(
    ("error", "reason"), [(ConnectionResetError, "retries_exhausted"), (KeyError, "hook_failed")]
)
async def test_a_failure_to_get_credentials_leaves_no_write_in_doubt(
    world, serve, ledger, error, reason
):
    faults = [error]

    def credentials():
        if faults:
            raise error

    async with serve(agent([PAY, "ok"], paying(ledger.url, "write"), credentials=credentials)):
        run = await world.parked(reason)
        assert (ledger.requests, world.sql("SELECT FROM effects")) == ([], [])
        faults.clear()
        await world.dlq.retry(run)
        assert (await world.result(run), len(ledger.payments)) == ("ok", 1)


async def test_undo_and_reconcile_hooks_get_the_credentials(world, serve, ledger):
    pay, got = paying(ledger.url, "write"), []
    pay.reconcile(lambda ctx: got.append(ctx.credentials) or {"number": 1})
    pay.undo(lambda ctx: got.append(ctx.credentials))
    ledger.faults.append("lose")
    async with serve(agent([PAY, "ok"], pay, credentials=lambda tool: f"key of {tool}")):
        await world.result(run := await world.start("agent", "go"))
        await world.result(await world.undo(run))
    assert got == ["key of pay"] * 2


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="http"):
        NeedsAuthorization("javascript:alert(1)")
    with pytest.raises(DefinitionError, match="ctx, tool"):
        agent([], credentials=lambda user: None)
    with pytest.raises(DefinitionError, match="takes a principal"):
        agent([], customize={})


async def test_a_principal_gets_its_own_instructions_model_and_tools(world, serve, ledger):
    offered = []

    class Watched(ScriptedModel):
        async def _reply(self, messages, info):
            offered.append((info.instructions, [each.name for each in info.function_tools]))
            return await super()._reply(messages, info)

    usual, better = Watched([PAY, "usual"]), Watched([PAY, "better"])
    choices = {
        "free": Customization(tools=[], instructions="Be brief."),
        "gold": Customization(model=better),
        "typo": Customization(tools=["pya"]),
    }
    options = {"tools": [paying(ledger.url)], "instructions": "Help."}
    tiered = Agent(
        "agent",
        model=usual,
        fallbacks=[better],
        customize=lambda x: choices.get(x.tenant),
        **options,
    )
    async with serve(tiered):
        assert await world.run("agent", "go", principal={"tenant": "free"}) == "usual"
        assert (errors(usual), ledger.requests) == (["forbidden"], [])
        assert await world.run("agent", "go", principal={"tenant": "gold"}) == "better"
        assert await world.run("agent", "go") == "usual"
        run = await world.parked("hook_failed", principal={"tenant": "typo"})
    assert offered[::2] == [("Be brief.", []), ("Help.", ["pay"]), ("Help.", ["pay"])]
    assert "`pya` is not one" in (await world.dlq.show(run)).snapshot["error"]["message"]


class Keyed(Endpoint):
    def handle(self, method, path, headers, body):
        if b"tools/call" in body:
            self.keys = [*getattr(self, "keys", []), headers.get("authorization")]
            self.answers.append({"content": [{"type": "text", "text": str(self.keys[-1])}]})
        return super().handle(method, path, headers, body)


async def test_a_principal_gets_its_own_mcp_server_and_headers(world, serve):
    with Keyed() as usual, Keyed() as theirs:
        declared = usual.server

        def customize(who):
            headers = {"Authorization": f"Bearer {TOKEN}-{who.id}"}
            own = MCPServer.http(f"{theirs.url}/mcp", headers=headers)
            return Customization(servers={declared: own} if who.id else {})

        payer = agent([PAY, "ok"], declared.tool("pay"), customize=customize)
        async with serve(payer):
            for id in ("", "ann", "bob", "ann"):
                await world.run("agent", "go", principal={"id": id})
    assert (usual.keys, theirs.sessions) == ([None], 2)
    assert theirs.keys == [f"Bearer {TOKEN}-{id}" for id in ("ann", "bob", "ann")]
    assert (payer.model.heard[1], tables_with(world.sql, TOKEN)) == ("[redacted]", set())


async def test_a_limit_for_each_tenant_holds_up_no_other(world, serve, ledger):
    ledger.fault = lambda body: "delay" if body["order_id"] == "slow" else None
    pay = paying(ledger.url, max_concurrency=1, per_tenant=True)
    async with serve(agent(lambda order: [call("pay", order_id=order, cents=1), "ok"], pay)):
        first = await world.start("agent", "slow", principal={"tenant": "a"})
        await until(ledger.holding.is_set)
        second = await world.start("agent", "behind", principal={"tenant": "a"})
        await world.reaches(second, "executing")
        await world.run("agent", "beside", principal={"tenant": "b"})
        assert [each["order_id"] for each in ledger.payments] == ["beside"]
        ledger.release.set()
        assert [await world.result(run) for run in (first, second)] == ["ok", "ok"]


@pytest.mark.slow
async def test_two_tenants_outages_open_no_breaker_for_a_third(world, serve, ledger):
    ledger.fault = lambda body: 503 if body["order_id"] == "down" else None
    pay = paying(ledger.url, per_tenant=True, retry=Retry(max_attempts=1))
    async with serve(agent(lambda order: [call("pay", order_id=order, cents=1), "ok"], pay)):
        for tenant in "ab" * 10:
            await world.start("agent", "down", principal={"tenant": tenant})
        opened = "SELECT name FROM breakers WHERE opened_at IS NOT NULL ORDER BY name"
        await until(lambda: len(world.sql(opened)) == 2)
        assert await world.run("agent", "up", principal={"tenant": "c"}) == "ok"
        assert {x.dependency for x in (await world.status()).outages} == {
            *("target:pay@a", "target:pay@b")
        }
