"""Breakers, limits and alerts: trouble at a target does not become a cascade."""

import asyncio
import itertools
import json
import threading

import pytest
from pydantic_ai.exceptions import ModelHTTPError

from interlock import Limits, Retry, tool
from interlock.core.breaker import THRESHOLD
from interlock.testing import call
from tests.support.payments import PAY, agent, paying
from tests.support.world import until


@pytest.mark.slow
async def test_letters_of_one_cause_are_one_alert_and_one_all_clear(
    world, serve, ledger, receiver, id
):
    receiver.refusals, ledger.fault = 1, lambda body: "lose"
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write"))):
        runs = [await world.parked("outcome_unknown", id=f"<!channel> {id}")]
        await until(lambda: receiver.alerts)
        runs += [await world.parked("outcome_unknown") for _ in range(2)]
        for run in runs:
            await world.dlq.resolve(run, {})
        await until(lambda: len(receiver.alerts) == 2)
    cause = "outcome_unknown:pay"
    assert receiver.story == [("dead_letters.opened", cause), ("dead_letters.cleared", cause)]
    assert receiver.ids[0] == receiver.ids[1] != receiver.ids[2]
    assert "&lt;!channel&gt;" in receiver.alerts[0]["text"]


@pytest.mark.slow
async def test_runs_wait_out_an_outage_and_those_that_parked_are_redriven(
    world, serve, ledger, receiver
):
    ledger.fault = lambda body: 503
    pay = paying(ledger.url, retry=Retry(max_attempts=1), target="bank")
    async with serve(agent([PAY, "ok"], pay)):
        runs = [await world.parked("retries_exhausted") for _ in range(THRESHOLD - 1)]
        runs.append(await world.start("agent", "go"))
        await until(lambda: world.sql("SELECT FROM breakers WHERE opened_at IS NOT NULL"))
        runs += [await world.start("agent", "go") for _ in range(6)]
        await until(lambda: receiver.alerts and len(ledger.requests) >= THRESHOLD + 2)
        assert len(await world.dlq.list()) == THRESHOLD - 1
        probes = [request.at for request in ledger.requests[THRESHOLD - 1 :]]
        ledger.fault = lambda body: None
        for run in runs:
            await world.reaches(run, "completed")
        await until(lambda: len(receiver.alerts) == 2)
    assert all(b - a >= 1 for a, b in itertools.pairwise(probes))
    assert len(ledger.payments) == len(set(ledger.keys)) == len(runs)
    assert receiver.story == [
        ("dead_letters.opened", "target:bank"),
        ("dead_letters.cleared", "target:bank"),
    ]


async def test_a_model_has_a_breaker_too_and_the_wait_for_it_is_bounded(world, serve):
    def down(heard):
        raise ModelHTTPError(503, "scripted")

    asker = agent([down], retry=Retry(max_attempts=1), limits=Limits(outage_wait=1))
    async with serve(asker):
        for _ in range(THRESHOLD - 1):
            await world.parked("retries_exhausted")
        await world.parked("dependency_down")
    assert {letter.cause for letter in await world.dlq.list()} == {"model:function:scripted"}


async def test_a_run_that_is_always_the_probe_parks_too(world, serve, ledger):
    ledger.fault = lambda body: (503, {"Retry-After": "1.5"})
    world.sql("INSERT INTO breakers (name, opened_at) VALUES ('target:pay', now())")
    async with serve(agent([PAY], paying(ledger.url), limits=Limits(outage_wait=2))):
        await world.parked("dependency_down")
    assert len(ledger.requests) <= 2


@pytest.mark.slow
async def test_limits_on_a_tool_hold_across_workers(world, serve):
    lock, flying = threading.Lock(), [0]

    @tool(effect="read", max_concurrency=2)
    async def narrow(n: int) -> None:
        with lock:
            flying.append(flying[-1] + 1)
        await asyncio.sleep(0.3)
        with lock:
            flying.append(flying[-1] - 1)

    @tool(effect="read", max_per_second=10)
    async def slow(n: int) -> None: ...

    script = [[call(name, n=n) for name in ("narrow", "slow") for n in range(3)], "ok"]
    limited = agent(script, narrow, slow)
    async with serve(limited), serve(limited):
        assert await asyncio.gather(*(world.run("agent", "go") for _ in range(4))) == ["ok"] * 4
    assert (max(flying), len(flying)) == (2, 25)
    starts = [
        t for (t,) in world.sql("SELECT started_at FROM attempts WHERE tool = 'slow' ORDER BY 1")
    ]
    gaps = [(b - a).total_seconds() for a, b in itertools.pairwise(starts)]
    assert len(gaps) == 11 and min(gaps) >= 0.1


async def test_a_broken_webhook_keeps_its_url_out_of_history(world, serve, receiver):
    receiver.refusals = 99
    async with serve(agent([call("x")], limits=Limits(max_repairs=1))):
        await world.parked("fixation")
        await until(lambda: len(receiver.ids) == 2)
        queue = await world.handle(f"interlock-dlq:{world.task_queue}:agent").describe()
    pending = json.dumps(str(queue.raw_description.pending_activities))
    assert "HTTP 500" in pending and "T0KEN" not in pending
