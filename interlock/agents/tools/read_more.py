"""`read_more`, which pages through a long result. It is guarded and audited like any tool."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from interlock.agents.tools.context import ToolContext
from interlock.agents.tools.tool import Tool
from interlock.contracts.payloads import READ_TOOL
from interlock.contracts.transcript import READ_ON
from interlock.errors import ToolError
from interlock.text import as_text

_REFERENCE = 12  # characters of a call's key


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
                text = as_text(tool.show(tool.load_result(fact.stored)))
                if offset >= len(text):
                    raise ToolError(f"That result has {len(text)} characters.")
                return excerpt(text, reference, offset, limit)
        raise ToolError("No result of this run has that reference.")

    made: Tool[..., Any] = Tool(read_more, {"name": READ_TOOL, "effect": "read"})
    made.hearsay = True  # a page may end in the middle of a token
    return made
