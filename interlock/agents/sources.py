"""Tools that something else defines. Their schemas are known only once a worker has listed them."""

import asyncio
import copy
import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated, Any, Unpack

from pydantic import AfterValidator, BaseModel, RootModel, TypeAdapter

from interlock.agents.context import ToolContext
from interlock.agents.hooks import Hook
from interlock.agents.options import Options
from interlock.agents.tool import Tool
from interlock.core.errors import DefinitionError, ToolError
from interlock.core.keys import Filled, canonical
from interlock.core.policy import Effect
from interlock.core.sensitive import unmarked


@dataclass(frozen=True)
class Listing:
    description: str
    schema: dict[str, Any]
    parameters: tuple[str, ...]
    # From the model's JSON to what hooks and the tool get. It raises ValueError.
    parse: Callable[[dict[str, Any]], dict[str, Any]] = field(compare=False)
    effect: Effect = "write"
    asks: bool = False


class Complaint(Exception):
    """The tool reports an error, in words for the model. It may have had an effect first."""


class Source(ABC):
    settings: Mapping[str, str] = {}  # named values that it was given, some of them secret
    threaded = False  # as of a Tool

    def tool(
        self, name: str, /, *, rejected_if: str | None = None, **options: Unpack[Options]
    ) -> Tool[..., Any]:
        """Allow one tool. `rejected_if` is a pattern for errors that prove nothing was changed."""
        return Listed(self, name, rejected_if, options)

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
            raise DefinitionError(f"Tool `{remote}`: rejected_if is no pattern: {error}.") from None

        async def send(ctx: ToolContext, **arguments: Any) -> Any:
            try:
                return await source.call(remote, arguments, ctx)
            except Complaint as complaint:
                # Servers and frameworks report a timeout half-way through in just the same form.
                if not ctx._writes or (rejection and rejection.search(str(complaint))):
                    raise ToolError(str(complaint)) from None
                raise

        self.source, self._remote, self._options = source, remote, options
        self.threaded = source.threaded
        self._listing: Listing | None = None
        usual: Options = {"name": re.sub(r"[^\w-]", "_", str(remote), flags=re.ASCII)[:64]}
        super().__init__(send, usual | options)
        self.body = Hook(send, None)

    def _describe(self, function: Callable[..., Any], options: Options) -> None:
        self.parameters, self.schema, self.description, self.meters = (), {}, "", []
        self.arguments = self.returns = TypeAdapter[Any](Any)

    def _hook(self, function: Callable[..., Any], role: str, *extra: str) -> Hook:
        if self._listing is None and callable(function):  # checked when it is listed
            extra = tuple(inspect.signature(function).parameters)
        return super()._hook(function, role, *extra)

    def by_name(self, arguments: BaseModel) -> dict[str, Any]:
        return dict(dict(arguments)["root"])

    async def refresh(self) -> bool:
        """Raises DefinitionError. If the source is down, the attempt will find that out."""
        try:
            async with asyncio.timeout(self.policy.timeout):
                listings = await self.source.list()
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
        if reserved := {"ctx", "result"} & set(listing.parameters):
            raise DefinitionError(f"its argument `{min(reserved)}` has a name that hooks reserve.")
        if listing.schema != unmarked(listing.schema):
            raise DefinitionError("Sensitive is not honoured here. Define the tool with @tool.")
        self._listing, self.parameters = listing, listing.parameters
        self.description, self.schema, self.asks = listing.description, listing.schema, listing.asks
        parsed: Any = Annotated[dict[str, Any], AfterValidator(partial(_fill, listing))]
        self.arguments = TypeAdapter(RootModel[parsed])
        if not {"effect", "once_per", "quotas"} & self._options.keys():
            self.policy = replace(self.policy, effect=listing.effect)
        self._fit(self._options)
        self.guards = [
            replace(self._hook(g.function, "guard"), shadow=g.shadow) for g in self.guards
        ]
        if self.verifier:
            self.verifier = self._hook(self.verifier.function, "verify hook", "result")
        if self.reconciler:
            self.reconciler = self._hook(self.reconciler.function, "reconcile hook")


def _fill(listing: Listing, given: dict[str, Any]) -> Filled:
    filled, properties = Filled(listing.parse(given)), listing.schema.get("properties", {})
    filled.defaults = frozenset(
        name
        for name, about in properties.items()
        if name not in given
        or (isinstance(about, dict) and about.get("default", ...) == canonical(filled.get(name)))
    )
    return filled
