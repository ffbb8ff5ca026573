"""Tools that something else defines. Their schemas are known only once a worker has listed them."""

import copy
import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated, Any, Unpack

from pydantic import AfterValidator, BaseModel, TypeAdapter

from interlock.agents.hooks import Hook, call
from interlock.agents.tools.context import ToolContext
from interlock.agents.tools.options import Options
from interlock.agents.tools.tool import Tool
from interlock.contracts.calls import Effect
from interlock.contracts.keys import Filled, canonical
from interlock.errors import DefinitionError, ToolError
from interlock.masking.mask import unmarked
from interlock.values.decimals import Parsed

_RESERVED = {"ctx", "result"}


@dataclass(frozen=True)
class Listing:
    description: str
    schema: dict[str, Any]
    parameters: tuple[str, ...]
    # From the model's JSON to what hooks and the tool get. It raises ValueError.
    parse: Callable[[dict[str, Any]], dict[str, Any]] = field(compare=False)
    effect: Effect = "write"
    asks: bool = False
    # Whether a name can be an argument. Set if there can be others than `parameters`.
    allows: Callable[[str], bool] | None = field(default=None, compare=False)
    original: Any = None  # the schema that `parse` checks, if the model is shown another


class _GivenEverything(Hook):
    """One that takes **arguments, of a tool whose arguments cannot all be known beforehand."""

    async def __call__(self, values: Mapping[str, Any], *args: Any, **kwargs: Any) -> Any:
        wants = (*(self.wants or ()), *values)
        return await Hook.__call__(replace(self, wants=wants), values, *args, **kwargs)


class Complaint(Exception):
    """The tool reports an error, in words for the model. It may have had an effect first."""


class Source(ABC):
    settings: Mapping[str, str] = {}  # named values that it was given, some of them secret
    threaded = False  # as of a Tool

    def tool(
        self, name: str, /, *, rejected_if: str | None = None, **options: Unpack[Options]
    ) -> Tool[..., Any]:
        """Return the tool with this name, to put in an agent's `tools`.

        `rejected_if` is a regular expression for the error messages which prove that the tool
        changed nothing. The `options` are those of `@tool`.
        """
        return Listed(self, name, rejected_if, options)

    async def in_its_place(self, other: Any) -> "Source":
        """The source to call for a principal who has their own."""
        raise TypeError(f"Only an MCPServer can be replaced, and not {self}.")

    @abstractmethod
    def opened(self, deps: Any, model: Any) -> AbstractAsyncContextManager[Any]:
        """For as long as a worker runs. It may be entered several times at once."""

    @abstractmethod
    async def list(self) -> Mapping[str, Listing]: ...

    @abstractmethod
    async def call(self, name: str, arguments: dict[str, Any], ctx: ToolContext) -> Any: ...


