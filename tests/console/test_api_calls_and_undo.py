"""Giving results and taking writes back, over HTTP."""

import pytest

from tests.support import api as support
from tests.support.payer import balances, paid, payer, undone, waiting

api = support.api

ACME = {"id": "start", "tenant": "acme"}


async def test_a_sender_is_told_what_became_of_its_delivery(api, world, serve, ledger):
    async def send(name, verb="complete", **body):
        answer = await api.post(
            name, f"/calls/{verb}", {"tool": "pay", "reference": "ref-A"} | body
        )
        return answer.status_code, answer.json().get("status") or answer.json()["error"]

    async with serve(payer(ledger.url)):
        ours = await waiting(world, "A", principal=ACME)
        theirs = await waiting(world, "A", principal={"tenant": "globex"})
        [listed] = (await api.get("view", "/calls")).json()["items"]
        assert (listed["run_id"], listed["status"]) == (ours, "pending")
        assert (await api.get("view", "/run", run_id=ours)).json()["waiting"]["kind"] == "result"

        result = {"number": 2**53 + 1}
        assert await send("deliver", result=result, tenant="globex") == (404, "not_found")
        assert await send("root", result=result) == (404, "not_found")
        assert await send("deliver", result=result, reference=" ") == (422, "invalid")
        assert await send("deliver", "reject", message=" ") == (422, "invalid")
        assert await send("deliver", result=7) == (409, "refused")
        assert await send("deliver", result=result) == (200, "settled")
        assert await send("deliver", result=result) == (200, "repeated")
        for _ in range(2):
            assert await send("deliver", "reject", message="Returned.") == (409, "conflict")
        assert await world.result(ours) == "Paid."

        assert (await world.show(theirs)).waiting
        assert await send("root", "reject", message="No.", tenant="globex") == (200, "settled")
        assert [each.status for each in (await world.wait(theirs)).writes] == ["not_applied"]
    [settled, *others] = await world.outputs(ours, "delivery")
    assert (settled["result"], {x["by"] for x in (settled, *others)}) == (result, {"deliver"})
    assert (await world.dlq.show(ours)).reason == "conflicting_outcome"


@pytest.mark.slow
async def test_operators_undo_and_reverse_under_their_own_names(api, world, serve, ledger):
    async def act(path, run_id, **body):
        answer = await api.post("operate", path, {"why": "Wrong."} | body, run_id=run_id)
        assert answer.status_code == 200, answer.text
        signed = {(x["by"], x["why"]) for x in await world.outputs(run_id, "operator")}
        assert signed == {("operate", "Wrong.")}
        return answer.json()

    async with serve(payer(ledger.url)):
        orders = ("done", "hand", "stuck")
        done, by_hand, stuck = [await paid(world, order, principal=ACME) for order in orders]
        pending = await waiting(world, "pending", principal=ACME)
        assert (await api.post("operate", "/run/undo", {}, run_id=pending)).status_code == 409
        assert (await act("/run/undo", done))["undo"] == (await world.show(done)).undo
        await act("/dead-letter/abort-and-undo", stuck)
        undo = (await act("/run/cancel-and-undo", pending))["undo"]
        await world.reaches(undo, "reasoning")
        # The undo has the principal of the run, whose starter must not be able to stop it.
        assert (await api.post("start", "/run/cancel", run_id=undo)).status_code == 403
        await world.calls.complete("pay", "ref-pending", {}, tenant="acme")
        assert [await undone(world, each) for each in (done, stuck, pending)] == [["undone"]] * 3

    [write] = (await api.get("view", "/run", run_id=by_hand)).json()["writes"]
    assert (
        await api.post("operate", "/run/reverse", {"key": write["key"]}, run_id=done)
    ).status_code == 404
    await act("/run/reverse", by_hand, key=write["key"])
    assert [each.status for each in (await world.show(by_hand)).writes] == ["reversed"]
    expected = {order: [100, -100] for order in ("done", "stuck", "pending")}
    assert balances(ledger) == expected | {"hand": [100]}
