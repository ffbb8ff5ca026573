"""examples/stripe, on the real SDK and a real worker, counted at localstripe."""

import asyncio

import pytest

from tests.support.local_stripe import Fault, local_stripe
from tests.support.world import until

WORKER = ("-m", "interlock", "worker", "tests.support.stripe_app")
AGENTS = ("refunds", "plain")
# The faults, and the requests that then go out with the key and as a plain write.
PLANS = [
    ([], 1, 1),
    ([Fault.RATE_LIMIT], 2, 2),
    ([Fault.LOST_REPLY], 2, 1),
    ([Fault.LOST_REQUEST], 2, 2),
    ([Fault.RATE_LIMIT, Fault.LOST_REPLY, Fault.RATE_LIMIT], 4, 2),
    ([Fault.STORED_500], 1, 1),
]


@pytest.fixture
def stripe(tmp_path):
    with local_stripe(tmp_path) as proxy:
        yield proxy


@pytest.mark.slow
async def test_each_charge_is_refunded_once(world, spawn, stripe):
    worker, customer = spawn(*WORKER, **stripe.env), stripe.customer()

    def settle(agent, ticket, who=customer):
        return world.run(agent, ticket, principal={"id": who})

    async def refund(agent, faults):
        charge = stripe.charge(customer, 4200)
        stripe.faults[charge] += faults
        if agent == "plain":
            stripe.unkeyed.add(charge)
        output = await settle(agent, f"{charge} 4201 1500")
        assert stripe.refunds(charge) == {output["refund_id"]: 1500}, (agent, faults)
        return charge

    stripe.read_faults += [Fault.RATE_LIMIT, Fault.LOST_REPLY]
    for column, agent in enumerate(AGENTS, 1):
        charges = await asyncio.gather(*(refund(agent, plan[0]) for plan in PLANS))
        assert [stripe.requests[charge] for charge in charges] == [plan[column] for plan in PLANS]

    killed = asyncio.gather(*(refund(agent, [Fault.HELD_REPLY]) for agent in AGENTS))
    await until(lambda: stripe.holding == 2)
    worker.kill()
    stripe.release()
    await asyncio.to_thread(spawn, *WORKER, **stripe.env)
    charge, _ = await killed

    [refund_id] = made = stripe.refunds(charge)
    again, other, foreign, unknown = await asyncio.gather(
        settle("refunds", f"{charge} 1500"),
        settle("refunds", f"{charge} 1000"),
        settle("refunds", f"{(unpaid := stripe.charge(customer, 900))} 900", stripe.customer()),
        settle("refunds", "ch_unknown"),
    )
    assert again["refund_id"] == refund_id
    assert [each["reply"] for each in (other, foreign, unknown)] == [
        "already_done",
        "ungrounded",
        "tool_error",
    ]
    assert (stripe.refunds(charge), stripe.requests[charge]) == (made, 2)
    assert stripe.refunds(unpaid) == {}
