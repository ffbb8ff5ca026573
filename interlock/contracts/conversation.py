"""A conversation as its user sees it, and the frames in which a reply reaches them."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from interlock.contracts.attachments import AttachmentInfo

CallState = Literal[
    "running",
    "confirm",
    "sign_in",
    "waiting",
    "unknown",
    "done",
    "simulated",
    "refused",
    "declined",
    "withdrawn",
]
TurnStatus = Literal["working", "confirm", "parked", "done", "interrupted", "failed"]


class TextPart(BaseModel):
    """Text of the user's or the model's."""

    kind: Literal["text"] = "text"
    text: str
    step: int = 0  # the step in which the model wrote it


class FilePart(BaseModel):
    """A file that the user sent."""

    kind: Literal["file"] = "file"
    file: AttachmentInfo


class Confirmation(BaseModel):
    """A question to the user, which `approvals.confirm` or `approvals.decline` answers."""

    id: str
    reason: str
    expires_at: datetime


class CallPart(BaseModel):
    """A tool call. docs/how-to/conversations.md explains each `status`."""

    kind: Literal["call"] = "call"
    id: str  # unique in its conversation
    step: int
    tool: str
    arguments: Any
    status: CallState
    result: Any = None  # the tool's result, if it is `done`
    confirmation: Confirmation | None = None  # if its status is `confirm`
    sign_in_url: str | None = None  # if its status is `sign_in`


Part = TextPart | FilePart | CallPart


class ChatMessage(BaseModel):
    """A user's message, or the whole reply to one."""

    id: str
    role: Literal["user", "assistant"]
    parts: list[Part]
    status: TurnStatus | None = None  # of a reply


class Frame(BaseModel):
    """One change to a reply.

    `text` adds to the text of its step, and `retract` takes all of that text back. `call` gives a
    call, at first and whenever it has changed. `end` comes last.
    """

    kind: Literal["text", "retract", "call", "end"]
    step: int = 0
    text: str = ""
    call: CallPart | None = None
    status: TurnStatus | None = None  # of an `end`


def reply_id(message_id: str) -> str:
    return f"{message_id}-reply"


def frames(before: list[Part], reply: ChatMessage) -> Iterator[Frame]:
    """What turns the parts that a reader has into this reply."""
    (had_texts, had_calls), (texts, calls) = _by_kind(before), _by_kind(reply.parts)
    for step, text in [*had_texts.items()]:
        if not texts.get(step, "").startswith(text):
            del had_texts[step]
            yield Frame(kind="retract", step=step)
    for call in (each for id, each in had_calls.items() if id not in calls):  # it was edited
        gone = call.model_copy(update={"status": "withdrawn", "confirmation": None})
        yield Frame(kind="call", step=call.step, call=gone)
    for part in reply.parts:
        if isinstance(part, CallPart) and part != had_calls.get(part.id):
            yield Frame(kind="call", step=part.step, call=part)
        elif isinstance(part, TextPart) and part.text != (had := had_texts.get(part.step, "")):
            yield Frame(kind="text", step=part.step, text=part.text[len(had) :])
    if reply.status != "working":
        yield Frame(kind="end", status=reply.status)


def _by_kind(parts: list[Part]) -> tuple[dict[int, str], dict[str, CallPart]]:
    texts = {part.step: part.text for part in parts if isinstance(part, TextPart)}
    return texts, {part.id: part for part in parts if isinstance(part, CallPart)}
