"""A model that follows a script."""

import inspect
import json
import re
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models.function import AgentInfo, DeltaToolCall, DeltaToolCalls, FunctionModel
from pydantic_core import to_jsonable_python

from interlock.contracts.attachments import Attachment, resolve
from interlock.contracts.payloads import OUTPUT_TOOL

# No narrower: a type checker takes a list of calls and texts for a list of objects.
Script = Sequence[object]


def call(tool: str, /, **arguments: Any) -> ToolCallPart:
    """Return a line of a script in which the model calls a tool."""
    return ToolCallPart(tool, to_jsonable_python(arguments))


def answer(**fields: Any) -> ToolCallPart:
    """Return a line of a script in which the model gives a typed output.

    An output that is not an object goes in the field `response`.
    """
    return call(OUTPUT_TOOL, **fields)


class ScriptedModel(FunctionModel):
    """A model that follows a script, and needs no API key.

    Line n of the script is a run's nth reply, so the script still works after a failed attempt or a
    restart. A line is text, a `call`, a list of those, or a `ModelResponse`. It can also be a
    function that takes everything heard so far and returns one of these. The whole script may be a
    function of the run's first message.

    Attributes:
        requests: How many requests the model has had.
        heard: The messages, results and feedback in the latest request. One that came with files is
            a list that ends with an `Attachment` for each file.
    """

    holds_no_client = True  # so a worker runs it where it runs a model that is given by name

    def __init__(self, script: Script | Callable[[str], Script]) -> None:
        super().__init__(self._reply, stream_function=self._stream, model_name="scripted")
        self._script = script
        self.requests = 0
        self.heard: list[Any] = []  # messages, results and feedback of the latest request

    async def _stream(
        self, messages: list[ModelMessage], info: AgentInfo
    ) -> AsyncIterator[str | DeltaToolCalls]:
        for slot, part in enumerate((await self._reply(messages, info)).parts):
            if isinstance(part, ToolCallPart):
                arguments = part.args_as_json_str()
                yield {
                    slot: DeltaToolCall(part.tool_name, arguments, tool_call_id=part.tool_call_id)
                }
            elif isinstance(part, TextPart):
                for word in re.split(r"(?<= )", part.content):
                    yield word

    async def _reply(self, messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
        parts = [part for message in messages for part in message.parts]
        heard = [_heard(p.content) for p in parts if isinstance(p, UserPromptPart | ToolReturnPart)]
        self.requests, self.heard = self.requests + 1, heard
        script = self._script(_text(heard[0])) if callable(self._script) else self._script
        step = sum(isinstance(message, ModelResponse) for message in messages)
        if step >= len(script):
            raise IndexError(f"the script has {len(script)} lines, and reply {step + 1} is wanted")
        line: Any = script[step]
        if callable(line):
            line = line(heard)
            line = await line if inspect.isawaitable(line) else line
        if isinstance(line, ModelResponse):
            return replace(line)
        return ModelResponse(
            [
                TextPart(each)
                if isinstance(each, str)
                else replace(each, tool_call_id=f"call_{step + 1}_{slot}")
                for slot, each in enumerate(line if isinstance(line, list | tuple) else [line])
            ]
        )


def _heard(content: Any) -> Any:
    """With an `Attachment` in place of each reference and the data that follows it."""
    if not isinstance(content, list):
        return content
    heard: list[Any] = []
    for item in content:
        heard.append(resolve(json.loads(heard.pop())) if isinstance(item, BinaryContent) else item)
    return heard


def _text(message: Any) -> str:
    items = message if isinstance(message, list) else [message]
    return "\n\n".join(str(item) for item in items if not isinstance(item, Attachment))
