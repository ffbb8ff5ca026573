"""Asking a model: from an agent and its transcript to one request through Pydantic AI."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.util import find_spec
from itertools import groupby
from typing import Any

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.messages import (
    BinaryContent,
    InstructionPart,
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from interlock.agents.agent import Agent
from interlock.agents.failures import classification, http
from interlock.agents.failures.attempt_errors import describe
from interlock.agents.failures.classification import classify
from interlock.agents.models import pricing, providers
from interlock.agents.models.files import Files
from interlock.agents.models.reply import MAX_CALLS, read, with_answer
from interlock.agents.models.reply import Reply as Reply
from interlock.agents.tools.tool import Tool
from interlock.contracts.attachments import in_reach
from interlock.contracts.payloads import OUTPUT_TOOL, safe_name
from interlock.contracts.transcript import Entry, Role
from interlock.core.attempts import AttemptError, AttemptStatus
from interlock.errors import DefinitionError, MissingExtra
from interlock.text import as_text

_EXPLAINED = (exceptions.ModelAPIError, exceptions.UserError, NotImplementedError)
_TRANSIENT = (  # whatever status comes with them
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
)
_PERMANENT = (
    exceptions.UserError,
    exceptions.ModelRequestRejectedError,
    exceptions.ModelQuotaExceededError,  # a 429 that no retry will mend
)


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
    parameters = ModelRequestParameters(
        function_tools=[
            ToolDefinition(name=t.name, description=t.description, parameters_json_schema=t.schema)
            for t in offered
        ],
        instruction_parts=[InstructionPart(instructions)] if instructions else None,
    )
    if agent.typed_output:
        parameters = _with_output(parameters, agent, model)
    # Pydantic AI's Agent does this and its direct API does not. It fits the ids of calls that
    # another model made, for one.
    files = Files(in_reach())
    messages = model.prepare_messages(render(transcript, instructions, files), parameters)
    try:
        response = await _send(model, messages, agent.model_settings, parameters, on_text)
    except Exception as error:
        if providers.reports_malformed_call(error):
            response = providers.malformed(ModelResponse([], model_name=model.model_name))
        elif refusal := files.refusal(error, model.model_name):
            raise refusal from None
        elif providers.is_remote(model) and not isinstance(error, _EXPLAINED):
            # An SDK that meets a body of the wrong shape fails with whatever it stumbles on.
            why = f"The reply could not be read: {type(error).__name__}: {error}"
            raise exceptions.ModelInvalidResponseError(model.model_name, why) from error
        else:
            raise
    measured = response.usage.input_tokens > 0 and not response.usage.unmeasured_requests
    cost = pricing.cost(agent, response) if measured else None
    reply = replace(read(response, providers.is_remote(model)), measured=measured, cost=cost)
    return with_answer(reply, agent.wraps_output) if agent.typed_output else reply


async def _send(
    model: Model,
    messages: list[ModelMessage],
    settings: ModelSettings | None,
    parameters: ModelRequestParameters,
    on_text: Callable[[str], None] | None,
) -> ModelResponse:
    with providers.without_retries(model) as once:
        options: dict[str, Any] = {
            "model_settings": {**(settings or {}), **once},
            "model_request_parameters": parameters,
        }
        if on_text is None:
            return await model_request(model, messages, **options)
        async with model_request_stream(model, messages, **options) as stream:
            providers.keep_calls_apart(stream)
            async for event in stream:
                match event:
                    case PartStartEvent(part=TextPart(content=text)):
                        on_text(text)
                    case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
                        on_text(text)
        return providers.response_of(stream)


def _with_output(
    parameters: ModelRequestParameters, agent: Agent, model: Model
) -> ModelRequestParameters:
    wanted, schema = agent.output_format, agent.output_schema
    tool = ToolDefinition(
        name=OUTPUT_TOOL,
        description=wanted.description or "Give the final result, in a reply of its own.",
        parameters_json_schema=schema,
        outer_typed_dict_key="response" if agent.wraps_output else None,
        strict=wanted.strict,
        kind="output",
    )
    name = wanted.name or safe_name(schema.get("title", OUTPUT_TOOL))
    optional = wanted.mode == "auto" and not providers.can_force_a_call(model)
    return replace(
        parameters,
        output_mode="tool" if optional else wanted.mode,
        output_tools=[] if wanted.as_text else [tool],
        output_object=OutputObjectDefinition(schema, name, wanted.description, wanted.strict),
        prompted_output_template=wanted.template,
        allow_text_output=optional or wanted.as_text,
    )


def is_too_long(error: BaseException) -> bool:
    match error:
        case exceptions.ModelAPIError(body={"type": "exceed_context_size_error"}):  # llama.cpp
            return True
    return isinstance(error, exceptions.ModelContextWindowExceededError)


def is_transient_error(error: BaseException) -> bool:
    if isinstance(error, _PERMANENT):
        return False
    failure = classify(error)
    unreadable = isinstance(error, exceptions.ModelAPIError) and (failure.status or 200) < 300
    return unreadable or failure.retryable or isinstance(error, _TRANSIENT)


def render(
    transcript: Sequence[Entry], instructions: str, files: Files | None = None
) -> list[ModelMessage]:
    messages: list[ModelMessage] = []
    for replies, entries in groupby(transcript, lambda entry: entry.role == Role.MODEL):
        if replies:
            for entry in entries:
                entry.parsed = entry.parsed or ModelMessagesTypeAdapter.validate_json(entry.body)
                messages += entry.parsed
        else:
            *earlier, last = entries
            if files and any(entry.attachments for entry in (*earlier, last)):
                # Never kept on an entry, where the files would outlast the cache that bounds them.
                parts = [_part(entry, files) for entry in _ordered([*earlier, last])]
                messages.append(ModelRequest(parts, instructions=instructions or None))
            else:
                messages.append(_request(earlier, last, instructions or None))
    return messages


def _request(earlier: list[Entry], last: Entry, instructions: str | None) -> ModelRequest:
    """Kept on its last entry, or each step would build and free the whole transcript's."""
    kept: tuple[list[Entry], ModelRequest] | None = last.parsed
    if kept is None or kept[0] != earlier:  # a summary changes what stands before an entry
        parts = [_part(entry) for entry in _ordered([*earlier, last])]
        kept = earlier, ModelRequest(parts, instructions=instructions)
    elif kept[1].instructions != instructions:
        kept = earlier, replace(kept[1], instructions=instructions)
    last.parsed = kept
    return kept[1]


def _ordered(entries: list[Entry]) -> list[Entry]:
    """Results in the order of their calls, and before any text."""
    return sorted(entries, key=lambda entry: MAX_CALLS if entry.slot is None else entry.slot)


def _part(entry: Entry, files: Files | None = None) -> ModelRequestPart:
    body = json.loads(entry.body)
    said = body["content"] if entry.role == Role.TOOL else body
    content = files.content(said, entry.attachments) if files and entry.attachments else None
    if entry.role == Role.TOOL:
        return ToolReturnPart(safe_name(body["tool"]), content or said, body["id"])
    if content is None:
        return UserPromptPart(as_text(said))
    return UserPromptPart([x if isinstance(x, BinaryContent) else as_text(x) for x in content])


def attempt_error(error: BaseException) -> AttemptError:
    status = http.status_of(error)
    described = describe(error) | ({"status": status} if status else {})
    if is_too_long(error):
        return AttemptError(AttemptStatus.TOO_LONG, described)
    if not is_transient_error(error):
        return AttemptError(AttemptStatus.BROKEN, described)
    asked = classification.seconds(getattr(error, "retry_after", None))
    return AttemptError(
        AttemptStatus.TRANSIENT, described, asked or classification.classify(error).retry_after
    )
