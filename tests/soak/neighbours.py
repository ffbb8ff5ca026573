"""Runs that misbehave beside the honest ones, and how each must end."""

import asyncio
import os
import sys
import time

from interlock import Agent, Retry, tool
from interlock.testing import ScriptedModel, call
from tests.soak.workload import FREEZE, TIMEOUT
from tests.support.neighbours import hold_the_interpreter

PREFIX = "neighbour-"
CRASH = 70  # the exit status of a worker that a neighbour has killed

# What each kind's runs must end as: a phase, or the reason why they parked.
ENDS = {
    "blocks": {"completed"},
    "hangs": {"retries_exhausted"},
    "raises": {"tool_failed"},
    "exits": {"hook_failed"},
    # Its result is used if a fast machine got through the freeze before any heartbeat was missed.
    "freezes": {"tool_failed", "completed"},
    "kills": {"hook_failed"},
    "has_a_bad_key": {"retries_exhausted"},
}


@tool(effect="read")
async def blocks() -> None:
    time.sleep(TIMEOUT + 2)


@tool(effect="read", timeout=2, retry=Retry(max_attempts=3, initial=0))
async def hangs() -> None:
    time.sleep(3600)


@tool(effect="read")
async def raises() -> None:
    raise KeyboardInterrupt


@tool(effect="read")
def freezes() -> None:
    hold_the_interpreter(FREEZE - 1, time.monotonic)


async def _exit():
    sys.exit(1)


def _guarded(name, guard):
    made = tool(lambda: None, name=name)
    made.guard(guard)
    return made


_tools = [
    *(blocks, hangs, raises, freezes),
    _guarded("exits", lambda: _in_a_task(_exit())),
    _guarded("kills", lambda: os._exit(CRASH)),
]


async def _in_a_task(work):
    await asyncio.create_task(work)


agent = Agent("neighbour", model=ScriptedModel(lambda kind: [call(kind), "[]"]), tools=_tools)
