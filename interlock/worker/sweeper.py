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

from interlock.agents.failures import attempt_errors
from interlock.contracts.dry_runs import EVALUATION_STOPPED
from interlock.contracts.machine import ENDED
from interlock.contracts.payloads import RUN_WORKFLOW, Signal
from interlock.errors import Unreachable
from interlock.journal.queries import background
from interlock.journal.stores import cancel_rows, dry_rows, pause_rows, tallies, undo_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import sub_agents, transitions
from interlock.runtime import undo_runs
from interlock.runtime.dead_letter_queue import signal_queue
from interlock.runtime.shared import Runtime
from interlock.worker import drift, edit_reviews, rollouts, unstarted_calls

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
        self._running: dict[str, asyncio.Task[None]] = {}

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            reviews = partial(edit_reviews.start_waiting, self._runtime)
            tasks.create_task(_repeat(edit_reviews.PERIOD, reviews))
            tasks.create_task(_repeat(PERIOD, self._runtime.register, partial(self._start, tasks)))
            tasks.create_task(
                _repeat(_TALLY_PERIOD, self._tally, self._check_drift, self._check_rollouts)
            )

    async def _start(self, tasks: asyncio.TaskGroup) -> None:
        """Start the chores that may have work. Each has a task, so that none holds up another."""
        runtime = self._runtime
        due = await runtime.journal.read(partial(background.due, task_queue=runtime.task_queue))
        if self._told:  # those causes may have gone
            due.add("causes")
        chores: dict[str, Callable[[], Awaitable[None]]] = {
            "asleep": self._wake,
            "paused": self._wake_resumed,
            "causes": self._tell_queues,
            "letters": self._settle_parents,
            "open": self._close,
            "stopping": self._cancel,
            "undos": self._start_undos,
            "calls": partial(unstarted_calls.start, runtime),
            "evaluations": self._end_abandoned,
        }
        for kind in due:
            if kind not in self._running or self._running[kind].done():
                self._running[kind] = tasks.create_task(_do(chores[kind]))

    async def _wake(self) -> None:
        """Signal runs that moved in the journal, in case whoever moved them did not."""
        runtime = self._runtime
        for run_id, wake_at in await runtime.journal.transact(
            partial(background.asleep, task_queue=runtime.task_queue)
        ):
            with _unless_gone():
                handle = runtime.client.get_workflow_handle(run_id)
                await handle.signal(Signal.WAKE, rpc_timeout=_RPC_TIMEOUT)
            await runtime.journal.transact(
                partial(background.woken, run_id=run_id, wake_at=wake_at)
            )

    async def _wake_resumed(self) -> None:
        """Give the runs of a pause that has been lifted their turns."""
        runtime = self._runtime
        take = partial(pause_rows.take_due, task_queue=runtime.task_queue)
        while (due := await runtime.journal.transact(take)) is not None:
            for run_id in due:
                with _unless_gone():
                    handle = runtime.client.get_workflow_handle(run_id)
                    await handle.signal(Signal.WAKE, rpc_timeout=_RPC_TIMEOUT)
            await asyncio.sleep(0.2)

    async def _tell_queues(self) -> None:
        """Signal an agent's queue when a cause has come or gone."""
        runtime = self._runtime
        surveys = await runtime.journal.transact(
            partial(background.survey, task_queue=runtime.task_queue)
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
        turn = await journal.transact(partial(background.take_turn, period=PERIOD))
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
            partial(background.suspects, namespace_id=runtime.namespace_id, closed=closed)
        ):
            check_off = partial(_check_off, ending=await self._ending(run_id))
            if source := await journal.update(run_id, check_off):
                await undo_runs.wake(journal, runtime.client, source)
        await journal.transact(partial(background.swept, to=turn.sweep_at))

    async def _cancel(self) -> None:
        """Runs whose parent has ended, or whose request to stop may not have reached Temporal."""
        runtime, queue = self._runtime, self._runtime.task_queue
        for run_id in await runtime.journal.transact(
            lambda db: background.orphans(db, queue) + cancel_rows.overdue(db, queue)
        ):
            with _unless_gone():
                await runtime.client.get_workflow_handle(run_id).cancel(rpc_timeout=_RPC_TIMEOUT)

    async def _settle_parents(self) -> None:
        journal, queue = self._runtime.journal, self._runtime.task_queue
        for run_id, slot in await journal.transact(
            partial(background.ended_before_their_children, task_queue=queue)
        ):
            await journal.update(run_id, partial(sub_agents.settle_after_end, slot=slot))

    async def _start_undos(self) -> None:
        """Whoever asked for one may have died before starting it."""
        runtime = self._runtime
        for asked in await runtime.journal.transact(
            partial(undo_rows.take_overdue, task_queue=runtime.task_queue, agents=[*runtime.agents])
        ):
            await undo_runs.start(runtime.client, asked)

    async def _end_abandoned(self) -> None:
        """The runs of an evaluation that was killed, which no worker will ever serve."""
        runtime = self._runtime
        for run_id in await runtime.journal.transact(dry_rows.abandoned):
            with _unless_gone():
                await runtime.client.get_workflow_handle(run_id).terminate(rpc_timeout=_RPC_TIMEOUT)
            await runtime.journal.update(run_id, partial(_check_off, ending=EVALUATION_STOPPED))

    async def _check_rollouts(self) -> None:
        await rollouts.check(self._runtime)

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
            return "TimedOut", "The run's Temporal workflow timed out."
        return "Terminated", "The run's Temporal workflow was terminated."


async def _repeat(period: timedelta, *chores: Callable[[], Awaitable[None]]) -> None:
    # A query that is cancelled on a dead connection can raise an outage instead.
    while not cast(asyncio.Task[None], asyncio.current_task()).cancelling():
        await _do(*chores)
        await asyncio.sleep(period.total_seconds())


async def _do(*chores: Callable[[], Awaitable[None]]) -> None:
    for chore in chores:
        try:
            await chore()
        except (Unreachable, RPCError) as error:
            log.warning("Waiting for a server: %s", attempt_errors.summary(error))
            return
        except Exception as error:
            log.error("The sweeper failed: %s", attempt_errors.describe(error)["traceback"])


@contextmanager
def _unless_gone() -> Iterator[None]:
    """A workflow that has closed, or that Temporal has forgotten, needs no telling."""
    try:
        yield
    except RPCError as error:
        if error.status != RPCStatusCode.NOT_FOUND:
            raise


def _check_off(run: RunTransaction, ending: tuple[str, str] | None) -> str | None:
    """If this ends an undo, return the run that waits for it."""
    run.set(checked_at=run.now)
    if ending and run.state.phase not in ENDED:
        transitions.stop(run, *ending)
        run.set(wake_at=run.now)  # in case a reset has revived the workflow meanwhile
        return run.state.config.undo_of
    return None
