"""A tool call, from the model's proposal to its answer."""

import json
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import Any, Final, Literal, NamedTuple, cast

from interlock.contracts.transcript import VerifiedResult
from interlock.contracts.verdicts import Charge
from interlock.text import dumps, dumps_digits

Effect = Literal["read", "idempotent", "write"]
SIMULATED: Final = "simulated"  # the effect of a write in a dry run


class CallStatus(Enum):
    """How far a call has come. It follows from columns that older workers write too."""

    PROPOSED = auto()  # it has not passed the guardrail
    ALLOWED = auto()  # it has its key, and may have been attempted
    RETURNED = auto()  # it has a result, which nobody may see yet
    VERIFIED = auto()  # its result may be used


@dataclass
class Call:
    step: int
    slot: int  # its position in the reply
    tool: str
    raw: str  # the arguments as the model wrote them
    provider_id: str | None
    # Frozen by the guardrail, and never changed once the call has been attempted.
    arguments: str | None = None  # canonical JSON: see arguments.py
    digest: str | None = None  # of those that the model chose
    key: str | None = None
    identity: str | None = None
    effect: Effect | Literal["simulated"] | None = None
    charges: list[Charge] | None = None

    result: str | None = None  # JSON: see stored.py
    result_at: datetime | None = None
    repeat_of: str | None = None  # the key of the write whose result this is
    edited: bool = False
    verified: bool = False
    answered: bool = False  # the transcript has its one answer
    hearsay: bool = False  # its result grounds nothing
    proposed_at: datetime | None = None

    @property
    def status(self) -> CallStatus:
        if self.has_result:
            return CallStatus.VERIFIED if self.verified else CallStatus.RETURNED
        return CallStatus.PROPOSED if self.key is None else CallStatus.ALLOWED

    @property
    def has_result(self) -> bool:
        return self.result is not None

    @property
    def writes(self) -> bool:
        return self.effect not in (None, "read", SIMULATED)

    def has_effect(self, declared: Effect) -> bool:
        """Whether it was frozen for a tool that has this effect."""
        return self.effect == declared or (self.effect == SIMULATED and declared != "read")

    @property
    def attempted_as(self) -> Effect:
        """A simulated write can be attempted again as freely as a read."""
        return "read" if self.effect == SIMULATED else self.effect or "write"

    def rewrite(self, arguments: dict[str, Any]) -> None:
        """Make it a new call in the same place, for the guardrail to check and give its own key."""
        fresh = Call(self.step, self.slot, self.tool, dumps_digits(arguments), self.provider_id)
        vars(self).update(vars(fresh), edited=True, proposed_at=self.proposed_at)

    def verified_result(self, seq: int) -> VerifiedResult:
        """What it has established, once it is verified and answered by that entry."""
        source = self.repeat_of or self.key
        known = (self.tool, self.arguments, self.result, source, self.result_at, self.digest)
        return VerifiedResult.of((*known, seq, self.hearsay))


class UndoTarget(NamedTuple):
    """The write that a call of an undo run takes back."""

    run: str
    step: int
    slot: int
    key: str

    @classmethod
    def of(cls, undo: Call) -> "UndoTarget":
        arguments = json.loads(undo.raw)
        return cls(*(arguments[name] for name in cls._fields))


def answer_body(tool: str, provider_id: str, content: str) -> str:
    """An answer as the transcript has it, around JSON. Stored runs depend on these very bytes."""
    return f'{{"tool":{dumps(tool)},"id":{dumps(provider_id)},"content":{content}}}'


def key_of(call: Call) -> str:
    """The key of a call that has passed the guardrail."""
    return cast(str, call.key)
