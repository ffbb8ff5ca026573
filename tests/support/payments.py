"""Tools and agents that pay through the tests' ledger."""

import json
import urllib.request

from interlock import Agent, ToolContext, tool
from interlock.testing import ScriptedModel, call

PAY = call("pay", order_id="A1", cents=100)


def request(url, body=None, key=None):
    data = body and json.dumps(body).encode()
    sent = urllib.request.Request(url, data, {"idempotency-key": key} if key else {})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sent) as response:
        return json.load(response)


def paying(url, effect="idempotent", *, send_key=None, reconcile=False, **options):
    """A blocking tool called `pay`. Only an idempotent one sends its key, unless told."""
    send_key = effect == "idempotent" if send_key is None else send_key

    @tool(effect=effect, **options)
    def pay(ctx: ToolContext, order_id: str, cents: int, note: str = "") -> dict:
        body = {"order_id": order_id, "cents": cents}
        return request(f"{url}/pay", body, ctx.idempotency_key if send_key else None)

    if reconcile:
        pay.reconcile(lambda order_id: request(f"{url}/find/{order_id}"))
    return pay


def agent(script, *tools, name="agent", **options):
    return Agent(name, model=ScriptedModel(script), tools=tools, **options)


def errors(model):
    """The codes of all the feedback that a scripted model has had."""
    heard = [json.loads(h) if str(h).startswith('{"error"') else h for h in model.heard]
    return [each["error"] for each in heard if isinstance(each, dict) and "error" in each]
