"""A tool call, from the model's proposal to its answer."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast

from interlock.core.policy import Effect
from interlock.core.text import dumps
from interlock.core.transcript import Fact
from interlock.core.verdicts import Charge


@dataclass
class Call:
    step: int
    slot: int  # its position in the reply
    tool: str
    raw: str  # the arguments as the model wrote them
    provider_id: str | None
    # Frozen by the guardrail, and never changed once the call has been attempted.
    arguments: str | None = None  # canonical JSON
    digest: str | None = None  # of those that the model chose
    key: str | None = None
    identity: str | None = None
    effect: Effect | None = None
    charges: list[Charge] | None = None

    result: str | None = None  # exact JSON
    result_at: datetime | None = None
    repeat_of: str | None = None  # the key of the write whose result this is
    edited: bool = False
    verified: bool = False
    answered: bool = False  # the transcript has its one answer
    hearsay: bool = False  # its result grounds nothing

    @property
    def writes(self) -> bool:
        return self.effect not in (None, "read")

    def rewrite(self, arguments: dict[str, Any]) -> None:
        """Make it a new call in the same place, for the guardrail to check and give its own key."""
        fresh = Call(self.step, self.slot, self.tool, dumps(arguments), self.provider_id)
        vars(self).update(vars(fresh), edited=True)

    def fact(self, seq: int) -> Fact:
        """What it has established, once it is verified and answered by that entry."""
        source = self.repeat_of or self.key
        known = (self.tool, self.arguments, self.result, source, self.result_at, self.digest)
        return Fact._make((*known, seq, self.hearsay))


def answer_body(tool: str, provider_id: str, content: str) -> str:
    """An answer as the transcript has it, around JSON. Stored runs depend on these very bytes."""
    return f'{{"tool":{dumps(tool)},"id":{dumps(provider_id)},"content":{content}}}'


def key_of(call: Call) -> str:
    """The key of a call that has passed the guardrail."""
    return cast(str, call.key)
