"""A real worker of the first release keeps running while a new one migrates the journal."""

import asyncio
import signal
import subprocess
import sys
from collections import Counter

import pytest
from temporalio.client import WorkflowFailureError

from interlock import Client
from interlock.journal.migrate import migrate
from interlock.journal.scratch import scratch_database
from tests.support import audit
from tests.support.processes import ROOT, Process, environment
from tests.support.world import until

RELEASED = "037126a"
APP = """
import os, runpy
agents = runpy.run_path(os.environ["RELEASED_APP"])["agents"](os.environ["LEDGER_URL"])
"""


@pytest.fixture
def released(tmp_path):
    """A folder with the release installed in it, from its commit."""
    source, site = tmp_path / "source", tmp_path / "site"
    subprocess.run(["git", "clone", "-q", "--no-checkout", ROOT, source], check=True)
    subprocess.run(["git", "-C", source, "checkout", "-q", RELEASED], check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source]
    subprocess.run(install, check=True)
    return site


def released_app(package, stack, url, task_queue, ledger, folder):
    """A worker with the release's program, on that installation of Interlock."""
    (folder / "app.py").write_text(APP)
    env = environment(
        **stack.environ | {"INTERLOCK_DATABASE_URL": url},
        PYTHONPATH=str(package),
        INTERLOCK_TASK_QUEUE=task_queue,
        LEDGER_URL=ledger.url,
        RELEASED_APP=str(ROOT / "tests/releases/0.1.0/app.py"),
    )
    log = folder / f"{package.name}.log"
    return Process("-m", "interlock", "worker", "app.py", env=env, log=log, cwd=folder)


@pytest.mark.slow
async def test_old_and_new_workers_share_runs_and_pay_each_order_once(
    released, interlock_stack, temporal, ledger, tmp_path, id
):
    def worker(package):
        return released_app(package, interlock_stack, url, id, ledger, tmp_path)

    async def start(order, tool="pay", rival=0):
        # As a program that was written for the release does it.
        return await temporal.start_workflow(
            "AgentRun",
            {"agent": "payer", "input": f"{tool} {order}", "principal": {"tenant": "acme"}},
            id=f"{id}-{order}-{rival}",
            task_queue=id,
        )

    async def approve(client, run):
        [approval] = await client.approvals.list(run_id=run.id)
        await client.approvals.approve(approval.id)
        await run.result()

    ledger.fault = lambda body: "hold" if body["order_id"].startswith("held") else None
    with scratch_database(interlock_stack.database_url) as url, worker(released) as old:
        old.wait_for()
        assert audit.sql(url, "SELECT * FROM alembic_version") == [("0001",)]
        runs = [await start("held-1"), await start("held-2", "wire"), await start("large-1")]
        await until(lambda: len(ledger.payments) == 2 and audit.sql(url, "TABLE approvals"))
        with worker(ROOT) as new:
            while "Serving" not in new.log.read_text():
                assert new.poll() is None, new.log.read_text()
                runs.append(await start(f"during-{len(runs)}", "wire"))
                await asyncio.sleep(0.3)
            ledger.release.set()
            async with await Client.connect(temporal, database_url=url, task_queue=id) as client:
                runs += [await start(f"after-{n}", rival=r) for n in range(15) for r in range(2)]
                await asyncio.gather(*(run.result() for run in runs if "large" not in run.id))
                # Each version finishes a run that the other began.
                old.send_signal(signal.SIGSTOP)
                await approve(client, runs[2])
                runs.append(await start("large-2"))
                await until(client.approvals.list)
                old.send_signal(signal.SIGCONT)
                new.terminate()
                await asyncio.to_thread(new.wait)
                await approve(client, runs[-1])
                assert {(await run.result())["output"] for run in runs} == {"Paid."}
                assert (await client.audit.verify()).findings == []
        shared = audit.sql(
            url, "SELECT run_id FROM attempts GROUP BY run_id HAVING count(DISTINCT worker) = 2"
        )
        assert audit.sql(url, "SELECT * FROM alembic_version") != [("0001",)]
        assert {runs[2].id, runs[-1].id} <= {row.run_id for row in shared}
        assert audit.flaws(url) == {}
        assert "ERROR" not in old.log.read_text() + new.log.read_text()
    orders = {run.id.removeprefix(f"{id}-").rpartition("-")[0] for run in runs}
    assert Counter(payment["order_id"] for payment in ledger.payments) == Counter(orders)


@pytest.mark.slow
async def test_an_old_worker_never_runs_a_dry_run_for_real(
    released, interlock_stack, temporal, ledger, tmp_path, id
):
    def worker(package):
        return released_app(package, interlock_stack, url, id, ledger, tmp_path)

    async def tried(run):
        events = (await temporal.get_workflow_handle(run).fetch_history()).events
        return any(event.HasField("marker_recorded_event_attributes") for event in events)

    with scratch_database(interlock_stack.database_url) as url, worker(released) as old:
        old.wait_for()
        plain = {"agent": "payer", "input": "pay plain", "dry_run": True}
        with pytest.raises(WorkflowFailureError) as refused:
            await temporal.execute_workflow("AgentRun", plain, id=id, task_queue=id)
        assert refused.value.cause.type == "InvalidStart"
        migrate(url)
        async with await Client.connect(temporal, database_url=url, task_queue=id) as client:
            starts = [("payer", "pay small"), ("payer", "pay large"), ("manager", "go")]
            runs = [await client.start(*each, dry_run=True) for each in starts]
            await until(lambda: tried(runs[0]))
            with worker(ROOT):
                outputs = [await client.result(run) for run in runs]
                fork = {"agent": "payer", "input": None, "fork": {"run": runs[0], "step": 1}}
                forking = (
                    temporal.execute_workflow("AgentRun", fork, id=f"{id}-{n}", task_queue=id)
                    for n in range(4)
                )
                assert all(each["dry_run"] for each in await asyncio.gather(*forking))
            assert (await client.stats.report()).agents == []
            assert (await client.approvals.list(), audit.flaws(url)) == ([], {})
    assert (outputs, ledger.requests) == (["Paid.", "Paid.", "Delegated."], [])
