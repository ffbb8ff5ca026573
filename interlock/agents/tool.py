"""`@tool`: a typed function, what kind of effect it has, and its hooks."""

import inspect
import json
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from datetime import timedelta
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Generic,
    ParamSpec,
    Protocol,
    TypedDict,
    TypeVar,
    Unpack,
    get_args,
    get_type_hints,
    overload,
)

from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, TypeAdapter, create_model
from pydantic_core import to_jsonable_python

from interlock.agents.hooks import Hook, add_guard, call
from interlock.agents.quota import Meter, Quota
from interlock.core import keys
from interlock.core.errors import DefinitionError
from interlock.core.payloads import NAME, OUTPUT_TOOL
from interlock.core.policy import (
    Duration,
    Effect,
    Policy,
    Retry,
    check_count,
    check_duration,
    seconds,
)
from interlock.core.sensitive import unmarked
from interlock.core.text import MAX_DEPTH, dumps, too_deep

if TYPE_CHECKING:
    from interlock.agents.agent import Agent

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

MAX_RESULT_BYTES = 32_000_000
_SHORT = 20_000
_UNSTORABLE = "interlock.unstorable"
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")  # which pydantic refuses


class Options(TypedDict, total=False):
    name: str
    effect: Effect
    scopes: Sequence[str]
    once_per: str | Sequence[str]
    repeatable: bool
    local: bool
    quotas: Sequence[Quota]
    retry: Retry
    timeout: Duration
    key_ttl: Duration
    resend_after: Duration
    target: str
    max_concurrency: int
    max_per_second: float


class Tool(Generic[P, R]):
    """Made by `@tool`. Calling it calls the plain function, with no guardrail or journal."""

    delegate: "Agent | None" = None  # the sub-agent whose run is this tool's work
    grants: frozenset[str] | None = None  # the scopes that it may have, of its parent's
    inert = False  # validating its arguments and results runs none of the user's code
    asks = False  # every call needs approval
    hearsay = False  # its results ground nothing, unless GroundedIn names it

    def __init__(self, function: Callable[P, Any], options: Options) -> None:
        self.name = options.get("name", getattr(function, "__name__", ""))
        try:
            _check_options(self.name, options)
            self.policy = _policy(self.name, options)
            self.scopes = frozenset(options.get("scopes", ()))
            self.repeatable = options.get("repeatable", False)
            self.local = options.get("local")
            once_per = options.get("once_per", ())
            self.once_per = (once_per,) if isinstance(once_per, str) else tuple(once_per)
            self._describe(function, options)
        except DefinitionError as error:
            raise DefinitionError(f"Tool `{self.name}`: {error}") from None
        except PydanticUserError as error:
            raise DefinitionError(
                f"Tool `{self.name}`: its arguments and result must have types that pydantic can "
                f"turn into JSON. {error.message.splitlines()[0]}"
            ) from None
        self.body = self._hook(function, "function")
        self.guards: list[Hook] = []
        self.verifier: Hook | None = None
        self.reconciler: Hook | None = None

    def _describe(self, function: Callable[..., Any], options: Options) -> None:
        self.parameters, self.arguments, self.returns = _types(function, self.name)
        self.schema = unmarked(self.arguments.json_schema())
        self.inert = _is_inert([self.arguments.core_schema, self.returns.core_schema])
        self.description = inspect.getdoc(function) or ""
        self._fit(options)

    def _fit(self, options: Options) -> None:
        """Check the options that name arguments."""
        self.meters = _meters(options, self.name, self.parameters)
        for name in self.once_per:
            if name not in self.parameters:
                raise DefinitionError(
                    f"once_per names `{name}`, which is not one of its arguments: "
                    f"{', '.join(self.parameters)}."
                )

    async def validating(self, text: str, work: Callable[[], T], timeout: float) -> T:
        """Run `work` on this JSON, in a thread unless it cannot hold up the event loop."""
        done: T = work() if self.inert and len(text) < _SHORT else await call(work, timeout)
        return done

    async def refresh(self) -> bool:
        """Before an attempt: whether its definition has just changed."""
        return False

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Any:
        return self.body.function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<tool {self.name}>"

    @overload
    def guard(self, function: F, /) -> F: ...
    @overload
    def guard(self, /, *, shadow: bool) -> Callable[[F], F]: ...
    def guard(self, function: Any = None, /, *, shadow: bool = False) -> Any:
        """Add a rule. It returns `deny(...)`, `ask(...)` or None."""
        return add_guard(self.guards, function, shadow, lambda rule: self._hook(rule, "guard"))

    def verify(self, function: F) -> F:
        """Set the check that a result is true in the outside world. It returns a bool."""
        if self.verifier:
            raise DefinitionError(f"Tool `{self.name}` has a verify hook already: combine the two.")
        self.verifier = self._hook(function, "verify hook", "result")
        return function

    def reconcile(self, function: F) -> F:
        """Set the look-up for a write of unknown outcome. It returns the result, or None."""
        if self.reconciler:
            raise DefinitionError(f"Tool `{self.name}` has a reconcile hook already: keep one.")
        if self.policy.effect == "read":
            raise DefinitionError(f"Tool `{self.name}` is a read: remove its reconcile hook.")
        self.reconciler = self._hook(function, "reconcile hook")
        return function

    def identity(self, run_id: str, tenant: str, arguments: BaseModel) -> str | None:
        """What makes two calls the same write."""
        if self.policy.effect == "read" or self.repeatable:
            return None
        if self.once_per:
            values = {name: self.by_name(arguments).get(name) for name in self.once_per}
            return keys.identity_across_runs(tenant, self.name, values)
        return keys.identity_in_run(run_id, self.name, arguments)

    def by_name(self, arguments: BaseModel) -> dict[str, Any]:
        return dict(zip(self.parameters, dict(arguments).values(), strict=True))

    def dump_result(self, value: Any) -> str:
        """A result as JSON. It never raises, because the tool has run whatever it returned."""
        try:
            plain = to_jsonable_python(value, by_alias=False)
            if too_deep(plain):
                raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep")
            if len(stored := dumps(plain)) > MAX_RESULT_BYTES:
                raise ValueError(f"it is over the limit of {MAX_RESULT_BYTES} bytes")
        except Exception as error:
            why = str(error) if type(error) is ValueError else f"it is a {type(value).__name__}"
            return dumps({_UNSTORABLE: why})
        return stored

    def load_result(self, stored: str) -> Any:
        """A stored result as the return type. Raises if it is not one."""
        plain = json.loads(stored)
        if isinstance(plain, dict) and _UNSTORABLE in plain:
            raise ValueError(f"it could not be stored as JSON: {plain[_UNSTORABLE]}")
        text = _LONE_SURROGATE.sub("\ufffd", json.dumps(plain, ensure_ascii=False))
        return self.returns.validate_json(text, by_name=True)

    def show(self, result: Any) -> Any:
        """A typed result as the model gets it."""
        return self.returns.dump_python(result, mode="json", by_alias=True)

    def round_trips(self, result: Any) -> bool:
        """False for a validator such as dollars to cents, which reading back would apply twice."""
        try:
            again = self.load_result(self.dump_result(result))
            return dumps(keys.canonical(again)) == dumps(keys.canonical(result))
        except ValueError:  # so the tool returned plain data, which was validated just once
            return True

    def _hook(self, function: Callable[..., Any], role: str, *extra: str) -> Hook:
        offered = ("ctx", *extra, *self.parameters)
        return Hook.of(function, offered, f"The {role} of tool `{self.name}`")


