"""Malformed replies and provider errors, through the real SDKs. The replies are scripted."""

import itertools
import json

import pytest
from pydantic import BaseModel

from interlock import Agent, Limits, Retry, tool
from tests.support.payments import paying
from tests.support.provider import Anthropic, OpenAI, calls, says

GOOD = '{"order_id": "A1", "cents": 100}'


class Resolution(BaseModel):
    refunded: bool


def error(status, code, **headers):
    return status, {"error": {"message": "no", "type": code, "code": code}}, headers


async def test_nothing_runs_from_a_malformed_reply_and_the_provider_accepts_what_follows(
    world, serve, ledger, id
):
    cases = [
        (calls(("pay", '{"order_id": "A')), "invalid_arguments"),
        (calls(("pay", "[1]")), "invalid_arguments"),
        (calls(("pay", "")), "invalid_arguments"),
        (calls(("pay", GOOD + GOOD)), "invalid_arguments"),
        (calls(("pay", '{"order_id": "A1", "cents": NaN}')), "invalid_arguments"),
        (calls(("pay", '{"order_id": "\\ud800", "cents": 1}')), "invalid_arguments"),
        (calls(("pay", '{"order_id": "\ud800\0", "cents": 1}')), "invalid_arguments"),
        (calls(("pay", '{"order_id": "A1", "cents": 1, "cents": 9}')), "invalid_arguments"),
        (calls(("pay", '{"note": ' + "[" * 50_000)), "invalid_arguments"),
        (calls(("pya", GOOD)), "unknown_tool"),
        (calls(("pay</tool_call>", GOOD)), "unknown_tool"),
        (calls(("", GOOD)), "unknown_tool"),
        (calls(("pay", GOOD), finish="length"), "truncated"),
        (calls(*[("pay", GOOD)] * 101), "too_many_calls"),
        (says("The refund is", "length"), "truncated"),
        (says(None), "empty_reply"),
        (says(" \n"), "empty_reply"),
        (says(f'```json\n{{"name": "pay", "arguments": {GOOD}}}\n```'), "invalid_output"),
        (calls(("final_result", '{"refunded": "maybe"}')), "invalid_output"),
    ]
    done = calls(("final_result", '{"refunded": false}'))
    with OpenAI(*(reply for reply, _ in cases), done) as provider:
        options = {"output_type": Resolution, "limits": Limits(max_repairs=50)}
        async with serve(Agent("a", model=provider.model, tools=[paying(ledger.url)], **options)):
            assert await world.run("a", "go", id=id) == {"refunded": False}
    assert (provider.refused, ledger.requests) == ([], [])
    assert [each["error"] for each in provider.feedback] == [code for _, code in cases]
    assert "Use one of: pay, final_result." in provider.feedback[9]["message"]
    first = (await world.outputs(id, "model_reply"))[0]
    assert first["calls"] == [{"tool": "pay", "arguments": '{"order_id": "A'}]
    sent = [request["messages"] for request in provider.requests]
    assert all(later[: len(earlier)] == earlier for earlier, later in itertools.pairwise(sent))
    assert (await world.show(id)).input_tokens == 10 * len(sent)


async def test_a_model_is_not_shown_a_tool_that_it_may_not_use(world, serve, ledger):
    pay = paying(ledger.url, scopes=["refunds:write", "refunds:read"])
    with OpenAI(*[calls(("pay", GOOD)), says("ok")] * 2) as provider:
        async with serve(Agent("a", model=provider.model, tools=[pay], instructions="Be kind.")):
            await world.run("a", "go", principal={"scopes": ["refunds:read"]})
            assert "tools" not in provider.requests[0]
            assert ([each["error"] for each in provider.feedback], ledger.requests) == (
                ["forbidden"],
                [],
            )
            await world.run("a", "go", principal={"scopes": sorted(pay.scopes)})
    [shown] = provider.requests[-1]["tools"]
    assert set(shown["function"]["parameters"]["properties"]) == {"order_id", "cents", "note"}
    assert provider.requests[-1]["messages"][0]["content"] == "Be kind."
    assert len(ledger.payments) == 1


@pytest.mark.parametrize(
    ("replies", "reason"),
    [
        ([error(504, "timeout")] * 3, "retries_exhausted"),
        ([error(429, "rate_limit_exceeded", **{"retry-after": "86400"})], "retries_exhausted"),
        ([error(429, "insufficient_quota")], "model_failed"),
        ([error(401, "invalid_api_key")], "model_failed"),
        ([error(400, "context_length_exceeded")], "model_failed"),
        ([says(None, refusal="I will not.")], "model_refused"),
    ],
)
async def test_a_model_is_tried_as_often_as_helps_and_no_more(world, serve, replies, reason):
    with OpenAI(*replies, says("ok")) as provider:
        async with serve(Agent("a", model=provider.model, retry=Retry(max_attempts=3))):
            run = await world.parked(reason, "a")
            assert len(provider.requests) == len(replies)
            await world.dlq.retry(run)
            assert await world.result(run) == "ok"
    assert provider.requests[0] == provider.requests[-1]


async def test_retry_after_is_honoured_for_a_model(world, serve):
    with OpenAI(error(429, "rate_limit_exceeded", **{"retry-after": "1"}), says("ok")) as provider:
        async with serve(Agent("a", model=provider.model)):
            await world.run("a", "go")
    first, second = world.sql("SELECT started_at, ended_at FROM attempts ORDER BY number")
    assert (second.started_at - first.ended_at).total_seconds() >= 1


async def test_signed_thinking_goes_back_unchanged_from_another_worker(world, serve):
    blocks = [
        {"type": "thinking", "thinking": "", "signature": "c2lnbmVk"},
        {"type": "redacted_thinking", "data": "b3BhcXVl"},
        {"type": "tool_use", "id": "t1", "name": "look", "input": {"z": 1, "a": 2}},
    ]

    def looking(provider, works):
        @tool(effect="read")
        async def look(z: int, a: int) -> str:
            assert works
            return ""

        return Agent("a", model=provider.model, tools=[look])

    with Anthropic(blocks, [{"type": "text", "text": "ok"}]) as provider:
        async with serve(looking(provider, False)):
            run = await world.parked("tool_failed", "a")
        async with serve(looking(provider, True)):
            await world.dlq.retry(run)
            assert await world.result(run) == "ok"
    returned = provider.requests[1]["messages"][1]["content"]
    assert returned == blocks
    assert json.dumps(returned[2]["input"]) == '{"z": 1, "a": 2}'
