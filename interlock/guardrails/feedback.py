"""What a model is told when its call does not run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from interlock.core.text import clean, clip
from interlock.guardrails.redaction import redact


@dataclass(frozen=True)
class Denial:
    code: str
    message: str
    fields: list[dict[str, str]] = field(default_factory=list)

    def words(self) -> dict[str, Any]:
        return {
            "error": self.code,
            "message": clean(clip(redact(self.message), 2000)),
            "fields": [clean(f | {"problem": redact(f["problem"])}) for f in self.fields],
        }

    def feedback(self, attempts_left: int, tried: Sequence[str] = ()) -> dict[str, Any]:
        feedback: dict[str, Any] = self.words() | {"attempts_left": attempts_left}
        if tried:
            listed = "; ".join(clean(clip(each, 300)) for each in tried)
            feedback["message"] += f" One attempt is left. These were rejected: {listed}"
        return feedback


def deny(message: str) -> Denial:
    """Returned by a guard to stop a call. The model is shown the message."""
    return Denial("denied", str(message))


@dataclass(frozen=True)
class Ask:
    reason: str
    not_by_requester: bool = False


def ask(reason: str, *, not_by_requester: bool = False) -> Ask:
    """Returned by a guard to hold a call until a person approves it. They are shown the reason."""
    return Ask(clean(clip(redact(str(reason)), 2000)), not_by_requester)


def refused(why: str) -> Denial:
    because = f" Their reason: {why}" if why else ""
    return Denial("approval_denied", f"A person denied this call. Do not repeat it.{because}")


def unknown_tool(permitted: Sequence[str]) -> Denial:
    choices = f"Use one of: {', '.join(permitted)}." if permitted else "There are no tools."
    return Denial("unknown_tool", f"No tool has that exact name. {choices}")


FORBIDDEN = Denial("forbidden", "The user of this run may not use that tool.")
EMPTY_REPLY = Denial("empty_reply", "The reply was empty. Call a tool or give your answer.")
TRUNCATED = Denial(
    "truncated", "The reply was cut off by the token limit, so nothing in it ran. Be shorter."
)
TOO_MANY_CALLS = Denial("too_many_calls", "The reply had too many calls, so none ran. Make fewer.")
PREMATURE_ANSWER = Denial(
    "premature_answer", "Give the final result in a reply of its own, after the other results."
)
EXPIRED = Denial("approval_expired", "This call needs approval, and nobody gave it in time.")
ALREADY_DONE = Denial(
    "already_done", "This was done before, with other arguments, and may be done only once."
)
