"""What `@tool.undo` makes: the function that takes a write back, with a policy of its own."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypedDict, TypeVar, cast

from interlock.agents.hooks import Hook
from interlock.agents.tools.options import Options, check_options
from interlock.contracts.calls import Effect
from interlock.core.policy import Retry
from interlock.errors import DefinitionError

F = TypeVar("F", bound=Callable[..., Any])

_INHERITED = ("retry", "timeout", "key_ttl", "per_tenant")


class UndoOptions(TypedDict, total=False):
    effect: Effect
    retry: Retry
    timeout: float | timedelta
    key_ttl: float | timedelta
    resend_after: float | timedelta
    pending_for: float | timedelta
    target: str
    max_concurrency: int
    max_per_second: float


class UndoHook:
    """What `Tool.undo` makes of a function.

    If you call it yourself, the plain function runs, with no record in the journal.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        options: UndoOptions,
        tool: str,
        of_the_tool: Options,
        hook: Callable[[Callable[..., Any], str], Hook],
    ) -> None:
        self._hook = hook
        self.body = hook(function, "undo hook")
        self.reconciler: Hook | None = None
        inherited = {name: value for name, value in of_the_tool.items() if name in _INHERITED}
        target = of_the_tool.get("target", tool)
        self.options = cast(Options, {**inherited, "target": target, **options})
        try:
            if unknown := options.keys() - UndoOptions.__optional_keys__:
                known = ", ".join(UndoOptions.__annotations__)
                raise DefinitionError(
                    f"it has no option `{min(unknown)}`. The options are: {known}."
                )
            if options.get("effect") == "read":
                raise DefinitionError('its effect must be "write" or "idempotent".')
            check_options(tool, self.options)
        except DefinitionError as error:
            raise DefinitionError(f"The undo hook of tool `{tool}`: {error}") from None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.body.function(*args, **kwargs)

    def reconcile(self, function: F) -> F:
        """Set the hook that asks the target about an undo whose outcome is unknown.

        The function returns `None` if it finds no such undo.
        """
        self.reconciler = self._hook(function, "reconcile hook of the undo")
        return function
