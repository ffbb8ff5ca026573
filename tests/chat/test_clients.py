"""The router with the official clients, in the cases that the example's story does not have."""

import asyncio
from functools import partial

import pytest
from pydantic_ai.models.function import FunctionModel

from interlock import Agent, NeedsAuthorization, ask, confirm
from interlock.chat import wire
from interlock.testing import call
from tests.chat.clients import loaded, needs_packages
from tests.support.chats import chat, echo
from tests.support.payments import PAY, agent, paying
from tests.support.world import until

pytestmark = [pytest.mark.slow, needs_packages]

PAY_B2 = call("pay", order_id="B2", cents=100)


@pytest.fixture(params=["ai", "ai-6", "ag-ui"])
async def load(request, site, tmp_path, user, monkeypatch):
    monkeypatch.setattr(wire, "KEEP_ALIVE", 0.2)
    async with site(sdk_version=6 if request.param == "ai-6" else 7) as http:
        url = f"{http.base_url}/api/chat"
        yield partial(loaded, request.param, url, tmp_path, cookie=f"customer={user}")


async def test_confirmations_together_in_a_sub_agent_and_overtaken(world, serve, ledger, load):
    pay = paying(ledger.url)
    pay.guard(lambda: confirm("Sure?"))
    clerk = agent([call("pay", order_id="C3", cents=1), "ok"], pay, name="clerk").as_tool("Pays.")
    script = [["Both?", PAY, PAY_B2], "Paid.", call("clerk", input="C3"), "Left."]
    script += [call("pay", order_id="D4", cents=1), echo]
    async with serve(chat(script, pay, clerk, stream=True)):
        async with load() as page:
            await page.shows()
            await page.do("say", "Refund both")
            await page.shows("Both?", "pay: confirm", "pay: confirm")
        async with load() as page:
            await page.shows("Refund both", "Both?", "pay: confirm", "pay: confirm")
            await page.do("answer", True)
            await page.shows("Refund both", "Both?", "pay: done", "pay: done", "Paid.")
            await page.do("say", "And C3")
            await page.shows("clerk: running", "pay: confirm")
            await page.do("answer", False)
            await page.shows("And C3", "clerk: done", "pay: declined", "Left.")
            await page.do("say", "And D4")
            await page.shows("And D4", "pay: confirm")
            await page.do("say", "No")
            await page.shows("No", "Heard No")
        async with load() as page:
            lines = await page.shows("And D4", "pay: withdrawn", "No", "Heard No")
    assert (len(lines), [each["order_id"] for each in ledger.payments]) == (13, ["A1", "B2"])


async def test_a_sign_in_an_approval_and_an_unknown_outcome(world, serve, ledger, load):
    def credentials():
        if not tokens:
            raise NeedsAuthorization("https://id.example/")

    pay, tokens = paying(ledger.url, "write"), []
    pay.guard(lambda: confirm("Sure?"))
    pay.guard(lambda: ask("Large."))
    ledger.faults.append("lose")
    async with serve(chat([PAY, "Paid."], pay, credentials=credentials)), load() as page:
        await page.shows()
        await page.do("say", "Refund A1")
        await page.shows("pay: confirm")
        await page.do("answer", True)
        await page.shows("pay: waiting", busy=True)
        [approval] = await world.approvals.list()
        await world.approvals.approve(approval.id)
        await page.shows("pay: sign_in", busy=True)
        tokens.append(1)
        await page.shows("Refund A1", "pay: unknown")
        await world.dlq.resolve(approval.run_id, {"number": 1})
        async with load() as again:
            await again.shows("Refund A1", "pay: done", "Paid.")
    assert len(ledger.requests) == 1


async def test_the_text_of_a_failed_attempt_leaves_the_page(serve, load):
    seen, attempts = asyncio.Event(), []

    async def write(messages, info):
        attempts.append(1)
        yield "Refunded!" if len(attempts) == 1 else "Sorry."
        if len(attempts) == 1:
            await until(seen.is_set)
            raise ConnectionResetError

    model = FunctionModel(stream_function=write)
    async with serve(Agent("chat", model=model, stream=True, conversational=True)), load() as page:
        await page.shows()
        await page.do("say", "Hi")
        await page.shows("Hi", "Refunded!", busy=True)
        seen.set()
        assert await page.shows("Sorry.") == ["Hi", "Sorry."]
