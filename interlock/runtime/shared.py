"""What one worker's activities share."""

import asyncio
import json
import logging
from collections import OrderedDict
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from functools import partial
from typing import Any, TypeVar

from pydantic_ai.models import Model
from temporalio import activity
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.service import RPCError, RPCStatusCode

from interlock.agents import dependencies
from interlock.agents.agent import Agent
from interlock.agents.dependencies import open_deps
from interlock.agents.failures.attempt_errors import summary
from interlock.agents.models import pricing, request
from interlock.agents.registry import AgentRegistry
from interlock.agents.schemas import schemas_of
from interlock.agents.tools.context import ToolContext
from interlock.agents.tools.sources import Listed
from interlock.agents.tools.tool import Tool
from interlock.agents.undoing import undoing
from interlock.contracts.calls import Call
from interlock.contracts.dry_runs import CEILING
from interlock.contracts.machine import Reason
from interlock.contracts.payloads import ExpectedPosition, SearchAttribute
from interlock.core.budget import Budget
from interlock.core.history import RunHistory
from interlock.core.interruptions import Park, RetryActivity
from interlock.core.policy import Policy
from interlock.guardrails.rules import context_for
from interlock.isolation.event_loop import EventLoop
from interlock.isolation.shared_lock import SharedLock
from interlock.isolation.watchdog import Watchdog
from interlock.journal.database import Journal
from interlock.journal.history_cache import HistoryCache
from interlock.journal.stores import registry
from interlock.journal.tables import Connection
from interlock.journal.transaction import RunTransaction
from interlock.masking.redaction import redact
from interlock.runtime import tool_versions
from interlock.runtime.webhook import Webhook
from interlock.text import clean
from interlock.values.core_schemas import is_inert

T = TypeVar("T")

log = logging.getLogger("interlock")


def run_id() -> str:
    return activity.info().workflow_id or ""


