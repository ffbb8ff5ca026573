"""A model that follows a script."""

import inspect
import re
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai.messages import (
    ModelMessage,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models.function import AgentInfo, DeltaToolCall, DeltaToolCalls, FunctionModel
from pydantic_core import to_jsonable_python

from interlock.core.payloads import OUTPUT_TOOL

# No narrower: a type checker takes a list of calls and texts for a list of objects.
Script = Sequence[object]


def call(tool: str, /, **arguments: Any) -> ToolCallPart:
    return ToolCallPart(tool, to_jsonable_python(arguments))


def answer(**fields: Any) -> ToolCallPart:
    """A typed output. One that is not an object goes in the field `response`."""
    return call(OUTPUT_TOOL, **fields)


class ScriptedModel(FunctionModel):
    """Gives line n of its script as a run's nth reply, so it works through retries and restarts.

    A line is text, a `call`, a list of those, a `ModelResponse`, or a function from everything
    heard so far to one of these. The script may be a function of the run's first message.
    """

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
        heard = [p.content for p in parts if isinstance(p, UserPromptPart | ToolReturnPart)]
        self.requests, self.heard = self.requests + 1, heard
        script = self._script(str(heard[0])) if callable(self._script) else self._script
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
