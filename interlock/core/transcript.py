"""What was said in a run, as the journal keeps it."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, NamedTuple

READ_ON = "interlock_read_on"  # in the answer to a call whose result was too long to show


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


class Fact(NamedTuple):
    """A verified result."""

    tool: str
    arguments: str  # canonical JSON
    result: str  # exact JSON
    source: str  # the key of the call that produced it
    at: datetime
    digest: str  # of the arguments that the model chose
    seq: int  # of its entry in the transcript
    hearsay: bool = False  # a model's words or a piece of a result, which ground nothing


class Proposal(NamedTuple):
    """A call as the model wrote it. An answer in plain text is a proposal with no provider id."""

    tool: str
    raw: str
    provider_id: str | None
