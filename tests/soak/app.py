"""The agents that the soak's workers serve. A run's input says what its model does."""

import asyncio
import json
import os

import httpx2

from interlock import Agent, Limits, Retry, ToolContext, check_response, tool
from interlock.testing import ScriptedModel, call
from tests.soak.workload import MAX_ATTEMPTS, TIMEOUT, WRITES

# The runtime's timeout is under test, so the HTTP client's must never come first.
_HTTP = {
    "base_url": os.environ["LEDGER_URL"],
    "timeout": 180,
    "trust_env": False,
    "limits": httpx2.Limits(max_connections=None),
}
_blocking, _awaitable = httpx2.Client(**_HTTP), httpx2.AsyncClient(**_HTTP)
_BRISK = {"timeout": TIMEOUT, "retry": Retry(max_attempts=MAX_ATTEMPTS, initial=0.2, max_delay=1)}


def _trace(ctx, order_id):
    """Lets the judge match a request to an attempt. The ledger never deduplicates by it."""
    return {
        "order_id": order_id,
        "run": ctx.workflow_id,
        "call": ctx.idempotency_key,
        "attempt": ctx.attempt,
        "pid": os.getpid(),
    }


def _read(response):
    check_response(response)
    return response.json()


def _finder(sync, role):
    def request(ctx, order_id):
        return {"url": "/find", "params": _trace(ctx, order_id) | {"role": role}}

    def blocking(ctx: ToolContext, order_id: str) -> dict | None:
        return _read(_blocking.get(**request(ctx, order_id)))

    async def awaitable(ctx: ToolContext, order_id: str) -> dict | None:
        return _read(await _awaitable.get(**request(ctx, order_id)))

    return blocking if sync else awaitable


def _payer(name, sync, reconcile=False, **options):
    def request(ctx, order_id):
        keyed = options.get("effect") == "idempotent"
        headers = {"idempotency-key": ctx.idempotency_key} if keyed else {}
        return {"url": "/pay", "json": _trace(ctx, order_id), "headers": headers}

    def blocking(ctx: ToolContext, order_id: str, note: str = "") -> dict:
        return _read(_blocking.post(**request(ctx, order_id)))

    async def awaitable(ctx: ToolContext, order_id: str, note: str = "") -> dict:
        return _read(await _awaitable.post(**request(ctx, order_id)))

    made = tool(blocking if sync else awaitable, name=name, **options)
    if reconcile:
        made.reconcile(_finder(sync, "reconcile"))
    return made


async def _claim(heard):
    """Answer with every receipt that the model was given."""
    await asyncio.sleep(0.1)  # so that faults also meet model calls in flight
    results = [each.get("result", each) for each in heard if isinstance(each, dict)]
    return json.dumps([each for each in results if "number" in each])


def _script(text):
    job = json.loads(text)
    first = job["orders"][0]
    reads = [call(name, order_id=first) for name in job["reads"]]
    pays = [call(job["tool"], order_id=order, note=job["note"]) for order in job["orders"]]
    lines = {
        "single": pays,
        "pair": [pays],
        "repeat": [pays[0], pays[0]],
        "twice_in_a_reply": [[pays[0], pays[0]]],
        "reworded": [pays[0], call(job["tool"], order_id=first, note="other words")],
        "conversation": [pays[0], _claim, pays[-1]],
    }[job["shape"]]
    return [*([reads] if reads else []), *lines, _claim]


_tools = [
    made
    for manner, sync in (("sync", True), ("async", False))
    for made in (
        tool(_finder(sync, "read"), name=f"read_{manner}", effect="read", **_BRISK),
        *(_payer(f"{kind}_{manner}", sync, **_BRISK, **each) for kind, each in WRITES.items()),
    )
]
_shared = {"model": ScriptedModel(_script), "limits": Limits(blocked_for=5)}

agents = [
    Agent("payer", tools=_tools, **_shared),
    Agent("talker", tools=_tools, conversational=True, **_shared),
    # The default Retry. The timeout leaves time to gather every run at the target's door.
    Agent("patient", tools=[_payer("pay", False, effect="idempotent", timeout=150)], **_shared),
]
