"""`Agent`: a model, its tools and its limits. It is data; one fixed workflow runs every agent."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Unpack, cast, overload

from pydantic import PydanticUserError, TypeAdapter, create_model

from interlock.agents import app_source, output, versions
from interlock.agents.hooks import Hook, add_guard
from interlock.agents.tools import read_more
from interlock.agents.tools.options import Options
from interlock.agents.tools.sub_agent import SubAgentTool
from interlock.agents.tools.tool import F, Tool
from interlock.contracts.machine import RunConfig
from interlock.contracts.payloads import (
    GROUNDED_IN,
    MAX_ANCESTORS,
    NAME,
    OUTPUT_TOOL,
    READ_TOOL,
    Principal,
)
from interlock.contracts.rollouts import DEFAULT
from interlock.core.budget import Budget, Price
from interlock.core.policy import (
    Duration,
    Limits,
    Policy,
    Retry,
    check_count,
    check_duration,
    seconds,
)
from interlock.errors import DefinitionError
from interlock.masking.mask import Paths, marked, places, unmarked
from interlock.values.core_schemas import nodes

if TYPE_CHECKING:
    from pydantic_ai.models import Model
    from pydantic_ai.settings import ModelSettings


@dataclass(frozen=True)
class Choice:
    """What `customize` has chosen among an agent's parts. The default is all of them."""

    models: tuple[int, ...] = ()  # their places
    tools: frozenset[str] | None = None
    servers: Mapping[Any, Any] = field(default_factory=dict)


class _Default(int):
    """A parameter's default, which can be told from the same number when that is given."""


_TIMEOUT = _Default(300)


