"""Real processes, killed and stalled, and a Postgres that goes away."""

import asyncio
import json
import signal
import socket
import threading
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from interlock import Retry, tool
from interlock.journal.database import Journal
from interlock.runs import transitions
from interlock.testing import call
from interlock.worker import crashes
from tests.support.payments import PAY, agent, paying
from tests.support.pgbouncer import PROGRAM, pgbouncer
from tests.support.proxy import CommitDropper
from tests.support.world import until

pytestmark = pytest.mark.slow


async def test_kill_9_in_the_middle_of_a_tool(world, spawn, ledger):
    ledger.faults += ["hold", "hold"]
    first = spawn()
    idempotent, write = [await world.start(name, "go") for name in ("idempotent", "write")]
    await until(lambda: len(ledger.payments) == 2)
    first.kill()
    spawn("worker.py", "tests/support/app.py")

    assert json.loads(await world.result(idempotent))[1].keys() == {"number"}
    assert (await world.wait(write)).reason == "outcome_unknown"
    assert (len(ledger.requests), len(ledger.payments)) == (3, 2)
    assert len(await world.outputs(write, "model_attempt")) == 1
    await world.dlq.resolve(write, {"number": 2})
    assert json.loads(await world.result(write)) == ["go", {"number": 2}]


async def test_a_stalled_worker_reports_late_and_nothing_is_sent_twice(world, spawn, ledger):
    ledger.faults.append("hold")
    stalled = spawn()
    run = await world.start("write", "go")
    await until(ledger.holding.is_set)
    stalled.send_signal(signal.SIGSTOP)
    ledger.release.set()
    spawn()
    assert (await world.wait(run)).reason == "outcome_unknown"
    stalled.send_signal(signal.SIGCONT)
    assert json.loads((await world.reaches(run, "completed")).output) == ["go", {"number": 1}]
    assert (len(ledger.requests), len(await world.outputs(run, "late_outcome"))) == (1, 1)


async def test_a_late_outcome_leaves_no_attempt_of_a_dead_worker_in_flight(world, spawn, ledger):
    ledger.faults += ["hold", "hold"]
    stalled = spawn()
    run = await world.start("idempotent", "go")
    await until(ledger.holding.is_set)
    stalled.send_signal(signal.SIGSTOP)
    doomed = spawn()
    await until(lambda: len(ledger.requests) == 2)
    doomed.kill()
    ledger.release.set()
    stalled.send_signal(signal.SIGCONT)
    assert json.loads(await world.result(run)) == ["go", {"number": 1}]
    endings = world.sql("SELECT ending FROM attempts WHERE tool = 'pay' ORDER BY number")
    assert (endings, len(ledger.payments)) == ([("ok",), ("lost",)], 1)


async def test_sigterm_drains(world, spawn, ledger):
    ledger.faults.append("hold")
    worker = spawn()
    run = await world.start("write", "go")
    await until(ledger.holding.is_set)
    worker.terminate()
    worker.wait_for("Draining")
    ledger.release.set()
    assert worker.wait(60) == 0
    assert world.sql("SELECT status FROM effects") == [("applied",)]
    spawn()
    assert json.loads(await world.result(run)) == ["go", {"number": 1}]


async def test_each_call_of_a_reply_keeps_its_own_state(world, serve):
    ran, hanging = [], asyncio.Event()

    @tool(effect="read")
    async def look(ctx, n: int) -> int:
        ran.append(n)
        if (n, ctx.attempt) == (2, 1):
            hanging.set()
            await asyncio.sleep(600)
        return n

    @tool
    async def write() -> int:
        ran.append(3)
        return 3

    three = agent([[call("look", n=1), call("look", n=2), call("write")], str], look, write)
    async with serve(three):
        run = await world.start("agent", "go")
        await until(lambda: hanging.is_set() and world.sql("SELECT FROM calls WHERE result = '1'"))
    async with serve(three):
        assert await world.result(run) == "['go', 1, 2, 3]"
    assert sorted(ran) == [1, 2, 2, 3]


async def test_runs_wait_for_postgres_and_use_no_attempts(
    world, serve, ledger, interlock_stack, id
):
    ledger.faults.append("hold")
    once = Retry(max_attempts=1)
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write", retry=once), retry=once)):
        holding = await world.start("agent", "go")
        await until(ledger.holding.is_set)
        outage = interlock_stack.outage("postgres")
        await asyncio.to_thread(outage.__enter__)
        try:
            ledger.release.set()
            new = await world.start_plainly({"agent": "agent", "input": "go"}, id=id)
            await asyncio.sleep(8)  # longer than a heartbeat timeout
            assert len(ledger.requests) == 1
        finally:
            await asyncio.to_thread(outage.__exit__, None, None, None)
        assert (await new.result())["output"] == "ok"
        assert await world.result(holding) == "ok"
    assert (len(ledger.requests), world.sql("SELECT FROM dead_letters")) == (2, [])


async def test_the_acknowledgement_of_every_commit_is_lost(world, serve, ledger):
    ledger.faults.append(503)
    idempotent = paying(ledger.url, name="first", retry=Retry(max_attempts=2))
    write = paying(ledger.url, "write", retry=Retry(max_attempts=1))
    script = [call("nothing"), call("first", order_id="B2", cents=1), PAY, "paid", "bye"]
    payer = agent(script, idempotent, write, conversational=True, retry=Retry(max_attempts=1))
    proxy = CommitDropper(world.database_url, lambda sent: b'"event_type"' in sent)
    with proxy:
        async with serve(payer, database_url=proxy.url):
            run = await world.start("agent", "go")
            await world.handle(run).signal("message", {"id": "m", "text": "thanks"})
            await world.handle(run).signal("close")
            assert (await world.handle(run).result())["output"] == "bye"
    assert proxy.dropped > 20
    assert (len(ledger.requests), len(ledger.payments), payer.model.requests) == (3, 2, 5)


