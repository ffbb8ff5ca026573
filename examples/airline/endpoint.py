"""A Chat Completions endpoint that gives the recorded replies to the recorded transcripts."""

import json
from collections.abc import Callable, Iterator, Sequence
from email.message import Message
from itertools import zip_longest
from typing import Any

from faults import Faults
from recording import TOOL_NAME, WRITES, Call, Conversation, parse_arguments
from server import Refusal, Response, Server, error

Messages = list[dict[str, Any]]


class Endpoint(Server):
    """The reply depends on the request alone, so a request can be sent again."""

    def __init__(
        self,
        conversations: Sequence[Conversation],
        faults: Faults,
        on_reply: Callable[[str, int], None],
        guarded: bool = False,
    ) -> None:
        super().__init__()
        self._conversations = {each.id: each for each in conversations}
        self._faults = faults
        self._on_reply = on_reply
        self._guarded = guarded

    def respond(self, method: str, path: str, headers: Message, body: Any) -> Response:
        if (method, path) != ("POST", "/chat/completions"):
            raise Refusal(f"there is no {method} {path}")
        system, *messages = body["messages"]
        policy, _, id = system["content"].rpartition("Conversation: ")
        if (conversation := self._conversations.get(id)) is None:
            raise Refusal("the instructions name no recorded conversation")
        step = sum(message["role"] == "assistant" for message in messages)
        if policy.strip() != conversation.policy.strip():
            raise Refusal(f"{id}: the instructions depart from the recording")
        for problem in _invalid(messages, body.get("tools", [])):
            raise Refusal(f"{id}: {problem}")
        for problem in _departures(messages, conversation, step, self._guarded):
            raise Refusal(f"{id}: {problem}")
        if fault := self._faults.take((id, step)):
            self._faults.count(fault)
            return error(int(fault.removeprefix("model_")), "An injected fault.")

        self._on_reply(id, step)
        reply = conversation.replies[step]
        calls = [
            {"id": c.id, "type": "function", "function": {"name": c.tool, "arguments": c.raw}}
            for c in reply.calls
        ]
        message = {"role": "assistant", "content": reply.text or None, "tool_calls": calls or None}
        finish = "tool_calls" if calls else "stop"
        return 200, {
            "id": f"{id}-{step}",
            "object": "chat.completion",
            "created": 1,
            "model": body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        }


def _invalid(messages: Messages, tools: Messages) -> Iterator[str]:
    """What a provider would refuse."""
    names = [tool["function"]["name"] for tool in tools]
    unanswered: list[str] = []
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] in unanswered:
                unanswered.remove(message["tool_call_id"])
            else:
                yield "a tool result answers no open call"
            continue
        if unanswered:
            break
        calls = message.get("tool_calls") or []
        if not calls and not message.get("content"):
            yield f"an empty {message['role']} message"
        for call in calls:
            names.append(call["function"]["name"])
            unanswered.append(call["id"])
            if parse_arguments(call["function"]["arguments"]) is None:
                yield "a tool call's arguments are not a JSON object"
    if unanswered:
        yield "a tool call has no result directly after it"
    if not all(map(TOOL_NAME.fullmatch, names)):
        yield "an invalid tool name"


def _departures(
    messages: Messages, conversation: Conversation, step: int, guarded: bool
) -> Iterator[str]:
    if step >= len(conversation.replies):
        yield "the recording has no more replies"
        return
    expected: list[tuple[str, Any]] = []
    for number, reply in enumerate(conversation.replies[: step + 1]):
        expected += [("user", reply.prompt)] if reply.prompt else []
        if number < step:
            expected += [("assistant", reply), *(("tool", call) for call in reply.calls)]
    for number, (message, (role, recorded)) in enumerate(
        zip_longest(messages, expected, fillvalue=(None, None)), start=1
    ):
        if not (isinstance(message, dict) and message["role"] == role):
            same = False
        elif role == "user":
            same = message["content"] == recorded
        elif role == "tool":
            answers = message["tool_call_id"] == recorded.id
            same = answers and _same_result(message, recorded, guarded)
        else:
            calls = message.get("tool_calls") or []
            same = (
                (message.get("content") or "").strip() == recorded.text.strip()
                and len(calls) == len(recorded.calls)
                and all(map(_same_call, calls, recorded.calls))
            )
        if not same:
            yield f"message {number} departs from the recording: {json.dumps(message)[:300]}"


def _same_call(sent: dict[str, Any], recorded: Call) -> bool:
    if recorded.arguments is None:  # the runtime has to replace what a provider would refuse
        return True
    name, raw = sent["function"]["name"], sent["function"]["arguments"]
    return (name, parse_arguments(raw)) == (recorded.tool, recorded.arguments)


def _same_result(message: dict[str, Any], recorded: Call, guarded: bool) -> bool:
    if recorded.succeeded and message["content"] == recorded.result:
        return True
    # Otherwise the runtime speaks for the tool: with feedback, or to say that it held back a write.
    words = parse_arguments(message["content"]) or {}
    if words.get("repeat"):
        return recorded.tool in WRITES
    return "error" in words and recorded.may_be_refused(guarded)
