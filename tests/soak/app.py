"""The agents and the gateway that the workers serve. A run's input says what its model does.

Each deploy has the next `SOAK_VERSION`. Every other one has one more optional argument.
"""

import asyncio
import json
import os

from interlock import Agent, Gateway, Grounded, ToolContext, ask, deny, tool
from interlock.testing import ScriptedModel, call
from tests.soak import chat_app, neighbours, process_app
from tests.soak.conversations import CAP, GATEWAY, REVIEW, order_of
from tests.soak.toolkit import AWAITABLE, BLOCKING, BRISK, LIMITS, claim, read, trace, write
from tests.soak.workload import VARIED, WRITES

VERSION = int(os.environ.get("SOAK_VERSION", 0))


def _finder(sync, role):
    def request(ctx, order_id):
        return {"url": "/find", "params": trace(ctx, order_id) | {"role": role}}

    def blocking(ctx: ToolContext, order_id: str) -> dict | None:
        return read(BLOCKING.get(**request(ctx, order_id)))

    async def awaitable(ctx: ToolContext, order_id: str) -> dict | None:
        return read(await AWAITABLE.get(**request(ctx, order_id)))

    return blocking if sync else awaitable


async def _allow():
    await asyncio.sleep(0.05)  # so that a neighbour's stall meets guards in flight


def _payer(name, sync, order=str, reconcile=False, **options):
    def request(ctx, order_id):
        return write(ctx, order_id, options)

    def blocking(ctx: ToolContext, order_id: order, note: str = "") -> dict:
        return read(BLOCKING.post(**request(ctx, order_id)))

    async def awaitable(ctx: ToolContext, order_id: order, note: str = "") -> dict:
        return read(await AWAITABLE.post(**request(ctx, order_id)))

    def blocking_v2(ctx: ToolContext, order_id: order, note: str = "", memo: str = "") -> dict:
        return blocking(ctx, order_id)

    async def awaitable_v2(
        ctx: ToolContext, order_id: order, note: str = "", memo: str = ""
    ) -> dict:
        return await awaitable(ctx, order_id)

    if name.startswith("upgraded") and VERSION:
        options["effect"] = "idempotent"
    versions = (blocking, blocking_v2) if sync else (awaitable, awaitable_v2)
    made = tool(versions[VERSION % 2], name=name, **options)
    made.guard(_allow)
    if reconcile:
        made.reconcile(_finder(sync, "reconcile"))
    return made


def _desk_payer(name, sync, **options):
    made = _payer(name, sync, Grounded[str], **options)

    @made.guard
    async def within_the_cap(ctx: ToolContext):
        return deny("That is over the cap.") if len(ctx.results(made)) >= CAP else None

    @made.guard
    async def reviewed(note: str):
        return ask(REVIEW) if note == "large" else None

    return made


@tool(effect="read", **BRISK)
async def find_order(ctx: ToolContext, customer: str) -> dict:
    order_id = order_of(customer, "b")
    return {"order_id": order_id} | await _finder(False, "read")(ctx, order_id)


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
        "conversation": [pays[0], claim, pays[-1]],
    }[job["shape"]]
    return [*([reads] if reads else []), *lines, claim]


def _toolbox(payer):
    return [
        made
        for manner, sync in (("sync", True), ("async", False))
        for made in (
            tool(_finder(sync, "read"), name=f"read_{manner}", effect="read", **BRISK),
            *(payer(f"{kind}_{manner}", sync, **BRISK, **each) for kind, each in WRITES.items()),
        )
    ]


_tools = _toolbox(_payer)
_shared = {"model": ScriptedModel(_script), "limits": LIMITS}

agents = [
    neighbours.agent,
    *process_app.agents,
    chat_app.agent,
    Agent("payer", tools=_tools, **_shared),
    *(Agent(name, model=ScriptedModel(_script), variant="b") for name in VARIED),
    Agent("talker", tools=_tools, conversational=True, **_shared),
    # Its tools have the agents' names, so that the pause of a tool covers both.
    Gateway(GATEWAY, tools=[*_toolbox(_desk_payer), find_order], limits=LIMITS),
    # The default Retry. The timeout leaves time to gather every run at the target's door.
    Agent("patient", tools=[_payer("pay", False, effect="idempotent", timeout=150)], **_shared),
]
