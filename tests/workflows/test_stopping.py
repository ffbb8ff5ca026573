"""Cancel, terminate, timeouts and resets."""

import asyncio
import threading
from datetime import timedelta

import pytest
from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.workflowservice.v1 import (
    DeleteWorkflowExecutionRequest,
)
from temporalio.client import WorkflowFailureError
from temporalio.exceptions import CancelledError
from temporalio.worker import Replayer

from interlock import Limits, Refused
from interlock.testing import call
from interlock.workflows import WORKFLOWS
from tests.support.payments import PAY, agent, paying
from tests.support.world import until

PAY_TWO = [[PAY, call("pay", order_id="B2", cents=1)], "ok"]


async def cancelled(world, run):
    with pytest.raises(WorkflowFailureError) as failed:
        await world.handle(run).result()
    assert isinstance(failed.value.cause, CancelledError)
    info = await world.show(run)
    assert (info.phase, info.current_state) == ("cancelled", "failed")
    return info


async def test_cancel_interrupts_a_model_call(world, serve):
    interrupted = asyncio.Event()

    async def slow(heard):
        try:
            await asyncio.sleep(600)
        finally:
            interrupted.set()

    thinker = agent([slow])
    async with serve(thinker):
        run = await world.start("agent", "go")
        await until(lambda: thinker.model.requests)
        await world.cancel(run)
        await cancelled(world, run)
        await until(interrupted.is_set)
        with pytest.raises(Refused, match="already ended as cancelled"):
            await world.cancel(run)


async def test_cancel_waits_for_a_write_and_starts_nothing_new(world, serve, ledger):
    ledger.faults.append("hold")
    async with serve(agent(PAY_TWO, paying(ledger.url, "write"))):
        run = await world.start("agent", "go")
        await until(ledger.holding.is_set)
        await world.cancel(run)
        await asyncio.sleep(3.5)  # a heartbeat brings the request to the activity
        assert (await world.show(run)).phase == "executing"
        ledger.release.set()
        assert (await cancelled(world, run)).failure.type == "Cancelled"
    assert (len(ledger.requests), world.sql("SELECT status FROM effects")) == (1, [("applied",)])


async def test_cancel_during_a_guard_stops_its_write(world, serve, ledger):
    pay, judging, asked = paying(ledger.url), threading.Event(), threading.Event()

    @pay.guard
    def until_cancelled():
        judging.set()
        asked.wait(9)

    async with serve(agent([PAY], pay)):
        run = await world.start("agent", "go")
        await until(judging.is_set)
        await world.cancel(run)
        asked.set()
        await cancelled(world, run)
    assert ledger.requests == []


async def test_cancel_of_queued_waiting_and_backing_off_runs(world, serve, ledger):
    ledger.faults.append((503, {"Retry-After": "600"}))
    chat = agent(["hello"], name="chat", conversational=True)
    queued = await world.start("chat", "go")
    await world.cancel(queued)
    async with serve(chat, agent([PAY], paying(ledger.url))):
        await cancelled(world, queued)
        assert chat.model.requests == 0
        waiting, backing_off = await world.start("chat", "go"), await world.start("agent", "go")
        await world.wait(waiting)
        await until(lambda: world.sql("SELECT FROM attempts WHERE retry_at IS NOT NULL"))
        for run, type in [(waiting, "Cancelled"), (backing_off, "OutcomeUnknown")]:
            await world.cancel(run)
            assert (await cancelled(world, run)).failure.type == type
    assert [letter.run_id for letter in await world.dlq.list()] == [backing_off]


@pytest.mark.parametrize("how", ["terminate", "timeout"])
async def test_the_sweeper_closes_what_temporal_closed(world, serve, ledger, id, how):
    ledger.faults.append("hold")
    timeout = timedelta(seconds=4) if how == "timeout" else None
    async with serve(agent(PAY_TWO, paying(ledger.url, "write"))):
        start = {"agent": "agent", "input": "go"}
        handle = await world.start_plainly(start, id=id, execution_timeout=timeout)
        await until(ledger.holding.is_set)
        if how == "terminate":
            await handle.terminate()
        info = await world.reaches(id, "failed")
        assert info.failure.type == "OutcomeUnknown"
        assert ("timed out" in info.failure.message) == (how == "timeout")
        assert [letter.reason for letter in await world.dlq.list()] == ["outcome_unknown"]
        ledger.release.set()  # and the late result settles it
        await until(lambda: world.sql("SELECT FROM effects WHERE status = 'applied'"))
    assert (await world.dlq.list(), len(ledger.requests)) == ([], 1)


