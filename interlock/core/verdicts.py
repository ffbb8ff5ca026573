"""What the guardrail hands on to the journal, which stores both as JSON."""

from typing import Literal, TypedDict

# The rule that asks about an identical write.
REPEAT = "(repeat)"
# And the one that asks about a new write in a fork.
FORK = "(fork)"


class Question(TypedDict):
    """One reason why a call needs approval."""

    rule: str
    message: str
    not_by_requester: bool


class Charge(TypedDict):
    """What one write counts towards one quota. Amounts are decimal text."""

    quota: str
    scope: str
    amount: str
    limit: str
    window: float | None
    over: Literal["deny", "ask", "allow"]  # what follows if it does not fit
    message: str
