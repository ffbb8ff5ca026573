"""A gateway's tools for LangChain and LangGraph."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, Unpack

from interlock.adapters.caller import Caller, Options
from interlock.adapters.remote import Remote
from interlock.client import Client
from interlock.contracts.gateway import GatewayTool
from interlock.errors import Invalid, MissingExtra

try:
    from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
    from langchain_core.runnables import ensure_config
    from langchain_core.tools import BaseTool
    from langgraph.prebuilt import ToolRuntime
except ModuleNotFoundError:
    raise MissingExtra("The adapter for LangChain", "langchain") from None


class _Tool(BaseTool):
    """Not a `StructuredTool`, which would take an argument called `config` for its own."""

    coroutine: Callable[..., Awaitable[str]]  # LangGraph reads what to inject from its signature
    any_loop: bool

    async def _arun(self, /, **arguments: Any) -> str:
        return await self.coroutine(**arguments)

    def _run(self, /, **arguments: Any) -> str:
        if not self.any_loop:
            raise Invalid("A `Client` needs its event loop. Use `ainvoke`, or give a `Remote`.")
        return asyncio.run(self._arun(**arguments))


async def gateway_tools(
    client: Client | Remote, gateway: str, **options: Unpack[Options]
) -> list[BaseTool]:
    """Return a gateway's tools, for `create_agent` or a `ToolNode`.

    The session is the `thread_id` of the configuration, unless you give `session`.
    """
    caller = Caller(client, gateway, options)

    def wrap(tool: GatewayTool) -> BaseTool:
        async def invoke(_interlock: ToolRuntime | None = None, **arguments: Any) -> str:
            graph = _interlock if isinstance(_interlock, ToolRuntime) else None
            thread = ensure_config().get("configurable", {}).get("thread_id")
            call_id, messages = (
                (graph.tool_call_id, _messages(graph.state)) if graph else (None, [])
            )
            asking = caller.call(
                tool,
                arguments,
                call_id=call_id,
                turn=len(messages),
                thread=thread,
                said=_said(messages),
            )
            return (await asking).text

        return _Tool(
            name=tool.name,
            description=tool.description,
            args_schema=tool.parameters,
            coroutine=invoke,
            any_loop=isinstance(client, Remote),
        )

    return [*map(wrap, await caller.tools())]


def _messages(state: Any) -> list[BaseMessage]:
    if isinstance(state, dict):
        state = state.get("messages", [])
    return convert_to_messages(state if isinstance(state, list) else getattr(state, "messages", []))


def _said(messages: list[BaseMessage]) -> Iterator[str]:
    for each in messages:
        # LangChain's middleware marks what it writes in the user's name, such as a summary.
        if isinstance(each, HumanMessage) and "lc_source" not in each.additional_kwargs:
            yield each.text
