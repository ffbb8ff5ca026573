"""What the soak's runs do, and what the ledger does to them: a function of the seed."""

import itertools
import json
import random
from typing import NamedTuple

VARIED = ("payer", "talker")  # the agents that have a variant
DRY = "dry-"  # begins the id of a job's dry run
TIMEOUT = 5
MAX_ATTEMPTS = 3
# `resend_after` is a promise that nothing lands later. The soak has to keep it, so neither a
# freeze nor a late payment may come near TIMEOUT + RESEND_AFTER.
RESEND_AFTER = 8
FREEZE = 8
LATE = TIMEOUT + 1.5

WRITES = {
    "keyed": {"effect": "idempotent"},
    "plain": {},
    "reconciled": {"reconcile": True},
    "resent": {"reconcile": True, "resend_after": RESEND_AFTER},
    "once": {"once_per": "order_id"},
    "oncekeyed": {"once_per": "order_id", "effect": "idempotent"},
    "upgraded": {},  # a plain write in the first version, and idempotent from the second
}
_KINDS = WRITES | {  # and those whose result comes later
    "later": {"effect": "idempotent"},
    "laterplain": {"reconcile": True},
    "lateronce": {"once_per": "order_id", "effect": "idempotent", "reconcile": True},
}

# What the ledger does to an order's first requests. Taken in turn, so a short soak has them all.
TROUBLES = [
    ["503"],
    ["429"],
    ["drop"],
    ["lose"],
    ["late"],
    ["502 after paying"],
    ["402"],
    ["lose", "402"],  # a refusal that proves nothing
    ["429"] * MAX_ATTEMPTS,
    ["lose", *["503"] * (MAX_ATTEMPTS - 1)],
    ["drop", "lose"],
]
LEDGER_FAULTS = sorted({fault for trouble in TROUBLES for fault in trouble})


class Job(NamedTuple):
    id: str
    tool: str
    orders: list[str]  # each is to be paid once
    shape: str = "single"
    reads: tuple[str, ...] = ()
    note: str = ""
    tenant: str = ""

    @property
    def input(self):
        return json.dumps(self._asdict())

    def tool_for(self, order):
        return self.tool


def options(tool):
    """A tool's name begins with its kind, and ends with that of its undo hook if it has one."""
    words = tool.split("_")
    return _KINDS[words[-1] if words[0] == "undo" else words[0]]


def root(run):
    """The run that a sub-agent's run works for, or that an undo run undoes."""
    return run.partition("/")[0]


def groups(seed):
    """Yield, without end, jobs to start together and the faults that await their orders."""
    rng, troubles = random.Random(seed), itertools.cycle(TROUBLES)
    for n in itertools.count():
        tool = f"{rng.choice(list(WRITES))}_{rng.choice(['sync', 'async'])}"
        once = "once_per" in options(tool)
        others = ["reworded"] if once else ["pair", "conversation"]
        shape = rng.choice(["single", "single", "repeat", "twice_in_a_reply", *others])
        orders = [f"order-{n}{x}" for x in ("ab" if shape in ("pair", "conversation") else "a")]
        jobs = [
            Job(
                f"run-{n}-{rival}",
                tool,
                orders,
                shape,
                reads=tuple(rng.choices(["read_sync", "read_async"], k=rng.choice([0, 0, 1, 3]))),
                note=rng.choice(["refund", "refund", "goodwill"]),
            )
            for rival in range(rng.choice([1, 3]) if once else 1)
        ]
        yield jobs, {(rng.choice(orders), "pay"): list(next(troubles))} if n % 2 else {}
