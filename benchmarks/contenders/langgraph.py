"""LangGraph's standard agent, with a checkpoint committed to Postgres before each next node."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Annotated, Any

from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware, ToolRetryMiddleware
from langchain.tools import BaseTool, ToolRuntime, tool
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.channels import DeltaChannel
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph.message import _messages_delta_reducer
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

from benchmarks.contenders import ATTEMPTS, MODEL_CALLS, Runner, Setup
from benchmarks.contenders.tools import Tools
from benchmarks.script import USAGE, Script


class Scripted(BaseChatModel):
    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> BaseChatModel:
        return self

    def _generate(self, *_: Any, **__: Any) -> ChatResult:
        raise NotImplementedError("The benchmark calls the model asynchronously.")

    async def _agenerate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        reply = await Script.parse(messages[0].content).reply(
            len(messages) // 2, lambda: [m.content for m in messages if isinstance(m, ToolMessage)]
        )
        usage = USAGE | {"total_tokens": sum(USAGE.values())}
        if isinstance(reply, str):
            message = AIMessage(reply, usage_metadata=usage)
        else:
            call = {"id": reply.id, "name": reply.tool, "args": reply.arguments}
            message = AIMessage("", tool_calls=[call], usage_metadata=usage)
        return ChatResult(generations=[ChatGeneration(message=message)])


class Deltas(AgentState):
    """A checkpoint holds the new messages instead of all of them."""

    messages: Annotated[list[AnyMessage], DeltaChannel(_messages_delta_reducer)]


def _model(setup: Setup) -> BaseChatModel:
    if setup.target is None:
        return Scripted()
    from langchain_openai import ChatOpenAI

    retries = {"max_retries": ATTEMPTS - 1} if setup.careful else {}
    return ChatOpenAI(model="scripted", base_url=setup.target, api_key="none", **retries)


def _own_tools(setup: Setup) -> list[BaseTool]:
    tools = Tools(setup, guarded=setup.careful)

    @tool
    async def charge(order: str, runtime: ToolRuntime, note: str = "") -> str:
        """Charge an order."""
        thread = runtime.config["configurable"]["thread_id"]
        return await tools.charge(order, note, setup.key(order, thread, runtime.tool_call_id))

    @tool
    async def fetch(order: str) -> str:
        """Read an order."""
        return await tools.fetch(order)

    return [charge, fetch]


def _graph(setup: Setup, saver: AsyncPostgresSaver, tools: list[BaseTool]) -> Any:
    care: dict[str, Any] = {}
    if setup.careful:
        middleware: list[Any] = [ToolRetryMiddleware(max_retries=ATTEMPTS - 1, on_failure="error")]
        if not setup.long:
            middleware += [ModelCallLimitMiddleware(run_limit=MODEL_CALLS, exit_behavior="error")]
        care = {"middleware": middleware, "state_schema": Deltas}
    return create_agent(_model(setup), tools, checkpointer=saver, **care)


@asynccontextmanager
async def serve(setup: Setup, tools: list[BaseTool] | None = None) -> AsyncIterator[Runner]:
    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    async with AsyncConnectionPool(setup.database_url, max_size=10, kwargs=options) as pool:
        saver = AsyncPostgresSaver(pool)
        await saver.setup()
        graph = _graph(setup, saver, tools or _own_tools(setup))

        async def run(run_id: str, prompt: str | None = None) -> str:
            """With no prompt, it goes on from the thread's last checkpoint."""
            given = prompt and {"messages": [{"role": "user", "content": prompt}]}
            config = {"configurable": {"thread_id": run_id}}
            return (await graph.ainvoke(given, config, durability="sync"))["messages"][-1].content

        yield Runner(run, run)
