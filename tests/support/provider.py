"""Scripted endpoints that speak to the providers' real SDKs, and refuse what a provider would."""

import json
import re
from collections import deque

from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

from tests.support.http import Server


def says(text, finish="stop", **more):
    return {"finish_reason": finish, "message": {"role": "assistant", "content": text, **more}}


def calls(*pairs, finish="tool_calls"):
    """Calls as (name, raw arguments). Their ids repeat from reply to reply, as real ones do."""
    made = [
        {"id": f"call_{n}", "type": "function", "function": {"name": name, "arguments": raw}}
        for n, (name, raw) in enumerate(pairs)
    ]
    return says(None, finish, tool_calls=made)


class OpenAI(Server):
    """Gives `replies` in turn. One that is a tuple is an HTTP response."""

    def __init__(self, *replies):
        self.replies = deque(replies)
        self.requests = []
        self.refused = []

    @property
    def model(self):
        return OpenAIChatModel("scripted", provider=OpenAIProvider(self.url, api_key="none"))

    @property
    def feedback(self):
        """What the latest request told the model, as far as it is feedback."""
        told = [m["content"] for m in self.requests[-1]["messages"] if m["role"] != "assistant"]
        return [json.loads(text) for text in told if text.startswith('{"error"')]

    def handle(self, method, path, headers, body):
        request = json.loads(body)
        self.requests.append(request)
        if flaw := _flaw(request["messages"]):
            self.refused.append(flaw)
            return 400, {"error": {"message": flaw, "type": "invalid_request_error"}}
        reply = self.replies.popleft()
        if isinstance(reply, tuple):
            return reply
        usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}
        head = {"id": "c", "object": "chat.completion", "created": 1, "model": "scripted"}
        return 200, head | {"choices": [{"index": 0, **reply}], "usage": usage}


def _flaw(messages):
    unanswered = []
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in unanswered:
                return "a result without a call"
            unanswered.remove(message["tool_call_id"])
            continue
        if unanswered:
            return "a call without a result"
        if not (message.get("content") or message.get("tool_calls")):
            return "an empty message"
        for call in message.get("tool_calls", ()):
            unanswered.append(call["id"])
            if not re.fullmatch(r"[\w-]{1,64}", call["function"]["name"], re.ASCII):
                return "an invalid tool name"
            try:
                json.loads(call["function"]["arguments"], parse_constant=int).keys()
            except (ValueError, AttributeError):
                return "arguments that are not a JSON object"
    return "a call without a result" if unanswered else None


class Anthropic(Server):
    """Gives each list of content blocks in turn."""

    def __init__(self, *replies):
        self.replies = deque(replies)
        self.requests = []

    @property
    def model(self):
        provider = AnthropicProvider(base_url=self.url, api_key="none")
        return AnthropicModel("scripted", provider=provider, settings={"max_tokens": 2048})

    def handle(self, method, path, headers, body):
        self.requests.append(json.loads(body))
        content = self.replies.popleft()
        return 200, {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "model": "scripted",
            "content": content,
            "stop_reason": "tool_use" if content[-1]["type"] == "tool_use" else "end_turn",
            "usage": {"input_tokens": 10, "output_tokens": 2},
        }
