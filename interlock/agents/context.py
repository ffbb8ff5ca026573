"""`ToolContext`: what a tool or a hook may know about its run."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

from interlock.agents.tool import Tool
from interlock.core.keys import canonical
from interlock.core.payloads import Principal
from interlock.core.policy import Duration, seconds
from interlock.core.text import as_text
from interlock.core.transcript import Fact

R = TypeVar("R")


@dataclass(frozen=True, kw_only=True)
class ToolContext:
    idempotency_key: str  # the same on every attempt and redrive of a call
    workflow_id: str
    attempt: int
    principal: Principal
    deps: Any = field(repr=False)
    _input: Callable[[], Any] = field(repr=False)
    _said: Callable[[], Sequence[Any]] = field(repr=False)
    _facts: Sequence[Fact] = field(repr=False)
    _now: datetime = field(repr=False)
    _root: str = field(repr=False)  # the run whose quotas count
    _writes: bool = field(default=True, repr=False)  # as the call was frozen

    @cached_property
    def input(self) -> Any:
        """The run's input, as the agent's `input_type`."""
        return self._input()

    @property
    def messages(self) -> list[str]:
        """What the user has said, beginning with the input as text."""
        return [as_text(each) for each in self._said()]

    def results(
        self, tool: Tool[..., R], /, *, max_age: Duration | None = None, **arguments: Any
    ) -> list[R]:
        """This run's verified results of `tool` for these arguments, oldest first."""
        # By source, because a suppressed repeat is not a second result.
        found = {fact.source: fact for fact in self._matching(tool, max_age, arguments)}
        return [_typed(tool, fact) for fact in found.values()]

    def last(
        self, tool: Tool[..., R], /, *, max_age: Duration | None = None, **arguments: Any
    ) -> R | None:
        """The latest of `results`, or None."""
        facts = self._matching(tool, max_age, arguments)
        return _typed(tool, facts[-1]) if facts else None

    def _matching(
        self, tool: Tool[..., Any], max_age: Duration | None, arguments: dict[str, Any]
    ) -> list[Fact]:
        if unknown := arguments.keys() - set(tool.parameters):
            raise TypeError(f"{tool.name} has no argument {min(unknown)!r}")
        wanted = canonical(arguments).items()
        return [
            fact
            for fact in self._facts
            if fact.tool == tool.name
            and (max_age is None or (self._now - fact.at).total_seconds() <= seconds(max_age))
            and wanted <= json.loads(fact.arguments).items()
        ]


def _typed(tool: Tool[..., R], fact: Fact) -> R:
    result: R = tool.load_result(fact.result)
    return result
