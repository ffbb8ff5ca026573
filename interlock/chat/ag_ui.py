"""The AG-UI protocol. Each run begins with a snapshot, which replaces the client's history."""

from collections.abc import AsyncGenerator, Iterator
from typing import Any

from ag_ui import core
from ag_ui.encoder import EventEncoder
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from interlock.chat import wire
from interlock.chat.conversation import Conversation, Decision, Said, words
from interlock.client import CallPart, ChatMessage, Frame, TextPart
from interlock.contracts.attachments import Attachment
from interlock.contracts.conversation import Part, reply_id
from interlock.contracts.payloads import Label
from interlock.errors import Invalid
from interlock.text import as_text

_ANSWER = {
    "type": "object",
    "properties": {"approved": {"type": "boolean"}, "reason": {"type": "string"}},
    "required": ["approved"],
}
_encoded = EventEncoder().encode


class Request(BaseModel):
    thread_id: Label = Field(alias="threadId")
    run_id: Label = Field(alias="runId")
    messages: list[dict[str, Any]] = []  # only the last is read
    resume: list[core.ResumeEntry] | None = None

    @property
    def said(self) -> Said | None:
        if not self.messages or self.messages[-1].get("role") != "user":
            return None
        message = wire.parsed(self.messages[-1], core.UserMessage)
        if isinstance(message.content, str):
            return Said(message.id, message.content)
        texts = [part.text for part in message.content if isinstance(part, core.TextPart)]
        files = [_file(x.source) for x in message.content if not isinstance(x, core.TextPart)]
        return Said(message.id, "\n\n".join(texts), files)

    @property
    def decisions(self) -> list[Decision]:
        return [*map(_decision, self.resume or ())]


def _file(source: Any) -> Attachment:
    inline = isinstance(source, core.DataSource)
    return wire.file(source.value if inline else "?", source.mime_type if inline else "", "")


def _decision(entry: core.ResumeEntry) -> Decision:
    if entry.status == "cancelled":
        return Decision(entry.interrupt_id, False)
    given = entry.payload if isinstance(entry.payload, dict) else {}
    if not isinstance(given.get("approved"), bool):
        raise Invalid('Answer a confirmation with the payload {"approved": true} or false.')
    return Decision(entry.interrupt_id, given["approved"], str(given.get("reason") or "")[:2000])


def _snapshot(messages: list[ChatMessage]) -> core.MessagesSnapshotEvent:
    return core.MessagesSnapshotEvent(messages=[x for each in messages for x in _messages(each)])


def _messages(message: ChatMessage) -> Iterator[Any]:
    if message.role == "user":
        yield core.UserMessage(id=message.id, content=words(message))
        return
    for step in dict.fromkeys(getattr(part, "step", 0) for part in message.parts):
        texts = [x.text for x in message.parts if isinstance(x, TextPart) and x.step == step]
        calls = [x for x in message.parts if isinstance(x, CallPart) and x.step == step]
        made = [
            core.ToolCall(
                id=x.id, function=core.FunctionCall(name=x.tool, arguments=as_text(x.arguments))
            )
            for x in calls
        ]
        id = f"{message.id}-{step}"
        yield core.AssistantMessage(id=id, content="".join(texts) or None, tool_calls=made or None)
        for call in calls:
            if (result := _result(call)) is not None:
                yield core.ToolMessage(id=f"{call.id}-result", tool_call_id=call.id, content=result)


def _result(call: CallPart) -> str | None:
    if call.status in wire.NO_EFFECT:
        return as_text({"status": call.status, "message": wire.NO_EFFECT[call.status]})
    return as_text(call.result) if call.status == "done" else None


