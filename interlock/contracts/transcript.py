"""What was said in a run, as the journal keeps it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, NamedTuple

from interlock.contracts.attachments import AttachmentInfo
from interlock.contracts.stored import shown_text

READ_ON = "interlock_read_on"  # in the answer to a call whose result was too long to show
STOPPED = "The sub-agent was stopped"  # begins the note that stands for its output


class Role(StrEnum):
    USER = auto()
    MODEL = auto()
    TOOL = auto()  # the one answer to a call
    FEEDBACK = auto()  # about a reply that has no call to answer, or a parent's task
    SUMMARY = auto()  # stands for the turns before a place: see compaction.py


@dataclass(slots=True)
class Entry:
    role: Role
    slot: int | None
    body: str  # exact JSON
    parsed: Any = field(default=None, compare=False, repr=False)  # kept by the model layer
    attachments: tuple[AttachmentInfo, ...] = ()  # that the model is given with it


class VerifiedResult(NamedTuple):
    """A verified result."""

    tool: str
    arguments: str  # canonical JSON
    result: str  # JSON, of only what may be shown
    source: str  # the key of the call that produced it
    at: datetime
    digest: str  # of the arguments that the model chose
    seq: int  # of its entry in the transcript
    hearsay: bool = False  # a model's words or a piece of a result, which ground nothing
    wrapped: str | None = None  # the result as it is stored, if that holds more

    @classmethod
    def of(cls, columns: Sequence[Any]) -> "VerifiedResult":
        """From a call's columns, whose result is as it is stored."""
        fact = cls(*columns)
        shown = shown_text(fact.result)
        return fact if shown == fact.result else fact._replace(result=shown, wrapped=fact.result)

    @property
    def stored(self) -> str:
        return self.wrapped or self.result


class Proposal(NamedTuple):
    """A call as the model wrote it. An answer in plain text is a proposal with no provider id."""

    tool: str
    raw: str
    provider_id: str | None
