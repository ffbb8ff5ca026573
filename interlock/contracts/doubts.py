"""The failure of a run that ended with a write in doubt. Its last sentence is about that write."""

import re

FAILURE = "OutcomeUnknown"

_SENTENCES = {
    "pending": "is pending. Its result is recorded when it arrives.",
    "unknown": "may or may not have been applied. Check the target, then settle its dead letter.",
    "applied": "was in doubt then, and has since been found applied.",
    "not_applied": "was in doubt then, and has since been found not applied.",
    "settled": "was in doubt then, and has since been settled.",
}
_STORED = re.compile(r"(.*) A call of (\S+) (?:is pending|may or may not).*", re.DOTALL)


def with_write(message: str, tool: str, status: str) -> str:
    return f"{message} A call of {tool} {_SENTENCES[status]}"


def restated(stored: str, tool: str | None, status: str) -> str:
    """A stored message, with what is known now."""
    found = _STORED.fullmatch(stored)
    return with_write(found[1], tool or found[2], status) if found else stored
