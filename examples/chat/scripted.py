"""A scripted model, so that the example needs no API key. It writes as slowly as a real one."""

import asyncio
import json
import re

from pydantic_ai.messages import ToolReturnPart, UserPromptPart
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

POLICY = (
    "You can return anything within thirty days of its arrival. It should be complete, but it need "
    "not be in its own box. Tell me the order, and I will look it up and ask you to confirm the "
    "amount. A small refund is paid at once. A large one waits for two minutes, in case you change "
    "your mind, and you can stop it with the button or by writing to me. The money goes back to "
    "the card that you paid with, and most banks show it within three working days. That is all."
)


def next_move(parts: list) -> tuple[str, str | None, dict]:
    """What to say, and the tool to call with its arguments."""
    said = [str(part.content) for part in parts if isinstance(part, UserPromptPart)][-1]
    order = re.search(r"\b[A-Z]\d\b", said.upper())
    if not isinstance(last := parts[-1], ToolReturnPart):
        if re.search(r"\b(wait|stop|don.?t)\b", said.lower()):
            paid = any(isinstance(x, ToolReturnPart) and "receipt" in str(x.content) for x in parts)
            return f"All right. I will refund nothing{' more' * paid}.", None, {}
        if order and "refund" in said.lower():
            return "Let me look that up.", "get_order", {"order_id": order[0]}
        if "policy" in said.lower():
            return POLICY, None, {}
        return 'Try "Refund A1", "Refund B2" or "What is your policy?"', None, {}
    if "error" in last.content or not order:
        return "I have not refunded anything.", None, {}
    if last.tool_name == "get_order":
        return "", "refund", {"order_id": order[0], "cents": last.content["cents"]}
    if last.content.get("repeat"):
        return f"Order {order[0]} had been refunded already.", None, {}
    return f"I have refunded order {order[0]}.", None, {}


async def write(messages, _):
    text, tool, arguments = next_move([part for message in messages for part in message.parts])
    for word in re.findall(r"\S+ ?", text):
        await asyncio.sleep(0.1)
        yield word
    if tool:
        yield {0: DeltaToolCall(tool, json.dumps(arguments))}


scripted = FunctionModel(stream_function=write, model_name="scripted")
