"""One run's bad code, or one tenant's bad key, parks no other run."""

import asyncio
import threading
import time
from collections import Counter
from pathlib import Path

import pytest

from interlock import Limits, Retry, RunFailed, check_response, tool
from interlock.contracts.tasks import HEARTBEAT_TIMEOUT
from interlock.core.breaker import THRESHOLD
from interlock.testing import call
from tests.support import neighbours
from tests.support.http import Server
from tests.support.neighbours import calling
from tests.support.payments import PAY, agent, paying, request
from tests.support.world import until

pytestmark = pytest.mark.slow

WORKER = ("-m", "interlock", "worker", "tests.support.neighbours")
RAISED = ["interrupt", "cancel", "generator exit", "group", "exit in a task", "other"]


def place_of(comment):
    lines = Path(neighbours.__file__).read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if line.endswith(comment))


def paid(ledger):
    return Counter(payment["order_id"] for payment in ledger.payments)


def endings(world):
    return {ending for (ending,) in world.sql("SELECT ending FROM attempts")}


async def test_an_async_tool_that_blocks_is_named_and_parks_nobody(world, spawn, ledger):
    blocking, answered = threading.Event(), threading.Event()

    def hold_the_first_payment(request):
        if request.body["order_id"] == "in flight":
            blocking.wait(60)
        elif request.body["order_id"] == "block":
            blocking.set()
            answered.wait(120)
        return apply(request)

    apply, ledger._apply = ledger._apply, hold_the_first_payment
    worker = spawn(*WORKER)
    blocker = await world.start("blocks", "warm up")
    await world.result(blocker)
    in_flight = await world.start("async_payer", "in flight")
    await until(lambda: len(ledger.requests) == 2)
    blocker = await world.start("blocks", "block")
    await until(blocking.is_set)
    guarded = await world.start("async_payer", "guarded")
    assert await world.run("sync_payer", "meanwhile") == "ok"
    await asyncio.sleep(HEARTBEAT_TIMEOUT + 2)
    answered.set()

    assert [await world.result(run) for run in (in_flight, guarded, blocker)] == ["ok"] * 3
    assert paid(ledger) == Counter(["warm up", "in flight", "block", "guarded", "meanwhile"])
    assert endings(world) == {"ok"}
    log = worker.log.read_text()
    assert "The function of tool `blocks` is blocking the event loop at" in log
    assert f"neighbours.py:{place_of('# the line that blocks')}" in log


async def test_nothing_that_a_function_raises_or_blocks_on_stops_its_worker(world, spawn, ledger):
    ledger.fault = lambda body: "hold"
    worker = spawn(*WORKER)
    innocent = await world.start("keyed_payer", "in flight")
    await until(ledger.holding.is_set)
    await asyncio.gather(
        *(world.parked("tool_failed", "raises", how) for how in [*RAISED, "exit in a callback"]),
        *(world.parked("hook_failed", "guard_raises", how) for how in RAISED),
        *(world.parked("tool_failed", "raises_in_a_thread", x) for x in ("interrupt", "stop", "x")),
    )
    stuck = await world.parked("retries_exhausted", "blocks_for_ever")
    ledger.release.set()

    assert (await world.result(innocent), await world.run("async_payer", "after")) == ("ok", "ok")
    assert (worker.poll(), len(ledger.requests)) == (None, 2)
    assert paid(ledger) == Counter(["in flight", "after"])
    message = (await world.dlq.show(stuck)).snapshot["error"]["message"]
    assert message.endswith(f"neighbours.py:{place_of('# the line that blocks for ever')}")


async def test_nor_does_it_stop_the_event_loop_of_a_teams_own_worker(world, serve):
    async with serve(calling(neighbours.raises)):
        runs = await asyncio.gather(*(world.parked("tool_failed", "raises", x) for x in RAISED))
    said = [(await world.dlq.show(run)).snapshot["error"]["message"] for run in runs]
    assert said[0] == "the function raised KeyboardInterrupt"
    assert said[RAISED.index("exit in a task")] == "the function called sys.exit()"


async def test_heartbeats_and_timeouts_allow_for_a_tool_that_blocks_a_teams_own_loop(
    world, serve, ledger, caplog
):
    waiting, blocked = Counter(), asyncio.Event()

    async def outlast(who):
        waiting[who] += 1
        await blocked.wait()
        await asyncio.sleep(0.2)

    @tool(effect="read")
    async def blocks(order_id: str, cents: int) -> None:
        time.sleep(2 * HEARTBEAT_TIMEOUT + 2)
        blocked.set()

    @tool(effect="read", timeout=10, retry=Retry(max_attempts=1))
    async def waits(order_id: str, cents: int) -> None:
        await outlast("tool")

    pay = paying(ledger.url, "write")
    pay.guard(lambda: outlast("guard"))
    innocents = [calling(waits), calling(pay, limits=Limits(hook_timeout=10))]
    async with serve(calling(blocks), *innocents):
        runs = [await world.start(name, "A1") for name in ("waits", "pay")]
        await until(lambda: len(waiting) == 2)
        runs.append(await world.start("blocks", "A1"))
        assert [await world.result(run) for run in runs] == ["ok"] * 3
    assert (endings(world), len(ledger.payments)) == ({"ok"}, 1)
    assert "tool `blocks` is blocking the event loop at" in caplog.text


