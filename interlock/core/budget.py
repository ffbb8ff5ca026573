"""Budgets for tokens, money and time."""

from dataclasses import dataclass
from decimal import Decimal

from interlock.core.policy import Duration, check_amount, check_count, check_duration, seconds
from interlock.errors import DefinitionError

Amounts = dict[str, Decimal]  # by measure: tokens, cost or seconds


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What an agent's model calls may use. Give at least one of the three.

    A run that would pass its budget parks as `limit_reached`.

    Args:
        tokens: The number of input and output tokens.
        cost: The cost in US dollars, or in the currency of the agent's `Price`.
        time: The time that is spent working. Waiting for a person does not count.
    """

    tokens: int | None = None
    cost: float | Decimal | None = None
    time: Duration | None = None  # at work: waits for a person do not count

    def __post_init__(self) -> None:
        if self.tokens is self.cost is self.time is None:
            raise DefinitionError("A Budget needs tokens, cost or time.")
        if self.tokens is not None:
            check_count("Budget.tokens", self.tokens, most=10**15)
        if self.cost is not None:
            check_amount("Budget.cost", self.cost)
        if self.time is not None:
            check_duration("Budget.time", self.time)

    @property
    def limits(self) -> Amounts:
        time = None if self.time is None else seconds(self.time)
        given = {"tokens": self.tokens, "cost": self.cost, "seconds": time}
        return {name: Decimal(str(limit)) for name, limit in given.items() if limit is not None}


@dataclass(frozen=True, kw_only=True)
class Price:
    """What a model costs.

    Args:
        input: The price of a million input tokens.
        output: The price of a million output tokens.
    """

    input: float | Decimal
    output: float | Decimal

    def __post_init__(self) -> None:
        check_amount("Price.input", self.input)
        check_amount("Price.output", self.output)

    def of(self, input_tokens: int, output_tokens: int) -> Decimal:
        total = Decimal(str(self.input)) * input_tokens + Decimal(str(self.output)) * output_tokens
        return total / 1_000_000


@dataclass(frozen=True)
class Estimate:
    """Of one model call, before it is made."""

    needs: Amounts  # must be left, or the run parks
    holds: Amounts  # is kept from other calls until the true usage is known


def plain(amount: Decimal) -> str:
    return f"{round(amount, 6).normalize():f}"


@dataclass(frozen=True)
class BudgetShortfall:
    budget: str  # run_budget or daily_budget, with " of AGENT" if it is an ancestor's
    measure: str
    limit: str
    spent: str
    needs: str
