"""A gateway's tools for Pydantic AI."""

from collections.abc import Iterator
from typing import Any, Unpack

from pydantic_ai import RunContext, Tool
from pydantic_ai.messages import ModelRequest, TextContent, ToolReturnPart, UserPromptPart

from interlock.adapters.caller import Caller, Options
from interlock.adapters.remote import Remote
from interlock.client import Client
from interlock.contracts.gateway import GatewayTool


async def gateway_tools(
    client: Client | Remote, gateway: str, **options: Unpack[Options]
) -> list[Tool[Any]]:
    """Return a gateway's tools, for `pydantic_ai.Agent(tools=...)`.

    The session is the run's `conversation_id`, unless you give `session`.
    """
    caller = Caller(client, gateway, options)

    def wrap(tool: GatewayTool) -> Tool[Any]:
        async def invoke(ctx: RunContext[Any], /, **arguments: Any) -> str:
            thread, said = ctx.conversation_id, _said(ctx)
            asking = caller.call(
                tool,
                arguments,
                call_id=ctx.tool_call_id,
                turn=len(ctx.messages),
                thread=thread,
                said=said,
            )
            return (await asking).text

        return Tool.from_schema(invoke, tool.name, tool.description, tool.parameters, True)

    return [*map(wrap, await caller.tools())]


def _said(ctx: RunContext[Any]) -> Iterator[str]:
    for request in (each for each in ctx.messages if isinstance(each, ModelRequest)):
        # A tool may send the model more content, which stands as a prompt beside its result.
        of_tools = any(isinstance(part, ToolReturnPart) for part in request.parts)
        for part in request.parts:
            if isinstance(part, UserPromptPart) and (not of_tools or part.content == ctx.prompt):
                items = [part.content] if isinstance(part.content, str) else part.content
                texts = (each.content if isinstance(each, TextContent) else each for each in items)
                yield "\n".join(text for text in texts if isinstance(text, str))
