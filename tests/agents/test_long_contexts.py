"""Large results and long transcripts."""

import json

from pydantic import BaseModel
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.usage import RequestUsage

from interlock import Agent, Grounded, Limits, Retry, tool
from interlock.testing import call
from tests.support.payments import agent, errors, paying
from tests.support.provider import OpenAI, calls, says

TOO_LONG = 400, {"error": {"code": "context_length_exceeded", "message": "Too long."}}


class Report(BaseModel):
    text: str


async def test_a_large_result_is_read_page_by_page(world, serve):
    whole = " ".join(f"wörd{n}" for n in range(300))

    @tool(effect="read")
    async def report() -> Report:
        return {"text": whole, "internal": "not for the model"}

    @tool(effect="read")
    async def cite(word: Grounded[str]) -> bool:
        return True

    def read_on(heard):
        if more := heard[-1].get("interlock_read_on"):
            return call(more["tool"], reference=more["reference"], offset=more["offset"])
        return "".join(page["excerpt"] for page in heard if "excerpt" in page)

    early = call("read_more", reference="x", offset=0)
    reader = agent(
        [early, call("report"), *[read_on] * 9], report, limits=Limits(max_result_chars=1000)
    )
    # A page that begins inside wörd10 must not make "rd10" a whole token.
    cut = [
        call("report"),
        lambda heard: call(
            "read_more", reference=heard[-1]["interlock_read_on"]["reference"], offset=71
        ),
    ]
    citing = agent(
        [*cut, call("cite", word="rd10"), call("cite", word="wörd299"), "ok"],
        report,
        cite,
        name="citing",
        limits=Limits(max_result_chars=70),
    )
    async with serve(reader, citing):
        assert json.loads(await world.run("agent", "go")) == {"text": whole}
        await world.run("citing", "go")
    assert (errors(reader.model), errors(citing.model)) == (["unknown_tool"], ["ungrounded"])
    assert citing.model.heard[2]["excerpt"].startswith("rd10 ")


@tool(effect="read")
async def page(n: int) -> str:
    return f"page {n} " + "x" * 3000


PAY = "pay", '{"order_id": "A1", "cents": 100}'


def pages(count):
    return [calls(("page", f'{{"n": {n}}}'), ("page", f'{{"n": {-n}}}')) for n in range(1, count)]


async def test_a_context_length_error_drops_whole_turns_and_keeps_the_ledger(world, serve, ledger):
    replies = calls(PAY), *pages(7), TOO_LONG, TOO_LONG, calls(PAY), says("done")
    with OpenAI(*replies) as provider:
        async with serve(
            Agent(
                "agent",
                model=provider.model,
                tools=[page, paying(ledger.url)],
                retry=Retry(max_attempts=1),
            )
        ):
            run = await world.start("agent", "the task")
            assert await world.result(run) == "done"
    full, half, quarter, last = (request["messages"] for request in provider.requests[-4:])
    assert len(full) > len(half) > len(quarter) and last[: len(quarter)] == quarter
    assert quarter[0]["content"] == "the task"
    assert '- pay {"order_id": "A1", "cents": 100} returned {"number":1}' in quarter[1]["content"]
    assert (provider.refused, len(ledger.payments)) == ([], 1)
    assert len(await world.outputs(run, "compaction")) == 2


async def test_a_transcript_that_cannot_be_made_to_fit_parks(world, serve):
    with OpenAI(*pages(4), *[TOO_LONG] * 9) as provider:
        async with serve(Agent("agent", model=provider.model, tools=[page])):
            await world.parked("model_failed")
    assert len(provider.requests[-1]["messages"]) == 5  # the input, the note and one turn


async def test_a_token_budget_bounds_every_request(world, serve):
    sizes = []

    def model(messages, info):
        sizes.append(len(str([part.content for m in messages[::2] for part in m.parts])))
        done = len(sizes) == 15
        return ModelResponse(
            [TextPart("done") if done else call("page", n=len(sizes))],
            usage=RequestUsage(input_tokens=sizes[-1] // 3),
        )

    limits = Limits(max_context_tokens=5000)
    async with serve(Agent("agent", model=FunctionModel(model), tools=[page], limits=limits)):
        run = await world.start("agent", "go")
        assert await world.result(run) == "done"
    assert 10_000 < max(sizes) <= 15_000
    assert 2 <= len(await world.outputs(run, "compaction")) <= 5
