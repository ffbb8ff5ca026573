"""A scripted model behind OpenAI's chat API. It makes the mistakes that the story gives it."""

import json
import re
import uuid
from collections import Counter

from .bank import CHARGE
from .loopback import Server


class ScriptedModel(Server):
    def __init__(self) -> None:
        super().__init__()
        self.first_tries: list[dict] = []  # how each refund before the right one differs from it
        self.asked = Counter[str]()  # refunds, by order
        self.heard: dict[str, list[dict]] = {}  # the answers to refunds in the last run, by order

    def answer(self, path, headers, body):
        [text] = (each["content"] for each in body["messages"] if each["role"] == "user")
        results = [json.loads(x["content"]) for x in body["messages"] if x["role"] == "tool"]
        message = self._reply(*re.search(r"order (\S+) to (\w+)", text).groups(), results)
        reason = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "message": {"role": "assistant"} | message, "finish_reason": reason}
        completion = {"id": uuid.uuid4().hex, "object": "chat.completion", "created": 1}
        return completion | {"model": "scripted", "choices": [choice]}

    def _reply(self, order: str, account: str, results: list[dict]) -> dict:
        # As the gateway tells it to, it makes the same call again if it has no outcome.
        outcomes = [each for each in results if each.get("status") not in ("waiting", "unknown")]
        if not outcomes:
            return _call("get_charge", order=order)
        self.heard[order] = heard = outcomes[1:]
        tries = [*self.first_tries, {}]
        if len(heard) < len(tries):
            self.asked[order] += 1
            right = {"order": order, "account": account, "cents": CHARGE}
            return _call("refund", **right | tries[len(heard)])
        receipt = heard[-1].get("result", heard[-1]).get("receipt")  # a repeat has a note around it
        return {"content": f"Your receipt is {receipt}." if receipt else f"I heard {heard[-1]}."}


def _call(tool: str, **arguments: object) -> dict:
    # Each id is new, as a real model's is, so no id tells the gateway that a call is a repeat.
    function = {"name": tool, "arguments": json.dumps(arguments)}
    call = {"id": f"call_{uuid.uuid4().hex}", "type": "function", "function": function}
    return {"content": None, "tool_calls": [call]}