async def test_a_tool_that_freezes_its_worker_is_not_run_again(world, spawn, ledger):
    ledger.fault = lambda body: None if body["order_id"] == "freeze" else "hold"
    worker = spawn(*WORKER)
    innocent = await world.start("keyed_payer", "in flight")
    await until(ledger.holding.is_set)
    culprit = await world.start("freezes", "freeze")
    await until(lambda: "froze the whole worker" in worker.log.read_text(), 120)
    ledger.release.set()

    assert (await world.wait(culprit)).reason == "tool_failed"
    message = (await world.dlq.show(culprit)).snapshot["error"]["message"]
    assert "tool `freezes` held Python's interpreter lock" in message
    assert (await world.result(innocent), await world.run("async_payer", "after")) == ("ok", "ok")
    # Temporal's retry may have begun before the worker could say what had happened.
    assert paid(ledger) <= Counter(["in flight", "after", "freeze", "freeze"])


@pytest.mark.parametrize(
    ("culprit", "end", "deaths"),
    [("kills", "tool_failed", 3), ("guard_kills", "hook_failed", 3), ("input_kills", None, 2)],
)
async def test_code_that_kills_its_worker_is_found(world, spawn, ledger, culprit, end, deaths):
    workers = [spawn(*WORKER)]

    async def supervise():
        while True:
            await until(lambda: workers[-1].poll() is not None, 500)
            workers.append(await asyncio.to_thread(spawn, *WORKER))

    ledger.fault = lambda body: "hold" if len(workers) < deaths else None
    innocents = [await world.start("keyed_payer", f"order-{n}") for n in range(3)]
    await until(lambda: len(ledger.payments) == 3)
    supervisor = asyncio.create_task(supervise())
    run = await world.start(culprit, "never paid")
    if end:
        assert (await world.wait(run)).reason == end
        said = (await world.dlq.show(run)).snapshot["detail"]
    else:
        with pytest.raises(RunFailed) as refused:
            await world.result(run)
        said = str(refused.value)
    ledger.release.set()
    assert [await world.result(each) for each in innocents] == ["ok"] * 3
    supervisor.cancel()

    assert "The worker died or froze each time that it ran" in said
    assert (len(workers), paid(ledger)) == (deaths + 1, Counter(f"order-{n}" for n in range(3)))
    await until(lambda: not world.sql("SELECT FROM unfinished_phases"))


@pytest.mark.parametrize("status", [401, 429])
async def test_one_tenants_failures_hold_back_no_other_tenant(world, serve, ledger, status):
    @tool(effect="idempotent", retry=Retry(max_attempts=1))
    def pay(ctx, order_id: str, cents: int) -> None:
        try:
            request(f"{ledger.url}/pay", {"order_id": ctx.principal.tenant}, ctx.idempotency_key)
        except OSError as response:
            check_response(response)

    ledger.fault = lambda body: status if body["order_id"] == "bad" else None
    async with serve(agent([PAY, "ok"], pay)):
        bad = [await world.start("agent", "go", principal={"tenant": "bad"}) for _ in range(14)]
        if status == 401:
            assert {(await world.wait(run)).reason for run in bad} == {"retries_exhausted"}
            assert "HTTP 401" in (await world.dlq.show(bad[-1])).snapshot["detail"]
        else:
            await until(lambda: world.sql("SELECT FROM breakers WHERE opened_at IS NOT NULL"))
        for _ in range(2):
            assert await world.run("agent", "go", principal={"tenant": "good"}) == "ok"
        opened = world.sql("SELECT tenant FROM breakers WHERE opened_at IS NOT NULL")
    assert len(bad) > THRESHOLD and opened == [("bad",)] * (status == 429)
    assert paid(ledger) == {"good": 2}


class Slow(Server):
    def __init__(self):
        self.open, self.most, self.release = [], 0, threading.Event()

    def handle(self, *_):
        self.open.append(None)
        self.most = max(self.most, len(self.open))
        self.release.wait(60)
        self.open.pop()
        return 200, {}


@pytest.mark.parametrize("effect", ["read", "idempotent"])
async def test_a_thread_past_its_timeout_keeps_its_place(world, serve, effect, monkeypatch):
    from interlock.runs import throttling

    monkeypatch.setattr(throttling, "LEASE", throttling.LEASE / 5)  # so that the test outlasts one

    @tool(effect=effect, max_concurrency=2, timeout=0.5, retry=Retry(max_attempts=20))
    def narrow() -> dict:
        return request(target.url)

    with Slow() as target:
        async with serve(agent([call("narrow"), "ok"], narrow)):
            runs = [await world.start("agent", "go") for _ in range(4)]
            await until(lambda: world.sql("SELECT FROM attempts WHERE ending = 'timeout'"))
            await asyncio.sleep(3)
            target.release.set()
            assert [await world.result(run) for run in runs] == ["ok"] * 4
    assert target.most == 2
