"""`Harness`: what the `interlock` fixture gives a test."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any

from pydantic_ai.models import Model

from interlock.agents.agent import Agent
from interlock.client import Client
from interlock.client.starting import Who
from interlock.embedded import Stack
from interlock.plugin import InterlockPlugin
from interlock.testing.serving import for_testing, serving
from interlock.testing.sweep import Scenario, Sweep, sweep


class Harness:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack

    def serve(
        self, *agents: Agent, model: Model | None = None
    ) -> AbstractAsyncContextManager[Client]:
        """Serve agents on an empty journal, with instant backoff and, if given, another model.

        Their sub-agents keep their own models.
        """
        twins = [for_testing(agent, model) for agent in agents]
        return serving(self.stack, lambda url: InterlockPlugin(twins, database_url=url))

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
    ) -> Sweep:
        """Run a scenario once for each point at which something can go wrong.

        `reset()` puts the target back as it was. `effects()` lists what the target has applied
        since, as JSON values that are equal for the same effect: leave out ids and times.
        """
        scenario = Scenario(for_testing(agent, model), input, principal, messages, effects, reset)
        return await sweep(self.stack, scenario)
