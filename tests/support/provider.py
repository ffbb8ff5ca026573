"""Scripted endpoints that speak to the providers' real SDKs, and refuse what a provider would."""

import json
import re
from collections import deque
from typing import NamedTuple

from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

from tests.support.http import DROP, Events, Server


def says(text, finish="stop", **more):
    return {"finish_reason": finish, "message": {"role": "assistant", "content": text, **more}}


def calls(*pairs, finish="tool_calls"):
    """Calls as (name, raw arguments). Their ids repeat from reply to reply, as real ones do."""
    made = [
        {"id": f"call_{n}", "type": "function", "function": {"name": name, "arguments": raw}}
        for n, (name, raw) in enumerate(pairs)
    ]
    return says(None, finish, tool_calls=made)


class Cut(NamedTuple):
    """A streamed reply that stops after so many events: cleanly, or by a dropped connection."""

    reply: object
    after: int
    dropped: bool


class Provider(Server):
    """Gives `replies` in turn. One that is a tuple or `Events` is an HTTP response.

    Each reply uses 10 tokens of input and 2 of output.
    """

    def __init__(self, *replies):
        self.replies = deque(replies)
        self.requests = []
        self.refused = []

    def handle(self, method, path, headers, body):
        request = json.loads(body)
        self.requests.append(request)
        if flaw := self.flaw(request) if path.startswith(self.PATH) else "the wrong path":
            self.refused.append(flaw)
            return 400, {"error": {"message": flaw, "type": "invalid_request_error"}}
        reply = self.replies.popleft()
        if isinstance(reply, Cut):
            return Events(self.events(reply.reply, request)[: reply.after] + [DROP] * reply.dropped)
        if isinstance(reply, tuple | Events):
            return reply
        if self.streams(path, request):
            return Events(self.events(reply, request))
        return 200, self.whole(reply)

    def streams(self, path, request):
        return request.get("stream")


