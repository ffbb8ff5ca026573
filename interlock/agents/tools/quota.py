"""`Quota`: a limit on the sum or the count of writes."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any, Literal

from interlock.agents.hooks import Hook
from interlock.contracts.keys import encode
from interlock.contracts.payloads import Principal
from interlock.contracts.verdicts import Charge
from interlock.core.policy import Duration, check_amount, check_duration, seconds
from interlock.errors import DefinitionError


@dataclass(frozen=True)
class Quota:
    """A limit on the sum or the count of a tool's writes, across all workers.

    Args:
        limit: The highest total that is allowed.
        of: What to add up: the name of an argument, or a function of `ctx` and the arguments. A
            negative amount counts as 0. By default the quota counts calls.
        per: Whether each run, each principal or each tenant has its own total. Runs that have no
            principal or tenant share one.
        window: How long a write counts, from when it was known to be applied. By default it counts
            for ever.
        name: Quotas with the same name share a total, across tools and agents. The default is
            `TOOL.OF`, or `TOOL.calls` for a count.
        ask: Whether a call that would pass the limit asks for approval. Otherwise it is denied as
            `quota_exceeded`.
        shadow: Whether the quota only counts and records, and stops nothing.
    """

    limit: float | Decimal
    _: KW_ONLY
    of: str | Callable[..., Any] | None = None
    per: Literal["run", "principal", "tenant"] = "run"
    window: Duration | None = None
    name: str | None = None
    ask: bool = False
    shadow: bool = False

    def __post_init__(self) -> None:
        check_amount("A Quota's limit", self.limit)
        if self.per not in ("run", "principal", "tenant"):
            raise DefinitionError(
                f'Quota.per must be "run", "principal" or "tenant", not {self.per!r}.'
            )
        if self.window is not None:
            check_duration("Quota.window", self.window)


class Meter:
    """A quota on one tool."""

    def __init__(self, quota: Quota, tool: str, parameters: tuple[str, ...]) -> None:
        of = quota.of
        if isinstance(of, str) and of not in parameters:
            raise DefinitionError(
                f"a Quota counts `{of}`, which is not one of the tool's arguments: "
                f"{', '.join(parameters)}."
            )
        self.quota = quota
        self.hook = None
        if not isinstance(of, str | None):
            self.hook = Hook.of(of, ("ctx", *parameters), "Quota.of")
        self._measure = self.hook.name if self.hook else of
        self.name = quota.name or f"{tool}.{self._measure or 'calls'}"

    async def charge(
        self, values: Mapping[str, Any], run_id: str, who: Principal, timeout: float
    ) -> Charge:
        quota = self.quota
        if self.hook:
            amount = await self.hook(values, timeout)
        else:
            amount = values[quota.of] if isinstance(quota.of, str) else 1
        if isinstance(amount, bool) or not isinstance(amount, int | float | Decimal):
            raise TypeError(f"its amount is {type(amount).__name__}, not a number")
        scope = {"run": [run_id], "principal": [who.tenant, who.id], "tenant": [who.tenant]}
        window = None if quota.window is None else seconds(quota.window)
        # With no running total in it, because an approval is bound to these words.
        message = f"This would pass the limit of {quota.limit} on {self.name} for this {quota.per}"
        return Charge(
            quota=self.name,
            scope=encode([quota.per, *scope[quota.per]]),
            amount=str(max(Decimal(str(amount)), Decimal(0))),  # a negative one earns nothing back
            limit=str(quota.limit),
            window=window,
            over="ask" if quota.ask else "deny",
            message=message + (f" within {timedelta(seconds=window)}." if window else "."),
        )
