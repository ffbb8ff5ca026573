"""`@tool`: a typed function, what kind of effect it has, and its hooks."""

import inspect
import json
import re
from collections.abc import Awaitable, Callable
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    ParamSpec,
    Protocol,
    TypeVar,
    Unpack,
    overload,
)

from pydantic import BaseModel, PydanticUserError

from interlock.agents.hooks import Hook, add_guard, call
from interlock.agents.options import Options, check_options, meters_of, policy_of
from interlock.agents.signature import check_defaults, is_inert, types_of
from interlock.core import keys
from interlock.core.errors import DefinitionError
from interlock.core.sensitive import unmarked
from interlock.core.text import TooLarge, dumps, serialise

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


class Tool(Generic[P, R]):
    """Made by `@tool`. Calling it calls the plain function, with no guardrail or journal."""

    delegate: "Agent | None" = None  # the sub-agent whose run is this tool's work
    grants: frozenset[str] | None = None  # the scopes that it may have, of its parent's
    inert = False  # validating its arguments and results runs none of the user's code
    threaded = False  # its async body may leave a thread running when it is cancelled
    asks = False  # every call needs approval
    hearsay = False  # its results ground nothing, unless GroundedIn names it

    def __init__(self, function: Callable[P, Any], options: Options) -> None:
        self.name = options.get("name", getattr(function, "__name__", ""))
        try:
            check_options(self.name, options)
            self.policy = policy_of(self.name, options)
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
        self.parameters, self.arguments, self.returns = types_of(function, self.name)
        self.schema = unmarked(self.arguments.json_schema())
        self.inert = is_inert([self.arguments.core_schema, self.returns.core_schema])
        if self.policy.effect != "read" and not self.repeatable:
            check_defaults(self.arguments.core_schema)
        self.description = inspect.getdoc(function) or ""
        self._fit(options)

    def _fit(self, options: Options) -> None:
        """Check the options that name arguments."""
        self.meters = meters_of(options, self.name, self.parameters)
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
            values = [self.by_name(arguments).get(name) for name in self.once_per]
            return keys.identity_across_runs(tenant, self.name, values)
        return keys.identity_in_run(run_id, self.name, arguments)

    def by_name(self, arguments: BaseModel) -> dict[str, Any]:
        return dict(zip(self.parameters, dict(arguments).values(), strict=True))

    def dump_result(self, value: Any) -> str:
        """A result as JSON. It never raises, because the tool has run whatever it returned."""
        try:
            return serialise(value, MAX_RESULT_BYTES, by_alias=False)
        except TooLarge as error:
            return dumps({_UNSTORABLE: str(error)})
        except Exception:
            return dumps({_UNSTORABLE: f"it is a {type(value).__name__}"})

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
