"""Tokens, money, time and progress."""

import asyncio
import itertools

import pytest
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.usage import RequestUsage

from interlock import Agent, Budget, InterlockError, Limits, Price, Refused, Retry, tool
from interlock.testing import ScriptedModel, call
from tests.support.payments import agent

CAPPED = {"model_settings": {"max_tokens": 2000}}


def reply(part):
    return ModelResponse([part], usage=RequestUsage(input_tokens=1000, output_tokens=2000))


@tool(effect="read")
async def look(n: int = 0) -> int:
    return n


@pytest.mark.parametrize(
    "budget", [Budget(tokens=10_000), Budget(cost=0.01)], ids=["tokens", "cost"]
)
async def test_a_run_parks_before_it_passes_its_budget_and_goes_on_after_a_top_up(
    world, serve, budget
):
    script = [*(reply(call("look", n=n)) for n in range(4)), reply(TextPart("ok"))]
    spender = agent(script, look, run_budget=budget, price=Price(input=1, output=1), **CAPPED)
    async with serve(spender):
        run = await world.parked("limit_reached")
        assert (spender.model.requests, (await world.show(run)).cost) == (2, 0.006)
        await world.dlq.retry(run, top_up=3000 if budget.tokens else 0.003)
        await world.wait(run)
        assert spender.model.requests == 3
        await world.dlq.retry(run)
        assert await world.result(run) == "ok"


@pytest.mark.slow
async def test_two_workers_share_a_tenants_day(world, serve):
    async def slow(heard):
        await asyncio.sleep(0.2)
        return reply(TextPart("ok"))

    spender = agent([slow], daily_budget=Budget(tokens=31_000), **CAPPED)
    acme = {"principal": {"tenant": "acme"}}
    async with serve(spender), serve(spender):
        runs = await asyncio.gather(*(world.start("agent", "go", **acme) for _ in range(50)))
        parked = [run for run in runs if (await world.wait(run)).reason == "limit_reached"]
        # An attempt that a starved worker loses is charged for, though it may not have been sent.
        [(lost,)] = world.sql("SELECT count(*) FROM attempts WHERE ending = 'lost'")
        assert 10 - lost <= 50 - len(parked) <= spender.model.requests <= 10
        assert {each.cause for each in await world.dlq.list()} == {"daily_budget:acme"}
        await world.run("agent", "go", principal={"tenant": "other"})

        await world.dlq.retry(parked[0])
        assert (await world.wait(parked[0])).reason == "limit_reached"
        await world.dlq.retry(parked[0], top_up=3000)
        await world.result(parked[0])
        world.sql("UPDATE budgets SET scope = 'yesterday ' || scope")
        await world.dlq.retry(parked[1])
        await world.result(parked[1])


async def test_time_counts_work_and_not_waiting(world, serve):
    @tool(effect="read")
    async def slow() -> None:
        await asyncio.sleep(0.6)

    script = ["hello", call("slow"), "ok"]
    async with serve(agent(script, slow, run_budget=Budget(time=600), conversational=True)):
        await world.result(run := await world.start("agent", "go"))
        world.sql("UPDATE workflow_runs SET phase_at = phase_at - interval '1 day'")
        await world.send(run, "more")
        assert await world.result(run) == "ok"
    async with serve(agent(script[1:], slow, run_budget=Budget(time=0.5))):
        letter = await world.dlq.show(await world.parked("limit_reached"))
    assert letter.snapshot["budget"]["measure"] == "seconds"


async def test_usage_that_is_not_known_is_not_free(world, serve):
    async def hang(heard):
        await asyncio.sleep(60)

    options = {"run_budget": Budget(tokens=7000), "timeout": 0.1, "retry": Retry(max_attempts=9)}
    spender = agent([hang], **options, **CAPPED)
    async with serve(spender):
        await world.parked("limit_reached")
    assert spender.model.requests == 2


async def test_a_money_budget_needs_a_price_for_every_model(serve):
    priced = OpenAIChatModel("gpt-4o", provider=OpenAIProvider(api_key="unused"))
    child = Agent("child", model=ScriptedModel([])).as_tool("Helps.")
    for options in (
        {"model": ScriptedModel([])},
        {"model": priced, "fallbacks": [ScriptedModel([])]},
        {"model": priced, "tools": [child]},
    ):
        with pytest.raises(InterlockError, match=r"scripted is not known.*Price\("):
            async with serve(Agent("a", daily_budget=Budget(cost=5), **options)):
                await asyncio.sleep(60)


async def test_repeating_parks_after_a_warning_and_polling_does_not(world, serve):
    ticks = itertools.count()

    @tool(effect="read")
    async def status() -> int:
        return next(ticks) % 2

    scripts = {
        "same": [call("look")] * 5,
        "alternate": [call("look", n=n % 2) for n in range(6)],
        "poll": [call("status")] * 7,
    }
    clerk = agent(lambda text: [*scripts[text], "ok"], look, status)
    async with serve(clerk):
        for text in ("same", "alternate"):
            run = await world.parked("no_progress", input=text)
            assert [isinstance(each, dict) for each in clerk.model.heard[-2:]] == [False, True]
        with pytest.raises(Refused, match="nothing to top up"):
            await world.dlq.retry(run, top_up=5)
        await world.dlq.retry(run)
        assert await world.result(run) == await world.run("agent", "poll") == "ok"


async def test_reading_again_after_a_message_is_progress(world, serve):
    turn = [call("look"), "ok"]
    async with serve(agent(turn * 2, look, conversational=True, limits=Limits(max_stalls=1))):
        await world.send(run := await world.start("agent", "go"), "again")
        assert await world.result(run) == "ok"
