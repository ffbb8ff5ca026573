"""The LangGraph contender, with a gateway's tools in place of its own.

The gateway's worker is in the same process, so a kill takes both the graph and the tool with it.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from benchmarks.contenders import Runner, Setup, interlock, langgraph
from benchmarks.contenders.tools import Tools
from interlock import Gateway
from interlock.adapters.langchain import gateway_tools


@asynccontextmanager
async def serve(setup: Setup) -> AsyncIterator[Runner]:
    # The tools' bodies are those of LangGraph alone, since a gateway does not shorten a result.
    tools = interlock.plain_tools(setup, Tools(setup, guarded=setup.careful))
    async with (
        interlock.serving(setup, [Gateway("bench", tools=tools)]) as (client, _),
        langgraph.serve(setup, await gateway_tools(client, "bench")) as runner,
    ):
        yield runner
