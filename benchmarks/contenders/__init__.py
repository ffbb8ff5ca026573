"""One module for each runtime. Each has `serve(setup)`, a context manager that gives a `Runner`.

They all offer the same two tools: `charge`, a write, and `fetch`, a read.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

TITLES = {
    "interlock": "Interlock, default lane",
    "interlock-guarded": "Interlock, with a guard, grounding, a quota and a budget",
    "interlock-local-writes": "Interlock, local lane, writes",
    "interlock-local": "Interlock, local lane",
    "pydantic-temporal": "Pydantic AI on Temporal",
    "pydantic-dbos": "Pydantic AI on DBOS",
    "langgraph": "LangGraph on Postgres",
    "floor": "Temporal, two empty activities",
    "floor-of-a-write": "Temporal, asked what a write asks of it",
}

# What a careful user sets. The first two are Interlock's defaults.
ATTEMPTS = 5
RESULT_CHARS = 20_000
MODEL_CALLS = 10


@dataclass(frozen=True, kw_only=True)
class Setup:
    contender: str
    temporal_address: str
    database_url: str
    task_queue: str
    target: str | None = None  # the URL of the ledger and the model; without it, both in process
    careful: bool = False
    key_per_order: bool = False  # a careful key comes from the order, not from the call
    long: bool = True  # lift the limit on a run's steps
    timed: bool = False  # Interlock only: note when each model request begins and ends

    def key(self, order: str, run_id: object, call_id: object) -> str | None:
        """A peer's idempotency key."""
        if not self.careful:
            return None
        return order if self.key_per_order else f"{run_id}:{call_id}"


@dataclass(frozen=True)
class Runner:
    run: Callable[[str, str], Awaitable[str]]  # from a new id and a prompt to the output
    resume: Callable[[str], Awaitable[str]]  # the documented way on after a crash or a failure


def module_of(contender: str) -> str:
    family = contender.partition("-")[0]
    name = family if family in ("interlock", "floor") else contender.replace("-", "_")
    return f"{__name__}.{name}"
