"""Writes that are, or may be, the same one although nothing identifies them as that."""

import asyncio
import json
import threading
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from interlock import ask, tool
from interlock.contracts.folding import fold
from interlock.testing import call
from tests.support.payments import PAY, agent, errors, paying, request


def pays(input):
    return [call("pay", order_id=json.loads(input)["id"], cents=100), str]


def once(ledger):
    return agent(pays, paying(ledger.url, once_per="order_id"), input_type=dict)


def together(pay, runs):
    """So many runs pass the guardrail before any claims its write."""
    barrier = threading.Barrier(runs, timeout=20)
    waiting = iter(range(runs))

    @pay.guard
    def meet():
        if next(waiting, None) is not None:
            barrier.wait()


@given(st.text(), st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]))
def test_folding_ignores_form_spacing_and_what_does_not_show(text, form):
    respelt = f" \u200b{unicodedata.normalize(form, text)}\ufe0f\u00a0\n"
    assert fold(respelt) == fold(text)


async def test_a_missing_value_identifies_nothing(world, serve, ledger):
    @tool(once_per=["customer", "invoice"])
    def pay(customer: str, invoice: str | int | list[str] | None = None) -> dict:
        return request(f"{ledger.url}/pay", {"invoice": invoice})

    missing = [{}, *({"invoice": each} for each in (None, "", " \t", "\u200b", []))]
    calls = [call("pay", customer="c", **each) for each in (*missing, {"invoice": 0})]
    payer = agent([calls, "ok"], pay)
    async with serve(payer):
        await world.run("agent", "go")
    assert errors(payer.model) == ["invalid_arguments"] * 6
    assert payer.model.heard[1]["fields"][0]["field"] == "invoice"
    assert ledger.payments == [{"invoice": 0}]


async def test_a_near_match_asks(world, serve, ledger):
    near = ["zoé-1", "Zoé-1 ", "Zoe\u0301-1", "Zo\u200bé-1", "\uff3aoé-1"]
    async with serve(once(ledger)):
        first = await world.start("agent", {"id": "Zoé-1"})
        await world.result(first)
        runs = [await world.start("agent", {"id": each}) for each in near]
        assert {(await world.wait(run)).phase for run in runs} == {"awaiting_approval"}
        asked = await world.approvals.list()
        assert all(first in each.reasons[0]["message"] for each in asked)

        await world.run("agent", {"id": "Zoe-1"})
        await world.run("agent", {"id": "zoé-1"}, principal={"tenant": "other"})
        assert "'repeat': True" in await world.run("agent", {"id": "Zoé-1"})
        for run in runs[:2]:
            [approval] = await world.approvals.list(run_id=run)
            await world.approvals.approve(approval.id)
            await world.wait(run)
        # The second approver had not been told of the write that the first allowed.
        [again] = await world.approvals.list(run_id=runs[1])
        assert runs[0] in again.reasons[1]["message"]
    assert [each["order_id"] for each in ledger.payments] == ["Zoé-1", "Zoe-1", "zoé-1", "zoé-1"]


async def test_of_near_matches_in_a_race_one_pays(world, serve, ledger):
    payer = once(ledger)
    together(payer.tools["pay"], 3)
    async with serve(payer):
        runs = [await world.start("agent", {"id": each}) for each in ("A1", "a1", "A1 ")]
        phases = sorted([(await world.wait(run)).phase for run in runs])
    assert (phases, len(ledger.payments)) == (["awaiting_approval"] * 2 + ["completed"], 1)


@pytest.mark.slow
async def test_claims_of_the_first_release_are_matched_too(world, serve, ledger):
    async with serve(once(ledger)):
        await world.run("agent", {"id": "PRUNED"})
        world.sql("UPDATE effects SET arguments = NULL, slot = 99")  # parted from its call
        await world.run("agent", {"id": " kEpt"})
        world.sql("UPDATE effects SET near_identity = NULL")
        for near in ("pruned ", "KEPT"):
            run = await world.start("agent", {"id": near})
            assert (await world.wait(run)).phase == "awaiting_approval"
    assert len(ledger.payments) == 2


@pytest.mark.parametrize("order", ["original first", "fork first", "stored by 0.1.0", "race"])
async def test_a_run_and_its_forks_make_a_write_once(world, serve, ledger, order):
    pay = paying(ledger.url, "write")
    pay.guard(lambda: ask("Sure?"))
    async with serve(agent([PAY, str], pay)):
        runs = [await world.start("agent", "go")]
        await world.wait(runs[0])
        runs += [await world.fork(runs[0], 1) for _ in range(2)]
        for run in runs:
            await world.wait(run)

        async def approve(run):
            [approval] = await world.approvals.list(run_id=run)
            await world.approvals.approve(approval.id)
            return await world.result(run)

        if order == "race":
            together(pay, 3)
            results = await asyncio.gather(*map(approve, runs))
        else:
            results = []
            for run in runs if order == "original first" else runs[::-1]:
                results.append(await approve(run))
                if order == "stored by 0.1.0":
                    world.sql("UPDATE effects SET near_identity = NULL")
    assert (len(ledger.requests), sum("'repeat': True" in each for each in results)) == (1, 2)


async def test_a_space_inside_a_value_is_a_near_match(world, serve, ledger):
    async with serve(once(ledger)):
        await world.run("agent", {"id": "INV 1001"})
        await world.reaches(await world.start("agent", {"id": "INV1001"}), "awaiting_approval")
    assert len(ledger.payments) == 1


async def test_a_default_identifies_nothing(world, serve, ledger):
    @tool(once_per=["invoice", "currency"])
    def pay(invoice: int = 0, currency: str = "EUR") -> dict:
        return request(f"{ledger.url}/pay", {"invoice": invoice})

    payer = agent([call("pay"), call("pay", invoice=7), "ok"], pay)
    async with serve(payer):
        await world.run("agent", "go")
    assert (errors(payer.model), ledger.payments) == (["invalid_arguments"], [{"invoice": 7}])
