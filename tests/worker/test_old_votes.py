"""A real client and worker of 0.1.0 meet a call that takes two approvers."""

import asyncio
import signal
import subprocess
import sys

import pytest

from interlock import Client, ask
from interlock.journal.scratch import scratch_database
from interlock.testing import call
from tests.runs.test_approvals import waiting
from tests.support import audit
from tests.support.payments import agent, paying
from tests.support.processes import ROOT, Process
from tests.support.world import World, until
from tests.worker.test_upgrade import RELEASED

# The same agent, from before it had a guard.
OLD_APP = """
import os, runpy
from interlock.testing import call
payments = runpy.run_path(os.environ["PAYMENTS"])
script = [call("pay", order_id="A1", cents=100), "ok"]
agent = payments["agent"](script, payments["paying"](os.environ["LEDGER_URL"]))
"""


@pytest.mark.slow
async def test_neither_takes_one_vote_for_enough(
    interlock_stack, temporal, serve, world, ledger, tmp_path
):
    source = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASED, "interlock"])
    subprocess.run(["tar", "-x", "-C", tmp_path], input=source, check=True)
    (tmp_path / "app.py").write_text(OLD_APP)
    pay = paying(ledger.url)
    pay.guard(lambda: ask("Sure?", approvers=2))
    payer = agent([call("pay", order_id="A1", cents=100), "ok"], pay)

    with scratch_database(interlock_stack.database_url) as url:
        queue = world.task_queue
        env = World(world.client, temporal, url, url).env | {
            "PYTHONPATH": str(tmp_path),
            "PAYMENTS": str(ROOT / "tests/support/payments.py"),
            "LEDGER_URL": ledger.url,
        }

        def old_command(*words):
            words = [sys.executable, "-m", "interlock", *words]
            return subprocess.run(words, env=env, cwd=tmp_path, capture_output=True, text=True)

        async def refusals():
            history = await temporal.get_workflow_handle(run).fetch_history()
            return sum("JournalUnavailable" in str(event) for event in history.events)

        old = Process(
            "-m", "interlock", "worker", "app.py", env=env, log=tmp_path / "log", cwd=tmp_path
        )
        with old:
            # It starts only on a journal that is not migrated yet.
            old.wait_for().send_signal(signal.SIGSTOP)
            async with serve(payer, database_url=url):
                client = await Client.connect(temporal, database_url=url, task_queue=queue)
                new = World(client, temporal, url, url)
                run = await new.start("agent", "go")
                [approval] = await waiting(new, run)
                await new.approvals.approve(approval.id, by="ann")
            async with client:
                for edit in ((), ("--arguments", '{"cents": 990000}')):
                    words = ("approvals", "approve", approval.id, "--by", "ann", *edit)
                    ran = await asyncio.to_thread(old_command, *words)
                    assert (ran.returncode, "lacks the votes" in ran.stderr) == (1, True)
                [approval] = await new.approvals.list()
                assert (len(approval.votes), approval.arguments["cents"]) == (1, 100)

                # The old worker ends the wait, and by its own rules would now let the call run.
                new.sql("UPDATE approvals SET expires_at = now()")
                old.send_signal(signal.SIGCONT)
                await new.handle(run).signal("wake")
                await until(lambda: new.sql("SELECT FROM approvals WHERE status = 'expired'"))
                before = await refusals()

                async def has_tried():
                    return ledger.requests or await refusals() > before

                await until(has_tried)
                assert ((await new.show(run)).phase, ledger.requests) == ("guardrail", [])
                async with serve(payer, database_url=url):
                    await new.result(run)
                assert (await new.outputs(run, "verdict"))[-1]["error"] == "approval_expired"
        assert audit.flaws(url) == {}
    assert ledger.requests == []
