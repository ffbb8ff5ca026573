"""`Harness`: what the `interlock` fixture gives a test."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Any

from pydantic_ai.models import Model

from interlock.agents.agent import Agent
from interlock.agents.gateway import Gateway
from interlock.client import Client
from interlock.client.given import Who
from interlock.core.policy import seconds
from interlock.embedded import Stack
from interlock.errors import InterlockError, Invalid
from interlock.testing.clock import Clock
from interlock.testing.scenario import Scenario
from interlock.testing.serving import for_testing, serving
from interlock.testing.sweep import Sweep, sweep
from interlock.worker.plugin import InterlockPlugin


class Harness:
    """What the pytest fixture `interlock` gives to a test."""

    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self._clocks: list[Clock] = []

    @asynccontextmanager
    async def serve(self, *agents: Agent, model: Model | None = None) -> AsyncIterator[Client]:
        """Serve these agents on an empty journal. `async with` gives you a `Client` for them.

        There is no backoff between attempts. `model` replaces the agents' models, though their
        sub-agents keep their own.
        """
        twins = [for_testing(agent, model) for agent in agents]
        async with serving(self.stack, lambda url: InterlockPlugin(twins, database_url=url)) as it:
            self._clocks.append(it)
            try:
                yield it.client
            finally:
                self._clocks.remove(it)

    async def skip_time(self, duration: float | timedelta) -> None:
        """Let the served runs get as far as they can, move their clock, and let them go on.

        It returns once each run has ended or waits again.
        """
        if not self._clocks:
            raise InterlockError("Nothing is served. Skip time inside `async with serve(...)`.")
        if not (isinstance(duration, int | float | timedelta) and 0 <= seconds(duration) < 10**10):
            raise Invalid("skip_time takes a timedelta or seconds, and moves only forwards.")
        for clock in self._clocks:
            await clock.skip(timedelta(seconds=seconds(duration)))

    async def sweep(
        self,
        agent: Agent,
        input: Any,
        *,
        effects: Callable[[], Iterable[Any] | Any],
        reset: Callable[[], Any],
        model: Model | None = None,
        principal: Who = None,
        messages: Sequence[str] = (),
        results: Callable[[str, str], Any] | None = None,
        undo: bool = False,
    ) -> Sweep:
        """Run a scenario once for each point at which something can go wrong.

        Args:
            agent: The agent to run.
            input: The input of each run.
            effects: A function that lists what the target has applied since `reset`. It returns
                JSON values that are equal for the same effect, so leave out ids and times.
            reset: A function that puts the target back as it was.
            model: A model to use in place of the agent's own.
            principal: The principal of each run.
            messages: The messages to send to a conversation.
            results: A function of a tool's name and a reference. It returns what the target's
                webhook would say of that pending call: its result, or `Rejected`.
            undo: Whether each run's writes are undone once it has ended.
        """
        if isinstance(agent, Gateway):
            raise Invalid("A sweep needs a model. Give it an Agent that has the gateway's tools.")
        if agent.variant:
            raise Invalid("A variant has its default's tools. Sweep the default, with `model=`.")
        twin = for_testing(agent, model)
        scenario = Scenario(twin, input, principal, messages, results, undo, effects, reset)
        return await sweep(self.stack, scenario)
