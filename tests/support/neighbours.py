"""Agents whose code harms its worker, and innocent ones. A run's input is an order's id."""

import asyncio
import os
import re
import sys
import time
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import Annotated

import httpx2
from pydantic import AfterValidator

from interlock import Limits, Retry, ToolContext, check_response, tool
from interlock.testing import call
from tests.support.payments import agent, paying, request

URL = os.environ.get("LEDGER_URL")
TWICE = Retry(max_attempts=2, initial=0)
_opened = ContextVar("opened")


class Fatal(BaseException):
    pass


def hold_the_interpreter(seconds, clock=time.thread_time):
    """One regular expression, whose cost grows with the square of its text."""
    began = clock()
    re.search("a*[bc]", "a" * 10_000)
    re.search("a*[bc]", "a" * int(10_000 * (seconds / (clock() - began)) ** 0.5))


async def _exit():
    sys.exit(3)


async def raise_anything(how):
    if how == "exit in a task":
        await asyncio.gather(_exit())
    elif how == "exit in a callback":
        asyncio.get_running_loop().call_soon(sys.exit)
        await asyncio.sleep(0.01)
    kinds = {
        "interrupt": KeyboardInterrupt(),
        "cancel": asyncio.CancelledError(),
        "generator exit": GeneratorExit(),
        "group": BaseExceptionGroup("", [SystemExit()]),
    }
    raise kinds.get(how, Fatal())


def calling(one, name=None, **options):
    def script(order_id):
        return [call(one.name, order_id=order_id, cents=100), "ok"]

    return agent(script, one, name=name or one.name, **options)


@tool(effect="read", timeout=120)
async def blocks(order_id: str, cents: int) -> dict:
    return request(f"{URL}/pay", {"order_id": order_id})  # the line that blocks


@tool(effect="read", timeout=3, retry=TWICE)
async def blocks_for_ever(order_id: str, cents: int) -> None:
    time.sleep(3600)  # the line that blocks for ever


@tool(effect="read", timeout=120)
def freezes(order_id: str, cents: int) -> None:
    request(f"{URL}/pay", {"order_id": order_id})
    hold_the_interpreter(10)


@tool(effect="read")
async def raises(order_id: str, cents: int) -> None:
    await raise_anything(order_id)


@tool(effect="read")
def raises_in_a_thread(order_id: str, cents: int) -> None:
    raise {"interrupt": KeyboardInterrupt, "stop": StopIteration}.get(order_id, Fatal)


@tool(effect="read")
def kills(order_id: str, cents: int) -> None:
    os._exit(1)


def guarded_by(guard):
    pay = paying(URL, "write")
    pay.guard(guard)
    return pay


async def raising_guard(order_id):
    await raise_anything(order_id)


@asynccontextmanager
async def http():
    _opened.set(asyncio.get_running_loop())
    async with httpx2.AsyncClient(timeout=3, trust_env=False) as client:
        yield client


@tool(timeout=5)
async def pay(ctx: ToolContext, order_id: str, cents: int) -> dict:
    """A plain write, whose timeouts are all shorter than the stalls that it meets."""
    assert _opened.get() is asyncio.get_running_loop()
    response = await ctx.deps.post(f"{URL}/pay", json={"order_id": order_id})
    check_response(response)
    return response.json()


@pay.guard
async def slow_guard():
    await asyncio.sleep(0.2)


AGENTS = [
    *map(calling, (blocks, blocks_for_ever, freezes, raises, raises_in_a_thread, kills)),
    calling(guarded_by(raising_guard), "guard_raises"),
    calling(guarded_by(lambda: os._exit(1)), "guard_kills"),
    agent(
        ["ok"], name="input_kills", input_type=Annotated[str, AfterValidator(lambda _: os._exit(1))]
    ),
    calling(pay, "async_payer", deps=http, limits=Limits(hook_timeout=2)),
    calling(paying(URL, "write", timeout=5), "sync_payer"),
    calling(paying(URL, timeout=120), "keyed_payer"),
]
