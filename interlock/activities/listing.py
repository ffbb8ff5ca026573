"""Learning the schemas of tools that something else defines, when a worker starts."""

import asyncio
from contextlib import AsyncExitStack
from typing import Any

from interlock.activities.faults import summary
from interlock.agents.agent import Agent
from interlock.agents.sources import Listed
from interlock.core.errors import InterlockError
from interlock.guardrails.redaction import register_if_secret

_TIMEOUT = 60  # a server may have to be fetched first


async def bind(stack: AsyncExitStack, agent: Agent, deps: Any, model: Any) -> None:
    listed = [tool for tool in agent.tools.values() if isinstance(tool, Listed)]
    for source in dict.fromkeys(tool.source for tool in listed):
        for name, value in source.settings.items():
            register_if_secret(name, value)
        try:
            await stack.enter_async_context(source.opened(deps, model))
            async with asyncio.timeout(_TIMEOUT):
                listings = await source.list()
        except Exception as error:
            raise InterlockError(f"Cannot list the tools of {source}: {summary(error)}") from None
        for tool in listed:
            if tool.source is source:
                tool.bind(listings)
