"""The two tools that Interlock itself provides. They are guarded and audited like any other."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from interlock.agents.context import ToolContext
from interlock.agents.options import Options
from interlock.agents.tool import Tool
from interlock.core.errors import DefinitionError, InterlockError, ToolError
from interlock.core.payloads import MAX_ANCESTORS, READ_TOOL
from interlock.core.text import as_text
from interlock.core.transcript import READ_ON

if TYPE_CHECKING:
    from interlock.agents.agent import Agent

_REFERENCE = 12  # characters of a call's key
_TASK = Annotated[str, Field(pattern=r"\S")]  # as admission will ask


def excerpt(text: str, key: str, offset: int, limit: int) -> dict[str, Any]:
    end = offset + limit
    page: dict[str, Any] = {"excerpt": text[offset:end], "characters": len(text)}
    if end < len(text):
        page[READ_ON] = {"tool": READ_TOOL, "reference": key[:_REFERENCE], "offset": end}
    return page


def reader(tools: Mapping[str, Tool[..., Any]], limit: int) -> Tool[..., Any]:
    def read_more(ctx: ToolContext, reference: str, offset: Annotated[int, Field(ge=0)]) -> Any:
        """Read on in a result that was too long to be shown whole."""
        for fact in reversed(ctx._facts):
            if fact.source[:_REFERENCE] == reference and (tool := tools.get(fact.tool)):
                text = as_text(tool.show(tool.load_result(fact.result)))
                if offset >= len(text):
                    raise ToolError(f"That result has {len(text)} characters.")
                return excerpt(text, reference, offset, limit)
        raise ToolError("No result of this run has that reference.")

    made: Tool[..., Any] = Tool(read_more, {"name": READ_TOOL, "effect": "read"})
    made.hearsay = True  # a page may end in the middle of a token
    return made


def delegation(
    agent: "Agent", description: str, grants: Sequence[str] | None, options: Options
) -> Tool[..., Any]:
    def delegate(input: Any) -> Any:
        raise InterlockError("A sub-agent runs only as a part of a run.")

    if unknown := options.keys() - {"name", "scopes", "once_per", "repeatable"}:
        raise DefinitionError(
            f"as_tool has no option `{min(unknown)}`. "
            "The options are: name, scopes, grants, once_per, repeatable."
        )
    if not isinstance(description, str) or not description.strip():
        raise DefinitionError("as_tool needs a description, which the parent's model sees.")
    if isinstance(grants, str):
        raise DefinitionError(f"grants must be a list: grants=[{grants!r}].")
    if agent.conversational:
        raise DefinitionError(f"Agent `{agent.name}` is conversational, so it cannot be a tool.")
    if _depth(agent) >= MAX_ANCESTORS:
        raise DefinitionError(f"Sub-agents go at most {MAX_ANCESTORS} levels deep: flatten them.")
    delegate.__annotations__["input"] = _TASK if agent.input_type is str else agent.input_type
    delegate.__doc__ = description
    reads = all(tool.policy.effect == "read" for tool in agent.tools.values())
    # Never "idempotent": another attempt is another run, with keys of its own.
    usual: Options = {"name": agent.name, "effect": "read" if reads else "write"}
    made: Tool[..., Any] = Tool(delegate, usual | options)
    made.delegate, made.hearsay, made.local = agent, True, False
    made.grants = None if grants is None else frozenset(grants)
    return made


def _depth(agent: "Agent") -> int:
    return max((1 + _depth(child) for child in agent.children), default=0)
