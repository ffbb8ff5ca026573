"""What a model is told when its call does not run.

Say what to do next, and name the tool. Told only what was wrong, a small model gives up.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from interlock.contracts.payloads import OUTPUT_TOOL
from interlock.contracts.votes import A_ROLE, USER, is_role
from interlock.masking.redaction import redact
from interlock.text import clean, clip

_LONGEST_QUOTE = 1000
_MAX_APPROVERS = 100


@dataclass(frozen=True)
class Denial:
    """What `deny` returns. Use the class in type hints only."""

    code: str
    message: str
    fields: list[dict[str, str]] = field(default_factory=list)
    # The model's own text. It may be sensitive, so `words`, which the audit holds, leaves it out.
    quote: str = field(default="", kw_only=True, repr=False)

    def words(self) -> dict[str, Any]:
        return {
            "error": self.code,
            "message": clean(clip(redact(self.message), 2000)),
            "fields": [clean(f | {"problem": redact(f["problem"])}) for f in self.fields],
        }

    def feedback(self, attempts_left: int, tried: Sequence[str] = ()) -> dict[str, Any]:
        feedback: dict[str, Any] = self.words() | {"attempts_left": attempts_left}
        if self.quote:
            feedback["message"] += f" Your answer: {clean(self.quote)}"
        if tried:
            listed = "; ".join(clean(clip(each, 300)) for each in tried)
            feedback["message"] += f" One attempt is left. These were rejected: {listed}"
        return feedback


def deny(message: str) -> Denial:
    """Return this from a guard to stop a call. The model is shown the message."""
    return Denial("denied", str(message))


@dataclass(frozen=True)
class Ask:
    """What `ask` and `confirm` return. Use the class in type hints only."""

    reason: str
    not_by_requester: bool = False
    approvers: int = 1
    role: str | None = None
    editable: tuple[str, ...] | None = None


def ask(
    reason: str,
    *,
    not_by_requester: bool = False,
    approvers: int = 1,
    role: str | None = None,
    editable: Collection[str] | None = None,
) -> Ask:
    """Return this from a guard to make a call wait until people have approved it.

    Args:
        reason: Why the call needs approval. The approvers are shown this.
        not_by_requester: Whether the person who asked for the run is barred from approving.
        approvers: How many different people must approve, from 1 to 100.
        role: The role that each of them must have.
        editable: The arguments that an approver may change. By default they may change any.
    """
    if type(approvers) is not int or not 1 <= approvers <= _MAX_APPROVERS:
        raise ValueError(f"`approvers` must be a whole number from 1 to {_MAX_APPROVERS}.")
    if role is not None and not is_role(role):
        raise ValueError(f"`role` must be {A_ROLE}.")
    if editable is not None and not _are_names(editable):
        raise TypeError('`editable` must be a list of argument names, such as ["cents"].')
    names = None if editable is None else tuple(sorted(set(editable)))
    return Ask(clean(clip(redact(str(reason)), 2000)), not_by_requester, approvers, role, names)


def confirm(reason: str) -> Ask:
    """Return this from a guard to make a call wait until the run's own user has confirmed it.

    The user is shown the reason and the call's arguments. No approver can answer for them.
    """
    return replace(ask(reason), role=USER)


def _are_names(given: object) -> bool:
    if isinstance(given, str) or not isinstance(given, Collection):
        return False
    return all(isinstance(each, str) for each in given)


@dataclass(frozen=True)
class Hold:
    """What `hold` returns."""

    reason: str  # why the call waits
    until: datetime  # when the guards check the call again


def hold(reason: str, *, until: datetime) -> Hold:
    """Return this from a guard to make a call wait until a given time.

    The guards then check the call again. `until` needs a time zone, and a time in the past holds
    nothing.
    """
    if not isinstance(until, datetime) or until.utcoffset() is None:
        raise TypeError("`until` must be a datetime with a time zone, as ctx.proposed_at is.")
    if until > datetime.now(UTC) + timedelta(days=3650):
        raise ValueError("`until` is over ten years away. Use deny() for a call that must not run.")
    return Hold(clean(clip(redact(str(reason)), 2000)), until)


def refused(why: str, by_user: bool = False) -> Denial:
    because = f" Their reason: {why}" if why else ""
    if by_user:
        message = "The user declined this call. Repeat it only if they ask for it again."
        return Denial("declined", message + because)
    return Denial("approval_denied", f"A person denied this call. Do not repeat it.{because}")


def unknown_tool(permitted: Sequence[str]) -> Denial:
    choices = f"Use one of: {', '.join(permitted)}." if permitted else "There are no tools."
    return Denial("unknown_tool", f"No tool has that exact name. {choices}")


def no_source(reads: Sequence[str]) -> str:
    """`reads` are tools that could ground the values. Never send a model to a write for that."""
    if reads:
        return f"Call {' or '.join(reads)} first."
    return "Some values have no source. Look them up or ask for them; do not guess."


def ungrounded(problem: str, fields: list[dict[str, str]], tool: str) -> Denial:
    return Denial("ungrounded", f"{problem} Then call {tool} again.", fields)


def invalid_output(problem: str, fields: list[dict[str, str]], as_text: bool) -> Denial:
    """`as_text` is for a model that is to write JSON, and is not offered the output tool."""
    how = "as a reply that is only JSON" if as_text else f"by calling {OUTPUT_TOOL}"
    return Denial("invalid_output", f"{problem} Give the result {how}.", fields)


def answered_in_prose(text: str) -> Denial:
    # Without the quote, a small model passes this message on to the user as its answer.
    quote = text if len(text) <= _LONGEST_QUOTE else ""
    return Denial("invalid_output", f"Call {OUTPUT_TOOL} with your answer.", quote=quote)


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
DONE_AND_FORGOTTEN = Denial("already_done", "This was done before, and may be done only once.")
NOT_SIGNED_IN = Denial("not_signed_in", "The user did not sign in, so this call did not run.")
