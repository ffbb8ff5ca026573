"""`Agent`: a model, its tools and its limits. It is data; one fixed workflow runs every agent."""

import hashlib
import inspect
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack, overload

from pydantic import PydanticUserError, TypeAdapter, create_model

from interlock.agents import builtin
from interlock.agents.hooks import Hook, add_guard
from interlock.agents.options import Options
from interlock.agents.signature import nodes
from interlock.agents.tool import F, Tool
from interlock.core.budget import Budget, Price
from interlock.core.errors import DefinitionError
from interlock.core.machine import Terms
from interlock.core.payloads import GROUNDED_IN, NAME, OUTPUT_TOOL, READ_TOOL, Principal
from interlock.core.policy import Duration, Limits, Policy, Retry, check_duration, seconds
from interlock.core.sensitive import Paths, marked, unmarked

if TYPE_CHECKING:
    from pydantic_ai.models import Model
    from pydantic_ai.settings import ModelSettings


class Agent:
    """docs/reference.md describes each argument."""

    def __init__(
        self,
        name: str,
        *,
        model: "Model | str",
        fallbacks: "Sequence[Model | str]" = (),
        instructions: str | Callable[..., Any] = "",
        tools: Sequence[Tool[..., Any]] = (),
        input_type: Any = str,
        output_type: Any = str,
        limits: Limits | None = None,
        run_budget: Budget | None = None,
        daily_budget: Budget | None = None,
        price: Price | None = None,
        conversational: bool = False,
        local: bool = False,
        stream: bool = False,
        retry: Retry | None = None,
        timeout: Duration = 300,
        model_settings: "ModelSettings | None" = None,
        deps: Callable[[], Any] | None = None,
    ) -> None:
        self.name = name
        self.origin = self  # what tests serve are copies
        self.model = model
        self.fallbacks = fallbacks
        self.input_type = input_type
        self.model_settings = model_settings
        self.limits = Limits() if limits is None else limits
        given = {"run_budget": run_budget, "daily_budget": daily_budget}
        self.budgets = {kind: budget for kind, budget in given.items() if budget is not None}
        self.price = price
        self.guards: list[Hook] = []
        self.conversational = conversational
        self.local = local
        self.stream = stream
        self.deps = deps
        self.typed_output = output_type is not str
        retry = Retry() if retry is None else retry
        try:
            self._check(retry, timeout)
            self.tools = _by_name(tools)
            if self.tools:
                self.tools[READ_TOOL] = builtin.reader(self.tools, self.limits.max_result_chars)
            self.instructions = (
                instructions
                if isinstance(instructions, str)
                else Hook.of(instructions, ["ctx"], "instructions")
            )
            self.input = TypeAdapter[Any](input_type)
            self.output = TypeAdapter[Any](output_type)
            # A tool takes an object, so any other output travels in a field of one.
            self.wraps_output = self.output.json_schema().get("type") != "object"
            self.output_arguments = (
                TypeAdapter(create_model("Result", response=(output_type, ...)))
                if self.wraps_output
                else self.output
            )
            self.output_schema = unmarked(self.output_arguments.json_schema())
            self._check_grounds()
            if stream and self.sensitive:
                raise DefinitionError(
                    "text cannot be masked while it is streamed. Remove stream, or Sensitive."
                )
        except DefinitionError as error:
            raise DefinitionError(f"Agent `{name}`: {error}") from None
        except PydanticUserError as error:
            raise DefinitionError(
                f"Agent `{name}`: input_type and output_type must be types that pydantic can turn "
                f"into JSON. {error.message.splitlines()[0]}"
            ) from None
        self.model_name = _name(model)
        self.policy = Policy(
            dependency=f"model:{self.model_name}",
            effect="read",
            retry=retry,
            timeout=seconds(timeout),
        )

    def __repr__(self) -> str:
        return f"<agent {self.name}>"

    @overload
    def guard(self, function: F, /) -> F: ...
    @overload
    def guard(self, /, *, shadow: bool) -> Callable[[F], F]: ...
    def guard(self, function: Any = None, /, *, shadow: bool = False) -> Any:
        """Add a rule for every tool. It may take `ctx`, `tool`, `effect` and `arguments`."""
        offered, role = ("ctx", "tool", "effect", "arguments"), f"The guard of agent `{self.name}`"
        return add_guard(self.guards, function, shadow, lambda rule: Hook.of(rule, offered, role))

    def as_tool(
        self, description: str, *, grants: Sequence[str] | None = None, **options: Unpack[Options]
    ) -> Tool[..., Any]:
        """A tool that runs this agent, with those of its parent's scopes that `grants` lists."""
        return builtin.delegation(self, description, grants, options)

    @property
    def children(self) -> list["Agent"]:
        return [tool.delegate for tool in self.tools.values() if tool.delegate]

    @property
    def policies(self) -> list[Policy]:
        """Of its model and of each fallback. Two of one name still have a breaker each."""
        found = [self.policy]
        for place, model in enumerate(self.fallbacks, 2):
            name = f"model:{_name(model)}"
            taken = any(policy.dependency == name for policy in found)
            found.append(replace(self.policy, dependency=f"{name}#{place}" if taken else name))
        return found

    @cached_property
    def sensitive(self) -> Paths:
        places = {"input": self.input, f"output of {OUTPUT_TOOL}": self.output}
        for name, tool in self.tools.items():
            returns = tool.delegate.output if tool.delegate else tool.returns
            places |= {f"arguments of {name}": tool.arguments, f"result of {name}": returns}
        return {place: paths for place, each in places.items() if (paths := marked(each))}

    @property
    def terms(self) -> Terms:
        return Terms(
            agent=self.name,
            conversational=self.conversational,
            local=self.local,
            stream=self.stream,
            max_steps=self.limits.max_steps,
            max_repairs=self.limits.max_repairs,
            max_stalls=self.limits.max_stalls,
            parked_for=seconds(self.limits.parked_for),
            model_attempts=self.policy.retry.max_attempts,
            model_timeout=self.policy.timeout,
        )

    @cached_property
    def version(self) -> str:
        """Changes with the model, prompt, limits, schemas, and the source of tools and hooks."""
        parts: list[Any] = [self.model_name, self.limits, self.budgets, self.output_schema]
        parts += map(_name, self.fallbacks)
        hooks: list[Hook | str | None] = [self.instructions, *self.guards]
        for tool in self.tools.values():
            parts += [tool.name, tool.schema, tool.policy, sorted(tool.scopes), tool.once_per]
            parts += [replace(meter.quota, of=meter.name) for meter in tool.meters]
            parts += sorted(_grounds(tool.arguments))
            hooks += [meter.hook for meter in tool.meters]
            hooks += [tool.body, *tool.guards, tool.verifier, tool.reconciler]
        for hook in hooks:
            with suppress(OSError, TypeError):  # no source, as in a REPL
                parts.append(inspect.getsource(hook.function) if isinstance(hook, Hook) else hook)
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]

    def runs_locally(self, tool: Tool[..., Any]) -> bool:
        # Never a write: local activities go on starting after a cancel or a terminate.
        return tool.policy.effect == "read" and (self.local if tool.local is None else tool.local)

    def tools_for(self, principal: Principal, excerpted: bool) -> list[Tool[..., Any]]:
        return [
            tool
            for tool in self.tools.values()
            if tool.scopes <= set(principal.scopes) and (excerpted or tool.name != READ_TOOL)
        ]

    def _check(self, retry: Retry, timeout: Duration) -> None:
        if not isinstance(self.name, str) or not NAME.fullmatch(self.name):
            raise DefinitionError("a name is 1 to 64 letters, digits, _ or -.")
        if isinstance(self.fallbacks, str) or not isinstance(self.fallbacks, Sequence):
            raise DefinitionError('fallbacks must be a list, as in fallbacks=["provider:name"].')
        for model in (self.model, *self.fallbacks):
            if not isinstance(model, str) and not hasattr(model, "model_id"):
                raise DefinitionError('model must be a Pydantic AI model or "provider:name".')
            if hasattr(model, "models"):
                raise DefinitionError(
                    "a FallbackModel switches on bad requests too, and hides its attempts from "
                    "the journal. Use model=FIRST, fallbacks=[SECOND]."
                )
        if not isinstance(self.limits, Limits):
            raise DefinitionError("limits must be a Limits, as in limits=Limits(max_steps=10).")
        if not isinstance(retry, Retry):
            raise DefinitionError("retry must be a Retry, as in retry=Retry(max_attempts=3).")
        if retry.max_attempts <= len(self.fallbacks):
            raise DefinitionError("retry.max_attempts is too low for every fallback to be tried.")
        if self.deps is not None and not callable(self.deps):
            raise DefinitionError("deps must be a function that each worker calls once.")
        for kind, budget in self.budgets.items():
            if not isinstance(budget, Budget):
                raise DefinitionError(f"{kind} must be a Budget, as in Budget(tokens=100_000).")
        if not isinstance(self.price, Price | None):
            raise DefinitionError("price must be a Price, as in Price(input=2.5, output=10).")
        check_duration("timeout", timeout)

    def _check_grounds(self) -> None:
        for adapter in (self.output, *(tool.arguments for tool in self.tools.values())):
            if missing := _grounds(adapter) - self.tools.keys():
                raise DefinitionError(
                    f"GroundedIn names `{min(missing)}`, which is not one of its tools. Add it."
                )


