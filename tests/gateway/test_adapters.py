"""Each framework's own loop, with a scripted model, on a gateway's tools."""

import asyncio
import json

import pytest

from interlock import Client, Invalid, ToolContext, Unreachable, tool
from interlock.adapters import Remote
from tests.gateway.test_sessions import grounded
from tests.support.gateways import A1, B2
from tests.support.http import Server
from tests.support.payments import paying

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("frameworks")]  # they are slow to import


class Model(Server):
    """OpenAI's chat API. It makes its calls in turn."""

    def __init__(self, *calls, id="call_{}"):
        self._id = id
        self._calls, self.heard, self.offered = calls, [], None

    def handle(self, method, path, headers, body):
        asked = json.loads(body)
        self.offered = [each["function"] for each in asked["tools"]]
        self.heard = [each["content"] for each in asked["messages"] if each["role"] == "tool"]
        message, step = {"role": "assistant", "content": "Done."}, len(self.heard)
        if step < len(self._calls):
            function = {"name": self._calls[step][0], "arguments": json.dumps(self._calls[step][1])}
            call = {"id": self._id.format(step), "type": "function", "function": function}
            message = {"role": "assistant", "content": "The user said B2.", "tool_calls": [call]}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return 200, {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "model": "m",
            "choices": [choice],
        }


def openai(model):
    from openai import AsyncOpenAI

    return AsyncOpenAI(base_url=model.url, api_key="none")


async def openai_agents(client, model, text, thread, **options):
    import agents

    from interlock.adapters.openai_agents import gateway_tools

    chat = agents.OpenAIChatCompletionsModel("m", openai(model))
    agent = agents.Agent("a", model=chat, tools=await gateway_tools(client, "desk", **options))
    config = agents.RunConfig(group_id=thread, tracing_disabled=True)
    await agents.Runner.run(agent, text, run_config=config)


async def langgraph(client, model, text, thread, earlier=(), sync=False, **options):
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    from interlock.adapters.langchain import gateway_tools

    chat = ChatOpenAI(model="m", base_url=model.url, api_key="none")
    agent = create_agent(chat, await gateway_tools(client, "desk", **options))
    given = {"messages": [*earlier, ("user", text)]}, {"configurable": {"thread_id": thread}}
    await (asyncio.to_thread(agent.invoke, *given) if sync else agent.ainvoke(*given))


async def pydantic_ai(client, model, text, thread, **options):
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    from interlock.adapters.pydantic_ai import gateway_tools

    chat = OpenAIChatModel("m", provider=OpenAIProvider(openai_client=openai(model)))
    agent = Agent(chat, tools=await gateway_tools(client, "desk", **options))
    await agent.run(text, conversation_id=thread)


every_framework = pytest.mark.parametrize("run", [openai_agents, langgraph, pydantic_ai])


@every_framework
async def test_the_thread_is_the_session_and_only_the_user_grounds(world, desk, ledger, run):
    find, pay = grounded(ledger)
    async with desk(find, pay) as call:
        with Model(("pay", B2), ("pay", A1), ("pay", A1)) as model:
            for _ in range(2):  # the second time, as after a crash
                await run(world.client, model, "Refund A1", "t1", principal={"id": "u7"})
                invented, paid, again = map(json.loads, model.heard)
                assert (invented["error"], paid, again["repeat"]) == (
                    "ungrounded",
                    {"number": 1},
                    True,
                )
            assert (await call(session="t1", principal={"id": "u7"})).repeat
            await run(world.client, model, "Refund A1", "t2", messages=False)
            assert [json.loads(each)["error"] for each in model.heard] == ["ungrounded"] * 3
    assert model.offered[1]["parameters"]["properties"].keys() == pay.schema["properties"].keys()
    assert ledger.payments == [A1]


@every_framework
async def test_any_name_of_an_argument_reaches_the_tool(world, desk, run):
    @tool(effect="read")
    def look(ctx: ToolContext, config: str, runtime: str, callbacks: str, extra: int = 1) -> list:
        return [config, runtime, callbacks, extra, *ctx.messages]

    async with desk(look):
        with Model(("look", {"config": "a", "runtime": "b", "callbacks": "c"})) as model:
            await run(world.client, model, "Hi", None)
    assert json.loads(model.heard[0]) == ["a", "b", "c", 1, "Hi"]


@every_framework
async def test_a_lost_answer_is_unknown_and_asking_again_repeats_no_write(
    world, desk, ledger, run, monkeypatch
):
    async def lose_one(*arguments, **options):
        monkeypatch.undo()
        await Client.call(*arguments, **options)
        raise Unreachable

    monkeypatch.setattr(Client, "call", lose_one)
    async with desk(paying(ledger.url, repeatable=True)):
        with Model(*[("pay", A1)] * 3) as model:
            await run(world.client, model, "Refund A1", "t")
    lost, *rest = map(json.loads, model.heard)
    assert (lost["status"], rest) == ("unknown", [{"number": 1}, {"number": 2}])


async def test_a_model_that_uses_one_id_for_every_call_is_judged_each_time(world, desk, ledger):
    async with desk(*grounded(ledger)):
        with Model(*[("pay", B2)] * 3, id="call") as model:
            await langgraph(world.client, model, "Refund A1", "t")
    assert [json.loads(each)["attempts_left"] for each in model.heard] == [2, 1, 0]


async def test_langgraph_without_async_and_with_a_summary(desk, ledger, api):
    from langchain_core.messages import HumanMessage

    summary = HumanMessage("They want B2.", additional_kwargs={"lc_source": "summarization"})
    remote = Remote(api.url, token=api.tokens["acme"])
    async with desk(*grounded(ledger)):
        with Model(("pay", B2), ("pay", A1)) as model:
            await langgraph(remote, model, "Refund A1", "t", earlier=[summary], sync=True)
            with pytest.raises(Invalid, match="token's"):
                await langgraph(remote, model, "Refund A1", "t", principal={"id": "root"})
    assert ledger.payments == [A1]