def _halves(text):
    return [half for half in (text[: len(text) // 2], text[len(text) // 2 :]) if half]


def _named(events):
    return [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events]


def _too_long(message, **more):
    return 400, {"error": {"type": "invalid_request_error", "message": message, **more}}


class OpenAI(Provider):
    """Chat Completions. A reply is made by `says` or `calls`."""

    PATH, HISTORY = "/chat/completions", "messages"
    TOO_LONG = _too_long("Too many tokens.", code="context_length_exceeded")
    text = staticmethod(says)

    @staticmethod
    def call(id, name, arguments):
        function = {"name": name, "arguments": json.dumps(arguments)}
        made = [{"id": id, "type": "function", "function": function}]
        return says(None, "tool_calls", tool_calls=made)

    @property
    def model(self):
        return OpenAIChatModel("scripted", provider=OpenAIProvider(self.url, api_key="none"))

    @property
    def feedback(self):
        """What the latest request told the model, as far as it is feedback."""
        told = [m["content"] for m in self.requests[-1]["messages"] if m["role"] != "assistant"]
        return [json.loads(text) for text in told if text.startswith('{"error"')]

    def flaw(self, request):
        return _flaw(request["messages"])

    def whole(self, reply):
        usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12}
        head = {"id": "c", "object": "chat.completion", "created": 1, "model": "scripted"}
        return head | {"choices": [{"index": 0, **reply}], "usage": usage}

    def events(self, reply, request):
        message = reply["message"]
        deltas = [{"role": "assistant"}]
        deltas += [{"content": half} for half in _halves(message["content"] or "")]
        for index, call in enumerate(message.get("tool_calls", ())):
            pieces = [call | {"function": call["function"] | {"arguments": ""}}]
            pieces += [
                {"function": {"arguments": h}} for h in _halves(call["function"]["arguments"])
            ]
            deltas += [{"tool_calls": [piece | {"index": index}]} for piece in pieces]
        choices = [{"delta": delta, "finish_reason": None} for delta in deltas]
        choices.append({"delta": {}, "finish_reason": reply["finish_reason"]})
        head = self.whole(reply) | {"object": "chat.completion.chunk", "choices": []}
        chunks = [head | {"choices": [{"index": 0, **each}], "usage": None} for each in choices]
        if request.get("stream_options", {}).get("include_usage"):
            chunks.append(head)
        return [f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]")]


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
        for call in message.get("tool_calls") or ():
            unanswered.append(call["id"])
            if not re.fullmatch(r"[\w-]{1,64}", call["function"]["name"], re.ASCII):
                return "an invalid tool name"
            try:
                json.loads(call["function"]["arguments"], parse_constant=int).keys()
            except (ValueError, AttributeError):
                return "arguments that are not a JSON object"
    return "a call without a result" if unanswered else None


class Responses(Provider):
    """OpenAI's Responses. A reply is a list of output items."""

    PATH, HISTORY = "/responses", "input"
    TOO_LONG = OpenAI.TOO_LONG

    @staticmethod
    def text(text):
        content = [{"type": "output_text", "text": text, "annotations": []}]
        return [{"type": "message", "id": "msg_1", "role": "assistant", "content": content}]

    @staticmethod
    def call(id, name, arguments):
        raw = json.dumps(arguments, separators=(",", ":"))
        call = {"call_id": id, "name": name, "arguments": raw}
        return [{"type": "function_call", "id": f"fc_{id}", **call}]

    @property
    def model(self):
        # The name of a model that reasons, or the client would not ask for encrypted reasoning.
        return OpenAIResponsesModel(
            "gpt-6.1-sol", provider=OpenAIProvider(self.url, api_key="none")
        )

    def flaw(self, request):
        unanswered = []
        for item in request["input"]:
            if item.get("type") == "function_call":
                unanswered.append(item["call_id"])
            elif item.get("type") == "function_call_output":
                if item["call_id"] not in unanswered:
                    return "a result without a call"
                unanswered.remove(item["call_id"])
        return "a call without a result" if unanswered else None

    def whole(self, reply):
        head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt-6.1-sol"}
        usage = {"input_tokens": 10, "output_tokens": 2, "total_tokens": 12}
        return head | {"status": "completed", "output": reply, "usage": usage}

    def events(self, reply, request):
        begun = self.whole([]) | {"status": "in_progress", "usage": None}
        events = [("created", {"response": begun})]
        for index, item in enumerate(reply):
            at = {"output_index": index, "item_id": item["id"]}
            if item["type"] == "message":
                blank, kind, at = {"content": []}, "output_text", at | {"content_index": 0}
                text = item["content"][0]["text"]
            elif item["type"] == "function_call":
                blank, kind, text = {"arguments": ""}, "function_call_arguments", item["arguments"]
            else:
                blank, kind = {"summary": [], "encrypted_content": None}, "reasoning_summary_text"
                text, at = "".join(s["text"] for s in item["summary"]), at | {"summary_index": 0}
            events.append(("output_item.added", {"output_index": index, "item": item | blank}))
            if item.get("summary"):
                part = {"type": "summary_text", "text": ""}
                events.append(("reasoning_summary_part.added", at | {"part": part}))
            events += [(f"{kind}.delta", at | {"delta": half}) for half in _halves(text)]
            events.append(("output_item.done", {"output_index": index, "item": item}))
        events.append(("completed", {"response": self.whole(reply)}))
        return _named(
            {"type": f"response.{kind}", "sequence_number": number, **fields}
            for number, (kind, fields) in enumerate(events)
        )


class Anthropic(Provider):
    """Messages. A reply is a list of content blocks."""

    PATH, HISTORY = "/v1/messages", "messages"
    TOO_LONG = _too_long("prompt is too long: 200001 tokens > 200000 maximum")

    @staticmethod
    def text(text):
        return [{"type": "text", "text": text}]

    @staticmethod
    def call(id, name, arguments):
        return [{"type": "tool_use", "id": id, "name": name, "input": arguments}]

    @property
    def model(self):
        provider = AnthropicProvider(base_url=self.url, api_key="none")
        return AnthropicModel("scripted", provider=provider, settings={"max_tokens": 2048})

    def flaw(self, request):
        unanswered = []
        for message in request["messages"]:
            blocks = message["content"]
            if [block.get("tool_use_id") for block in blocks[: len(unanswered)]] != unanswered:
                return "a call without a result"
            if any(block["type"] == "tool_result" for block in blocks[len(unanswered) :]):
                return "a result without a call"
            unanswered = [block["id"] for block in blocks if block["type"] == "tool_use"]
        return "a call without a result" if unanswered else None

    def whole(self, reply):
        head = {"id": "m", "type": "message", "role": "assistant", "model": "scripted"}
        stop = "tool_use" if reply and reply[-1]["type"] == "tool_use" else "end_turn"
        usage = {"input_tokens": 10, "output_tokens": 2}
        return head | {"content": reply, "stop_reason": stop, "usage": usage}

    def events(self, reply, request):
        usage = {"input_tokens": 10, "output_tokens": 1}
        begun = self.whole([]) | {"stop_reason": None, "usage": usage}
        events = [{"type": "message_start", "message": begun}]
        for index, block in enumerate(reply):
            blank, deltas = {}, []
            for field in ("text", "thinking", "signature"):
                if field in block:
                    blank[field] = ""
                    pieces = [block[field]] if field == "signature" else _halves(block[field])
                    deltas += [{"type": f"{field}_delta", field: piece} for piece in pieces]
            if "input" in block:
                blank["input"], pieces = {}, _halves(json.dumps(block["input"]))
                deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
            at = {"index": index}
            events.append({"type": "content_block_start", "content_block": block | blank, **at})
            events += [{"type": "content_block_delta", "delta": delta, **at} for delta in deltas]
            events.append({"type": "content_block_stop", **at})
        delta = {"stop_reason": self.whole(reply)["stop_reason"]}
        events.append({"type": "message_delta", "delta": delta, "usage": {"output_tokens": 2}})
        return _named([*events, {"type": "message_stop"}])
