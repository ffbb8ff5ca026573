"""The commands for pending results, holds and undo, as processes."""

import asyncio
import json
import shlex

import pytest

from interlock import ask
from tests.cli.test_cli import json_of
from tests.support.payer import balances, paid, payer, undone, waiting
from tests.support.payments import PAY, agent, paying
from tests.support.processes import Process
from tests.support.world import until

pytestmark = pytest.mark.slow


def in_order(text, *story):
    return sorted(story, key=text.index) == list(story)


async def test_a_pending_call_is_announced_listed_completed_and_contradicted(
    world, serve, ledger, id, tmp_path
):
    log = tmp_path / "log"
    arguments = ("-m", "interlock", "run", "agent", "A 1", "--id", id, "--tenant", "acme")
    async with serve(payer(ledger.url)):
        with Process(*arguments, env=world.env, log=log) as running:
            await asyncio.to_thread(running.wait_for, "Ctrl-C leaves the run going")
            assert "is waiting for the result of pay, at most until" in log.read_text()
            [listed] = await json_of(world, "calls", "list", "--tenant", "acme")
            assert (listed["reference"], listed["run_id"]) == ("ref-A 1", id)
            assert "executing (waiting for a result)" in (await world.cli("runs", "list")).stdout

            lost = await world.cli("calls", "complete", "pay", "ref-A 1", "--result", "{}")
            assert (lost.returncode, "with no tenant" in lost.stderr) == (1, True)
            # The command that `run` has printed is the one to give.
            hint = shlex.split(log.read_text().partition("by hand: interlock ")[2].split("\n")[0])
            unfit = await world.cli(*hint[:-1], "7")
            assert (unfit.returncode, "still waits" in unfit.stderr) == (1, True)
            settled = await json_of(world, *hint[:-1], '{"number": 1}', "--by", "bank")
            assert settled == {"status": "settled", "run_id": id}
            assert await asyncio.to_thread(running.wait, 45) == 0

    rejection = ("calls", "reject", "pay", "ref-A 1", "--tenant", "acme", "--why", "\x1b[2JClosed")
    conflict = await world.cli(*rejection, "--json")
    assert (conflict.returncode, json.loads(conflict.stdout)["status"]) == (3, "conflict")
    assert "has raised an alarm" in conflict.stderr
    assert f"dlq skip {id} --why TEXT" in (await world.cli("dlq", "show", id)).stdout
    shown = (await world.cli("runs", "show", id)).stdout
    assert "\x1b" not in shown
    assert in_order(
        shown,
        "pay is pending as ref-A 1",
        "is waiting for the result",
        "bank completes pay ref-A 1",
        "rejects pay ref-A 1 (CONTRADICTS",
        "alarm     conflicting_outcome",
    )
    assert balances(ledger) == {"A 1": [100]}


async def test_writes_are_listed_undone_and_recorded_as_reversed(world, serve, ledger):
    async with serve(payer(ledger.url)):
        held, pending = await waiting(world, "held", "hold"), await waiting(world, "pending")
        done, by_hand, stuck = [await paid(world, order) for order in ("done", "hand", "stuck")]
        shown = (await world.cli("runs", "show", held)).stdout
        assert in_order(
            shown, "guardrail (on hold)", "on hold until 2", "Not due", "holds pay until"
        )
        refused = await world.cli("runs", "undo", held)
        assert (refused.returncode, "cancel --undo" in refused.stderr) == (1, True)

        finished = await json_of(
            world, "runs", "undo", done, "--wait", "--by", "ada", "--why", "No"
        )
        assert [write["status"] for write in finished["writes"]] == ["undone"]
        shown = (await world.cli("runs", "show", done)).stdout
        assert in_order(shown, f"{finished['undo']}, completed", "undone", ", by ada: No")
        shown = (await world.cli("runs", "show", finished["undo"])).stdout
        assert ["undoes", done] in [line.split() for line in shown.splitlines()]

        cancelled = await json_of(world, "runs", "cancel", pending, "--undo")
        assert cancelled["undo"] == (await world.reaches(pending, "cancelled")).undo
        await world.calls.complete("pay", "ref-pending", {})
        assert "will undo its writes" in (await world.cli("dlq", "abort", stuck, "--undo")).stdout
        assert [await undone(world, each) for each in (pending, stuck)] == [["undone"]] * 2

    [write] = (await world.show(by_hand)).writes
    await json_of(world, "runs", "reverse", by_hand, write.key, "--by", "ada")
    shown = (await world.cli("runs", "show", by_hand)).stdout
    assert in_order(shown, f"reversed  {write.key}", "recorded as reversed elsewhere by ada")
    assert balances(ledger) == {"hand": [100]} | {
        key: [100, -100] for key in ("pending", "done", "stuck")
    }


async def test_an_undo_that_parks_is_reported_and_found_by_its_runs_id(world, serve, ledger):
    async with serve(payer(ledger.url)):
        run_id = await paid(world, "A")
        ledger.fault = lambda _: 503
        stuck = await world.cli("runs", "undo", run_id, "--wait")
        undo = (await world.show(run_id)).undo
        assert (stuck.returncode, f"dlq show {undo}" in stuck.stderr) == (3, True)
        assert f"dlq retry {undo}" in (await world.cli("dlq", "show", run_id)).stdout
        ledger.fault = lambda _: None
        await json_of(world, "dlq", "retry", run_id)
        assert await undone(world, run_id) == ["undone"]
    assert balances(ledger) == {"A": [100, -100]}


async def test_the_timeline_tells_of_votes(world, serve, ledger, id):
    pay = paying(ledger.url)
    pay.guard(lambda: ask("Two must agree.", approvers=2))
    async with serve(agent([PAY, "Paid."], pay)):
        await world.start("agent", "go", id=id)
        for by, edit in (("ann", None), ("bob", {"cents": 50}), ("cy", None)):
            [approval] = await until(world.approvals.list)
            await world.approvals.approve(approval.id, by=by, arguments=edit)
        await world.result(id)
    shown = (await world.cli("runs", "show", id)).stdout
    assert in_order(shown, "voted for by ann", "edited as", "voids the votes of: ann", "by cy")
