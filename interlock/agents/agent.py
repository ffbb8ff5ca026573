"""`Agent`: a model, its tools and its limits. It is data; one fixed workflow runs every agent."""

import hashlib
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic import PydanticUserError, TypeAdapter, create_model

from interlock.agents.hooks import Hook
from interlock.agents.tool import Tool
from interlock.core.errors import DefinitionError
from interlock.core.machine import Terms
from interlock.core.payloads import NAME, Principal
from interlock.core.policy import Duration, Limits, Policy, Retry, check_duration, seconds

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
        conversational: bool = False,
        retry: Retry | None = None,
        timeout: Duration = 300,
        model_settings: "ModelSettings | None" = None,
        deps: Callable[[], Any] | None = None,
    ) -> None:
        self.name = name
        self.model = model
        self.model_settings = model_settings
        self.limits = Limits() if limits is None else limits
        self.conversational = conversational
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
            self.output_schema = self.output_arguments.json_schema()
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

    @property
    def terms(self) -> Terms:
        return Terms(
            agent=self.name,
            conversational=self.conversational,
            max_steps=self.limits.max_steps,
            max_repairs=self.limits.max_repairs,
            parked_for=seconds(self.limits.parked_for),
            model_attempts=self.policy.retry.max_attempts,
            model_timeout=self.policy.timeout,
        )

    @cached_property
    def version(self) -> str:
        """Changes with the model, prompt, limits, schemas, and the source of tools and hooks."""
        parts: list[Any] = [self.model_name, self.limits, self.output_schema]
        hooks: list[Hook | str | None] = [self.instructions]
        for tool in self.tools.values():
            parts += [tool.name, tool.schema, tool.policy, sorted(tool.scopes), tool.once_per]
            hooks += [tool.body, *tool.guards, tool.verifier, tool.reconciler]
        for hook in hooks:
            with suppress(OSError, TypeError):  # no source, as in a REPL
                parts.append(inspect.getsource(hook.function) if isinstance(hook, Hook) else hook)
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]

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
        check_duration("timeout", timeout)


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
