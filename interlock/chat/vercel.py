"""The UI message stream of the Vercel AI SDK."""

import json
import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from typing import Any, Literal

from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field, StrictBool
from pydantic_ai.ui.vercel_ai import response_types as chunks

from interlock.chat import wire
from interlock.chat.conversation import Decision, Said
from interlock.client import CallPart, ChatMessage, FilePart, Frame, TextPart
from interlock.contracts.attachments import Attachment
from interlock.contracts.conversation import reply_id
from interlock.contracts.payloads import Label
from interlock.errors import Invalid

Version = Literal[6, 7]

_FINISHED: dict[str | None, chunks.FinishReason] = {"done": "stop", "confirm": "tool-calls"}


# Pydantic AI's request types refuse the fields that each release of the SDK adds.
class _Approval(BaseModel):
    id: Label
    approved: StrictBool | None = None
    reason: str | None = Field(None, max_length=2000)


class _Part(BaseModel):
    type: str
    text: str = ""
    url: str = ""
    media_type: str = Field("", alias="mediaType")
    filename: str | None = None
    call: str | None = Field(None, alias="toolCallId")
    state: str | None = None
    approval: _Approval | None = None


class Message(BaseModel):
    id: str = Field(min_length=1, max_length=300)
    role: Literal["user", "assistant"]
    parts: list[_Part]

    @property
    def said(self) -> Said:
        text = "\n\n".join(part.text for part in self.parts if part.type == "text")
        return Said(self.id, text, [_file(part) for part in self.parts if part.type == "file"])

    @property
    def decisions(self) -> list[Decision]:
        given = [x.approval for x in self.parts if x.state == "approval-responded" and x.approval]
        if any(each.approved is None for each in given):
            raise Invalid("Answer a confirmation with `approved`, which is true or false.")
        return [Decision(each.id, each.approved is True, each.reason or "") for each in given]


class Request(BaseModel):
    id: Label
    messages: list[Any] = Field(min_length=1)  # only the last is read


def _file(part: _Part) -> Attachment:
    head, _, encoded = part.url.partition(",")
    inline = head.startswith("data:") and head.endswith(";base64")
    return wire.file(encoded if inline else "?", part.media_type, part.filename or "")


def history(messages: list[ChatMessage]) -> list[dict[str, Any]]:
    return [
        {"id": each.id, "role": each.role, "parts": [*_parts(each)]}
        | ({"metadata": {"status": each.status}} if each.status else {})
        for each in messages
    ]


def _parts(message: ChatMessage) -> Iterator[dict[str, Any]]:
    steps = _Steps()
    for part in message.parts:
        if isinstance(part, FilePart):
            yield {"type": "data-attachment", "data": part.file.model_dump(by_alias=False)}
            continue
        if message.role == "assistant" and steps.begins_with(part):
            yield {"type": "step-start"}
        if isinstance(part, TextPart):
            yield {"type": "text", "text": part.text}
        else:
            call = {"type": f"tool-{part.tool}", "toolCallId": part.id, "input": part.arguments}
            yield call | {"providerExecuted": True} | _state(part)


def _state(call: CallPart) -> dict[str, Any]:
    if asked := call.confirmation:
        approval = {"id": asked.id, "requestReason": asked.reason}
        return {"state": "approval-requested", "approval": approval}
    if call.status == "declined":
        return {"state": "output-denied", "approval": {"id": call.id, "approved": False}}
    if call.status in wire.NO_EFFECT:
        return {"state": "output-error", "errorText": wire.NO_EFFECT[call.status]}
    if call.status == "done":
        return {"state": "output-available", "output": call.result}
    # Also for an unknown outcome, which must not be shown as an error.
    output = {"status": call.status} | ({"url": call.sign_in_url} if call.sign_in_url else {})
    return {"state": "output-available", "output": output, "preliminary": True}


class _Steps:
    """Where the SDK's steps begin.

    It sends a user's answers once no call of the last step is unfinished. So the confirmations that
    wait have a step to themselves.
    """

    def __init__(self) -> None:
        self._current: tuple[int, bool] | None = None

    def begins_with(self, part: TextPart | CallPart) -> bool:
        before = self._current
        self._current = part.step, isinstance(part, CallPart) and part.confirmation is not None
        return self._current != before

    def also_asks(self, call: CallPart) -> None:
        self._current = call.step, True


