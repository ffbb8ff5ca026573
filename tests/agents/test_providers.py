"""Three protocols, malformed replies and errors, through the real SDKs. Replies are scripted."""

import itertools
import json

import pytest
from pydantic import BaseModel

from interlock import Agent, Limits, Retry, ask, tool
from interlock.agents.models import request
from interlock.contracts.transcript import Entry, Role
from tests.support.payments import paying
from tests.support.provider import Anthropic, Cut, OpenAI, Responses, calls, says

GOOD = '{"order_id": "A1", "cents": 100}'
THOUGHTS = {
    Anthropic: [
        {"type": "thinking", "thinking": " Is it\ndue? \u00e9 ", "signature": "Zmlyc3Q="},
        {"type": "thinking", "thinking": "", "signature": "c2lnbmVk"},
        {"type": "redacted_thinking", "data": "b3BhcXVl"},
    ],
    Responses: [
        {
            "type": "reasoning",
            "id": "rs_1",
            "summary": [{"type": "summary_text", "text": "Is it due?"}],
            "encrypted_content": "Zmlyc3Q=",
        },
        {"type": "reasoning", "id": "rs_2", "summary": [], "encrypted_content": "c2lnbmVk"},
    ],
}

every_protocol = pytest.mark.parametrize("protocol", [OpenAI, Responses, Anthropic])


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


@tool(effect="read")
async def look(order_id: str) -> str:
    return f"{order_id} is due. " + "Details. " * 100


def refunder(provider, ledger, stream):
    pay = paying(ledger.url, "write")
    pay.guard(lambda: ask("Every payment is reviewed."))
    return Agent("a", model=provider.model, tools=[look, pay], stream=stream)


async def streamed(world, run):
    return "".join([c.text if c.kind == "text" else f"<{c.kind}>" async for c in world.stream(run)])


@every_protocol
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.slow
async def test_one_agent_speaks_every_protocol_across_a_restart(
    world, serve, ledger, protocol, stream
):
    read = protocol.call("c1", "look", {"order_id": "A1"})
    write = protocol.call("c2", "pay", json.loads(GOOD))
    if protocol in THOUGHTS:
        write = THOUGHTS[protocol] + write
    with protocol(read, write, protocol.text("Refunded.")) as provider:
        # With no cache, Temporal does not wait for the first worker to come back.
        async with serve(refunder(provider, ledger, stream), max_cached_workflows=0):
            run = await world.start("a", "go")
            assert (await world.wait(run)).phase == "awaiting_approval"
        [approval] = await world.approvals.list(run_id=run)
        assert ledger.requests == []
        async with serve(refunder(provider, ledger, stream)):
            await world.approvals.approve(approval.id)
            assert await world.result(run) == "Refunded."
    assert (provider.refused, ledger.payments) == ([], [json.loads(GOOD)])
    assert [bool(request.get("stream")) for request in provider.requests] == [stream] * 3
    info = await world.show(run)
    assert (info.input_tokens, info.output_tokens) == (30, 6)
    if stream:
        assert (await streamed(world, run)).endswith("Refunded.<done>")
    history = provider.requests[-1][protocol.HISTORY]
    assert "A1 is due." in json.dumps(history) and "number" in json.dumps(history[-1])
    if protocol is Anthropic:
        assert history[-2]["content"] == write
        assert json.dumps(history[-2]["content"][-1]["input"]) == GOOD  # the keys' order too
    elif protocol is Responses:
        assert history[-4:-1] == write
        assert "reasoning.encrypted_content" in provider.requests[0]["include"]


class LlamaCpp(OpenAI):
    TOO_LONG = 400, {"error": {"code": 400, "type": "exceed_context_size_error", "message": "no"}}


@pytest.mark.parametrize(
    ("protocol", "stream"),
    [(OpenAI, True), (Responses, False), (Anthropic, True), (LlamaCpp, False)],
)
async def test_each_context_length_error_leads_to_compaction(
    world, serve, ledger, id, protocol, stream
):
    reads = [protocol.call(f"c{n}", "look", {"order_id": f"A{n}"}) for n in range(3)]
    with protocol(*reads, protocol.TOO_LONG, protocol.text("ok")) as provider:
        async with serve(refunder(provider, ledger, stream)):
            assert await world.run("a", "go", id=id) == "ok"
    long, short = (json.dumps(request[protocol.HISTORY]) for request in provider.requests[-2:])
    assert "A0 is due" in long and "A0 is due" not in short and "A2 is due" in short
    assert (provider.refused, len(await world.outputs(id, "compaction"))) == ([], 1)


@every_protocol
async def test_a_stream_that_ends_early_is_abandoned_and_retried(world, serve, ledger, protocol):
    text, call = protocol.text("Not paid."), protocol.call("c1", "pay", json.loads(GOOD))
    cuts = [Cut(text, 3, dropped=True), Cut(text, 3, dropped=False), Cut(call, 4, dropped=False)]
    with protocol(*cuts, protocol.text("Whole.")) as provider:
        options = {"tools": [paying(ledger.url)], "retry": Retry(max_attempts=4)}
        async with serve(Agent("a", model=provider.model, stream=True, **options)):
            run = await world.start("a", "go")
            assert await world.result(run) == "Whole."
    told = await streamed(world, run)
    assert told.count("<abandoned>Not ") == 1 and told.endswith("<abandoned>Whole.<done>")
    assert (provider.requests, ledger.requests) == ([provider.requests[0]] * 4, [])


@pytest.mark.parametrize(
    ("protocol", "final"),
    [
        (OpenAI, '"finish_reason": "'),
        (Responses, "response.completed"),
        (Anthropic, "message_delta"),
    ],
)
@pytest.mark.parametrize("dropped", [False, True])
async def test_no_beginning_of_a_stream_is_taken_for_a_reply(protocol, final, dropped):
    with protocol() as provider:
        agent = Agent("a", model=provider.model, tools=[look])
        question = agent.model, agent, [look], "", [Entry(Role.USER, None, '"go"')], print
        for reply in protocol.text("Paid."), protocol.call("c1", "look", {"order_id": "A1"}):
            last = [final in event for event in provider.events(reply, {})].index(True)
            for after in range(last + 1):
                provider.replies.append(Cut(reply, after, dropped))
                with pytest.raises(check=request.is_transient_error):
                    await request.ask(*question)
            provider.replies.append(Cut(reply, last + 1, dropped=False))
            assert (await request.ask(*question)).flaw is None


@every_protocol
def test_the_endpoints_refuse_unpaired_calls(protocol):
    call, result = {
        OpenAI: (calls(("pay", GOOD))["message"], {"role": "tool", "tool_call_id": "call_0"}),
        Responses: (
            *Responses.call("c", "pay", {}),
            {"type": "function_call_output", "call_id": "c"},
        ),
        Anthropic: (
            {"content": Anthropic.call("c", "pay", {})},
            {"content": [{"type": "tool_result", "tool_use_id": "c"}]},
        ),
    }[protocol]
    flaws = [
        protocol().flaw({protocol.HISTORY: each}) for each in ([call, result], [call], [result])
    ]
    assert flaws == [None, "a call without a result", "a result without a call"]
