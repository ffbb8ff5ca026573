"""A gateway that pays through the tests' ledger."""

from contextlib import asynccontextmanager

import pytest

from interlock import Gateway, ToolContext, deny
from tests.support.world import until

A1 = {"order_id": "A1", "cents": 100}
B2 = {"order_id": "B2", "cents": 100}


def capped(pay, total, per_order=False):
    """A rule that adds up the session's earlier payments."""

    @pay.guard
    def within(ctx: ToolContext, order_id: str, cents: int):
        earlier = ctx.results(pay, **({"order_id": order_id} if per_order else {}))
        if (len(earlier) + 1) * cents > total:
            return deny("That is over the total.")

    return pay


def error(answer):
    return answer.status, answer.feedback and answer.feedback.error


class Desk:
    """Calls the gateway `desk`, in the session `s` unless told."""

    def __init__(self, world):
        self._world = world

    async def __call__(self, tool="pay", arguments=A1, **options):
        return await self._world.call("desk", tool, arguments, **{"session": "s"} | options)

    async def hears(self, text, **options):
        await self._world.add_message("desk", text, **{"session": "s"} | options)

    async def waits_for(self, reason, *call, **options):
        """Ask until the answer is that the call waits for that."""

        async def asked():
            answer = await self(*call, wait=0.05, **options)
            assert answer.status == "waiting", answer
            return answer.feedback.error == reason and answer

        return await until(asked)


@pytest.fixture
def desk(world, serve):
    """`async with desk(*tools) as call:`"""

    @asynccontextmanager
    async def serving(*tools, instant=True, **options):
        async with serve(Gateway("desk", tools=tools, **options), instant=instant):
            await world.tools("desk")
            yield Desk(world)

    return serving