class _Encoder:
    def __init__(self, request: Request, others: list[ChatMessage], id: str) -> None:
        self._request, self._others, self._id = request, others, id
        self._parts: dict[int | str, Part] = {}  # text by its step, and a call by its id
        self._open: int | None = None  # the step whose text is being written

    def encode(self, frame: Frame) -> Iterator[core.BaseEvent]:
        if self._open is not None and (frame.kind, frame.step) != ("text", self._open):
            yield core.TextMessageEndEvent(message_id=f"{self._id}-{self._open}")
            self._open = None
        if frame.kind == "text":
            yield from self._write(frame)
        elif frame.kind == "retract":
            del self._parts[frame.step]
            reply = ChatMessage(id=self._id, role="assistant", parts=[*self._parts.values()])
            yield _snapshot([*self._others, reply])
        elif frame.call:
            yield from self._call(frame.call)
        elif frame.status == "failed":
            yield core.RunErrorEvent(message=wire.FAILED)
        else:
            yield self._finished(frame)

    def _write(self, frame: Frame) -> Iterator[core.BaseEvent]:
        id, before = f"{self._id}-{frame.step}", self._parts.get(frame.step)
        had = before.text if isinstance(before, TextPart) else ""
        self._parts[frame.step] = TextPart(text=had + frame.text, step=frame.step)
        if self._open is None:
            self._open = frame.step
            yield core.TextMessageStartEvent(message_id=id, role="assistant")
        yield core.TextMessageContentEvent(message_id=id, delta=frame.text)

    def _call(self, call: CallPart) -> Iterator[core.BaseEvent]:
        if call.id not in self._parts:
            yield core.ToolCallStartEvent(
                tool_call_id=call.id,
                tool_call_name=call.tool,
                parent_message_id=f"{self._id}-{call.step}",
            )
            yield core.ToolCallArgsEvent(tool_call_id=call.id, delta=as_text(call.arguments))
            yield core.ToolCallEndEvent(tool_call_id=call.id)
        self._parts[call.id] = call
        if (result := _result(call)) is not None:
            id = f"{call.id}-result"
            yield core.ToolCallResultEvent(message_id=id, tool_call_id=call.id, content=result)
        else:
            about = {"toolCallId": call.id, "status": call.status, "url": call.sign_in_url}
            yield core.CustomEvent(name="interlock.call", value=about)

    def _finished(self, frame: Frame) -> core.RunFinishedEvent:
        asked = [
            core.Interrupt(
                id=part.confirmation.id,
                reason="tool_call",
                message=part.confirmation.reason,
                tool_call_id=part.id,
                response_schema=_ANSWER,
                expires_at=part.confirmation.expires_at.isoformat(),
            )
            for part in self._parts.values()
            if isinstance(part, CallPart) and part.confirmation
        ]
        outcome: Any = core.RunFinishedSuccessOutcome()
        if asked:
            outcome = core.RunFinishedInterruptOutcome(interrupts=asked)
        elif frame.status == "interrupted":
            outcome = core.RunFinishedCancelledOutcome()
        return core.RunFinishedEvent(
            thread_id=self._request.thread_id,
            run_id=self._request.run_id,
            outcome=outcome,
            metadata={"status": frame.status},
        )


def stream(request: Request, chat: Conversation, message_id: str | None) -> StreamingResponse:
    """`message_id` is None if nothing has been said in the thread."""

    async def events() -> AsyncGenerator[str]:
        run = {"thread_id": request.thread_id, "run_id": request.run_id}
        yield _encoded(core.RunStartedEvent.model_validate(run))
        if message_id is None:
            yield _encoded(_snapshot([])) + _encoded(core.RunFinishedEvent.model_validate(run))
            return
        id = reply_id(message_id)
        others = [x for x in await chat.history(None) if (x.role, x.id) != ("assistant", id)]
        yield _encoded(_snapshot(others))
        encoder = _Encoder(request, others, id)
        async for frame in chat.reply(message_id):
            yield "".join(map(_encoded, encoder.encode(frame)))

    return wire.stream(events(), lambda message: _encoded(core.RunErrorEvent(message=message)))
