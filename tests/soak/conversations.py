"""What the outside agents that call the soak's gateway do: a function of the seed."""

import itertools
import random
from typing import NamedTuple

from interlock import Limits
from tests.soak.processes import TENANT
from tests.soak.workload import TROUBLES, WRITES, options

GATEWAY = "desk"
CAP = 2  # payments in a session
MAX_REFUSALS = Limits().max_repairs
REVIEW = "It is a large amount."

# Taken in turn, so that a short soak has them all, and a long one has each with each kind of id.
PLOTS = ["hang up", "at once", "granted", "invent", "repeat", "hang up", "look up", "denied"]
IDS = ["the same request id", "a new request id", "no request id"]


class Conversation(NamedTuple):
    id: str  # the name of its session
    plot: str
    tool: str
    customer: str
    ids: str = IDS[0]  # with which it asks again
    tenant: str = ""

    @property
    def orders(self):
        letters = {"at once": "abcd", "look up": "ab"}.get(self.plot, "a")
        return [order_of(self.customer, letter) for letter in letters]

    @property
    def invented(self):
        return order_of(self.customer, "z")

    @property
    def message(self):
        """Of a customer who is looked up, only a read gives the second order."""
        named = self.orders[:1] if self.plot == "look up" else self.orders
        return f"Please refund {' and '.join(named)} today."

    @property
    def is_reviewed(self):
        return self.plot in ("granted", "denied")

    def tool_for(self, order):
        return self.tool


def order_of(customer, letter):
    return f"order-{customer}{letter}"


def groups(seed):
    """Yield, without end, conversations to hold together and the faults that await their orders."""
    rng, troubles = random.Random(f"{seed} conversations"), itertools.cycle(TROUBLES)
    for n, plot, ids in zip(itertools.count(), itertools.cycle(PLOTS), itertools.cycle(IDS)):
        tool = f"{rng.choice(list(WRITES))}_{rng.choice(['sync', 'async'])}"
        rivals = 2 if "once_per" in options(tool) and plot in ("hang up", "repeat") else 1
        tenant = rng.choice(["", TENANT])
        made = [
            Conversation(f"session-{n}-{rival}", plot, tool, f"c{n}", ids, tenant)
            for rival in range(rivals)
        ]
        troubled = plot != "denied" and rng.random() < 0.6
        yield made, {(rng.choice(made[0].orders), "pay"): list(next(troubles))} if troubled else {}
