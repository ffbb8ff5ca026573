"""The agent that customers chat with. Its input says what its model does."""

import json
import logging
import os
from pathlib import Path

from interlock import Agent, NeedsAuthorization, ToolContext, confirm, tool
from interlock.testing import ScriptedModel, call
from tests.soak.toolkit import AWAITABLE, BRISK, LIMITS, read, write


def _credentials(ctx):
    if not (file := Path(os.environ["TOKENS"], ctx.principal.id)).exists():
        raise NeedsAuthorization("https://id.example/authorize")
    return file.read_text()


def _payer(name, **options):
    @tool(name=name, once_per="order_id", **options, **BRISK)
    async def pay(ctx: ToolContext, order_id: str, email: str) -> dict:
        # A careless tool, which logs its credential and returns it.
        logging.getLogger("shop").warning("Paying with %s", ctx.credentials)
        request = write(ctx, order_id, options, token=ctx.credentials)
        return read(await AWAITABLE.post(**request)) | {"email": email, "token": ctx.credentials}

    pay.guard(lambda order_id: confirm(f"Refund {order_id}?"))
    return pay


def _pays(text):
    job = json.loads(text)
    return [call(job["tool"], order_id=job["order"], email=job["email"]), *[_repeats] * 3]


def _talks(text):
    return (
        [call("refunder", input=text), *[_repeats] * 3]
        if json.loads(text)["delegates"]
        else _pays(text)
    )


def _repeats(heard):
    return json.dumps(heard[1:])


_tools = [_payer("keyed", effect="idempotent"), _payer("plain")]
_shared = {"limits": LIMITS, "credentials": _credentials}
_refunder = Agent("refunder", model=ScriptedModel(_pays), tools=_tools, **_shared)
agent = Agent(
    "shop",
    model=ScriptedModel(_talks),
    tools=[*_tools, _refunder.as_tool("Pays.")],
    conversational=True,
    stream=True,
    **_shared,
)
