"""The runs that wait, delegate and are undone, and what the ledger does to them."""

import itertools
import json
import random
from functools import partial
from typing import NamedTuple

from tests.soak.workload import TROUBLES

PENDING_FOR = 10
HOLD_FOR = 5
ROLE = "finance"
TENANT = "acme"

# Each is a kind of write, and then the kind of its undo hook. `workload.options` has the kinds.
AT_ONCE = ["keyed_plain", "plain_keyed", "resent_keyed", "once_resent"]
LATER = ["later_plain", "laterplain_keyed", "lateronce_resent"]
_WITH_A_HOOK = LATER[1:]

# When the ledger settles a transfer, and how it says so.
_NEWS = [
    "on time",
    "early",
    "twice",
    "rejected",
    "once the run has stopped",  # which it does when `pending_for` is over, unless it is cancelled
    "polled",
    "never",
    "rejected early",
    "rejected polled",
]

# How a process is meant to end, and what it is busy with by then. Taken in turn.
_PLOTS = [
    ("abandon", None),
    ("cancel and undo", "result"),
    ("undo", None),
    ("cancel", "hold"),
    ("abort and undo", None),
    ("complete", "rivals"),
    ("cancel and undo", "sub-agents"),
    ("undo", "again"),
    ("cancel", "result"),
    ("abandon", None),
    ("cancel and undo", "hold"),
    ("complete", None),
]
_LAYOUTS = ["r", "rr", "rr", "ss", "rss", "ssr"]  # who makes each write: the run, or a sub-agent


class Step(NamedTuple):
    tool: str
    order: str
    delegated: bool = False  # to a sub-agent, which runs beside those of the steps next to it
    held: bool = False
    approval: str | None = None  # "granted" or "denied"


class Process(NamedTuple):
    id: str
    steps: list[Step]
    ending: str = "complete"
    boasts: bool = False  # its model first answers with a receipt that it has made up
    follows: bool = False  # it starts once the others of its group have been undone
    attached: bool = False  # its input comes with `scan`
    tenant: str = ""

    @classmethod
    def read(cls, text):
        given = json.loads(text)
        return cls(**given | {"steps": [Step(*step) for step in given["steps"]]})

    @property
    def input(self):
        return json.dumps(self._asdict())

    @property
    def agent(self):
        """Only the clerk has `undo_on_failure`, which would hide a request that was lost."""
        return "clerk" if self.ending in ("abandon", "complete") else "cashier"

    @property
    def orders(self):
        return [step.order for step in self.steps]

    @property
    def scan(self):
        return b"%PDF-1.7\n" + random.Random(self.orders[0]).randbytes(30_000)

    def tool_for(self, order):
        return self.steps[self.orders.index(order)].tool

    @property
    def replies(self):
        """The steps that each reply of its model asks for."""
        grouped = itertools.groupby(self.steps, lambda step: step.delegated or step.order)
        return [list(steps) for _, steps in grouped]


def groups(seed):
    """As `workload.groups`. The plans are by order and by role: "pay", "undo" or "news"."""
    rng = random.Random(f"{seed} processes")
    of_payments, of_undos, news = map(itertools.cycle, (TROUBLES, TROUBLES, _NEWS))
    for n, (ending, busy) in enumerate(itertools.cycle(_PLOTS)):
        steps, plans = _steps(rng, n, busy), {}
        for i, step in enumerate(steps):
            if rng.random() < 0.25:
                plans[step.order, "pay"] = list(next(of_payments))
            if "undo" in ending or ending == "abandon":
                plans[step.order, "undo"] = list(next(of_undos)) if rng.random() < 0.4 else []
            if busy == "result" and step is steps[-1]:
                plans[step.order, "news"] = ["once the run has stopped"]
            elif step.tool in LATER:
                plans[step.order, "news"] = [told := next(news)]
                if "polled" in told and step.tool not in _WITH_A_HOOK:
                    steps[i] = step._replace(tool=rng.choice(_WITH_A_HOOK))
        process = partial(
            Process, steps=steps, attached=rng.random() < 0.3, tenant=rng.choice(["", TENANT])
        )
        jobs = [process(f"process-{n}-0", ending=ending, boasts=rng.random() < 0.25)]
        if busy == "rivals":
            jobs += [process(f"process-{n}-1"), process(f"process-{n}-2", ending="undo")]
        if busy == "again":
            jobs.append(process(f"process-{n}-1", follows=True))
        yield jobs, plans


def _steps(rng, n, busy):
    if busy in ("rivals", "again"):
        once = ["lateronce_resent", *["once_resent"] * (busy == "again")]
        return [Step(rng.choice(once), f"invoice-{n}a")]
    layout = {None: rng.choice(_LAYOUTS), "sub-agents": "rss"}.get(busy, "rr")
    steps = [
        Step(
            rng.choice(rng.choice([AT_ONCE, LATER])),
            f"invoice-{n}{letter}",
            delegated=maker == "s",
            held=rng.random() < 0.15,
            approval=rng.choices([None, "granted", "denied"], [16, 3, 1])[0],
        )
        for letter, maker in zip("abc", layout, strict=False)
    ]
    if busy == "hold":
        steps[-1] = steps[-1]._replace(held=True, approval=None)
    if busy == "result":
        steps[-1] = Step(rng.choice(LATER), steps[-1].order)
    return steps
