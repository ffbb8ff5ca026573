"""A gateway whose tools answer at once, and count their calls."""

from collections import Counter
from datetime import timedelta

from interlock import Denial, Gateway, Grounded, Quota, deny, tool

_calls = Counter[str]()


@tool(effect="read")
async def fetch(order: str) -> str:
    """Read an order."""
    _calls["fetch"] += 1
    return order


@tool(quotas=[Quota(10**9, per="tenant", window=timedelta(days=1))])
async def charge(order: Grounded[str]) -> str:
    """Charge an order."""
    _calls["charge"] += 1
    return order


@charge.guard
async def is_an_order(order: str) -> Denial | None:
    return None if order.startswith("order") else deny("That is no order.")


@tool(effect="read")
async def count_calls() -> dict[str, int]:
    """Say how often each of the other tools has run."""
    return dict(_calls)


gateway = Gateway("bench", tools=[fetch, charge, count_calls])
