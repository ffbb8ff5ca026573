"""Model calls and reads as local activities."""

import asyncio
import json
from collections import Counter

import pytest
from temporalio.worker import Replayer

from interlock import InterlockPlugin, Retry, Unavailable, tool
from interlock.errors import DefinitionError
from interlock.testing import call
from tests.support.payments import PAY, agent, paying
from tests.support.world import until
from tests.workflows.test_stopping import cancelled


@tool(effect="read")
async def look(n: int) -> int:
    return n


async def queued(world, run):
    """The activities that went through Temporal's task queue. The history must replay, too."""
    history = await world.handle(run).fetch_history()
    await Replayer(workflows=[], plugins=[InterlockPlugin()]).replay_workflow(history)
    kind = "activity_task_scheduled_event_attributes"
    names = [getattr(e, kind).activity_type.name for e in history.events if e.HasField(kind)]
    return Counter(name.removeprefix("interlock.") for name in names)


async def test_only_writes_and_reads_that_opt_out_go_through_the_queue(world, serve, ledger):
    far = tool(look.body.function, name="far", effect="read", local=False)
    near = tool(look.body.function, name="near", effect="read", local=True)
    script = [call("look", n=1), call("far", n=2), PAY, str]
    quick = agent(script, look, far, paying(ledger.url), local=True)
    async with serve(quick, agent([call("near", n=1), str], near, name="mixed")):
        run, mixed = await world.start("agent", "go"), await world.start("mixed", "go")
        assert await world.result(run) == "['go', 1, 2, {'number': 1}]"
        assert await world.result(mixed) == "['go', 1]"
    assert await queued(world, run) == {"execute": 2}
    assert await queued(world, mixed) == {"reason": 2}
    with pytest.raises(DefinitionError, match="local is for reads"):
        paying(ledger.url, local=True)


async def test_attempts_are_counted_as_in_the_default_lane(world, serve):
    tries = []

    @tool(effect="read", retry=Retry(max_attempts=3))
    async def down(ctx) -> int:
        tries.append(ctx.attempt)
        raise Unavailable

    async with serve(agent([call("down")], down, local=True)):
        await world.parked("retries_exhausted")
    assert tries == [1, 2, 3]


@pytest.mark.slow
async def test_kill_9_loses_the_markers_and_repeats_nothing_that_finished(world, spawn, ledger):
    ledger.faults += [None, "hold"]
    first = spawn()
    run = await world.start("local", "go")
    await until(ledger.holding.is_set)
    first.kill()
    ledger.release.set()
    spawn()
    assert len(json.loads(await world.result(run))) == 4
    assert [r.body["order_id"] for r in ledger.requests] == ["R1", "R2", "R2", "A1"]
    assert len(await world.outputs(run, "model_attempt")) == 4
    assert (await queued(world, run))["reason"] == 0


@pytest.mark.parametrize("how", ["cancel", "terminate"])
async def test_no_write_starts_after_a_stop_that_the_workflow_has_not_seen(
    world, serve, ledger, how
):
    stopped = asyncio.Event()

    async def pay_when_stopped(heard):
        await stopped.wait()
        return PAY

    racing = agent([pay_when_stopped, "ok"], paying(ledger.url), local=True)
    async with serve(racing):
        run = await world.start("agent", "go")
        await until(lambda: racing.model.requests)
        await getattr(world.handle(run), how)()
        stopped.set()
        await world.reaches(run, "cancelled" if how == "cancel" else "failed")
    assert ledger.requests == []


@pytest.mark.slow
async def test_cancel_interrupts_a_local_model_call(world, serve):
    thinker = agent([lambda heard: asyncio.sleep(600)], local=True)
    async with serve(thinker):
        run = await world.start("agent", "go")
        await until(lambda: thinker.model.requests)
        await world.cancel(run)
        await cancelled(world, run)
    assert await queued(world, run) == {}
