"""Other models, for when the first is down."""

import pytest
from pydantic_ai.models.fallback import FallbackModel

from interlock import Agent, InterlockError
from interlock.core.breaker import THRESHOLD
from interlock.testing import ScriptedModel
from tests.support.provider import OpenAI, says

DOWN = 503, {"error": {"message": "down"}}


async def test_a_transient_error_falls_back_and_a_bad_request_does_not(world, serve):
    limited = 429, {"error": {"message": "slow down"}}, {"Retry-After": "900"}
    bad = 400, {"error": {"message": "no"}}
    with OpenAI(limited, bad, DOWN, says("first")) as first, OpenAI(says("second"), DOWN) as second:
        async with serve(Agent("agent", model=first.model, fallbacks=[second.model])):
            run = await world.start("agent", "go")
            assert await world.result(run) == "second"
            await world.parked("model_failed")
            assert len(second.requests) == 1
            assert await world.run("agent", "go") == "first"
    asked = [each["dependency"] for each in await world.outputs(run, "model_attempt")]
    assert asked == ["model:openai:scripted", "model:openai:scripted#2"]


@pytest.mark.slow
async def test_a_model_whose_breaker_is_open_is_passed_over(world, serve):
    with OpenAI(*[DOWN] * 99) as first:
        spare = ScriptedModel(["spare"])
        async with serve(Agent("agent", model=first.model, fallbacks=[spare])):
            for _ in range(THRESHOLD):
                assert await world.run("agent", "go") == "spare"
            world.sql("UPDATE breakers SET next_at = now() + '1 hour' WHERE opened_at IS NOT NULL")
            asked = len(first.requests)
            assert await world.run("agent", "go") == "spare"
    assert len(first.requests) == asked == THRESHOLD


def test_pydantic_ais_own_fallback_is_refused():
    with pytest.raises(InterlockError, match=r"fallbacks=\[SECOND\]"):
        Agent("agent", model=FallbackModel("test", "test"))