async def test_a_terminated_run_stays_ended_when_its_id_is_used_again(world, serve, id):
    start = {"agent": "agent", "input": "go"}
    async with serve(agent(["hello"], conversational=True)):
        handle = await world.start_plainly(start, id=id)
        await world.wait(id)
        await handle.terminate()
        with pytest.raises(WorkflowFailureError) as failed:
            await (await world.start_plainly(start, id=id)).result()
    assert failed.value.cause.type == (await world.show(id)).failure.type == "Terminated"


async def test_the_sweeper_finds_a_run_that_temporal_has_forgotten(world, serve):
    chat = agent(["hello"], conversational=True)
    async with serve(chat):
        gone, kept = [(await world.wait(await world.start("agent", "go"))).id for _ in range(2)]
    await world.temporal.workflow_service.delete_workflow_execution(
        DeleteWorkflowExecutionRequest(
            namespace="default", workflow_execution=WorkflowExecution(workflow_id=gone)
        )
    )
    world.sql("UPDATE installation SET swept_to = now() + interval '1 day'")
    world.sql("UPDATE workflow_runs SET checked_at = now() - interval '2 hours'")
    async with serve(chat):
        await world.reaches(gone, "failed")
        await until(
            lambda: not world.sql("SELECT FROM workflow_runs WHERE checked_at < created_at")
        )
    assert (await world.show(kept)).phase == "awaiting_input"


async def test_a_reset_to_any_point_changes_nothing(world, serve, ledger):
    ledger.faults.append("drop")
    payer = agent([PAY, "paid", "bye"], paying(ledger.url, "write"), conversational=True)
    async with serve(payer):
        run = await world.parked("outcome_unknown")
        await world.dlq.not_applied(run)
        await world.send(run, "thanks")
        await world.close(run)
        result, events = await world.handle(run).result(), await world.events(run)
        for point in await world.reset_points(run):
            await world.reset(run, point)
            assert await world.handle(run).result() == result
    assert (len(ledger.payments), payer.model.requests) == (1, 3)
    assert await world.events(run) == events


async def test_a_reset_does_not_apply_an_old_decision_to_a_new_wait(world, serve, ledger):
    ledger.faults += ["drop", "lose"]
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write"))):
        run = await world.parked("outcome_unknown")
        await world.dlq.not_applied(run)
        assert (await world.wait(run)).reason == "outcome_unknown"
        await world.reset(run)
        await world.asleep(run)
        assert (len(ledger.requests), (await world.show(run)).reason) == (2, "outcome_unknown")
        await world.dlq.resolve(run, {"number": 1})
        assert await world.result(run) == "ok"


async def test_a_reset_into_a_wait_that_is_over_does_not_sleep(world, serve):
    async with serve(agent([call("x")], limits=Limits(max_repairs=1))):
        run = await world.parked("fixation")
        await world.asleep(run)
        await world.handle(run).signal("ignored")  # for a point at which the timer already runs
        await asyncio.sleep(0.5)
        await world.handle(run).terminate()
        await world.reaches(run, "failed")
        await until(lambda: world.sql("SELECT FROM workflow_runs WHERE wake_at IS NULL"))
        for point in (await world.reset_points(run))[-2:]:
            await world.reset(run, point)
            with pytest.raises(WorkflowFailureError) as failed:
                await world.handle(run).result()
            assert failed.value.cause.type == "Terminated"
            await Replayer(workflows=WORKFLOWS).replay_workflow(
                await world.handle(run).fetch_history()
            )


async def test_a_reset_during_a_write_does_not_send_it_again(world, serve, ledger):
    ledger.faults.append("hold")
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write"))):
        run = await world.start("agent", "go")
        await until(ledger.holding.is_set)
        await world.reset(run)
        await world.reaches(run, "dead_lettered")
        ledger.release.set()
        await world.reaches(run, "completed")
    assert len(ledger.requests) == 1


async def test_cancel_during_a_verify_hook_stops_the_next_write(world, serve, ledger):
    pay, verifying, asked = paying(ledger.url), asyncio.Event(), asyncio.Event()

    @pay.verify
    async def slow():
        verifying.set()
        return await asked.wait()

    async with serve(agent(PAY_TWO, pay)):
        run = await world.start("agent", "go")
        await until(verifying.is_set)
        await world.cancel(run)
        asked.set()
        await cancelled(world, run)
    assert len(ledger.requests) == 1