class _Decorator(Protocol):
    @overload
    def __call__(self, function: Callable[P, Awaitable[R]], /) -> Tool[P, R]: ...
    @overload
    def __call__(self, function: Callable[P, R], /) -> Tool[P, R]: ...


@overload
def tool(function: Callable[P, Awaitable[R]], /, **options: Unpack[Options]) -> Tool[P, R]: ...
@overload
def tool(function: Callable[P, R], /, **options: Unpack[Options]) -> Tool[P, R]: ...
@overload
def tool(**options: Unpack[Options]) -> _Decorator: ...
def tool(function: Any = None, /, **options: Unpack[Options]) -> Any:
    """Make a function a tool. Unless `effect` says otherwise, it is taken for a plain write."""
    if function is None:
        return lambda function: Tool(function, options)
    if not callable(function):
        raise DefinitionError('Give @tool its options by name, as in @tool(effect="read").')
    return Tool(function, options)


def _check_options(name: str, options: Options) -> None:
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        known = ", ".join(Options.__annotations__)
        raise DefinitionError(f"there is no option `{unknown[0]}`. The options are: {known}.")
    if not isinstance(name, str) or not NAME.fullmatch(name) or name == OUTPUT_TOOL:
        raise DefinitionError(
            f"a name is 1 to 64 letters, digits, _ or -, and not `{OUTPUT_TOOL}`. "
            "Give another with @tool(name=...)."
        )
    effect = options.get("effect", "write")
    if effect not in get_args(Effect):
        raise DefinitionError(f'effect must be "read", "idempotent" or "write", not {effect!r}.')
    if isinstance(options.get("scopes"), str):
        raise DefinitionError(f"scopes must be a list: scopes=[{options['scopes']!r}].")
    if not isinstance(options.get("retry", Retry()), Retry):
        raise DefinitionError("retry must be a Retry, as in retry=Retry(max_attempts=3).")
    if options.get("once_per") and options.get("repeatable"):
        raise DefinitionError("once_per and repeatable contradict each other: keep one.")
    if options.get("local") and effect != "read":
        raise DefinitionError('local is for reads: remove it, or say effect="read".')
    for option in ("once_per", "quotas", "key_ttl", "resend_after"):
        if effect == "read" and option in options:
            raise DefinitionError(f"{option} is for writes: remove it, or change the effect.")
    for option in ("timeout", "key_ttl", "resend_after"):
        check_duration(option, options.get(option, 1), zero=option == "resend_after")
    check_count("max_concurrency", options.get("max_concurrency", 1))
    rate = options.get("max_per_second", 1)
    if not isinstance(rate, int | float) or not rate >= 1e-6:
        raise DefinitionError(f"max_per_second must be a number above zero, not {rate!r}.")
    if not NAME.fullmatch(str(options.get("target", name))):
        raise DefinitionError("a target is 1 to 64 letters, digits, _ or -.")