def family(agents: Iterable[Agent]) -> dict[str, Agent]:
    """These agents and all their sub-agents, by name."""
    found: dict[str, Agent] = {}
    waiting = deque(agents)
    while waiting:
        agent = waiting.popleft()
        if not isinstance(agent, Agent):
            raise DefinitionError(f"InterlockPlugin takes a list of agents, not {agent!r}.")
        if found.setdefault(agent.name, agent).origin is not agent.origin:
            raise DefinitionError(f"Two agents are called `{agent.name}`. Rename one.")
        waiting += agent.children
    return found


def _name(model: "Model | str") -> str:
    return model if isinstance(model, str) else model.model_id


def _grounds(adapter: TypeAdapter[Any]) -> set[str]:
    return {name for node in nodes(adapter.core_schema) for name in node.get(GROUNDED_IN, ())}


def _by_name(tools: Sequence[Tool[..., Any]]) -> dict[str, Tool[..., Any]]:
    if not isinstance(tools, Sequence):
        raise DefinitionError("tools must be a list, as in tools=[refund].")
    found: dict[str, Tool[..., Any]] = {}
    for tool in tools:
        if not isinstance(tool, Tool):
            name = getattr(tool, "__name__", tool)
            raise DefinitionError(f"`{name}` is not a tool. Decorate it with @tool.")
        if tool.name == READ_TOOL:
            raise DefinitionError(f"the name `{READ_TOOL}` is taken. Use @tool(name=...).")
        if tool.name in found:
            raise DefinitionError(f"two tools are called `{tool.name}`. Use @tool(name=...).")
        if tool.policy.resend_after is not None and not tool.reconciler:
            raise DefinitionError(
                f"`{tool.name}` sets resend_after, which needs a @{tool.name}.reconcile hook "
                "defined before the agent."
            )
        found[tool.name] = tool
    return found