class Stalling(CommitDropper):
    """The first intent is committed, and its worker hears nothing back until `resume`."""

    def __init__(self, database_url):
        super().__init__(database_url, lambda sent: b"tool_attempt" in sent)
        self.stalled, self.resume = threading.Event(), threading.Event()

    def _answers(self, server, client, doomed):
        with suppress(OSError):
            while data := server.recv(65536):
                if doomed.is_set() and not self.stalled.is_set():
                    self.stalled.set()
                    self.resume.wait(60)
                client.sendall(data)
            client.shutdown(socket.SHUT_RDWR)  # PgBouncer closes idle connections


async def test_a_worker_that_stalls_before_it_sends_is_fenced_off(world, serve, ledger):
    """The sweeper's step alone: Temporal's cancel, which may come late, never comes."""
    journal = Journal(world.database_url)
    with Stalling(world.database_url) as proxy:
        async with serve(agent([PAY, "ok"], paying(ledger.url, "write")), database_url=proxy.url):
            run = await world.start("agent", "go")
            await until(proxy.stalled.is_set)
            await journal.update(run, lambda run: transitions.stop(run, "Terminated", "Given up."))
            await journal.close()
            await world.dlq.not_applied(run)
            await asyncio.sleep(2)
            proxy.resume.set()
            [late] = await until(lambda: world.outputs(run, "late_outcome"))
    assert (late["outcome"], ledger.requests) == ("unsent", [])


async def test_a_worker_that_is_cancelled_before_it_sends_says_so(world, serve, ledger):
    payer = agent([PAY, "ok"], paying(ledger.url, "write"))
    with Stalling(world.database_url) as proxy:
        async with serve(payer, database_url=proxy.url):
            run = await world.start("agent", "go")
            await until(proxy.stalled.is_set)
            await world.reset(run)
            await world.reaches(run, "dead_lettered")
            await world.dlq.not_applied(run)
            await world.result(run)
            await asyncio.sleep(2)
            proxy.resume.set()
            [late] = await until(lambda: world.outputs(run, "late_outcome"))
    assert (late["outcome"], len(ledger.requests)) == ("unsent", 1)


async def test_a_stalled_models_reply_is_never_used(world, serve, ledger):
    release, replies = threading.Event(), [call("pay", order_id="FIRST", cents=1), PAY]

    async def reply(heard):
        mine = replies.pop(0)
        if mine is not PAY:
            while not release.is_set():
                with suppress(asyncio.CancelledError):  # a stalled worker hears no cancel
                    await asyncio.sleep(0.05)
        else:
            release.set()
            await until(
                lambda: world.sql("SELECT FROM workflow_events WHERE event_type ~ 'late'"), 9
            )
        return mine

    payer = agent([reply, "ok"], paying(ledger.url))
    async with serve(payer):
        run = await world.start("agent", "go")
        await until(lambda: payer.model.requests)
        await world.reset(run)
        await world.result(run)
    assert ledger.payments == [{"order_id": "A1", "cents": 100}]


async def test_a_worker_that_stalls_in_a_transaction_loses_its_locks(world):
    journal = Journal(world.database_url)
    show = text("SHOW idle_in_transaction_session_timeout")
    assert await journal.transact(lambda db: db.scalar(show)) == "8s"
    await journal.close()


@pytest.mark.skipif(not PROGRAM, reason="needs pgbouncer")
async def test_fifty_slow_runs_on_two_connections_behind_pgbouncer(
    world, serve, ledger, monkeypatch
):
    monkeypatch.setenv("INTERLOCK_POOL_SIZE", "2")
    thinking, together = [], asyncio.Event()

    async def slow(heard):
        thinking.append(heard)
        if len(thinking) == 50:  # impossible if a model call held a connection
            await asyncio.sleep(4)  # PgBouncer drops the idle connections meanwhile
            together.set()
        await together.wait()
        return PAY

    with pgbouncer(world.database_url) as url:
        async with serve(agent([slow, "ok"], paying(ledger.url)), database_url=url):
            runs = [await world.start("agent", "go") for _ in range(50)]
            outputs = [(await world.handle(run).result())["output"] for run in runs]
    assert (outputs, len(ledger.payments)) == (["ok"] * 50, 50)


async def test_a_phase_counts_as_unfinished_only_while_it_holds_the_lock(world, monkeypatch):
    monkeypatch.setattr(crashes, "run_id", lambda: "run")
    unfinished = []

    @asynccontextmanager
    async def shared():
        unfinished.append(world.sql("SELECT starts FROM unfinished_phases"))
        yield
        unfinished.append(world.sql("SELECT starts FROM unfinished_phases"))

    runtime = SimpleNamespace(
        journal=world.client._journal,
        in_background=asyncio.ensure_future,
        crash_lock=SimpleNamespace(shared=shared),
    )
    async with crashes._counting(runtime, 1, None):
        assert world.sql("SELECT starts FROM unfinished_phases") == [(1,)]
    assert unfinished == [[], []]
