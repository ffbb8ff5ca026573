"""What no workflow can do for itself. Every worker runs this in the background."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, timedelta
from functools import partial
from typing import cast

from temporalio.client import WorkflowExecutionStatus
from temporalio.service import RPCError, RPCStatusCode

from interlock.activities import drift, faults
from interlock.activities.dead_letter import signal_queue
from interlock.activities.runtime import Runtime
from interlock.core.errors import Unreachable
from interlock.core.machine import ENDED
from interlock.core.payloads import RUN_WORKFLOW, Signal
from interlock.journal import children, moves, tallies, upkeep
from interlock.journal.run import Run

PERIOD = timedelta(seconds=2)
_TALLY_PERIOD = timedelta(seconds=5)  # whoever reads the statistics counts the rest
_RPC_TIMEOUT = timedelta(seconds=5)
_LISTING_LAG = timedelta(minutes=1)
_REMIND = 300  # seconds, in case someone terminated a queue's workflow

log = logging.getLogger("interlock")


class Sweeper:
    def __init__(self, runtime: Runtime, drift_hours: int | None) -> None:
        self._runtime = runtime
        self._drift_hours = drift_hours
        self._told: dict[str, object] = {}
        self._reminded = time.monotonic()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as loops:
            urgent = (self._runtime.register, self._wake, self._tell_queues, self._close)
            loops.create_task(self._repeat(PERIOD, *urgent, self._cancel_orphans))
            # Apart, so that a backlog of events or a slow webhook never keeps a run asleep.
            loops.create_task(self._repeat(_TALLY_PERIOD, self._tally, self._check_drift))

    async def _repeat(self, period: timedelta, *chores: Callable[[], Awaitable[None]]) -> None:
        # A query that is cancelled on a dead connection can raise an outage instead.
        while not cast(asyncio.Task[None], asyncio.current_task()).cancelling():
            for chore in chores:
                try:
                    await chore()
                except (Unreachable, RPCError) as error:
                    log.warning("Waiting for a server: %s", faults.summary(error))
                    break
                except Exception as error:
                    log.error("The sweeper failed: %s", faults.describe(error)["traceback"])
            await asyncio.sleep(period.total_seconds())

    async def _wake(self) -> None:
        """Signal runs that moved in the journal, in case whoever moved them did not."""
        runtime = self._runtime
        for run_id, wake_at in await runtime.journal.transact(
            partial(upkeep.asleep, task_queue=runtime.task_queue)
        ):
            with _unless_gone():
                handle = runtime.client.get_workflow_handle(run_id)
                await handle.signal(Signal.WAKE, rpc_timeout=_RPC_TIMEOUT)
            await runtime.journal.transact(partial(upkeep.woken, run_id=run_id, wake_at=wake_at))

    async def _tell_queues(self) -> None:
        """Signal an agent's queue when a cause has come or gone."""
        runtime = self._runtime
        surveys = await runtime.journal.transact(
            partial(upkeep.survey, task_queue=runtime.task_queue)
        )
        if time.monotonic() - self._reminded > _REMIND:
            self._told, self._reminded = dict.fromkeys(self._told), time.monotonic()
        now: dict[str, object] = {
            agent: (survey.redrivable, [cause.name for cause in survey.causes])
            for agent, survey in surveys.items()
        }
        for agent in now.keys() | self._told.keys():
            if now.get(agent, ()) != self._told.get(agent):
                await signal_queue(runtime, agent, {})
        self._told = now

    async def _close(self) -> None:
        """End the runs whose workflow was terminated or timed out, which runs none of its code."""
        runtime, journal = self._runtime, self._runtime.journal
        turn = await journal.transact(partial(upkeep.take_turn, period=PERIOD))
        if turn is None:
            return
        since = (turn.swept_to - _LISTING_LAG).astimezone(UTC).isoformat()
        listing = runtime.client.list_workflows(
            f"WorkflowType = '{RUN_WORKFLOW}' AND ExecutionStatus IN ('Terminated', 'TimedOut') "
            f"AND CloseTime > '{since}'",
            rpc_timeout=_RPC_TIMEOUT,
        )
        closed = {workflow.id async for workflow in listing}
        for run_id in await journal.transact(
            partial(upkeep.suspects, namespace_id=runtime.namespace_id, closed=closed)
        ):
            await journal.update(run_id, partial(_check_off, ending=await self._ending(run_id)))
        await journal.transact(partial(upkeep.swept, to=turn.sweep_at))

    async def _cancel_orphans(self) -> None:
        runtime = self._runtime
        for run_id in await runtime.journal.transact(
            partial(children.orphans, task_queue=runtime.task_queue)
        ):
            with _unless_gone():
                await runtime.client.get_workflow_handle(run_id).cancel(rpc_timeout=_RPC_TIMEOUT)

    async def _tally(self) -> None:
        await tallies.keep_up(self._runtime.journal)

    async def _check_drift(self) -> None:
        if self._drift_hours:
            await drift.check(self._runtime, timedelta(hours=self._drift_hours))

    async def _ending(self, run_id: str) -> tuple[str, str] | None:
        # Of the latest execution: a reset, too, leaves a terminated one behind.
        try:
            handle = self._runtime.client.get_workflow_handle(run_id)
            status = (await handle.describe(rpc_timeout=_RPC_TIMEOUT)).status
        except RPCError as error:
            if error.status != RPCStatusCode.NOT_FOUND:
                raise
            return "Terminated", "Temporal no longer has the run's workflow."
        if status in (WorkflowExecutionStatus.RUNNING, WorkflowExecutionStatus.CONTINUED_AS_NEW):
            return None
        if status is WorkflowExecutionStatus.TIMED_OUT:
            return "TimedOut", "The run's workflow timed out."
        return "Terminated", "The run's workflow was terminated."


@contextmanager
def _unless_gone() -> Iterator[None]:
    """A workflow that has closed, or that Temporal has forgotten, needs no telling."""
    try:
        yield
    except RPCError as error:
        if error.status != RPCStatusCode.NOT_FOUND:
            raise


def _check_off(run: Run, ending: tuple[str, str] | None) -> None:
    run.set(checked_at=run.now)
    if ending and run.state.phase not in ENDED:
        moves.stop(run, *ending)
        run.set(wake_at=run.now)  # in case a reset has revived the workflow meanwhile