class Listed(Tool[..., Any]):
    def __init__(
        self, source: Source, remote: str, rejected_if: str | None, options: Options
    ) -> None:
        try:
            rejection = None if rejected_if is None else re.compile(rejected_if)
        except (re.error, TypeError) as error:
            raise DefinitionError(
                f"Tool `{remote}`: rejected_if is not a valid regular expression: {error}."
            ) from None

        async def send(ctx: ToolContext, **arguments: Any) -> Any:
            try:
                return await ctx._servers.get(source, source).call(remote, arguments, ctx)
            except Complaint as complaint:
                # Servers and frameworks report a timeout half-way through in just the same form.
                if not ctx._writes or (rejection and rejection.search(str(complaint))):
                    raise ToolError(str(complaint)) from None
                raise

        self.source, self._remote = source, remote
        self.threaded = source.threaded
        self._listing: Listing | None = None
        usual: Options = {"name": re.sub(r"[^\w-]", "_", str(remote), flags=re.ASCII)[:64]}
        super().__init__(send, usual | options)
        self.body = Hook(send, None)

    def _describe(self, function: Callable[..., Any], options: Options) -> None:
        self.parameters, self.schema, self.description, self.meters = (), {}, "", []
        self.arguments = self.returns = TypeAdapter[Any](Any)

    def _hook(self, function: Callable[..., Any], role: str, *extra: str) -> Hook:
        if self._listing is None:  # checked when it is listed
            return super()._hook(function, role, *extra, *_names(function))
        allows = self._listing.allows
        asked = [name for name in _names(function) if allows and allows(name)]
        return self._widened(super()._hook(function, role, *extra, *asked))

    def _widened(self, hook: Hook) -> Hook:
        kinds = [each.kind for each in inspect.signature(hook.function).parameters.values()]
        wide = self._listing and self._listing.allows and inspect.Parameter.VAR_KEYWORD in kinds
        return _GivenEverything(**vars(hook)) if wide else hook

    def by_name(self, arguments: BaseModel) -> dict[str, Any]:
        return dict(dict(arguments)["root"])

    async def refresh(self) -> bool:
        """Raises DefinitionError. If the source is down, the attempt will find that out."""
        try:
            listings = await call(self.source.list, self.policy.timeout)
        except Exception:
            return False
        return self.bind(listings)

    def bind(self, listings: Mapping[str, Listing]) -> bool:
        listing = listings.get(self._remote)
        if listing is None:
            has = ", ".join(listings) or "none"
            raise DefinitionError(f"{self.source} has no tool `{self._remote}`. It has: {has}.")
        if listing == self._listing:
            return False
        # On a copy, so that a definition which does not fit leaves the last one whole.
        bound = copy.copy(self)
        try:
            bound._adopt(listing)
        except DefinitionError as error:
            raise DefinitionError(f"Tool `{self.name}` of {self.source}: {error}") from None
        vars(self).update(vars(bound))
        return True

    def _adopt(self, listing: Listing) -> None:
        if reserved := _RESERVED & set(listing.parameters):
            raise DefinitionError(
                f"its argument `{min(reserved)}` has a name that is reserved for hooks. Wrap it in "
                "a function with @tool that uses another name."
            )
        if listing.schema != unmarked(listing.schema):
            raise DefinitionError(
                "Sensitive would not hide anything in this kind of tool. Define the tool with "
                "@tool."
            )
        named = [name for name in self._named() if listing.allows and listing.allows(name)]
        self._listing = listing
        self.parameters = tuple(dict.fromkeys([*listing.parameters, *named]))
        self.description, self.schema, self.asks = listing.description, listing.schema, listing.asks
        parsed: Any = Annotated[dict[str, Any], AfterValidator(partial(_fill, listing))]
        self.arguments = TypeAdapter(Parsed[parsed])
        if not {"effect", "once_per", "quotas"} & self.options.keys():
            self.policy = replace(self.policy, effect=listing.effect)
        self._fit(self.options)
        for meter in self.meters:
            meter.hook = meter.hook and self._widened(meter.hook)
        self.guards = [
            replace(self._hook(g.function, "guard"), shadow=g.shadow, added_in=g.added_in)
            for g in self.guards
        ]
        if self.verifier:
            self.verifier = self._hook(self.verifier.function, "verify hook", "result")
        if self.reconciler:
            self.reconciler = self._hook(self.reconciler.function, "reconcile hook")
        if self.simulator:
            self.simulator = self._hook(self.simulator.function, "simulate hook")

    def _named(self) -> Iterator[str]:
        """The arguments that its options name."""
        yield from self.once_per
        quotas = self.options.get("quotas", ())
        for quota in quotas if isinstance(quotas, Sequence) else ():
            of = getattr(quota, "of", None)
            yield from [of] if isinstance(of, str) else _names(of)


def _names(function: Any) -> list[str]:
    """The arguments of a tool that this hook asks for."""
    parameters = inspect.signature(function).parameters if callable(function) else {}
    return [
        name
        for name, each in parameters.items()
        if name not in _RESERVED and each.kind is not each.VAR_KEYWORD
    ]


def _fill(listing: Listing, given: dict[str, Any]) -> Filled:
    if listing.allows and (reserved := _RESERVED & given.keys()):
        raise ValueError(f"No argument can be called {min(reserved)}")
    parsed = listing.parse(given)
    filled, properties = Filled(parsed), listing.schema.get("properties", {})
    filled.defaults = getattr(parsed, "defaults", frozenset()) | {
        name
        for name, about in properties.items()
        if name not in given
        or (isinstance(about, dict) and about.get("default", ...) == canonical(filled.get(name)))
    }
    return filled
