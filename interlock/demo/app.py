"""What the demo's worker serves: the refund agent, with a real model or a script."""

import json
import os
from typing import Any

from interlock import Price
from interlock.demo.refunds import refund_agent
from interlock.demo.tickets import DUPLICATE, GREEDY, TOTALS
from interlock.testing.scripted import ScriptedModel, answer, call


def _script(first_message: str) -> list[object]:
    ticket = json.loads(first_message)
    order_id = ticket["order_id"]
    total = TOTALS[order_id]
    amounts = [total]
    if ticket == GREEDY:
        amounts = [9900, total]
    elif ticket == DUPLICATE:
        amounts = [total, 1000]
    refunds = [call("refund", order_id=order_id, cents=cents) for cents in amounts]
    return [call("get_order", order_id=order_id), *refunds, _resolve]


def _resolve(heard: list[Any]) -> object:
    """Quote the receipt that the model was really given. A repeat has it under `result`."""
    results = [each.get("result", each) for each in heard if isinstance(each, dict)]
    refund_id = next((each["refund_id"] for each in results if "refund_id" in each), None)
    return answer(refund_id=refund_id, reply="Refunded." if refund_id else "Not refunded.")


if model := os.environ.get("INTERLOCK_DEMO_MODEL"):
    agent = refund_agent(model)
else:  # a script costs nothing: the price is made up, so that the cost metric has figures
    agent = refund_agent(ScriptedModel(_script), Price(input=1, output=4))
