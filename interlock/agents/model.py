"""The model layer: the only place that knows Pydantic AI's messages."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from importlib.util import find_spec
from itertools import groupby
from typing import Any, Literal

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.messages import (
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    ModelResponsePart,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse, infer_model
from pydantic_ai.tools import ToolDefinition
from pydantic_core import from_json

from interlock.agents import pricing
from interlock.agents.agent import Agent
from interlock.agents.http import is_connection_error, is_transient
from interlock.agents.tool import Tool
from interlock.core.errors import DefinitionError, MissingExtra
from interlock.core.payloads import MAX_JSON_BYTES, OUTPUT_TOOL, safe_name
from interlock.core.text import as_text, clean, dumps, too_deep
from interlock.core.transcript import Entry, Proposal, Role

MAX_CALLS = 100

_TRANSIENT = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
    exceptions.ModelRequestTimeout,
    exceptions.ModelEmptyResponseError,
)

Flaw = Literal["refused", "truncated", "empty", "too_many_calls"]


@dataclass(frozen=True)
class Reply:
    text: str
    calls: list[Proposal]
    flaw: Flaw | None
    stored: str  # for the transcript: the reply with whatever a provider would refuse replaced
    input_tokens: int
    output_tokens: int
    measured: bool = True  # the provider reported its usage
    cost: Decimal | None = None


def resolve(agent: Agent, model: Model | str) -> Model:
    try:
        return infer_model(model)
    except (exceptions.UserError, ImportError, ValueError) as error:
        for extra in ("openai", "anthropic"):
            if isinstance(error, ImportError) and extra in str(error) and not find_spec(extra):
                raise MissingExtra(f"The model {model!r} of agent `{agent.name}`", extra) from None
        # What follows the first sentence is advice for Pydantic AI's own Agent.
        why = str(error).partition(" To try ")[0]
        raise DefinitionError(
            f"Agent `{agent.name}` cannot use the model {model!r}: {why}"
        ) from None


async def ask(
    model: Model,
    agent: Agent,
    offered: Sequence[Tool[..., Any]],
    instructions: str,
    transcript: Sequence[Entry],
    on_text: Callable[[str], None] | None = None,
) -> Reply:
    tools = [
        ToolDefinition(name=t.name, description=t.description, parameters_json_schema=t.schema)
        for t in offered
    ]
    parameters = ModelRequestParameters(function_tools=tools)
    if agent.typed_output:
        output = ToolDefinition(
            name=OUTPUT_TOOL,
            description="Give the final result, in a reply of its own.",
            parameters_json_schema=agent.output_schema,
            outer_typed_dict_key="response" if agent.wraps_output else None,
            kind="output",
        )
        parameters = replace(
            parameters, output_mode="tool", output_tools=[output], allow_text_output=False
        )
    messages = render(transcript, instructions)
    options: dict[str, Any] = {
        # The journal counts attempts, so the provider's client must make exactly one.
        "model_settings": {**(agent.model_settings or {}), "max_retries": 0},
        "model_request_parameters": parameters,
    }
    if on_text is None:
        response = await model_request(model, messages, **options)
    else:
        async with model_request_stream(model, messages, **options) as stream:
            async for event in stream:
                match event:
                    case PartStartEvent(part=TextPart(content=text)):
                        on_text(text)
                    case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
                        on_text(text)
        response = stream.get()
        if _lacks_finish_reason(stream, response):
            response = replace(response, state="incomplete")
    measured = response.usage.input_tokens > 0 and not response.usage.unmeasured_requests
    cost = pricing.cost(agent, response) if measured else None
    return replace(read(response), measured=measured, cost=cost)


def _lacks_finish_reason(stream: StreamedResponse, response: ModelResponse) -> bool:
    """Pydantic AI makes one up for a Chat Completions stream that just stops."""
    # By name, because the class cannot be imported without OpenAI's SDK.
    chat = any(cls.__name__ == "OpenAIStreamedResponse" for cls in type(stream).__mro__)
    return chat and not {"finish_reason", "refusal"} & set(response.provider_details or ())


def is_too_long(error: BaseException) -> bool:
    match error:
        case exceptions.ModelAPIError(body={"type": "exceed_context_size_error"}):  # llama.cpp
            return True
    return isinstance(error, exceptions.ModelContextWindowExceededError)


def is_transient_error(error: BaseException) -> bool:
    if isinstance(error, exceptions.ModelQuotaExceededError):  # a 429 that no retry will mend
        return False
    if isinstance(error, exceptions.ModelHTTPError) and is_transient(error.status_code):
        return True
    return isinstance(error, _TRANSIENT) or is_connection_error(error)


def render(transcript: Sequence[Entry], instructions: str) -> list[ModelMessage]:
    messages: list[ModelMessage] = []
    for replies, entries in groupby(transcript, lambda entry: entry.role == Role.MODEL):
        if replies:
            for entry in entries:
                entry.parsed = entry.parsed or ModelMessagesTypeAdapter.validate_json(entry.body)
                messages += entry.parsed
        else:
            *earlier, last = entries
            messages.append(_request(earlier, last, instructions or None))
    return messages


def _request(earlier: list[Entry], last: Entry, instructions: str | None) -> ModelRequest:
    """Kept on its last entry, or each step would build and free the whole transcript's."""
    kept: tuple[list[Entry], ModelRequest] | None = last.parsed
    if kept is None or kept[0] != earlier:  # a summary changes what stands before an entry
        # Results in the order of their calls, and before any text.
        ordered = sorted([*earlier, last], key=lambda e: MAX_CALLS if e.slot is None else e.slot)
        kept = earlier, ModelRequest([*map(_part, ordered)], instructions=instructions)
    elif kept[1].instructions != instructions:
        kept = earlier, replace(kept[1], instructions=instructions)
    last.parsed = kept
    return kept[1]


