"""One tenant's flood neither starves another tenant nor costs anyone an attempt."""

import asyncio
import uuid
from contextlib import AsyncExitStack

import pytest
from temporalio import activity
from temporalio.client import Client as Temporal
from temporalio.common import Priority
from temporalio.exceptions import ApplicationError
from temporalio.worker import Worker

from interlock import InterlockPlugin, ToolContext, tool
from interlock.embedded import Stack
from interlock.runs import attempts
from interlock.testing import call
from tests.support.payments import PAY, agent, paying
from tests.support.world import until

pytestmark = pytest.mark.slow

FLOOD = 16


async def priority(world, run_id):
    info = (await world.handle(run_id).describe()).raw_info.priority
    return info.priority_key, info.fairness_key


@pytest.fixture
def unpartitioned(tmp_path):
    """Temporal is fair within each partition of a queue, so only with one is the order certain."""
    one = {f"matching.numTaskqueue{way}Partitions": 1 for way in ("Read", "Write")}
    with Stack(tmp_path, dynamic_config=one) as stack:
        yield stack


async def test_a_tenant_does_not_wait_behind_another_tenants_backlog(unpartitioned):
    """With one slot, the order of the reads is the order in which Temporal hands out work."""
    order, go = [], asyncio.Event()
    temporal = await Temporal.connect(unpartitioned.temporal_address)

    @tool(effect="read")
    async def look(ctx: ToolContext) -> str:
        order.append(ctx.principal.tenant)
        await go.wait()
        return "seen"

    def start(tenant, n):
        given = {"agent": "agent", "input": "go", "principal": {"tenant": tenant}}
        return temporal.start_workflow("AgentRun", given, id=f"{tenant}-{n}", task_queue="flood")

    async def queued(handle):
        return (await handle.describe()).raw_description.pending_activities

    looker = agent([call("look"), "ok"], look)
    plugin = InterlockPlugin([looker], database_url=unpartitioned.database_url)
    async with Worker(temporal, task_queue="flood", plugins=[plugin], max_concurrent_activities=1):
        runs = [await start("loud", 0)]
        await until(lambda: order)
        runs += [await start("loud", n) for n in range(1, FLOOD)]
        for run in runs:
            await until(lambda run=run: queued(run))
        quiet = await start("quiet", 0)
        await until(lambda: queued(quiet))
        go.set()
        await asyncio.gather(*(run.result() for run in (*runs, quiet)))
    # First come, first served would put it last.
    assert order.index("quiet") < FLOOD / 2, order


async def test_every_kind_of_run_has_its_tenant_as_its_fairness_key(world, serve, id):
    clerk = agent(["ok"], name="clerk").as_tool("Looks.")
    chat = agent(["Hello."] * 40, name="chat", conversational=True)
    acme = {"input": "go", "principal": {"tenant": "acme"}}
    async with serve(agent([call("clerk", input="A1"), "ok"], clerk), chat):

        async def family(run_id):
            await world.result(run_id)
            [(child,)] = world.sql("SELECT id FROM workflow_runs WHERE parent_id = %s", run_id)
            return {await priority(world, run_id), await priority(world, child)}

        for n, (given, wanted) in enumerate(
            [
                (Priority(), (0, "acme")),
                (Priority(priority_key=1), (1, "acme")),
                (Priority(priority_key=2, fairness_key="gold"), (2, "gold")),
            ]
        ):
            await world.start_plainly({"agent": "agent", **acme}, id=f"{id}-{n}", priority=given)
            assert await family(f"{id}-{n}") == {wanted}
        assert await family(await world.fork(f"{id}-0", 1)) == {(0, "acme")}
        [(_, long)] = await family(await world.start("agent", "go", principal={"tenant": "é" * 33}))
        assert len(long.encode()) == 64
        assert await family(await world.start("agent", "go")) == {(0, "")}

        first = (await world.start_plainly({"agent": "chat", **acme}, id=id)).result_run_id
        while (await world.handle(id).describe()).run_id == first:
            await world.send(id, "more")
            await world.result(id)
        assert await priority(world, id) == (0, "acme")


async def test_calls_outlive_heartbeats_that_temporal_did_not_get(
    world, serve, ledger, monkeypatch
):
    heard, reads, go = asyncio.Event(), [], asyncio.Event()
    beat = activity.heartbeat
    monkeypatch.setattr(activity, "heartbeat", lambda *details: heard.is_set() and beat(*details))

    @tool(effect="read", timeout=300)
    async def look() -> str:
        reads.append(1)
        await go.wait()
        return "seen"

    async def handed_out_again(run_id):
        pending = (await world.handle(run_id).describe()).raw_description.pending_activities
        return any(each.attempt > 1 and each.HasField("last_started_time") for each in pending)

    ledger.faults.append("hold")
    payer = agent([PAY, "ok"], paying(ledger.url, "write", timeout=300), name="payer")
    async with serve(agent([call("look"), "ok"], look), payer):
        runs = [await world.start(name, "go") for name in ("agent", "payer")]
        for run in runs:
            await until(lambda run=run: handed_out_again(run))
        heard.set()
        await asyncio.sleep(3)  # for the first attempts to learn that they were given up
        go.set()
        ledger.release.set()
        assert [await world.result(run) for run in runs] == ["ok", "ok"]
    assert (len(reads), len(ledger.requests)) == (1, 1)
    assert world.sql("SELECT DISTINCT ending FROM attempts") == [("ok",)]


@pytest.mark.parametrize("where", ["the same worker", "another worker"])
async def test_a_retry_that_comes_before_the_lease_waits_too(
    world, serve, ledger, monkeypatch, where
):
    async def pending():
        [found] = (await world.handle(run).describe()).raw_description.pending_activities
        return found

    async def retried():
        return (found := await pending()).attempt > 1 and found.HasField("last_started_time")

    ledger.faults.append("hold")
    payer, apart = agent([PAY, "ok"], paying(ledger.url, timeout=300)), where == "another worker"
    if apart:
        monkeypatch.setattr(attempts, "worker_name", lambda: uuid.uuid4().hex)
    async with serve(payer, max_concurrent_activities=1 if apart else 9), AsyncExitStack() as more:
        run = await world.start("agent", "go")
        await until(lambda: ledger.requests)
        if apart:
            await more.enter_async_context(serve(payer))
        handle = world.temporal.get_async_activity_handle(
            workflow_id=run, run_id=None, activity_id=(await pending()).activity_id
        )
        await handle.fail(ApplicationError("as if it had timed out"))
        await until(retried)
        await asyncio.sleep(4)
        ledger.release.set()
        assert await world.result(run) == "ok"
    assert len(ledger.requests) == 1
    assert world.sql("SELECT DISTINCT ending FROM attempts") == [("ok",)]
