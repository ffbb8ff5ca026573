"""Sensitive values that turn up outside the places that are marked."""

import asyncio
import json
import logging
import re
from typing import Annotated

import httpx
from pydantic import AfterValidator, BaseModel

from interlock import Sensitive, tool
from interlock.testing import answer, call
from tests.support import api as support
from tests.support.payments import agent
from tests.support.world import until

api = support.api

CARD, ACCOUNT = "ZQ-77-private", 987654321


def leaks(world):
    rows = world.sql(
        "SELECT (input_payload, output_payload)::text FROM workflow_events "
        "UNION ALL SELECT snapshot::text FROM dead_letters"
    )
    return [row for (row,) in rows if CARD in row or str(ACCOUNT) in row]


async def test_errors_keys_and_numbers_are_masked(world, serve):
    def refuse(card):
        raise ValueError(f"{card} is no card")

    @tool
    async def check(card: Annotated[Sensitive[str], AfterValidator(refuse)]) -> None: ...

    @tool
    async def pay(account: Sensitive[int], card: Sensitive[str]) -> dict:
        return {"account": account, card: "ok"}

    @tool
    async def block(card: Sensitive[str]) -> None: ...

    block.guard(lambda card: {}[card])
    scripts = {
        "check": [call("check", card=CARD), "ok"],
        "pay": [call("pay", account=ACCOUNT, card=CARD), "ok"],
        "block": [call("block", card=CARD)],
    }
    async with serve(agent(scripts.get, check, pay, block)):
        assert [await world.run("agent", name) for name in ("check", "pay")] == ["ok", "ok"]
        await world.parked("hook_failed", input="block")
    assert leaks(world) == []


class Issued(BaseModel):
    card: Sensitive[str]


async def test_an_output_is_masked_in_a_parent_and_for_other_viewers(world, serve, api):
    issuer = agent([answer(card=CARD)], name="issuer", output_type=Issued)
    async with serve(agent([call("issuer", input="one"), "ok"], issuer.as_tool("Issues."))):
        await world.run("agent", "go")
        run = await world.start("issuer", "go", principal={"id": "acme", "tenant": "acme"})
        await world.result(run)
    seen = [(await api.get(who, "/run", run_id=run)).json()["output"] for who in ("acme", "view")]
    assert (seen, leaks(world)) == ([{"card": CARD}, {"card": "[sensitive]"}], [])


IBAN = "DE89 3704 0044 0532 0130 00"


def read(world):
    """All that is stored for people to read."""
    tables = ("workflow_events", "dead_letters", "approvals")
    rows = [world.sql(f"SELECT t::text FROM {table} t") for table in tables]
    return f"{rows} {world.sql('SELECT error::text FROM attempts')}"


def pieces(text):
    text = re.sub(r"\b([0-9a-f]{16})+\b", "", text)  # ids and hashes hold any digits by chance
    return re.findall(r"DE89|3704\W+(?:20)?0044|0532\W+(?:20)?0130|37040044|05320130", text, re.I)


async def requests(world, run):
    given = [e.input_payload for e in await world.events(run) if e.tool_name is None]
    return [each[field] for each in given for field in ("input", "text") if field in (each or ())]


async def test_a_value_in_a_failed_requests_url(world, serve, ledger, receiver, caplog):
    caplog.set_level(logging.DEBUG, "interlock")

    @tool
    def pay(iban: Sensitive[str], how: str) -> None:
        ledger.faults.append(500)
        urls = {"path": f"/{iban}", "packed": f"/{iban.replace(' ', '').lower()}", "query": "/pay"}
        reply = httpx.post(ledger.url + urls[how], params={"to": iban}, json={})
        raise RuntimeError(f"{reply.url} failed, as did /pay?to={iban}")

    async with serve(agent(lambda how: [call("pay", iban=IBAN, how=how)], pay)):
        for how in ("path", "packed", "query"):
            await world.parked("outcome_unknown", input=how)
        await until(lambda: receiver.alerts)
    assert f"{ledger.url}/[sensitive]?to=" in read(world)
    assert pieces(f"{read(world)} {receiver.alerts} {caplog.text}") == []


async def test_a_value_that_only_a_sub_agents_tool_marks(world, serve):
    paid = []

    @tool
    async def pay(iban: Sensitive[str]) -> str:
        paid.append(iban)
        return "paid"

    task = f"Pay rent to {IBAN} today"
    payer = agent([call("pay", iban=IBAN), f"Paid {IBAN}."], pay, name="payer")
    middle = agent([call("payer", input=task), f"Did {IBAN}."], payer.as_tool("Pays."), name="mid")
    script = [[f"So {IBAN}.", call("mid", input=task)], f"Sent to {IBAN}."]
    async with serve(agent(script, middle.as_tool("Passes on."), stream=True)):
        await world.result(run := await world.start("agent", task))
    assert (paid, pieces(read(world))) == ([IBAN], [])
    assert pieces(str(await world.messages(run, masked=True))) == []
    assert pieces(str([x async for x in world._feeds.text(run, masked=True)])) == []
    assert IBAN in "".join([chunk.text async for chunk in world.stream(run)])
    assert (await requests(world, run))[0] == "Pay rent to [sensitive] today"


async def test_one_sensitive_argument_hides_no_more_than_its_value(world, serve):
    @tool
    async def pay(iban: Sensitive[str], pin: Sensitive[str], cents: int) -> None: ...

    @tool
    async def note(order: str) -> None: ...

    for each in (pay, note):
        each.guard(lambda ctx: ctx.missing)
    scripts = {
        f"Note order 1234567890, then pay {IBAN}": [call("note", order="1234567890")],
        "Pay 42 to my-account, PIN 737": [call("pay", iban="my-account", pin="737", cents=42)],
        "Pay my-account": [call("pya", iban="my-account"), call("note", order="A1")],
    }
    async with serve(agent(scripts.get, pay, note)):
        runs = [await world.parked("hook_failed", input=request) for request in scripts]
    letters = [(await world.dlq.show(run)).snapshot["call"]["arguments"] for run in runs]
    assert [json.loads(arguments) for arguments in letters] == [
        {"order": "1234567890"},
        {"iban": "[sensitive]", "pin": "[sensitive]", "cents": 42},
        {"order": "A1"},
    ]
    assert [(await requests(world, run))[0] for run in runs] == [
        "Note order 1234567890, then pay [sensitive]",
        "Pay 42 to [sensitive], PIN [sensitive]",
        "Pay [sensitive]",
    ]
    assert (pieces(read(world)), "my-account" in read(world)) == ([], False)


async def test_a_message_is_shown_once_the_model_has_had_its_turn(world, serve):
    entered, release = asyncio.Event(), asyncio.Event()

    @tool(effect="read")
    async def wait() -> None:
        entered.set()
        await release.wait()

    @tool
    async def unlock(word: Sensitive[str]) -> None: ...

    script = ["Your word?", call("wait"), call("unlock", word="open-sesame"), "Done."]
    async with serve(agent(script, wait, unlock, conversational=True)):
        await world.send(run := await world.start("agent", "Let me in"), "It is Open Sesame.")
        await entered.wait()
        assert await requests(world, run) == ["Let me in", "[sensitive]"]
        release.set()
        await world.reaches(run, "awaiting_input")
    assert await requests(world, run) == ["Let me in", "It is [sensitive]."]
    assert "sesame" not in read(world).lower()