def _part(entry: Entry) -> ModelRequestPart:
    body = json.loads(entry.body)
    if entry.role == Role.TOOL:
        return ToolReturnPart(safe_name(body["tool"]), body["content"], body["id"])
    return UserPromptPart(as_text(body))


def read(response: ModelResponse) -> Reply:
    if response.finish_reason == "error":
        raise exceptions.ModelServerError(response.model_name or "", "The reply ended in an error.")
    if response.state == "incomplete" and response.finish_reason not in (
        "length",
        "content_filter",
    ):
        raise exceptions.ModelConnectionError(response.model_name or "", "The reply broke off.")
    calls = [
        Proposal(clean(part.tool_name[:200]), _raw(part.args), clean(part.tool_call_id))
        for part in response.parts
        if isinstance(part, ToolCallPart)
    ]
    text: str = clean("".join(p.content for p in response.parts if isinstance(p, TextPart)))
    parts = [_stand_in(part) for part in response.parts]
    flaw: Flaw | None = None
    if response.finish_reason == "content_filter":
        flaw = "refused"
    elif len(calls) > MAX_CALLS:
        flaw, calls = "too_many_calls", []
        parts = [part for part in parts if not isinstance(part, ToolCallPart)]
    elif response.finish_reason == "length":
        flaw = "truncated"
    elif not calls and not text.strip():
        flaw = "empty"
    if not calls and not text.strip():
        parts = [*(p for p in parts if not isinstance(p, TextPart)), TextPart("(no reply)")]
    plain = ModelMessagesTypeAdapter.dump_python([replace(response, parts=parts)], mode="json")
    usage = response.usage
    return Reply(text, calls, flaw, dumps(clean(plain)), usage.input_tokens, usage.output_tokens)


def _raw(arguments: object) -> str:
    if isinstance(arguments, str):
        return arguments.strip() or "{}"
    return json.dumps(arguments or {}, default=str)


def _stand_in(part: ModelResponsePart) -> ModelResponsePart:
    """Providers refuse a history that holds a broken name or arguments, even their own."""
    if not isinstance(part, ToolCallPart):
        return part
    raw = _raw(part.args)
    try:
        value = from_json(raw, allow_inf_nan=False) if len(raw) <= MAX_JSON_BYTES else None
    except (ValueError, TypeError):
        value = None
    sound = isinstance(value, dict) and not too_deep(value) and clean(value) == value
    changes: dict[str, Any] = {"tool_name": safe_name(part.tool_name), "args": part.args}
    if not sound or raw == "{}":
        changes["args"] = {}
    return replace(part, **changes)
