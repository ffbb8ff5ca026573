"""`Agent`: a model, its tools and its limits. It is data; one fixed workflow runs every agent."""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

from pydantic import PydanticUserError, TypeAdapter, create_model

from interlock.agents.hooks import Hook, add_guard
from interlock.agents.tool import F, Tool, nodes
from interlock.core.budget import Budget, Price
from interlock.core.errors import DefinitionError
from interlock.core.machine import Terms
from interlock.core.payloads import GROUNDED_IN, NAME, OUTPUT_TOOL, Principal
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
        retry: Retry | None = None,
        timeout: Duration = 300,
        model_settings: "ModelSettings | None" = None,
        deps: Callable[[], Any] | None = None,
    ) -> None:
        self.name = name
        self.model = model
        self.model_settings = model_settings
        self.limits = Limits() if limits is None else limits
        given = {"run_budget": run_budget, "daily_budget": daily_budget}
        self.budgets = {kind: budget for kind, budget in given.items() if budget is not None}
        self.price = price
        self.guards: list[Hook] = []
        self.conversational = conversational
        self.local = local
        self.deps = deps
        self.typed_output = output_type is not str
        retry = Retry() if retry is None else retry
        try:
            self._check(retry, timeout)
            self.tools = _by_name(tools)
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
        except DefinitionError as error:
            raise DefinitionError(f"Agent `{name}`: {error}") from None
        except PydanticUserError as error:
            raise DefinitionError(
                f"Agent `{name}`: input_type and output_type must be types that pydantic can turn "
                f"into JSON. {error.message.splitlines()[0]}"
            ) from None
        self.model_name = model if isinstance(model, str) else model.model_id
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
        return add_guard(self.guards, function, shadow, offered, role)

    @cached_property
    def sensitive(self) -> Paths:
        places = {"input": self.input, f"output of {OUTPUT_TOOL}": self.output}
        for name, tool in self.tools.items():
            places |= {f"arguments of {name}": tool.arguments, f"result of {name}": tool.returns}
        return {place: paths for place, each in places.items() if (paths := marked(each))}

    @property
    def terms(self) -> Terms:
        return Terms(
            agent=self.name,
            conversational=self.conversational,
            local=self.local,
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

    def tools_for(self, principal: Principal) -> list[Tool[..., Any]]:
        return [tool for tool in self.tools.values() if tool.scopes <= set(principal.scopes)]

    def _check(self, retry: Retry, timeout: Duration) -> None:
        if not isinstance(self.name, str) or not NAME.fullmatch(self.name):
            raise DefinitionError("a name is 1 to 64 letters, digits, _ or -.")
        if not isinstance(self.model, str) and not hasattr(self.model, "model_id"):
            raise DefinitionError('model must be a Pydantic AI model or "provider:name".')
        if not isinstance(self.limits, Limits):
            raise DefinitionError("limits must be a Limits, as in limits=Limits(max_steps=10).")
        if not isinstance(retry, Retry):
            raise DefinitionError("retry must be a Retry, as in retry=Retry(max_attempts=3).")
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
        if tool.name in found:
            raise DefinitionError(f"two tools are called `{tool.name}`. Use @tool(name=...).")
        if tool.policy.resend_after is not None and not tool.reconciler:
            raise DefinitionError(
                f"`{tool.name}` sets resend_after, which needs a @{tool.name}.reconcile hook "
                "defined before the agent."
            )
        found[tool.name] = tool
    return found
