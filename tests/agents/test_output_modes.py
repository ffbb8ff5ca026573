"""How a typed output is asked for, and read, through OpenAI's SDK."""

import json
from decimal import Decimal

import httpx2
import pytest
from pydantic import BaseModel
from pydantic_ai import NativeOutput, PromptedOutput, TextOutput, ToolOutput
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from interlock import Agent, DefinitionError
from interlock.agents.models import request
from interlock.contracts.transcript import Entry, Role
from tests.support.payments import paying
from tests.support.provider import OpenAI, calls, says

PAY = calls(("pay", '{"order_id": "A1", "cents": 100}'))
DONE = '{"refunded": true}'


class Resolution(BaseModel):
    refunded: bool


def offered(request):
    return [tool["function"]["name"] for tool in request.get("tools", ())]


async def test_each_way_to_ask_for_an_output_ends_after_one_payment(world, serve, ledger):
    digits = "1.123456789012345678"
    cases = {
        "plain": (Resolution, [says("I have paid."), calls(("final_result", DONE))]),
        "tool": (ToolOutput(Resolution, description="End."), [calls(("final_result", DONE))]),
        "native": (NativeOutput(Resolution, name="end"), [says('{"refunded": 7}'), says(DONE)]),
        "prompted": (
            PromptedOutput(Resolution, template="Write {schema}"),
            [says(f"Here it is:\n```json\n{DONE}\n```")],
        ),
        "number": (NativeOutput(Decimal), [says(f'{{"response": "{digits}"}}')]),
        "choice": (PromptedOutput([Resolution, int]), [says(f'{{"response": {DONE}}}')]),
    }
    with OpenAI() as provider:
        options = {"model": provider.model, "tools": [paying(ledger.url)]}
        agents = [Agent(name, output_type=type, **options) for name, (type, _) in cases.items()]
        sent = {}
        async with serve(*agents):
            for name, (_, replies) in cases.items():
                provider.replies += [PAY, *replies]
                expected = digits if name == "number" else json.loads(DONE)
                assert await world.run(name, "go") == expected
                sent[name] = provider.requests[-1]
    assert (provider.refused, list(provider.replies), len(ledger.payments)) == ([], [], len(cases))
    assert [name for name in sent if sent[name]["tool_choice"] == "required"] == ["tool"]
    assert [name for name in sent if "final_result" in offered(sent[name])] == ["plain", "tool"]
    assert sent["tool"]["tools"][-1]["function"]["description"] == "End."
    native = sent["native"]["response_format"]["json_schema"]
    assert (native["name"], list(native["schema"]["properties"])) == ("end", ["refunded"])
    assert sent["prompted"]["messages"][0]["content"].startswith('Write {"properties": {"refunded"')


async def test_a_known_provider_is_made_to_call_a_tool():
    sent = []

    def answer(request):
        sent.append(json.loads(request.content))
        return httpx2.Response(200, json=OpenAI().whole(calls(("final_result", DONE))))

    in_memory = httpx2.AsyncClient(transport=httpx2.MockTransport(answer))
    provider = OpenAIProvider("https://api.openai.com/v1", api_key="none", http_client=in_memory)
    agent = Agent("a", model=OpenAIChatModel("m", provider=provider), output_type=Resolution)
    await request.ask(agent.model, agent, [], "", [Entry(Role.USER, None, '"go"')])
    assert [request["tool_choice"] for request in sent] == ["required"]


@pytest.mark.parametrize(
    ("output_type", "advice"),
    [
        (ToolOutput(Resolution, name="end"), "Remove name"),
        (ToolOutput(Resolution, max_retries=2), "max_repairs"),
        (TextOutput(str.split), "output function"),
        (NativeOutput(offered), "output function"),
        ([ToolOutput(Resolution), ToolOutput(int)], "inside one"),
    ],
)
def test_an_output_that_cannot_be_asked_for_is_refused(output_type, advice):
    with pytest.raises(DefinitionError, match=advice):
        Agent("a", model="test", output_type=output_type)
