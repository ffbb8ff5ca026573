"""Running again from a step."""

import json

import pytest

from interlock import Limits, Refused, deny, tool
from interlock.testing import call
from tests.support.payments import PAY, agent, errors, paying

OTHER = call("pay", order_id="B2", cents=5)


async def test_a_fork_recalls_the_writes_that_were_made_and_asks_about_others(world, serve, ledger):
    looks = []

    @tool(effect="read")
    async def look() -> int:
        looks.append(1)
        return 100

    async with serve(agent([call("look"), PAY, "paid"], look, paying(ledger.url, repeatable=True))):
        run = await world.start("agent", "go", principal={"tenant": "acme"})
        await world.result(run)

    pay = paying(ledger.url, repeatable=True)
    pay.guard(lambda ctx, cents: deny("Too much.") if cents > ctx.last(look) else None)
    today = agent(
        ["not asked", PAY, call("pay", order_id="C", cents=101), OTHER, json.dumps], look, pay
    )
    async with serve(today):
        started = await world.cli("runs", "fork", run, "--step", 2, "--id", f"{run}-2", "--no-wait")
        fork = started.stdout.strip()
        assert await world.fork(run, 2, id=fork) == f"{run}-2"
        assert (await world.wait(fork)).phase == "awaiting_approval"
        assert (len(ledger.payments), errors(today.model)) == (1, ["denied"])
        [approval] = await world.approvals.list(run_id=fork)
        await world.approvals.approve(approval.id, by="boss")
        said, seen, recalled, _, new = json.loads(await world.result(fork))
        assert (said, seen, recalled["result"], new) == ("go", 100, {"number": 1}, {"number": 2})
        assert (await world.show(fork)).principal.tenant == "acme"

        # A fork of the fork knows the writes of both.
        assert json.loads(await world.result(await world.fork(fork, 2)))[-1]["repeat"]
        with pytest.raises(Refused, match=r"has no step 9\. Its last is step 3"):
            await world.fork(run, 9)
    assert (len(looks), len(ledger.payments)) == (1, 2)
    assert (await world.audit.verify()).findings == []


async def test_a_fork_does_not_send_a_write_whose_outcome_is_unknown(world, serve, ledger):
    ledger.faults.append("lose")
    limits = Limits(blocked_for=0.5)
    async with serve(agent([PAY, str], paying(ledger.url, "write"), limits=limits)):
        run = await world.parked("outcome_unknown")
        fork = await world.fork(run, 1)
        assert (await world.wait(fork)).reason == "blocked"
        await world.dlq.resolve(run, {"number": 1})
        await world.dlq.retry(fork)
        assert "'repeat': True" in await world.result(fork)
    assert len(ledger.requests) == 1
