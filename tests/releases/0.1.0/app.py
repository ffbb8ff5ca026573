"""A program written against this release. Never edit it."""

import json
import urllib.request
from datetime import timedelta

from interlock import Agent, Limits, Retry, ToolContext, ask, tool
from interlock.testing import ScriptedModel, call

DECADE = timedelta(days=3650)  # the longest that its runs can wait


def agents(ledger_url):
    def post(order_id, headers):
        body = json.dumps({"order_id": order_id}).encode()
        request = urllib.request.Request(f"{ledger_url}/pay", body, headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)

    @tool(effect="idempotent", once_per="order_id", retry=Retry(max_attempts=1), key_ttl=DECADE)
    def pay(ctx: ToolContext, order_id: str) -> dict:
        return post(order_id, {"idempotency-key": ctx.idempotency_key})

    @pay.guard
    def large(order_id: str):
        return ask("A large order") if order_id.startswith("large") else None

    @tool
    def wire(order_id: str) -> dict:
        return post(order_id, {})

    def paying(text):
        tool, order_id = text.split()
        return [call(tool, order_id=order_id), "Paid."]

    def agent(name, script, **options):
        limits = Limits(parked_for=DECADE, approval_ttl=DECADE)
        return Agent(name, model=ScriptedModel(script), limits=limits, **options)

    payer = agent("payer", paying, tools=[pay, wire])
    delegating = [call("payer", input="pay large-2"), "Delegated."]
    return [
        payer,
        agent("manager", delegating, tools=[payer.as_tool("Pays.")]),
        agent("chat", ["Hello.", " / ".join], conversational=True),
    ]
