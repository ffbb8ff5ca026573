"""A gateway's calls beside a worker of 0.1.0, after a restore of the journal, and after a reset."""

import asyncio
import signal
import subprocess
from collections import Counter

import pytest

from interlock import Client, Gateway, ask
from interlock.journal.scratch import scratch_database
from tests.audit import test_restore
from tests.support import audit
from tests.support.gateways import A1, B2, Desk, error
from tests.support.payments import paying
from tests.support.processes import ROOT, Process
from tests.support.world import World, until
from tests.worker.test_upgrade import APP, RELEASED

dump = test_restore.dump


@pytest.fixture
async def mixed(interlock_stack, temporal, world, ledger, tmp_path):
    """A journal that is not migrated yet, and the worker of 0.1.0 that has made it."""
    source = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASED, "interlock"])
    subprocess.run(["tar", "-x", "-C", tmp_path], input=source, check=True)
    (tmp_path / "app.py").write_text(APP)
    with scratch_database(interlock_stack.database_url) as url:
        env = World(world.client, temporal, url, url).env | {
            "PYTHONPATH": str(tmp_path),
            "RELEASED_APP": str(ROOT / "tests/releases/0.1.0/app.py"),
            "LEDGER_URL": ledger.url,
        }
        words = "-m", "interlock", "worker", "app.py"
        with Process(*words, env=env, log=tmp_path / "log", cwd=tmp_path) as old:
            yield url, old.wait_for()
        assert audit.flaws(url) == {}


@pytest.mark.slow
async def test_a_worker_of_the_first_release_leaves_calls_to_a_newer_one(
    mixed, temporal, world, serve, ledger
):
    url, old = mixed
    pay = paying(ledger.url, "write")
    pay.guard(lambda order_id: ask("It is reviewed.") if order_id == "A1" else None)
    gateway, orders = Gateway("desk", tools=[pay]), [f"O{n}" for n in range(6)]

    async def tried_by_the_old_worker(run_id):
        handle = temporal.get_workflow_handle(run_id)
        activities = (await handle.describe()).raw_description.pending_activities
        events = (await handle.fetch_history()).events
        tried = [each.last_worker_identity for each in activities]
        tried += [each.activity_task_started_event_attributes.identity for each in events]
        tried += [each.workflow_task_failed_event_attributes.identity for each in events]
        return any(each.startswith(f"{old.pid}@") for each in tried)

    def pay_for(order, wait):
        return call(arguments=A1 | {"order_id": order}, session=order, wait=wait)

    async with await Client.connect(
        temporal, database_url=url, task_queue=world.task_queue
    ) as client:
        call = Desk(World(client, temporal, url, url))
        old.send_signal(signal.SIGSTOP)
        async with serve(gateway, database_url=url):
            # Until the new worker has migrated the journal, there is no gateway to call.
            await until(lambda: audit.sql(url, "SELECT FROM agents WHERE name = 'desk'"))
            reviewed = await call.waits_for("approval")
        old.send_signal(signal.SIGCONT)

        # Alone, it meets a call that has begun and one that has not.
        [approval] = await client.approvals.list()
        await client.approvals.approve(approval.id, by="boss")
        queued = await call(arguments=B2, session="another", wait=0)
        await until(lambda: tried_by_the_old_worker(reviewed.run_id))
        await until(lambda: tried_by_the_old_worker(queued.run_id))
        assert (await call(wait=0)).status == "waiting"
        assert error(await call(arguments=B2, session="another", wait=0)) == ("waiting", "queued")
        assert ledger.requests == []

        async with serve(gateway, database_url=url):
            asking = asyncio.gather(
                call(wait=240),
                call(arguments=B2, session="another", wait=240),
                *(pay_for(order, wait=240) for order in orders),
            )
            # Each task that it takes is retried after a backoff, so the deploy ends here.
            await until(lambda: ledger.payments, timeout=100)
            assert old.poll() is None
            old.terminate()
            answers = await asking
        assert [each.status for each in answers] == ["done"] * 8
        assert [each.run_id for each in answers[:2]] == [reviewed.run_id, queued.run_id]
        assert (await client.dlq.list(), (await client.audit.verify()).findings) == ([], [])
    workers = {row.worker for row in audit.sql(url, "SELECT worker FROM attempts")}
    assert not any(worker.startswith(f"{old.pid}@") for worker in workers)
    assert Counter(each["order_id"] for each in ledger.payments) == Counter(["A1", "B2", *orders])


