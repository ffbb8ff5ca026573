"""`@tool`: a typed function, what kind of effect it has, and its hooks."""

from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import (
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
from interlock.agents.tools.options import Options, check_options, meters_of, policy_of
from interlock.agents.tools.signature import (
    check_defaults,
    description_of,
    name_of,
    returns_pending,
    types_of,
)
from interlock.agents.tools.undo_hook import UndoHook, UndoOptions
from interlock.contracts import keys
from interlock.contracts.payloads import GROUNDED_IN
from interlock.contracts.stored import UNSTORABLE, Unstorable
from interlock.errors import DefinitionError
from interlock.masking.mask import unmarked
from interlock.text import TooLarge, bounded, dumps, is_json
from interlock.values.core_schemas import is_inert, nodes
from interlock.values.value_type import values_of

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

_SHORT = 20_000
_TO_STORE = 60  # seconds


class Tool(Generic[P, R]):
    """A function that a model can call. `@tool` makes one, and its methods add hooks.

    A hook names the parameters that it needs: `ctx`, and any of the tool's arguments. If you call a
    tool yourself, its plain function runs, with no guardrail and no record in the journal.
    """

    inert = False  # validating its arguments and results runs none of the user's code
    threaded = False  # its async body may leave a thread running when it is cancelled
    asks = False  # every call needs approval
    hearsay = False  # its results ground nothing, unless GroundedIn names it
    parallel = 1  # of a sub-agent: how many of its runs a reply may have open at once

    def __init__(self, function: Callable[P, Any], options: Options) -> None:
        self.name = options["name"] if "name" in options else name_of(function)
        self.options = options
        try:
            check_options(self.name, options)
            self.policy = policy_of(self.name, options, returns_pending(function))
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
        self.simulator: Hook | None = None
        self.undoer: UndoHook | None = None

    def _describe(self, function: Callable[..., Any], options: Options) -> None:
        self.parameters, self.arguments, self.returns = types_of(function, self.name)
        self.schema = unmarked(self.arguments.json_schema())
        self.inert = is_inert([self.arguments.core_schema, self.returns.core_schema])
        if self.policy.effect != "read" and not self.repeatable:
            check_defaults(self.arguments.core_schema)
        self.description = description_of(function)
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

    @cached_property
    def grounded(self) -> bool:
        return any(GROUNDED_IN in node for node in nodes(self.arguments.core_schema))

    @property
    def is_plain_read(self) -> bool:
        """It changes nothing and answers at once, so it can run beside others."""
        return self.policy.effect == "read" and not self.policy.pending_for

    @property
    def has_rules(self) -> bool:
        return bool(self.guards or self.scopes or self.grounded or self.asks)

    def validates_at_once(self, text: str) -> bool:
        """Whether this JSON takes none of the user's code, and no time to speak of."""
        return self.inert and len(text) < _SHORT

    async def validating(self, text: str, work: Callable[[], T], timeout: float) -> T:
        """Run `work` on this JSON, in a thread unless it cannot hold up the event loop."""
        done: T = work() if self.validates_at_once(text) else await call(work, timeout)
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
        """Add a guard, which checks each call before it runs. A tool can have several.

        The function returns `Denial | Ask | Hold | None`: that is `deny(...)`, `ask(...)`,
        `hold(...)`, or `None` to allow the call. With `shadow=True`, what it returns is recorded
        and stops nothing.
        """
        return add_guard(self.guards, function, shadow, lambda rule: self._hook(rule, "guard"))

    def verify(self, function: F) -> F:
        """Set the hook that checks whether a result is true at the target.

        The function may also take `result`, and returns a bool.
        """
        if self.verifier:
            raise DefinitionError(f"Tool `{self.name}` has a verify hook already: combine the two.")
        self.verifier = self._hook(function, "verify hook", "result")
        return function

    def reconcile(self, function: F) -> F:
        """Set the hook that asks the target about a write whose outcome is unknown.

        The function returns the result if the write happened, or `None` if it finds no such write.
        For a pending call it may also return `Pending` or `Rejected`.
        """
        if self.reconciler:
            raise DefinitionError(f"Tool `{self.name}` has a reconcile hook already: keep one.")
        if self.policy.effect == "read" and not self.policy.pending_for:
            raise DefinitionError(f"Tool `{self.name}` is a read: remove its reconcile hook.")
        self.reconciler = self._hook(function, "reconcile hook")
        return function

    def simulate(self, function: F) -> F:
        """Set the hook that a dry run calls in place of this write.

        The function returns a result of the tool's return type, or raises `ToolError`. It must
        change nothing.
        """
        if self.simulator:
            raise DefinitionError(f"Tool `{self.name}` has a simulate hook already: keep one.")
        if self.policy.effect == "read" or self.hearsay:
            raise DefinitionError(
                f"Tool `{self.name}` makes no write of its own, so it runs in a dry run too: "
                "remove its simulate hook."
            )
        self.simulator = self._hook(function, "simulate hook")
        return function

    @overload
    def undo(self, function: Callable[..., Any], /) -> UndoHook: ...
    @overload
    def undo(self, /, **options: Unpack[UndoOptions]) -> Callable[[F], UndoHook]: ...
    def undo(self, function: Any = None, /, **options: Unpack[UndoOptions]) -> Any:
        """Set the hook that takes a write of this tool back.

        The function may also take the write's `result`. Its call is a write of its own, so its
        `effect` cannot be `"read"`. The options mean what they mean for `@tool`, and it inherits
        `retry`, `timeout`, `key_ttl`, `target` and `per_tenant` from this tool.
        """
        if function is None:
            return lambda function: self._set_undo(function, options)
        return self._set_undo(function, options)

    def _set_undo(self, function: Callable[..., Any], options: UndoOptions) -> UndoHook:
        if self.undoer:
            raise DefinitionError(f"Tool `{self.name}` has an undo hook already: keep one.")
        if self.policy.effect == "read" or self.hearsay:
            raise DefinitionError(
                f"Tool `{self.name}` makes no write of its own: remove its undo hook."
            )
        self.undoer = UndoHook(
            function,
            options,
            self.name,
            self.options,
            lambda f, role: self._hook(f, role, "result"),
        )
        return self.undoer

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
            return values_of(self.returns).dump(value)
        except (TooLarge, Unstorable) as error:
            return dumps({UNSTORABLE: str(error)})
        except Exception:
            return dumps({UNSTORABLE: f"it is a {type(value).__name__}"})

    async def store_result(self, value: Any) -> str:
        """`dump_result` off the event loop, since it runs validators and serializers."""
        if self.inert and _is_short_json(value):
            return self.dump_result(value)
        try:
            text: str = await call(self.dump_result, _TO_STORE, value)
        except Exception:
            return dumps({UNSTORABLE: "a validator or a serializer of its type did not finish"})
        return text

    def load_result(self, stored: str) -> Any:
        """A stored result as the return type. Raises if it is not one."""
        return values_of(self.returns).load(stored)

    def restate_result(self, stored: str, result: Any) -> str:
        return values_of(self.returns).restate(stored, result)

    def show(self, result: Any) -> Any:
        """A typed result as the model gets it."""
        return values_of(self.returns).show(result)

    def _hook(self, function: Callable[..., Any], role: str, *extra: str) -> Hook:
        offered = ("ctx", *extra, *self.parameters)
        return Hook.of(function, offered, f"The {role} of tool `{self.name}`")


def _is_short_json(value: Any) -> bool:
    try:
        return is_json(bounded(value, _SHORT))
    except Exception:
        return False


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
    """Make a function into a `Tool`. Write `@tool`, or `@tool(...)` with options.

    The model is shown the function's docstring and the types of its parameters. The names `ctx` and
    `result` are reserved: a parameter called `ctx` gets the `ToolContext`, and `result` is for
    hooks.

    Args:
        name: What the model calls the tool. It is also part of the identity of the tool's writes.
            The default is the function's name.
        effect: `"read"` if the tool changes nothing, `"idempotent"` if its target drops a second
            request with the same idempotency key, and otherwise `"write"`, which is the default.
        scopes: The run's principal needs all of these scopes to use the tool. By default it
            needs none.
        once_per: The argument or arguments that identify a write across all of a tenant's runs,
            such as `"order_id"`. By default, two calls are the same write if they have the same
            arguments and belong to the same run.
        repeatable: Whether every call is a new write, even with the same arguments. The default is
            `False`.
        local: Whether a read runs in the local lane. The default is the agent's `local`.
        quotas: Limits on the sum or the count of the tool's writes. By default there are none.
        retry: How a failed attempt, or a failed `verify` or `reconcile` hook, is tried again. The
            default is `Retry()`.
        timeout: How long each attempt, and each call of the `verify` or `reconcile` hook, may take.
            The default is 30 seconds.
        key_ttl: How long the target remembers an idempotency key. The default is 24 hours.
        resend_after: The time after which a "not found" from the `reconcile` hook proves that the
            write did not happen, so that it can be sent again. By default it never does.
        pending_for: How long a run waits for the result of a call that returned `Pending`. The
            default is 1 day.
        target: The name of the system that the tool calls. Tools with the same target share a
            breaker, which holds their calls back while that system is down. The default is the
            tool's name.
        max_concurrency: How many calls may be in flight at once, across all workers. By default
            there is no limit.
        max_per_second: How many calls may begin each second, across all workers. By default there
            is no limit.
        per_tenant: Whether each tenant has its own breaker, `max_concurrency` and `max_per_second`,
            as when each has its own account at the target. The default is `False`.
    """
    if function is None:
        return lambda function: Tool(function, options)
    if isinstance(function, classmethod):
        function = function.__func__  # which is refused, with advice
    if not callable(function):
        raise DefinitionError('Give @tool its options by name, as in @tool(effect="read").')
    return Tool(function, options)
