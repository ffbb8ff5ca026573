"""Where providers, their SDKs and their imitators differ, and Pydantic AI leaves it to us.

An SDK's classes are known by name, because they cannot be imported without that SDK.
"""

import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic_ai.exceptions import ModelAPIError, ModelInvalidResponseError
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.settings import ModelSettings

Ending = Literal["complete", "truncated", "refused", "malformed_call"]

# Pydantic AI's finish reasons, and providers' own that it passes on, in lower case.
_REASONS: dict[Ending, str] = {
    "complete": "stop tool_call tool_calls tool_use end end_turn eos eos_token stop_sequence",
    "truncated": "length max_tokens max_output_tokens model_length model_context_window_exceeded",
    "refused": "content_filter content_filtered guardrail_intervened refusal safety sensitive",
    "malformed_call": "malformed_call malformed_function_call malformed_model_output "
    "malformed_tool_use too_many_tool_calls unexpected_tool_call",
}
_ENDINGS = {reason: ending for ending, reasons in _REASONS.items() for reason in reasons.split()}

_MALFORMED_CALL = re.compile(
    "tool_use_failed"  # Groq
    "|Failed to parse (tool call arguments|input at pos)"  # llama.cpp
    "|error parsing tool call"  # Ollama
    "|invalid sequence as part of ToolUse"  # Bedrock
)

_HOSTS = (
    ".amazonaws.com",
    ".anthropic.com",
    ".azure.com",
    ".cohere.com",
    ".googleapis.com",
    ".groq.com",
    ".mistral.ai",
    ".openai.com",
    ".x.ai",
)

_asking = ContextVar("interlock.asking", default=False)


def is_remote(model: Model) -> bool:
    """False for a model that is a function in this process, such as a scripted one."""
    return _innermost(model).provider is not None


def can_force_a_call(model: Model) -> bool:
    """Told that a call is required, llama.cpp lets a model begin in prose and then never end.

    Any server may be one of that kind, whatever its protocol, unless it is a known provider's.
    """
    host = urlsplit(model.base_url or "").hostname
    return host is None or f".{host}".endswith(_HOSTS)


@contextmanager
def without_retries(model: Model) -> Iterator[ModelSettings]:
    """Yield settings for one request. The journal counts attempts, so the SDK must not retry."""
    inner: Any = _innermost(model)
    if _is_a(inner, "BedrockConverseModel"):
        inner.client.meta.events.register_first(
            "needs-retry.bedrock-runtime", _forbid_retry, unique_id=__name__
        )
    elif _is_a(inner, "GoogleInteractionsModel"):
        inner.client.aio.interactions.sdk_configuration.retry_config = None
    token = _asking.set(True)
    try:
        yield {} if "max_retries" in inner.unsupported_settings else {"max_retries": 0}
    finally:
        _asking.reset(token)


def _forbid_retry(**_: object) -> Literal[False] | None:
    """botocore follows the first answer that is not None. The app may share the client."""
    return False if _asking.get() else None


def keep_calls_apart(stream: StreamedResponse) -> None:
    """Pydantic AI joins the pieces of a call by their index alone, and joins their names too.

    Some servers give every call the index 0, and some repeat the name in every piece.
    """
    parts: Any = stream._parts_manager
    join = parts.handle_tool_call_delta
    keys: dict[tuple[Hashable, str | None], Hashable] = {}  # by index and id
    latest: dict[Hashable, Hashable] = {}  # by index
    names: dict[Hashable, str] = {}  # by key

    def handle(*, vendor_part_id: Hashable, **piece: Any) -> Any:
        index, id, name = vendor_part_id, piece.get("tool_call_id"), piece.get("tool_name")
        if index is None:  # then every name begins a call
            return join(vendor_part_id=None, **piece)
        key = latest.get(index, index)
        if id:
            begins = name and key in names
            key = keys.setdefault((index, id), (index, id) if begins else key)
        latest[index] = key
        if name and names.get(key) == name:
            piece["tool_name"] = None
        elif name:
            names[key] = names.get(key, "") + name
        return join(vendor_part_id=key, **piece)

    parts.handle_tool_call_delta = handle


def response_of(stream: StreamedResponse) -> ModelResponse:
    response = stream.get()
    if stream._parts_manager.get_part_by_vendor_id("tool_use_failed"):  # Groq
        return malformed(response)
    said = {"finish_reason", "refusal"} & set(response.provider_details or ())
    if _is_a(stream, "OpenAIStreamedResponse") and not said:
        return replace(response, finish_reason=None)  # which Pydantic AI has made up
    return response


def reports_malformed_call(error: Exception) -> bool:
    """Some servers answer with an error status if they cannot parse what their model wrote."""
    said = f"{error} {error.body}" if isinstance(error, ModelAPIError) else ""
    return bool(_MALFORMED_CALL.search(said))


def malformed(response: ModelResponse) -> ModelResponse:
    details = {**(response.provider_details or {}), "finish_reason": "malformed_call"}
    return replace(response, provider_details=details, finish_reason="error")


def ending(response: ModelResponse, remote: bool) -> Ending:
    """How a response ended. Raises unless it is known to be all that the model wrote."""
    own = (response.provider_details or {}).get("finish_reason")
    found = _ENDINGS.get(response.finish_reason or "") or _ENDINGS.get(str(own).lower())
    if own is None and response.finish_reason is None and not remote:
        found = "complete"
    if own is None and response.finish_reason == "error" and response.provider_name == "groq":
        found = "malformed_call"
    if found and (found != "complete" or response.state == "complete"):
        return found
    reason = own or response.finish_reason
    raise ModelInvalidResponseError(
        response.model_name or "",
        f"The reply is not known to be complete: its finish reason is {reason!r}, "
        f"and its state is {response.state!r}.",
    )


def _innermost(model: Model) -> Model:
    return _innermost(wrapped) if (wrapped := getattr(model, "wrapped", None)) else model


def _is_a(value: object, name: str) -> bool:
    return any(cls.__name__ == name for cls in type(value).__mro__)
