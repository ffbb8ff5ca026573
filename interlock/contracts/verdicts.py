"""What the guardrail hands on to the journal, which stores both as JSON."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NotRequired, TypedDict

# The rule that asks about an identical write.
REPEAT = "(repeat)"
# And the one that asks about a new write in a fork.
FORK = "(fork)"
# And about a write whose once_per values are spelt nearly like those of another.
NEAR = "(near match)"
# And about a write in a session that may have made others which its rules cannot see.
GAP = "(gap in the session)"
# It asks nothing: it tells an approver that `not_by_requester` has no name to compare.
NO_REQUESTER = "(requester)"

# The field of a workflow's memo that names who started it.
STARTED_BY = "interlock_started_by"


class Question(TypedDict):
    """One reason why a call needs approval."""

    rule: str
    message: str
    not_by_requester: bool
    # Each is left out at its default, so that older workers find the questions that they would ask.
    approvers: NotRequired[int]
    role: NotRequired[str]
    editable: NotRequired[list[str]]


class StoredVote(TypedDict):
    """One person's yes."""

    by: str
    roles: list[str]
    why: str
    at: str
    edited: bool  # they made the call what it is


class Charge(TypedDict):
    """What one write counts towards one quota. Amounts are decimal text."""

    quota: str
    scope: str
    amount: str
    limit: str
    window: float | None
    over: Literal["deny", "ask", "allow"]  # what follows if it does not fit
    message: str
    at: NotRequired[str]  # in a dry run: when its window began to pass


@dataclass(frozen=True)
class ApprovalRow:
    id: str
    run_id: str
    step: int
    slot: int
    tool: str
    arguments: Any
    binding: str  # a digest of the call as it was written
    digest: str | None
    reasons: list[Question]
    status: str
    edited: bool
    decided_by: str | None
    why: str | None
    created_at: datetime
    expires_at: datetime
    notified_at: datetime | None
    decided_at: datetime | None
    used_at: datetime | None
    votes: list[StoredVote] | None  # those that count. 0.1.0 stores none.
    declined: bool | None = None  # it was denied by the run's own user

    @property
    def questions(self) -> list[Question]:
        return [each for each in self.reasons if each["rule"] != NO_REQUESTER]


@dataclass(frozen=True)
class Claim:
    """A write that was applied or may have been, with the result of its call."""

    key: str
    identity: str | None
    run_id: str
    step: int
    slot: int
    status: str
    digest: str | None
    result: str | None
    result_at: datetime | None
    verified: bool
    ancestors: list[list[str]] | None  # of its run