class Runtime:
    journal: Journal
    histories: HistoryCache
    webhook: Webhook | None = None
    approval_webhook: Webhook | None = None
    console_url: str | None = None
    installation: str
    namespace_id: str
    watchdog: Watchdog
    release: str | None = None  # for agents that name none
    # On the worker of an evaluation: the variant that it tries, and what all its runs may use.
    evaluated_variant: str | None = None
    ceiling: Budget | None = None

    def __init__(self, agents: AgentRegistry, client: Client, task_queue: str) -> None:
        self.agents = agents
        self.client = client
        self.task_queue = task_queue
        # By agent and variant, and then by dependency: its model, then its fallbacks.
        self._routes: dict[tuple[str, str | None], dict[str, tuple[Policy, Model]]] = {}
        self.searchable: tuple[str, ...] = ()
        self.validates_inputs = not is_inert([agent.input.core_schema for agent in agents.values()])
        self.begun: OrderedDict[str, int] = OrderedDict()  # run id -> the latest position run here
        self.crash_lock = SharedLock()  # of the phases that may follow a crash
        self._described: set[tuple[str, str]] = set()  # agents and versions
        self._own_models: set[int] = set()  # by id
        self._deps: dict[Callable[[], Any] | None, Any] = {None: None}
        self._background: set[asyncio.Task[Any]] = set()

    async def open(self, stack: AsyncExitStack, journal: Journal) -> None:
        self.journal, self.watchdog = journal, Watchdog.current()
        self.histories = journal.histories
        self.installation = await journal.transact(registry.installation_id)
        namespace = DescribeNamespaceRequest(namespace=self.client.namespace)
        described = await self.client.workflow_service.describe_namespace(namespace, retry=True)
        self.namespace_id = described.namespace_info.id
        for agent in self.agents.with_variants:
            routes = self._routes[agent.name, agent.variant] = {}
            for policy, given in zip(agent.policies, agent.models, strict=True):
                resolved = request.resolve(agent, given)
                routes[policy.dependency] = policy, resolved
                if isinstance(given, str) or getattr(given, "holds_no_client", False):
                    self._own_models.add(id(await stack.enter_async_context(resolved)))
        await stack.enter_async_context(self.watchdog.app.holding(self._open_app))
        self.agents.forget_versions()  # checking a variant asks for them before tools are listed
        self._check_prices()
        self.searchable = tuple(
            [name.value for name in SearchAttribute if await self._registered(name)]
        )
        stack.push_async_callback(self._drain)

    def routes(self, agent: Agent) -> dict[str, tuple[Policy, Model]]:
        return self._routes[agent.name, agent.variant]

    def _check_prices(self) -> None:
        for payer in self.agents.values():
            family = AgentRegistry([payer])
            budgets = [*payer.budgets.values(), *filter(None, [self.ceiling])]
            for agent in (each for each in self.agents.with_variants if each.name in family):
                for _, model in self.routes(agent).values():
                    pricing.check(agent, model, budgets)

    async def _open_app(self, stack: AsyncExitStack) -> None:
        """Open what the app has made, on the event loop that its tools will use it from."""
        for agent in self.agents.with_variants:
            for _, each in self.routes(agent).values():
                if id(each) not in self._own_models:
                    await stack.enter_async_context(each)
        for agent in self.agents.values():
            if agent.deps is not None and agent.deps not in self._deps:
                self._deps[agent.deps] = await open_deps(stack, agent.name, agent.deps)
            if any(isinstance(tool, Listed) for tool in agent.tools.values()):
                its_model = None
                if agent.models:
                    its_model = await stack.enter_async_context(request.resolve(agent, agent.model))
                await dependencies.list_tools(stack, agent, self._deps[agent.deps], its_model)

    def loop_of(self, model: Model) -> EventLoop:
        """A model that the app made may share its client with tools, so it runs where they do."""
        return self.watchdog.worker if id(model) in self._own_models else self.watchdog.app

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
            registry.Served(x.name, x.version, x.variant, tool_versions.definitions(x))
            for x in self.agents.with_variants
        ]
        await self.journal.transact(lambda db: registry.register(db, self.task_queue, served))
        for agent in self.agents.with_variants:
            if (key := (agent.name, agent.version)) not in self._described:
                both = json.dumps([agent.description, schemas_of(agent)])
                kept, schemas = json.loads(both, object_hook=_redacted)
                tools = undoing(agent).tools | agent.tools
                targets = {name: tool.policy.dependency for name, tool in tools.items()}
                describe = partial(registry.describe, of=key, as_=kept, schemas=schemas)
                if await self.journal.transact(partial(describe, targets=targets)):
                    self._described.add(key)

    async def update_at(self, expected: ExpectedPosition, work: Callable[[RunTransaction], T]) -> T:
        return await self.journal.update_at(run_id(), expected, work)

    async def read_at(self, expected: ExpectedPosition, work: Callable[[RunTransaction], T]) -> T:
        return await self.journal.read_at(run_id(), expected, work)

    def agent(self, run: RunTransaction) -> Agent:
        agent = self.agents.for_run(run.state.config) or self._named(run, run.state.config.agent)
        if (variant := run.state.config.variant) and not agent.variant:
            self.leave_to_its_workers(run.lock(), agent.name, variant)
            # It was removed from the app, which changes an open run's prompt as any deploy does.
            run.note(config=run.state.config.model_copy(update={"variant": ""}))
        run.mask.mark(agent.sensitive)
        return agent

    def leave_to_its_workers(self, db: Connection, agent: str, variant: str) -> None:
        """Raises RetryActivity if another worker has this variant."""
        if registry.serves_variant(db, self.task_queue, agent, variant):
            raise RetryActivity("VariantElsewhere", f"Another worker has the variant {variant}.")

    def _named(self, run: RunTransaction, name: str) -> Agent:
        if name in self.agents:
            return self.agents[name]
        if registry.served(run.lock(), self.task_queue, name):
            raise RetryActivity("AgentElsewhere", f"Another worker serves the agent {name}.")
        raise Park(
            Reason.DEFINITION_CHANGED,
            f"No worker serves the agent {name} any more. Deploy it again, then retry the run.",
        )

    def budgets(self, run: RunTransaction) -> dict[str, Budget]:
        """Its agent's, and those of every agent that it works for."""
        found = dict(self.agent(run).budgets)
        for _, name in run.row.ancestors or ():
            found |= {f"{kind} of {name}": b for kind, b in self._named(run, name).budgets.items()}
        return found | ({CEILING: self.ceiling} if self.ceiling else {})

    def find_tool(self, run: RunTransaction, call: Call) -> Tool[..., Any] | None:
        agent = self.agent(run)
        tool = agent.tools.get(call.tool)
        if tool is None and registry.served(run.lock(), self.task_queue, agent.name, call.tool):
            raise RetryActivity("ToolElsewhere", f"Another worker has the tool {call.tool}.")
        return tool

    def tool(self, run: RunTransaction, call: Call) -> Tool[..., Any]:
        """The tool of a call that has passed the guardrail."""
        if tool := self.find_tool(run, call):
            return tool
        raise Park(
            Reason.DEFINITION_CHANGED,
            f"The agent has no tool {call.tool} any more. Deploy it again, then retry the run.",
            call,
        )

    def context(
        self, run: RunTransaction, history: RunHistory, call: Call | None = None, attempt: int = 1
    ) -> ToolContext:
        agent = self.agent(run)
        # The target knows a recalled write only by the key that it was made with.
        key = (call.repeat_of or call.key) if call else run.row.idempotency_key
        proposed_at = call.proposed_at if call else None
        deps = self._deps[agent.deps]
        return context_for(agent, deps, run, history, key or "", attempt, run.now, proposed_at)

    def in_background(self, work: Coroutine[Any, Any, Any]) -> "asyncio.Task[Any]":
        """For an outcome that has to be saved after its activity is gone."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: "asyncio.Task[Any]") -> None:
        self._background.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, RetryActivity):
            log.error("A late outcome was not saved: %s", summary(error))

    async def _drain(self) -> None:
        if self._background:
            await asyncio.wait(self._background, timeout=5)
        for task in self._background:
            task.cancel()


def _redacted(fields: dict[str, Any]) -> Any:
    return clean({name: redact(v) if isinstance(v, str) else v for name, v in fields.items()})