@pytest.mark.slow
@pytest.mark.parametrize("backed_up", ["before the session", "before the call", "while queued"])
async def test_a_write_that_a_restore_forgot_is_unknown_to_its_request_id(
    world, desk, ledger, dump, backed_up
):
    pay, call = paying(ledger.url, "write"), Desk(world)
    if backed_up != "before the session":
        async with desk(pay):
            await call.hears("Refund A1.")
    if backed_up == "while queued":
        await call(request_id="c1", wait=0)
    restore = await dump()
    async with desk(pay):
        first = await call(request_id="c1")
        await world.handle(first.run_id).result()
    await restore()

    async with desk(pay):
        again = [await call(request_id=id) for id in ("c1", "c1", "c2")]
    assert first.status == "done"
    assert [(each.status, each.run_id) for each in again] == [("unknown", first.run_id)] * 3
    assert len(ledger.requests) == 1


@pytest.mark.slow
async def test_recover_keeps_a_once_per_write_from_being_made_again(world, desk, ledger, dump):
    pay = paying(ledger.url, "write", once_per="order_id")
    restore = await dump()
    async with desk(pay) as call:
        first = await call(request_id="c1")
        await world.handle(first.run_id).result()
    await restore()

    recovered = await until(world.audit.recover)  # Temporal's listing lags
    assert [(each.run_id, each.claims) for each in recovered] == [(first.run_id, 1)]
    async with desk(pay) as call:
        anew = [await call(request_id="c2"), await call(), await call(session="another")]
        assert [*map(error, anew)] == [("refused", "already_done")] * 3
        assert (await call(request_id="c1")).status == "unknown"
        # The rules of its session cannot see the lost call, so a further write needs a person.
        await call.waits_for("approval", "pay", B2)
        assert (await call(arguments=B2, session="another")).status == "done"
    assert ledger.payments == [A1, B2]


@pytest.mark.slow
async def test_an_approval_that_a_restore_brings_back_pays_nothing_again(world, desk, ledger, dump):
    pay = paying(ledger.url, "write")
    pay.guard(lambda: ask("It is reviewed."))
    async with desk(pay) as call:
        run_id = (await call.waits_for("approval", request_id="c1")).run_id
        [approval] = await world.approvals.list()
        restore = await dump()
        await world.approvals.approve(approval.id, by="boss")
        await world.handle(run_id).result()
    await restore()

    async with desk(pay) as call:
        await world.approvals.approve(approval.id, by="boss")
        # Its workflow has closed, so only `recover` can find that the journal is behind.
        assert not (await call(request_id="c1", wait=3)).is_final
        await until(world.audit.recover)
        answers = [await call(request_id=id) for id in ("c1", "c2")]
    assert [(each.status, each.run_id) for each in answers] == [("unknown", run_id)] * 2
    assert len(ledger.requests) == 1


@pytest.mark.parametrize("options", [{}, {"repeatable": True}], ids=["plain", "repeatable"])
async def test_a_reset_of_a_call_that_has_ended_pays_nothing_again(world, desk, ledger, options):
    async with desk(paying(ledger.url, "write", **options)) as call:
        first = await call(request_id="c1")
        await world.handle(first.run_id).result()
        for point in await world.reset_points(first.run_id):
            await world.reset(first.run_id, point)
            assert (await world.handle(first.run_id).result())["output"] == {"status": "done"}
            assert await call(request_id="c1") == first
    assert len(ledger.requests) == len(world.sql("SELECT FROM session_entries")) == 1


async def test_a_reset_while_the_write_is_in_flight_pays_once(world, desk, ledger):
    ledger.faults.append("hold")
    async with desk(paying(ledger.url, "write")) as call:
        run_id = (await call(wait=0)).run_id
        await until(ledger.holding.is_set)
        await world.reset(run_id)
        await until(lambda: world.reset_points(run_id))
        ledger.release.set()

        async def ended():
            return (answer := await call()).is_final and answer

        answer = await until(ended)
    assert (answer.status, answer.run_id, answer.result) == ("done", run_id, {"number": 1})
    assert len(ledger.requests) == 1
