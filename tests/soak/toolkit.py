"""What the soak's agents share: the way to the ledger, brisk retries and a model's last line."""

import asyncio
import json
import os

import httpx2

from interlock import Limits, Retry, check_response
from tests.soak.workload import MAX_ATTEMPTS, TIMEOUT

# The runtime's timeout is under test, so the HTTP client's must never come first.
_HTTP = {
    "base_url": os.environ["LEDGER_URL"],
    "timeout": 180,
    "trust_env": False,
    "limits": httpx2.Limits(max_connections=None),
}
BLOCKING, AWAITABLE = httpx2.Client(**_HTTP), httpx2.AsyncClient(**_HTTP)
BRISK = {"timeout": TIMEOUT, "retry": Retry(max_attempts=MAX_ATTEMPTS, initial=0.2, max_delay=1)}
LIMITS = Limits(blocked_for=5, hook_timeout=TIMEOUT)


def trace(ctx, order_id):
    """Lets the judge match a request to an attempt. The ledger never deduplicates by it."""
    return {
        "order_id": order_id,
        "run": ctx.workflow_id,
        "call": ctx.idempotency_key,
        "attempt": ctx.attempt,
        "pid": os.getpid(),
    }


def write(ctx, order_id, options, **more):
    """The request of a tool with these options."""
    keyed = options.get("effect") == "idempotent"
    headers = {"idempotency-key": ctx.idempotency_key} if keyed else {}
    return {"url": "/pay", "json": trace(ctx, order_id) | more, "headers": headers}


def read(response):
    check_response(response)
    return response.json()


def receipts(results):
    """Those among the results of tools, and in the answers of sub-agents."""
    for each in results:
        result = each.get("result", each) if isinstance(each, dict) else each
        if isinstance(result, dict) and "number" in result:
            yield result
        elif isinstance(result, str) and result.startswith("[{"):
            yield from json.loads(result)


async def claim(heard):
    """Answer with every receipt that the model was given."""
    await asyncio.sleep(0.1)  # so that faults also meet model calls in flight
    return json.dumps(list(receipts(heard)))
