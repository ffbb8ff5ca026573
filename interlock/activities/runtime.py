"""What one worker's activities share."""

import asyncio
import inspect
import logging
from collections.abc import Callable, Coroutine, Mapping
from contextlib import AbstractAsyncContextManager, AbstractContextManager, AsyncExitStack
from datetime import datetime
from typing import Any, TypeVar

from pydantic_ai.models import Model
from temporalio import activity
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.service import RPCError, RPCStatusCode

from interlock.activities import listing
from interlock.activities.faults import Later, Park, summary
from interlock.activities.webhook import Webhook
from interlock.agents import model, pricing
from interlock.agents.agent import Agent, family
from interlock.agents.context import ToolContext
from interlock.agents.tool import Tool
from interlock.core.budget import Budget
from interlock.core.errors import InterlockError
from interlock.core.machine import Reason
from interlock.core.payloads import READ_TOOL, Cue, SearchAttribute
from interlock.core.policy import Policy
from interlock.core.text import clean, dumps
from interlock.journal import registry
from interlock.journal.calls import Call
from interlock.journal.database import Journal
from interlock.journal.memory import Memories, Memory
from interlock.journal.run import Run

T = TypeVar("T")

log = logging.getLogger("interlock")


def run_id() -> str:
    return activity.info().workflow_id or ""


class Runtime:
    journal: Journal
    webhook: Webhook | None
    installation: str
    namespace_id: str

    def __init__(self, agents: Mapping[str, Agent], client: Client, task_queue: str) -> None:
        self.agents = agents
        self.client = client
        self.task_queue = task_queue
        self.memories = Memories()
        # By agent and dependency: its model, then its fallbacks.
        self.routes: dict[str, dict[str, tuple[Policy, Model]]] = {}
        self.searchable: tuple[str, ...] = ()
        self._deps: dict[Callable[[], Any] | None, Any] = {None: None}
        self._background: set[asyncio.Task[Any]] = set()

    async def open(self, stack: AsyncExitStack, journal: Journal, webhook: Webhook | None) -> None:
        self.journal, self.webhook = journal, webhook
        self.installation = await journal.transact(registry.installation_id)
        request = DescribeNamespaceRequest(namespace=self.client.namespace)
        described = await self.client.workflow_service.describe_namespace(request, retry=True)
        self.namespace_id = described.namespace_info.id
        for agent in self.agents.values():
            models = [
                await stack.enter_async_context(model.resolve(agent, each))
                for each in (agent.model, *agent.fallbacks)
            ]
            routes = zip(agent.policies, models, strict=True)
            self.routes[agent.name] = {route[0].dependency: route for route in routes}
            if agent.deps is not None and agent.deps not in self._deps:
                self._deps[agent.deps] = await open_deps(stack, agent.name, agent.deps)
            await listing.bind(stack, agent, self._deps[agent.deps], models[0])
        for payer in self.agents.values():
            for name, agent in family([payer]).items():
                for _, each in self.routes[name].values():
                    pricing.check(agent, each, payer.budgets.values())
        self.searchable = tuple(
            [name.value for name in SearchAttribute if await self._registered(name)]
        )
        stack.push_async_callback(self._drain)
        await self.register()

    async def _registered(self, attribute: str) -> bool:
        # By a query, because Temporal Cloud does not let a worker list search attributes.
        try:
            await self.client.count_workflows(f"{attribute} = ''")
        except RPCError as error:
            if error.status not in (
                RPCStatusCode.INVALID_ARGUMENT,
                RPCStatusCode.PERMISSION_DENIED,
            ):
                raise
            return False
        return True

    async def register(self) -> None:
        served = [
            (agent.name, agent.version, [name for name in agent.tools if name != READ_TOOL])
            for agent in self.agents.values()
        ]
        await self.journal.transact(lambda db: registry.register(db, self.task_queue, served))

    async def at(self, cue: Cue, work: Callable[[Run], T]) -> T:
        return await self.journal.at(run_id(), cue, work)

    async def look(self, cue: Cue, work: Callable[[Run], T]) -> T:
        return await self.journal.look(run_id(), cue, work)

    def agent(self, run: Run) -> Agent:
        agent = self._named(run, run.state.terms.agent)
        run.mask.mark(agent.sensitive)
        return agent

    def _named(self, run: Run, name: str) -> Agent:
        if name in self.agents:
            return self.agents[name]
        if registry.served(run.db, self.task_queue, name):
            raise Later("AgentElsewhere", f"Another worker serves the agent {name}.")
        raise Park(Reason.DEFINITION_CHANGED, f"No worker serves the agent {name} any more.")

    def budgets(self, run: Run) -> dict[str, Budget]:
        """Its agent's, and those of every agent that it works for."""
        found = dict(self.agent(run).budgets)
        for _, name in run.row.ancestors or ():
            found |= {f"{kind} of {name}": b for kind, b in self._named(run, name).budgets.items()}
        return found

    def find_tool(self, run: Run, call: Call) -> Tool[..., Any] | None:
        agent = self.agent(run)
        tool = agent.tools.get(call.tool)
        if tool is None and registry.served(run.db, self.task_queue, agent.name, call.tool):
            raise Later("ToolElsewhere", f"Another worker has the tool {call.tool}.")
        return tool

    def tool(self, run: Run, call: Call) -> Tool[..., Any]:
        """The tool of a call that has passed the guardrail."""
        if tool := self.find_tool(run, call):
            return tool
        raise Park(Reason.DEFINITION_CHANGED, f"The agent has no tool {call.tool} any more.", call)

    def context(self, run: Run, memory: Memory, key: str, attempt: int = 1) -> ToolContext:
        agent = self.agents[run.state.terms.agent]
        return context(agent, self._deps[agent.deps], run, memory, key, attempt, run.now)

    def in_background(self, work: Coroutine[Any, Any, Any]) -> None:
        """For an outcome that has to be saved after its activity is gone."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: "asyncio.Task[Any]") -> None:
        self._background.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, Later):
            log.error("A late outcome was not saved: %s", summary(error))

    async def _drain(self) -> None:
        if self._background:
            await asyncio.wait(self._background, timeout=5)
        for task in self._background:
            task.cancel()


def context(
    agent: Agent, deps: Any, run: Run, memory: Memory, key: str, attempt: int, now: datetime
) -> ToolContext:
    return ToolContext(
        idempotency_key=key,
        workflow_id=run.id,
        attempt=attempt,
        principal=run.principal,
        deps=deps,
        _input=lambda: agent.input.validate_json(dumps(clean(memory.input))),
        _said=lambda: memory.said,
        _facts=memory.facts,
        _now=now,
        _root=run.root,
    )


async def open_deps(stack: AsyncExitStack, agent: str, factory: Callable[[], Any]) -> Any:
    try:
        made = factory()
        if isinstance(made, AbstractAsyncContextManager):
            return await stack.enter_async_context(made)
        if isinstance(made, AbstractContextManager):
            return stack.enter_context(made)
        if inspect.isasyncgen(made) or inspect.isgenerator(made):
            raise TypeError("it yields, so decorate it with contextlib's (async)contextmanager")
        return await made if inspect.isawaitable(made) else made
    except Exception as error:
        raise InterlockError(f"Cannot open the deps of agent `{agent}`: {summary(error)}") from None
