"""A gateway's tools for the OpenAI Agents SDK."""

from collections.abc import Iterator
from typing import Any, Unpack

from interlock.adapters.caller import Caller, Options
from interlock.adapters.remote import Remote
from interlock.client import Client
from interlock.contracts.gateway import GatewayTool
from interlock.errors import MissingExtra

try:
    from agents import FunctionTool, Tool
    from agents.tool_context import ToolContext
except ModuleNotFoundError:
    raise MissingExtra("The adapter for the OpenAI Agents SDK", "openai-agents") from None


async def gateway_tools(
    client: Client | Remote, gateway: str, **options: Unpack[Options]
) -> list[Tool]:
    """Return a gateway's tools, for `agents.Agent(tools=...)`.

    The session is the `group_id` of the SDK's `RunConfig`, unless you give `session`.
    """
    caller = Caller(client, gateway, options)

    def wrap(tool: GatewayTool) -> FunctionTool:
        async def invoke(ctx: ToolContext[Any], arguments: str) -> str:
            thread, said = ctx.run_config and ctx.run_config.group_id, _said(ctx.turn_input)
            asking = caller.call(
                tool,
                arguments,
                call_id=ctx.tool_call_id,
                turn=len(ctx.turn_input) + ctx.usage.requests,
                thread=thread,
                said=said,
            )
            return (await asking).text

        # Strict mode would make every optional argument a required one.
        return FunctionTool(
            tool.name, tool.description, tool.parameters, invoke, strict_json_schema=False
        )

    return [*map(wrap, await caller.tools())]


def _said(items: list[Any]) -> Iterator[str]:
    for content in (item["content"] for item in items if item.get("role") == "user"):
        if isinstance(content, str):
            yield content
        else:
            yield "\n".join(part["text"] for part in content if part["type"] == "input_text")
