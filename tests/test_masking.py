"""Sensitive values that turn up outside the places that are marked."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel

from interlock import Sensitive, tool
from interlock.testing import answer, call
from tests.support import api as support
from tests.support.payments import agent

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
