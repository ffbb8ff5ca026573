"""What each release stored opens on today's code, and its open runs go on to their end."""

import lzma
from functools import partial

import psycopg
import pytest
from temporalio.client import Client as Temporal

from interlock import Client
from interlock.embedded import Stack
from interlock.journal.migrate import migrate
from tests.record_release import NEWER, RELEASES, newer_worker, worker
from tests.support import audit
from tests.support.chats import histories_with, tables_with


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture
def stack(release, tmp_path):
    (tmp_path / "temporal").mkdir()
    histories = lzma.decompress((release / "temporal.db.xz").read_bytes())
    (tmp_path / "temporal" / "temporal.db").write_bytes(histories)
    with Stack(tmp_path) as stack:
        with psycopg.connect(stack.database_url) as db:
            db.execute((release / "journal.sql").read_text())
        migrate(stack.database_url)
        yield stack


async def test_runs_that_wait_are_resumed(release, stack, ledger):
    url, temporal = stack.database_url, await Temporal.connect(stack.temporal_address)
    [(key,)] = audit.sql(url, "SELECT key FROM effects WHERE run_id = 'exhausted'")
    async with await Client.connect(temporal, database_url=url) as client:
        first = [run for run in await client.runs() if not run.id.startswith((NEWER, "desk"))]
        waiting = {run.id: run.phase for run in first if run.phase != "completed"}
        assert set(waiting.values()) == {
            *("awaiting_approval", "awaiting_input", "dead_lettered", "executing")
        }
        assert [each.mismatch for each in await client.replay(waiting)] == [None] * 6

        async with worker(release, temporal, stack, ledger):
            await client.dlq.retry("exhausted")
            await client.dlq.resolve("unknown", {"number": 3})
            for approval in await client.approvals.list():
                if approval.run_id in waiting:
                    await client.approvals.approve(approval.id)
            await client.send("awaiting-input", "Still there?")
            await client.close("awaiting-input")
            outputs = {
                id: (await temporal.get_workflow_handle(id).result())["output"]
                for id in [*waiting, "pending"]
            }
            assert await client.run("payer", "pay small-1", id="completed") == "Paid."
            assert await client.run("payer", "pay small-1") == "Paid."
        assert (await client.audit.verify()).findings == []

    assert outputs.pop("awaiting-input") == "Hi / Still there?"
    assert outputs.pop("awaiting-a-child") == "Delegated."
    assert set(outputs.values()) == {"Paid."}
    sent = sorted((request.body["order_id"], request.key == key) for request in ledger.requests)
    assert sent == [("large-1", False), ("large-2", False), ("small-2", True), ("small-4", False)]
    assert audit.flaws(url) == {}


@pytest.mark.parametrize("release", sorted(RELEASES.iterdir())[1:], ids=lambda x: x.name)
async def test_runs_in_the_newer_kinds_of_wait_are_resumed(release, stack, ledger):
    url, temporal = stack.database_url, await Temporal.connect(stack.temporal_address)
    async with await Client.connect(temporal, database_url=url, task_queue=NEWER) as client:
        runs = [*await client.runs(prefix=NEWER), *await client.runs(agent="desk")]
        waits = {run.waiting.kind for run in runs if run.waiting}
        assert waits == {"hold", "pause", "result", "write", "authorization"}
        assert {each.mismatch for each in await client.replay(run.id for run in runs)} == {None}
        async with newer_worker(release, temporal, stack, ledger, signed_in=True):
            await client.resume(tenant="paused")
            await client.signed_in(f"{NEWER}-authorization")
            for pending in await client.calls.list():
                await client.calls.complete("send", pending.reference, {"number": 1})
            [confirmation] = await client.approvals.list(run_id=f"{NEWER}-confirmation")
            await client.approvals.confirm(confirmation.id, principal={"id": "u7"})
            for run, voters in ((f"{NEWER}-votes", ["second"]), (runs[-1].id, ["one", "two"])):
                [approval] = await client.approvals.list(run_id=run)
                for voter in voters:
                    await client.approvals.approve(approval.id, by=voter)
            await client.send(f"{NEWER}-variant", "Read it.")
            ended = {run.id: await client.wait(run.id) for run in runs}
            answer = await client.call("desk", "send", {"order_id": "large-4"}, session="s")
        assert (await client.audit.verify()).findings == []
        assert [each.shares for each in await client.rollouts()] == [{"b": 100}]
    assert [write.status for write in ended.pop(f"{NEWER}-cancelled").writes] == ["undone"]
    outputs = {run.output for run in ended.values() if run.agent != "desk" and not run.undo_of}
    assert (outputs, answer.status) == ({"Sent."}, "done")
    sent = sorted(request.body["order_id"] for request in ledger.requests)
    assert sent == [
        "held-1",
        "large-3",
        "large-4",
        "paused-1",
        "plain-1",
        "undo-slow-2",
        "unsure-1",
    ]
    assert audit.flaws(url) == {}


@pytest.mark.slow
async def test_a_run_is_erased_and_its_order_is_not_paid_again(release, stack, ledger):
    temporal = await Temporal.connect(stack.temporal_address)
    sql = partial(audit.sql, stack.database_url)
    async with await Client.connect(temporal, database_url=stack.database_url) as client:

        async def places(order):
            return tables_with(sql, order), await histories_with(temporal, "interlock", order)

        async with worker(release, temporal, stack, ledger):
            await client.dlq.retry("exhausted")
            await temporal.get_workflow_handle("exhausted").result()
            assert all(await places("small-2")) and any(await places("small-1"))
            for run, order in (("completed", "small-1"), ("exhausted", "small-2")):
                assert (await client.erase(run_id=run)).claims_kept == 1
                assert await places(order) == (set(), set())
                await client.result(again := await client.start("payer", f"pay {order}"))
                assert (await client.messages(again))[1].parts[0].status == "refused"
        assert (await client.audit.verify()).findings == []
    sent = [request.body["order_id"] for request in ledger.requests]
    assert (sent.count("small-1"), sent.count("small-2")) == (0, 1)
