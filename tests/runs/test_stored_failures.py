"""A target that answers a key with the failure that it stored for it."""

import pytest
import requests

from interlock import Retry, check_response, tool
from interlock.testing import call
from tests.support.payments import PAY, agent, paying, request


@pytest.mark.slow
async def test_only_a_stored_failure_gets_a_new_key(world, serve, ledger):
    cases = [([500], True), ([402], True), (["drop", 500], True), (["drop", 400], False)]
    cases += [([each], False) for each in ("drop", 502, 504, 409)]
    async with serve(agent([PAY, "ok"], paying(ledger.url, retry=Retry(max_attempts=1)))):
        for faults, renewed in cases:
            ledger.reset()
            ledger.faults += faults
            run = await world.start("agent", "go")
            for _ in faults[1:]:
                await world.wait(run)
                await world.dlq.retry(run)
            await world.wait(run)
            await world.dlq.not_applied(run)
            await world.result(run)
            assert (len(set(ledger.keys)), len(ledger.payments)) == (1 + renewed, 1), faults
            [claim] = world.sql("SELECT * FROM effects WHERE run_id = %s", run)
            assert (claim.key, claim.status) == (ledger.keys[-1], "applied")


async def test_the_new_key_stays_through_retries(world, serve, ledger):
    ledger.faults += [500, 500, "lose", 502]
    async with serve(agent([PAY, "ok"], paying(ledger.url, retry=Retry(max_attempts=2)))):
        run = await world.parked("retries_exhausted")
        await world.dlq.not_applied(run)
        await world.wait(run)
        await world.dlq.retry(run)
        await world.result(run)
    old, new = dict.fromkeys(ledger.keys)
    assert (ledger.keys, len(ledger.payments)) == ([old] * 2 + [new] * 3, 1)


@pytest.mark.parametrize(("failures", "reason"), [(2, None), (9, "retries_exhausted")])
async def test_resend_after_renews_the_key_within_the_attempts(
    world, serve, ledger, failures, reason
):
    ledger.faults += [500] * failures
    options = {"reconcile": True, "resend_after": 0.01, "retry": Retry(max_attempts=3)}
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write", send_key=True, **options))):
        assert (await world.wait(await world.start("agent", "go"))).reason == reason
    assert (len(ledger.keys), len(set(ledger.keys)), len(ledger.payments)) == (3, 3, not reason)


async def test_a_target_that_replays_a_500_is_paid_once(world, serve, ledger):
    ledger.fault = lambda body: 500 if ledger.keys[-1] == ledger.keys[0] else None
    async with serve(agent([PAY, "ok"], paying(ledger.url, retry=Retry(max_attempts=2)))):
        await world.dlq.not_applied(run := await world.parked("retries_exhausted"))
        await world.result(run)
    assert (len(ledger.requests), len(ledger.payments)) == (3, 1)


@pytest.mark.parametrize("second_key", ["key_for", "by hand"])
@pytest.mark.parametrize("status", [402, 500])
async def test_a_tool_of_two_requests_keeps_its_keys(world, serve, ledger, second_key, status):
    @tool(effect="idempotent", retry=Retry(max_attempts=3), resend_after=0.01)
    def pay(ctx) -> None:
        if second_key == "key_for":
            request(f"{ledger.url}/pay", {"order_id": "refund"}, ctx.idempotency_uuid)
            request(f"{ledger.url}/pay", {"order_id": "fee"}, ctx.key_for("fee"))
            return
        for what in ("refund", "fee"):
            headers = {"idempotency-key": f"{ctx.idempotency_uuid[:29]}-{what}"}
            check_response(
                requests.post(f"{ledger.url}/pay", json={"order_id": what}, headers=headers)
            )

    pay.reconcile(lambda: None)
    ledger.faults += [None, status] * 3
    async with serve(agent([call("pay"), "ok"], pay)):
        await world.dlq.not_applied(run := await world.parked("retries_exhausted"))
        await world.result(run)
    assert [payment["order_id"] for payment in ledger.payments] == ["refund", "fee"]
    assert (len(set(ledger.keys)), max(map(len, ledger.keys))) == (2, 36)