class Agent:
    """A model, the tools that it may call, and the limits of its runs.

    Args:
        name: The name by which runs are started. It is 1 to 64 letters, digits, `_` or `-`.
        model: A Pydantic AI model, or its name as `"provider:name"`. The extras `openai` and
            `anthropic` install those providers' SDKs. Only a variant may leave it out.
        fallbacks: The models to try when `model` has a transient error or times out.
        instructions: The model's instructions, as text or as a function that returns text. A
            function may take `ctx`, and is called for each step.
        tools: The tools that the model may call. Each comes from `@tool`, `MCPServer.tool`,
            `Toolset.tool` or another agent's `as_tool`.
        input_type: The type of a run's input, which can be any type that Pydantic can validate.
            Unknown fields of an input are dropped, unless its model forbids them.
        output_type: The type of a run's output, which can be any type that Pydantic can validate.
        limits: The limits of each run. The default is `Limits()`.
        run_budget: What the model calls of one run may use.
        daily_budget: What the model calls of one tenant's runs may use in a UTC day.
        price: What the model costs. A budget with a `cost` needs it if Pydantic AI does not know
            the model's price.
        conversational: Whether a run waits for another message after each output.
        local: Whether model calls and reads run in the local lane, which is faster. There they are
            Temporal local activities, which stay on the worker that has the run.
        stream: Whether the model's text can be read while it is being written.
        retry: How a model call that fails is tried again. The default is `Retry()`.
        timeout: How long each attempt at a model call may take.
        model_settings: Pydantic AI's settings for the model. The SDK's `max_retries` is always 0,
            because Interlock makes the attempts itself.
        deps: A function that each worker calls once. Tools and hooks get its result as `ctx.deps`.
        release: Your name for this deploy, such as a git commit, which the journal records with
            each verdict. The default is the setting `INTERLOCK_RELEASE`.
        undo_on_failure: Whether the writes of a run that fails or is aborted are undone.
        credentials: A function that returns the credentials of a run's user, which a tool gets as
            `ctx.credentials`. It may take `ctx` and `tool` (the name), is called before each
            attempt, and may raise `NeedsAuthorization`. What it returns is never stored.
        customize: A function that takes a run's principal, and returns a `Customization` or `None`.
        variant: A name that makes this a variant of the agent with the same `name`, with a prompt
            or a model of its own. It has that agent's tools, guards and limits, and gets the share
            of new runs that a rollout gives it.
    """

    _kind = "Agent"
    choice = Choice()
    default: "Agent | None" = None  # of the copy that serves a variant

    def __init__(
        self,
        name: str,
        *,
        model: "Model | str | None" = None,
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
        timeout: Duration = _TIMEOUT,
        model_settings: "ModelSettings | None" = None,
        deps: Callable[[], Any] | None = None,
        release: str | None = None,
        undo_on_failure: bool = False,
        credentials: Callable[..., Any] | None = None,
        customize: Callable[[Principal], Any] | None = None,
        variant: str | None = None,
    ) -> None:
        self.name = name
        self.variant = variant
        self.release = release
        self._made_in = app_source.callers()
        self.origin = self  # what tests serve are copies
        self.stands_for: Agent | None = None  # of a copy that serves an undo or one principal
        self.undo_on_failure = undo_on_failure
        self.model = "" if model is None else model
        left_out = {"tools": tools == (), "fallbacks": fallbacks == (), "retry": retry is None}
        left_out["timeout"] = timeout is _TIMEOUT
        self._left_out = {name for name in left_out if left_out[name]}  # to a variant's default
        self.fallbacks = fallbacks
        self.input_type = input_type
        self.model_settings = model_settings
        self.limits = Limits() if limits is None else limits
        given = {"run_budget": run_budget, "daily_budget": daily_budget}
        self.budgets = {kind: budget for kind, budget in given.items() if budget is not None}
        self.price = price
        self.guards: list[Hook] = []
        self.verifiers: list[Hook] = []
        self.conversational = conversational
        self.local = local
        self.stream = stream
        self.deps = deps
        self.customize = customize
        self.typed_output = output_type is not str
        retry = Retry() if retry is None else retry
        self._given: dict[str, Any] = {"retry": retry, "timeout": timeout}
        try:
            if model is None and variant is None:
                raise DefinitionError('it needs a model: a Pydantic AI model or "provider:name".')
            self._check(retry, timeout)
            self.tools = _by_name(tools)
            if self.tools:
                self.tools[READ_TOOL] = read_more.reader(self.tools, self.limits.max_result_chars)
            self.instructions = (
                instructions
                if isinstance(instructions, str)
                else Hook.of(instructions, ["ctx"], "instructions")
            )
            self.credentials = (
                None
                if credentials is None
                else Hook.of(credentials, ["ctx", "tool"], "credentials")
            )
            self.input = TypeAdapter[Any](input_type)
            self.input.rebuild()  # SDKs defer the building of their models
            output_type, self.output_format = output.unwrap(output_type)
            self.output = TypeAdapter[Any](output_type)
            # A tool takes an object, so any other output travels in a field of one.
            self.wraps_output = self.output.json_schema().get("type") != "object"
            self.output_arguments = (
                TypeAdapter(create_model("Result", response=(output_type, ...)))
                if self.wraps_output
                else self.output
            )
            self.output_schema = unmarked(self.output_arguments.json_schema())
            if not variant:  # whose tools may be left to the default
                self._check_grounds()
        except DefinitionError as error:
            raise DefinitionError(f"{self._kind} `{name}`: {error}") from None
        except PydanticUserError as error:
            raise DefinitionError(
                f"Agent `{name}`: input_type and output_type must be types that pydantic can turn "
                f"into JSON. {error.message.splitlines()[0]}"
            ) from None
        self.model_name = name_of_model(self.model)
        self.policy = self._policy(retry, timeout)

    def _policy(self, retry: Retry, timeout: Duration) -> Policy:
        return Policy(
            dependency=f"model:{self.model_name}",
            effect="read",
            retry=retry,
            timeout=seconds(timeout),
        )

    def __repr__(self) -> str:
        return f"<{self._kind.lower()} {self.name}>"

    @overload
    def guard(self, function: F, /) -> F: ...
    @overload
    def guard(self, /, *, shadow: bool) -> Callable[[F], F]: ...
    def guard(self, function: Any = None, /, *, shadow: bool = False) -> Any:
        """Add a guard that checks the calls of every tool, before the tool's own guards do.

        The function may take `ctx`, `tool` (the name), `effect` and `arguments` (a dict). It
        returns `Denial | Ask | Hold | None`. With `shadow=True`, what it returns is recorded and
        stops nothing.
        """
        offered, role = ("ctx", "tool", "effect", "arguments"), f"The guard of agent `{self.name}`"
        return add_guard(self.guards, function, shadow, lambda rule: Hook.of(rule, offered, role))

    def verify(self, function: F) -> F:
        """Add a hook that checks the model's answer before the run gives it.

        The function may take `ctx` and `output`. It returns `deny(...)` to make the model answer
        again, or `None` to accept the answer.
        """
        role = f"The verify hook of agent `{self.name}`"
        return cast(F, add_guard(self.verifiers, function, False, partial(_of_output, role=role)))

    def as_tool(
        self,
        description: str,
        *,
        grants: Sequence[str] | None = None,
        parallel: int = 1,
        **options: Unpack[Options],
    ) -> Tool[..., Any]:
        """Return a tool with which another agent runs this one as a sub-agent.

        Args:
            description: What the other agent's model is told about the tool.
            grants: The scopes that the sub-agent's run gets, if its parent run has them. By default
                it gets all of its parent's scopes.
            parallel: How many calls of this tool may run at once, if they follow each other in one
                reply. The most is 100.
            options: Any of `name`, `scopes`, `once_per` and `repeatable`, as `@tool` takes them.
        """
        check_count("parallel", parallel, 100)
        if unknown := options.keys() - {"name", "scopes", "once_per", "repeatable"}:
            raise DefinitionError(
                f"as_tool has no option `{min(unknown)}`. "
                "The options are: name, scopes, grants, parallel, once_per, repeatable."
            )
        if self.conversational:
            raise DefinitionError(
                f"Agent `{self.name}` is conversational, so it cannot be a tool. Remove "
                "conversational=True, or define a second agent without it."
            )
        if self.variant:
            raise DefinitionError(
                f"`{self.variant}` is a variant, so it cannot be a tool. Use the default agent "
                f"`{self.name}`, and a rollout will choose among its variants."
            )
        if self._depth >= MAX_ANCESTORS:
            raise DefinitionError(
                f"Sub-agents can be nested at most {MAX_ANCESTORS} levels deep. Remove a level."
            )
        reads = all(tool.policy.effect == "read" for tool in self.tools.values())
        # Never "idempotent": another attempt is another run, with keys of its own.
        usual: Options = {"name": self.name, "effect": "read" if reads else "write"}
        output = self.output if self.typed_output else None
        made = SubAgentTool(description, self.input_type, output, grants, usual | options)
        made.agent, made.parallel = self, parallel
        return made

    @property
    def sub_agents(self) -> dict[str, "Agent"]:
        """By the names of their tools."""
        return {name: t.agent for name, t in self.tools.items() if isinstance(t, SubAgentTool)}

    @property
    def _depth(self) -> int:
        return max((1 + each._depth for each in self.sub_agents.values()), default=0)

    @property
    def models(self) -> "Sequence[Model | str]":
        """Its model, and then its fallbacks."""
        return (self.model, *self.fallbacks)

    @property
    def policies(self) -> list[Policy]:
        """Of each of its models. Two of one name still have a breaker each."""
        found: list[Policy] = []
        for place, model in enumerate(self.models, 1):
            name = f"model:{name_of_model(model)}"
            taken = any(policy.dependency == name for policy in found)
            found.append(replace(self.policy, dependency=f"{name}#{place}" if taken else name))
        return [found[place] for place in self.choice.models] or found

    @cached_property
    def sensitive(self) -> Paths:
        """Its sub-agents count, because its own events come before theirs."""
        names = {name: tool.schema.get("properties", ()) for name, tool in self.tools.items()}
        inner = {name: each.sensitive for name, each in self.sub_agents.items()}
        return places(self._marked, names, inner)

    @cached_property
    def _marked(self) -> Paths:
        types = {"input": self.input, f"output of {OUTPUT_TOOL}": self.output}
        for name, tool in self.tools.items():
            types |= {f"arguments of {name}": tool.arguments, f"result of {name}": tool.returns}
        return {place: paths for place, each in types.items() if (paths := marked(each))}

    @property
    def config(self) -> RunConfig:
        return RunConfig(
            agent=self.name,
            variant=self.variant or "",
            conversational=self.conversational,
            local=self.local,
            stream=self.stream,
            max_steps=self.limits.max_steps,
            max_repairs=self.limits.max_repairs,
            max_stalls=self.limits.max_stalls,
            parked_for=seconds(self.limits.parked_for),
            model_attempts=self.policy.retry.max_attempts,
            model_timeout=self.policy.timeout,
            undo_on_failure=self.undo_on_failure,
        )

    @cached_property
    def description(self) -> dict[str, Any]:
        return self.describe()

    def describe(self) -> dict[str, Any]:
        """What its version is a digest of. Nothing in it comes from Interlock's own code."""
        tools = [tool for tool in self.tools.values() if tool.name != READ_TOOL]
        models = [(name_of_model(m), getattr(m, "settings", None)) for m in self.models]
        parts = {
            "models": [{"name": name, "settings": settings} for name, settings in models],
            "model_settings": self.model_settings,
            "instructions": self.instructions,
            "conversational": self.conversational,
            "limits": self.limits,
            "output": {"schema": self.output_schema, "format": self.output_format},
            "guards": self.guards,
            "verify": self.verifiers or None,
            "undo_on_failure": self.undo_on_failure or None,
            "credentials": self.credentials,
            "customize": self.customize,
            "variant": self.variant,
            "offered": self.choice.tools,
            "tools": {tool.name: versions.of_tool(tool) for tool in tools},
            "sub_agents": {name: each.version for name, each in self.sub_agents.items()},
        }
        return versions.describe(parts | self.budgets | self._given, self._made_in)

    @property
    def version(self) -> str:
        return (self.stands_for or self)._version

    @cached_property
    def _version(self) -> str:
        return versions.digest(self.description)

    def forget_version(self) -> None:
        vars(self).pop("_version", None)
        vars(self).pop("description", None)

    def runs_locally(self, tool: Tool[..., Any]) -> bool:
        # Never a write: local activities go on starting after a cancel or a terminate.
        return tool.is_plain_read and (self.local if tool.local is None else tool.local)

    def tools_for(self, principal: Principal, excerpted: bool) -> list[Tool[..., Any]]:
        return [
            tool
            for tool in self.tools.values()
            if tool.scopes <= set(principal.scopes) and (excerpted or tool.name != READ_TOOL)
            if self.choice.tools is None or tool.name in self.choice.tools
        ]

    def _check(self, retry: Retry, timeout: Duration) -> None:
        if not isinstance(self.name, str) or not NAME.fullmatch(self.name):
            raise DefinitionError("the name must be 1 to 64 letters, digits, _ or -.")
        named = isinstance(self.variant, str) and NAME.fullmatch(self.variant)
        if self.variant is not None and (not named or self.variant == DEFAULT):
            raise DefinitionError(
                f'variant must be 1 to 64 letters, digits, _ or -, and not "{DEFAULT}".'
            )
        if isinstance(self.fallbacks, str) or not isinstance(self.fallbacks, Sequence):
            raise DefinitionError('fallbacks must be a list, as in fallbacks=["provider:name"].')
        for model in self.models:
            if not isinstance(model, str) and not hasattr(model, "model_id"):
                raise DefinitionError('model must be a Pydantic AI model or "provider:name".')
            if hasattr(model, "models"):
                raise DefinitionError(
                    "a FallbackModel cannot be used, because it also switches on bad requests and "
                    "hides its attempts from the journal. Use model=FIRST, fallbacks=[SECOND]."
                )
        if not isinstance(self.limits, Limits):
            raise DefinitionError("limits must be a Limits, as in limits=Limits(max_steps=10).")
        if not isinstance(retry, Retry):
            raise DefinitionError("retry must be a Retry, as in retry=Retry(max_attempts=3).")
        if retry.max_attempts <= len(self.fallbacks):
            raise DefinitionError(
                "retry.max_attempts is too low for every fallback to be tried. Make it greater "
                "than the number of fallbacks."
            )
        if self.deps is not None and not callable(self.deps):
            raise DefinitionError("deps must be a function that each worker calls once.")
        if self.customize is not None and not callable(self.customize):
            raise DefinitionError("customize must be a function that takes a principal.")
        for kind, budget in self.budgets.items():
            if not isinstance(budget, Budget):
                raise DefinitionError(f"{kind} must be a Budget, as in Budget(tokens=100_000).")
        if not isinstance(self.price, Price | None):
            raise DefinitionError("price must be a Price, as in Price(input=2.5, output=10).")
        if self.release is not None and not (
            isinstance(self.release, str) and self.release.strip()
        ):
            raise DefinitionError('release must be text, as in release="4f2a9c1".')
        check_duration("timeout", timeout)

    def _check_grounds(self) -> None:
        for adapter in (self.output, *(tool.arguments for tool in self.tools.values())):
            if missing := _grounds(adapter) - self.tools.keys():
                raise DefinitionError(
                    f"GroundedIn names `{min(missing)}`, which is not one of the agent's tools. "
                    "Add it to tools, or correct the name."
                )


def _of_output(function: Callable[..., Any], role: str) -> Hook:
    return Hook.of(function, ("ctx", "output"), role)


def name_of_model(model: "Model | str") -> str:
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
