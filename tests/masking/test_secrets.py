"""Where a secret, or a value that is marked sensitive, must never be found."""

import base64
import json
import logging
import re

from pydantic import BaseModel, SecretStr

from interlock import Sensitive, ToolError, ask, register_secret, tool
from interlock.testing import call
from tests.support.payments import agent
from tests.support.world import until


def rows(world, *tables):
    return str([world.sql(f"SELECT t::text FROM {table} t") for table in tables])


async def history(world, run):
    text = (await world.handle(run).fetch_history()).to_json()
    return text + str([base64.b64decode(data) for data in re.findall(r'"data": "([^"]*)"', text)])


async def test_a_secret_in_an_exception_gets_nowhere(world, serve, receiver, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG, "interlock")
    secrets = [
        "from-" + "the-vault",
        "from-" + "the-environment",
        "in-" + "a-url",
        "in-" + "a-model",
    ]
    register_secret(secrets[0])
    monkeypatch.setenv("BANK_TOKEN", secrets[1])

    class Reply(BaseModel):
        n: int

    def leak(kind):
        try:
            Reply(n=secrets[3])
        except ValueError as error:
            text = f"{secrets[0]} {secrets[1]} https://me:{secrets[2]}@bank/ {error}"
            raise kind(text) from error

    @tool(effect="read")
    def fail(how: str) -> str:
        return leak({"told": ToolError, "tool": RuntimeError}[how]) if how != "verify" else ""

    fail.guard(lambda how: leak(RuntimeError) if how == "guard" else None)
    fail.verify(lambda: leak(RuntimeError))

    def script(how):
        last = (lambda heard: leak(RuntimeError)) if how == "model" else call("fail", how=how)
        return [call("fail", how="told"), last]

    clerk, found = agent(script, fail), ""
    parks = {"tool": "tool_failed", "guard": "hook_failed", "model": "model_failed"}
    async with serve(clerk):
        for how, reason in (parks | {"verify": "verification_failed"}).items():
            found += await history(world, await world.parked(reason, input=how))
        await until(lambda: receiver.alerts)
    tables = world.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'interlock'")
    journal = rows(world, *(name for (name,) in tables))
    found += f"{journal} {clerk.model.heard} {receiver.alerts} {caplog.text}"
    assert "https://[redacted]@bank/" in journal
    assert [secret for secret in secrets if secret in found] == []


async def test_sensitive_values_reach_the_tool_and_no_reader(world, serve, receiver):
    class Card(BaseModel):
        number: Sensitive[str]
        brand: str

    class Customer(BaseModel):
        tax_id: Sensitive[int]
        note: str

    got = []

    @tool(effect="read")
    async def customer() -> Customer:
        return Customer(tax_id=77665544, note="The tax id is 77665544.")

    @tool
    async def charge(cards: list[Card], pin: SecretStr) -> str:
        got.append((cards[0].number, pin.get_secret_value()))
        raise RuntimeError(f"The bank choked on {got}")

    charge.guard(lambda cards: ask(f"Charge {cards[0].number}?"))
    cards = [{"number": "4242-0001", "brand": "visa"}]
    script = [
        call("customer"),
        "Your card?",
        ["So 4242-0001.", call("charge", cards=cards, pn="open-sesame")],
        call("charge", cards=json.dumps(cards), pin="open-sesame"),
    ]
    clerk = agent(script, customer, charge, conversational=True)
    async with serve(clerk):
        await world.send(run := await world.start("agent", "go"), "It is 4242-0001.")
        [approval] = await until(lambda: receiver.alerts and world.approvals.list())
        edit = {"cards": [{"number": "4242-0002", "brand": "visa"}]}
        await world.approvals.approve(approval.id, arguments=edit)
        await world.reaches(run, "dead_lettered")
    assert approval.arguments == {
        "cards": [{"number": "[sensitive]", "brand": "visa"}],
        "pin": "[sensitive]",
    }
    assert (got, clerk.model.heard[1]["tax_id"]) == ([("4242-0002", "open-sesame")], 77665544)
    read = rows(world, "workflow_events", "dead_letters", "effects", "approvals", "attempts")
    assert "choked" in read
    assert re.findall("4242-000|open-sesame|77665544", read + str(receiver.alerts)) == []
