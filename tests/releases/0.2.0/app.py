"""A program written against this release. Never edit it."""

import json
import urllib.request
from datetime import timedelta

from interlock import (
    Agent,
    Gateway,
    Limits,
    NeedsAuthorization,
    Pending,
    Retry,
    ToolContext,
    ask,
    confirm,
    hold,
    tool,
)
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


def newer_agents(ledger_url, signed_in):
    """What 0.2.0 added. Its runs have a task queue of their own."""

    def post(order_id, key):
        body = json.dumps({"order_id": order_id}).encode()
        request = urllib.request.Request(f"{ledger_url}/pay", body, {"idempotency-key": key})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)

    @tool(effect="idempotent", once_per="order_id", key_ttl=DECADE, pending_for=DECADE)
    def send(ctx: ToolContext, order_id: str) -> dict | Pending:
        receipt = post(order_id, ctx.idempotency_key)
        return Pending(order_id) if order_id.startswith("slow") else receipt

    @send.guard
    def waits(ctx: ToolContext, order_id: str):
        return {
            "held": hold("Not due", until=ctx.proposed_at + timedelta(seconds=60)),
            "large": ask("A large order", approvers=2),
            "unsure": confirm("Is this right?"),
        }.get(order_id.partition("-")[0])

    @send.undo(effect="idempotent", key_ttl=DECADE)
    def take_back(ctx: ToolContext, order_id: str) -> dict:
        return post(f"undo-{order_id}", ctx.idempotency_key)

    @send.simulate
    def pretend() -> dict:
        return {"number": 0}

    def credentials(ctx: ToolContext):
        if ctx.principal.id == "signed-out" and not signed_in:
            raise NeedsAuthorization("https://example.com/sign-in")

    def sending(text):
        return [call("send", order_id=text), "Sent."]

    def agent(name, script, **options):
        limits = Limits(parked_for=DECADE, approval_ttl=DECADE)
        return Agent(name, model=ScriptedModel(script), limits=limits, **options)

    sender = agent("sender", sending, tools=[send], credentials=credentials)
    both = [[call("sender", input="slow-4"), call("sender", input="slow-5")], "Sent."]
    return [
        sender,
        agent("team", both, tools=[sender.as_tool("Sends.", parallel=2)]),
        agent("talker", ["Hello.", "Default."], conversational=True),
        agent("talker", ["Hello.", lambda heard: heard[0][1].data.decode()], variant="b"),
        Gateway("desk", tools=[send], limits=Limits(parked_for=DECADE, approval_ttl=DECADE)),
    ]