class _Encoder:
    """`begun` is the page's copy of a reply that it goes on with, after a confirmation."""

    def __init__(self, version: Version, begun: Message | None) -> None:
        parts = [part for part in begun.parts if part.call] if begun else []
        self._version, self._steps = version, _Steps()
        self._calls = {part.call for part in parts}
        self._answered = {part.call or "" for part in parts if part.state == "approval-responded"}
        self._had = max((_step_of(part.call or "") for part in parts), default=0)  # of the text
        self._text: str | None = None  # the id of the text that is open

    def encode(self, frame: Frame) -> Iterator[str]:
        if frame.kind == "retract":
            yield from self._retract()
            return
        if self._text and (frame.kind, str(frame.step)) != ("text", self._text):
            yield _event(chunks.TextEndChunk(id=self._text))
            self._text = None
        if frame.kind == "text" and frame.step > self._had:
            yield from self._write(frame)
        elif frame.call:
            yield from self._call(frame.call)
        elif frame.kind == "end":
            yield from self._end(frame)

    def _write(self, frame: Frame) -> Iterator[str]:
        if self._text is None:
            self._text = str(frame.step)
            self._steps.begins_with(TextPart(text=frame.text, step=frame.step))
            yield _event(chunks.StartStepChunk())
            yield _event(chunks.TextStartChunk(id=self._text))
        yield _event(chunks.TextDeltaChunk(id=self._text, delta=frame.text))

    def _retract(self) -> Iterator[str]:
        if self._text and self._version >= 7:
            yield 'data: {"type":"reset-step"}\n\n'
        elif self._text:
            marked = {"interlock": {"retracted": True}}
            yield _event(chunks.TextEndChunk(id=self._text, provider_metadata=marked))
        self._text = None

    def _call(self, call: CallPart) -> Iterator[str]:
        id, state = call.id, _state(call)
        self._answered.discard(id)
        if id not in self._calls:
            self._calls.add(id)
            if self._steps.begins_with(call):
                yield _event(chunks.StartStepChunk())
            given = {"tool_call_id": id, "tool_name": call.tool, "input": call.arguments}
            yield _event(chunks.ToolInputAvailableChunk(**given, provider_executed=True))
            if call.status == "running":
                return
        if asked := call.confirmation:
            self._steps.also_asks(call)
            request = chunks.ToolApprovalRequestChunk(approval_id=asked.id, tool_call_id=id)
            yield _event(request, **({"reason": asked.reason} if self._version >= 7 else {}))
        elif state["state"] == "output-denied":
            yield _event(chunks.ToolOutputDeniedChunk(tool_call_id=id))
        elif "errorText" in state:
            yield _event(
                chunks.ToolOutputErrorChunk(tool_call_id=id, error_text=state["errorText"])
            )
        else:
            chunk = chunks.ToolOutputAvailableChunk(
                tool_call_id=id, output=None, preliminary=state.get("preliminary")
            )
            yield _event(chunk, output=state["output"])

    def _end(self, frame: Frame) -> Iterator[str]:
        for id in self._answered:  # it was edited since, and the SDK would answer it for ever
            withdrawn = wire.NO_EFFECT["withdrawn"]
            yield _event(chunks.ToolOutputErrorChunk(tool_call_id=id, error_text=withdrawn))
        reason, about = _FINISHED.get(frame.status, "other"), {"status": frame.status}
        yield _event(chunks.FinishChunk(finish_reason=reason, message_metadata=about))
        yield _error(wire.FAILED) if frame.status == "failed" else "data: [DONE]\n\n"


def _step_of(call_id: str) -> int:
    found = re.match(r"call-([0-9]{1,9})-", call_id)
    return int(found[1]) if found else 0


def stream(
    message_id: str, frames: AsyncIterator[Frame], version: Version, begun: Message | None = None
) -> StreamingResponse:
    async def events() -> AsyncGenerator[str]:
        encoder, about = _Encoder(version, begun), {"status": "working"}
        yield _event(chunks.StartChunk(message_id=reply_id(message_id), message_metadata=about))
        async for frame in frames:
            yield "".join(encoder.encode(frame))

    return wire.stream(events(), _error, **{"X-Vercel-AI-UI-Message-Stream": "v1"})


def _error(message: str) -> str:
    return _event(chunks.ErrorChunk(error_text=message))


def _event(chunk: chunks.BaseChunk, **more: Any) -> str:
    fields = chunk.model_dump(mode="json", by_alias=True, exclude_none=True)
    return f"data: {json.dumps(fields | more, separators=(',', ':'))}\n\n"
