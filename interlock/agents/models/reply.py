"""Reading a model's response: its text, its calls, and what the transcript keeps of it."""

import json
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal

from pydantic_ai.messages import (
    ModelMessagesTypeAdapter,
    ModelResponse,
    ModelResponsePart,
    TextPart,
    ToolCallPart,
)
from pydantic_core import from_json

from interlock.agents.models import providers
from interlock.contracts.payloads import MAX_JSON_BYTES, OUTPUT_TOOL, safe_name
from interlock.contracts.transcript import Proposal
from interlock.text import clean, dumps, too_deep

MAX_CALLS = 100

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


def read(response: ModelResponse, remote: bool = False) -> Reply:
    ending = providers.ending(response, remote)
    calls = [
        Proposal(clean(part.tool_name[:200]), _raw(part.args), clean(part.tool_call_id))
        for part in response.parts
        if isinstance(part, ToolCallPart)
    ]
    text: str = clean("".join(p.content for p in response.parts if isinstance(p, TextPart)))
    parts = [_stand_in(part) for part in response.parts]
    flaw: Flaw | None = None
    if ending == "refused":
        flaw = "refused"
    elif ending == "malformed_call" or len(calls) > MAX_CALLS:
        flaw, calls = "empty" if ending == "malformed_call" else "too_many_calls", []
        parts = [part for part in parts if not isinstance(part, ToolCallPart)]
    elif ending == "truncated":
        flaw = "truncated"
    elif not calls and not text.strip():
        flaw = "empty"
    if not calls and not text.strip():
        parts = [*(p for p in parts if not isinstance(p, TextPart)), TextPart("(no reply)")]
    plain = ModelMessagesTypeAdapter.dump_python([replace(response, parts=parts)], mode="json")
    usage = response.usage
    return Reply(text, calls, flaw, dumps(clean(plain)), usage.input_tokens, usage.output_tokens)


def with_answer(reply: Reply, wrapped: bool) -> Reply:
    """For an agent with a typed output: a reply without calls proposes its text as that output."""
    if reply.calls or reply.flaw:
        return reply
    return replace(reply, calls=[Proposal(OUTPUT_TOOL, _json_of(reply.text, wrapped), None)])


def _json_of(text: str, wrapped: bool) -> str:
    """A typed output that came as text, out of its code fence and its `response` field."""
    text = text.strip()
    pieces = text.split("```")
    if len(pieces) == 3 and not _is_json(text):
        text = pieces[1].removeprefix("json").strip()
    # Cut out and not parsed, so that a number keeps its digits.
    field = re.fullmatch(r'\{\s*"response"\s*:(.*)\}', text, re.DOTALL) if wrapped else None
    return field[1] if field and _is_json(field[1]) else text


def _is_json(text: str) -> bool:
    try:
        from_json(text)
    except ValueError:
        return False
    return True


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
