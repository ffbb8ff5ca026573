"""Learning the schemas of tools that something else defines, when a worker starts."""

import asyncio
import inspect
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AbstractContextManager, AsyncExitStack
from typing import Any

from interlock.agents.agent import Agent
from interlock.agents.failures.attempt_errors import summary
from interlock.agents.tools.sources import Listed
from interlock.errors import InterlockError
from interlock.masking.redaction import register_settings

_TIMEOUT = 60  # a server may have to be fetched first


async def list_tools(stack: AsyncExitStack, agent: Agent, deps: Any, model: Any) -> None:
    listed = [tool for tool in agent.tools.values() if isinstance(tool, Listed)]
    for source in dict.fromkeys(tool.source for tool in listed):
        register_settings(source.settings)
        try:
            await stack.enter_async_context(source.opened(deps, model))
            async with asyncio.timeout(_TIMEOUT):
                listings = await source.list()
        except Exception as error:
            raise InterlockError(f"Cannot list the tools of {source}: {summary(error)}") from None
        for tool in listed:
            if tool.source is source:
                tool.bind(listings)


async def open_deps(stack: AsyncExitStack, agent: str, factory: Callable[[], Any]) -> Any:
    try:
        made = factory()
        if isinstance(made, AbstractAsyncContextManager):
            return await stack.enter_async_context(made)
        if isinstance(made, AbstractContextManager):
            return stack.enter_context(made)
        if inspect.isasyncgen(made) or inspect.isgenerator(made):
            raise TypeError("it yields, so decorate it with contextlib's (async)contextmanager")
        return await made if inspect.isawaitable(made) else made
    except Exception as error:
        raise InterlockError(f"Cannot open the deps of agent `{agent}`: {summary(error)}") from None