def _policy(name: str, options: Options) -> Policy:
    return Policy(
        dependency=f"target:{options.get('target', name)}",
        effect=options.get("effect", "write"),
        retry=options.get("retry", Retry()),
        timeout=seconds(options.get("timeout", 30)),
        key_ttl=seconds(options.get("key_ttl", timedelta(hours=24))),
        resend_after=seconds(options["resend_after"]) if "resend_after" in options else None,
        max_concurrency=options.get("max_concurrency"),
        max_per_second=options.get("max_per_second"),
    )


def _types(
    function: Callable[..., Any], name: str
) -> tuple[tuple[str, ...], TypeAdapter[BaseModel], TypeAdapter[Any]]:
    if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        raise DefinitionError("a tool returns its result; it cannot yield.")
    try:
        hints = get_type_hints(function, include_extras=True)
    except NameError as error:
        raise DefinitionError(f"{error} in its type hints. Define it at module level.") from None
    parameters = dict(inspect.signature(function).parameters)
    parameters.pop("ctx", None)
    fields: dict[str, Any] = {}
    for each in parameters.values():
        if each.kind not in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            raise DefinitionError(f"`{each}` cannot be passed by name. List each argument.")
        if each.name == "result":
            raise DefinitionError("`result` is reserved for hooks. Rename the argument.")
        if each.name not in hints:
            raise DefinitionError(f"`{each.name}` needs a type hint, as in `{each.name}: str`.")
        if getattr(hints[each.name], "__name__", "") == "ToolContext":
            raise DefinitionError(f"the context must be called `ctx`, not `{each.name}`.")
        # Under an alias, because an argument may be called `json`, `copy` or `model_config`.
        fields[f"argument {len(fields)}"] = (
            Annotated[hints[each.name], Field(alias=each.name)],
            ... if each.default is each.empty else each.default,
        )
    model = create_model(name, __config__=ConfigDict(extra="forbid"), **fields)
    arguments, returns = TypeAdapter(model), TypeAdapter[Any](hints.get("return", Any))
    schemas = nodes([arguments.core_schema, returns.core_schema])
    if any(node.get("type") == "generator" for node in schemas):
        raise DefinitionError("an Iterable can be read only once. Use list[...] in its types.")
    return tuple(parameters), arguments, returns


def _is_inert(schema: Any) -> bool:
    return not any(
        node.get("post_init")
        or node.get("custom_init")
        or any(
            map(node.get, ("function", "default_factory", "computed_fields", "missing", "pattern"))
        )
        or callable(node.get("discriminator"))
        for node in nodes(schema)
    )


def nodes(schema: Any) -> Iterator[dict[str, Any]]:
    """Every part of a Pydantic core schema."""
    if isinstance(schema, dict):
        yield schema
    if isinstance(schema, dict | list | tuple):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from nodes(part)


def _meters(options: Options, name: str, parameters: tuple[str, ...]) -> list[Meter]:
    quotas = options.get("quotas", ())
    if not isinstance(quotas, Sequence) or not all(isinstance(each, Quota) for each in quotas):
        raise DefinitionError('quotas must be a list, as in quotas=[Quota(100, of="cents")].')
    meters = [Meter(quota, name, parameters) for quota in quotas]
    measures = {meter.name: meter.quota.of for meter in meters}
    if any(measures[meter.name] != meter.quota.of for meter in meters):
        raise DefinitionError("two quotas of different things have one name. Set Quota(name=...).")
    return meters
