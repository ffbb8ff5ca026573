"""Pydantic AI's function tools and toolsets as a source of tools."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from inspect import isawaitable
from typing import Any

from pydantic_ai import AbstractToolset, FunctionToolset, ModelRetry, RunContext, ToolsetTool
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.usage import RunUsage

from interlock.agents.tools.context import ToolContext
from interlock.agents.tools.sources import Complaint, Listing, Source
from interlock.errors import DefinitionError, ToolError


class Toolset(Source):
    """Tools that were written for Pydantic AI.

    Give it a Pydantic AI toolset, or a list of functions and `pydantic_ai.Tool` objects.
    """

    threaded = True  # Pydantic AI runs a sync function in a thread of its own

    def __init__(self, tools: AbstractToolset[Any] | Sequence[Any]) -> None:
        if not isinstance(tools, AbstractToolset | Sequence):
            raise DefinitionError("Toolset takes a toolset or a list, as in Toolset([function]).")
        self._toolset = tools if isinstance(tools, AbstractToolset) else FunctionToolset(tools)
        self._tools: dict[str, ToolsetTool[Any]] = {}

    def __str__(self) -> str:
        return "the toolset"

    @asynccontextmanager
    async def opened(self, deps: Any, model: Any) -> AsyncIterator[None]:
        self._context = RunContext(deps=deps, model=model, usage=RunUsage())
        async with self._toolset:
            yield

    async def list(self) -> Mapping[str, Listing]:
        self._tools = await self._toolset.get_tools(self._context)
        return {name: _listing(tool) for name, tool in self._tools.items()}

    async def call(self, name: str, arguments: dict[str, Any], ctx: ToolContext) -> Any:
        tool = self._tools[name]
        context = replace(
            self._context,
            deps=ctx.deps,
            usage=RunUsage(),
            run_id=ctx.workflow_id,
            tool_name=name,
            tool_call_id=ctx.idempotency_key,
            tool_call_approved=tool.tool_def.kind == "unapproved",
        )
        try:
            if tool.args_validator_func and isawaitable(
                done := tool.args_validator_func(context, **arguments)
            ):
                await done
        except ModelRetry as error:
            raise ToolError(error.message) from None
        try:
            return await self._toolset.call_tool(name, arguments, context, tool)
        except (ModelRetry, ToolFailed) as error:
            raise Complaint(error.message) from None


def _listing(tool: ToolsetTool[Any]) -> Listing:
    definition = tool.tool_def
    # A function whose one argument is a model has that model's fields in its schema.
    function = getattr(getattr(tool, "call_func", None), "__self__", None)
    single = getattr(function, "single_arg_name", None)
    names = (single,) if single else tuple(definition.parameters_json_schema.get("properties", ()))

    def parse(given: dict[str, Any]) -> dict[str, Any]:
        arguments: dict[str, Any] = tool.args_validator.validate_python(given, extra="forbid")
        if hidden := arguments.keys() - set(names):  # a guard would be shown None in its place
            raise TypeError(f"its argument {min(hidden)} has another name in its schema")
        return arguments

    schema, asks = definition.parameters_json_schema, definition.kind == "unapproved"
    return Listing(definition.description or "", schema, names, parse, asks=asks)
