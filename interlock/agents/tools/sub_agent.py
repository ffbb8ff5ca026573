"""A tool whose work is another agent's run."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from interlock.agents.tools.options import Options
from interlock.agents.tools.tool import Tool
from interlock.contracts.stored import is_reserved
from interlock.contracts.transcript import STOPPED
from interlock.errors import DefinitionError, InterlockError
from interlock.values.core_schemas import is_inert
from interlock.values.value_type import values_of

_TASK = Annotated[str, Field(pattern=r"\S")]  # as admission will ask


def is_stop_note(stored: str) -> bool:
    return stored.startswith(f'{{"note":"{STOPPED}')


class _Untyped(dict[str, Any]):
    """In place of a sub-agent's output: the writes of one that was stopped, an operator's note,
    or what 0.1.0 showed of an output that cannot be made again from that."""


class SubAgentTool(Tool[..., Any]):
    """Made by `Agent.as_tool`. `Agent.sub_agents` gives its agent with its type."""

    agent: Any
    hearsay = True

    def __init__(
        self,
        description: str,
        input_type: Any,
        output: TypeAdapter[Any] | None,
        grants: Sequence[str] | None,
        options: Options,
    ) -> None:
        def run(input: Any) -> Any:
            raise InterlockError(
                "A sub-agent cannot be called as a function. Put it in another agent's tools."
            )

        if not isinstance(description, str) or not description.strip():
            raise DefinitionError("as_tool needs a description, which the parent's model sees.")
        if isinstance(grants, str):
            raise DefinitionError(f"grants must be a list: grants=[{grants!r}].")
        run.__annotations__["input"] = _TASK if input_type is str else input_type
        run.__doc__ = description
        super().__init__(run, options)
        self.local = False
        self.grants = None if grants is None else frozenset(grants)  # of its parent's scopes
        if output:
            self.returns = output
            self.inert &= is_inert(output.core_schema)

    def load_result(self, stored: str) -> Any:
        if is_reserved(plain := json.loads(stored)):
            return super().load_result(stored)
        if not is_stop_note(stored):
            with suppress(ValueError):
                output, show = super().load_result(stored), values_of(self.returns).show
                if any(_within(plain, show(output, by_alias=each)) for each in (True, False)):
                    return output
        return _Untyped(plain) if isinstance(plain, dict) else plain

    def restate_result(self, stored: str, result: Any) -> str:
        return stored

    def show(self, result: Any) -> Any:
        return dict(result) if isinstance(result, _Untyped) else super().show(result)


def _within(stored: Any, shown: Any) -> bool:
    """Equal, but for fields that a deploy has added or removed, or an operator has left out."""
    if isinstance(stored, dict) and isinstance(shown, dict):
        return all(_within(stored[name], shown[name]) for name in stored.keys() & shown.keys())
    if isinstance(stored, list) and isinstance(shown, list):
        return all(map(_within, stored, shown))
    return bool(stored == shown)
