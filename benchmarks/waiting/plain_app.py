"""An agent that never waits. Workers of earlier commits serve this file too."""

import asyncio
import os
from pathlib import Path

import interlock
from interlock import Agent, Limits, tool
from interlock.testing import ScriptedModel, call
from interlock.worker.sweeper import Sweeper

if not Path(interlock.__file__).is_relative_to(os.environ["PYTHONPATH"]):
    raise SystemExit(f"The wrong Interlock was imported: {interlock.__file__}")

# Its statements go by the clock, and not by the step. They are counted in the worker at rest.
Sweeper.run = lambda self: asyncio.Event().wait()


@tool
async def write(number: int) -> int:
    return number


@tool(effect="read")
async def read(number: int) -> int:
    return number


def _steps(input: str) -> list[object]:
    name, count = input.split()
    calls = [call(name, number=number) for number in range(int(count))]
    return [*calls, lambda heard: " ".join(map(str, heard[1:])) or "none"]


agent = Agent(
    "plain", model=ScriptedModel(_steps), tools=[write, read], limits=Limits(max_steps=100)
)
