"""What a person types into an approval or a dead letter."""

import json
from typing import Annotated

import pytest
from pydantic import AfterValidator, BaseModel, SecretStr

from interlock import GroundedIn, Limits, Quota, Refused, Sensitive, ToolError, ask, deny, tool
from interlock.testing import call
from tests.support import api as support
from tests.support.payments import PAY, agent, errors, paying, request

api = support.api

X = "[sensitive]"


class Payee(BaseModel):
    name: str
    iban: Sensitive[str]


class Receipt(BaseModel):
    number: int
    card: Sensitive[str]


async def test_a_mask_keeps_the_stored_value(world, serve, ledger):
    @tool
    def pay(to: list[Payee], pin: SecretStr, memo: str, cents: int) -> Receipt:
        if cents == 2:
            raise ToolError("Not two.")
        sent = [[x.model_dump() for x in to], pin.get_secret_value(), memo, cents]
        request(f"{ledger.url}/pay", {"sent": sent})
        return Receipt(number=0, card="4242-4242")

    pay.guard(lambda cents: ask("Sure?") if cents == 1 else None)
    pay.verify(lambda result: result.number == 7)
    to = [{"name": "ann", "iban": "NL01-ANN"}, {"name": "bob", "iban": "NL02-BOB"}]
    script = [call("pay", to=to, pin="s3cret", memo="For NL02-BOB.", cents=1), "ok"]
    payer = agent(script, pay, limits=Limits(max_repairs=1))
    async with serve(payer):
        run = await world.start("agent", "go")
        await world.wait(run)
        [approval] = await world.approvals.list()
        edit = approval.arguments | {"cents": 2, "to": approval.arguments["to"][1:]}
        await world.approvals.approve(approval.id, arguments=edit)
        await world.wait(run)

        shown = (await world.dlq.show(run)).snapshot["call"]["arguments"]
        assert (shown["pin"], shown["memo"], shown["to"][0]["iban"]) == (X, f"For {X}.", X)
        await world.dlq.edit(run, shown | {"cents": 3, "memo": f"To {X}, late."})
        assert (await world.wait(run)).reason == "verification_failed"

        shown = json.loads((await world.dlq.show(run)).snapshot["call"]["result"])
        with pytest.raises(Refused, match="verify hook"):
            await world.dlq.resolve(run, shown | {"number": 8})
        await world.dlq.resolve(run, shown | {"number": 7})
        await world.result(run)
    assert ledger.payments == [{"sent": [to[1:], "s3cret", "To NL02-BOB, late.", 3]}]
    assert payer.model.heard[-1]["result"] == {"number": 7, "card": "4242-4242"}
    assert world.sql("SELECT FROM reviews") == []


async def test_a_persons_value_is_grounded_unless_it_was_hidden_from_them(world, serve, ledger):
    @tool(effect="read")
    def find() -> str:
        return "nothing"

    @tool(quotas=[Quota(100, of="cents")])
    def pay(iban: Sensitive[Annotated[str, GroundedIn(find)]], cents: int) -> dict:
        return request(f"{ledger.url}/pay", {"iban": iban, "cents": cents})

    script = [call("pay", iban="NL-MADE-UP", cents=1), "ok"]
    payer = agent(script, find, pay, limits=Limits(max_repairs=1))
    async with serve(payer):
        run = await world.parked("fixation")
        letter = await world.dlq.show(run)
        for iban, cents, reason in ((X, 2, "ungrounded"), ("NL-TYPED", 101, "quota_exceeded")):
            with pytest.raises(Refused, match=reason):
                await world.dlq.edit(run, {"iban": iban, "cents": cents})
        assert await world.dlq.show(run) == letter
    world.sql("DELETE FROM agents")
    with pytest.raises(Refused, match="no worker is running"):
        await world.dlq.edit(run, {"iban": X, "cents": 2})
    await world.dlq.edit(run, {"iban": "NL-TYPED", "cents": 2})
    async with serve(payer):
        await world.result(run)
    assert (ledger.payments, errors(payer.model)) == ([{"iban": "NL-TYPED", "cents": 2}], [])


@pytest.mark.slow
async def test_an_edit_that_no_worker_checked_still_meets_the_guardrail(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda cents: deny("Too much.") if cents > 500 else ask("Sure?"))
    payer = agent([PAY, "ok"], pay)
    async with serve(payer):
        run = await world.start("agent", "go")
        await world.wait(run)
    world.sql("DELETE FROM agents")
    [approval] = await world.approvals.list()
    await world.approvals.approve(approval.id, arguments={"cents": 501})
    async with serve(payer):
        await world.result(run)
    assert (errors(payer.model), ledger.requests) == (["denied"], [])


@pytest.mark.slow
async def test_the_command_line_and_the_api_give_the_refusal(world, serve, ledger, api):
    pay = paying(ledger.url)
    pay.guard(lambda: ask("Sure?"))
    async with serve(agent([PAY, "ok"], pay)):
        await world.wait(await world.start("agent", "go"))
        [approval] = await world.approvals.list()
        ran = await world.cli("approvals", "approve", approval.id, "--arguments", '{"sents": 5}')
        assert (ran.returncode, "sents" in ran.stderr) == (1, True)
        typo = {"arguments": {"sents": 5}}
        answer = await api.post("root", f"/approvals/{approval.id}/approve", typo)
        assert (answer.status_code, "sents" in answer.text) == (409, True)
        assert await world.approvals.list() == [approval]
    assert ledger.requests == []


class Line(BaseModel):
    cents: Annotated[int, AfterValidator(lambda dollars: dollars * 100)]
    memo: str


@pytest.mark.parametrize("where", ["approval", "letter"])
async def test_a_value_that_is_left_as_shown_is_not_converted_again(
    world, serve, ledger, api, where
):
    @tool
    def pay(total: Line, lines: list[Line], pin: Sensitive[str]) -> dict:
        if total.memo == "typo":
            raise ToolError("Bad memo.")
        cents = [each.cents for each in (total, *lines)]
        return request(f"{ledger.url}/pay", {"cents": cents, "pin": pin})

    pay.guard(lambda: ask("Sure?") if where == "approval" else None)
    lines = [{"cents": 5, "memo": "a"}, {"cents": 7, "memo": "b"}]
    proposed = call("pay", total={"cents": 12, "memo": "typo"}, lines=lines, pin="s3cret")
    async with serve(agent([proposed, "ok"], pay, limits=Limits(max_repairs=1))):
        await world.wait(run := await world.start("agent", "go"))
        if where == "approval":
            [approval] = await world.approvals.list()
            shown, path = approval.arguments, f"/approvals/{approval.id}/approve"
        else:
            letter = await world.dlq.show(run)
            shown, path = letter.snapshot["call"]["arguments"], "/dead-letter/edit"
        shown["total"]["memo"], shown["lines"][1]["cents"] = "mended", 8
        assert (await api.post("root", path, {"arguments": shown}, run_id=run)).status_code == 200
        await world.result(run)
    assert ledger.payments == [{"cents": [1200, 500, 800], "pin": "s3cret"}]
