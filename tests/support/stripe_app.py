"""The Stripe example's agent, and a copy whose refund is a plain write that relies on no key."""

import os

from examples.stripe import app as example
from interlock import Agent, tool
from interlock.testing import ScriptedModel, answer, call
from interlock.testing.serving import for_testing


def script(ticket):
    """A ticket is a charge, and the amounts to try."""
    charge, *amounts = ticket.split()
    refunds = [call("refund", charge_id=charge, cents=int(cents)) for cents in amounts]
    return [call("get_charge", charge_id=charge), *refunds, resolve]


def resolve(heard):
    last = heard[-1].get("result", heard[-1])
    return answer(refund_id=last.get("refund_id"), reply=last.get("error", "refunded"))


# The proxy applies a request at once or never, which Stripe does not promise.
refund = tool(example.refund.body.function, once_per="charge_id", resend_after=1)
refund.guard(example.within_total)
refund.reconcile(example.find_refund)

model = None if "MODEL" in os.environ else ScriptedModel(script)
keyed = for_testing(example.agent, model)
plain = Agent(
    "plain",
    model=keyed.model,
    instructions=keyed.instructions,
    tools=[example.get_charge, refund],
    output_type=example.Resolution,
    limits=keyed.limits,
    deps=example.connect,
)
