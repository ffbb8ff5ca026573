"""Finding the run whose code kills or freezes its worker, and stopping that run alone.

A crash takes down every run on the worker, and they all start again together. So a phase that is
started again is counted first. If that start never ends, the phase is a suspect, and its next start
has no other counted phase beside it. If that one never ends either, the phase is the cause.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import NoReturn

from temporalio import activity
from temporalio.exceptions import ApplicationError

from interlock.contracts.machine import WORKING, Phase, Reason
from interlock.contracts.payloads import ExpectedPosition
from interlock.core.interruptions import Park
from interlock.journal.stores import unfinished_phases
from interlock.journal.transaction import RunTransaction, model_key
from interlock.runs import attempts, effects
from interlock.runtime.shared import Runtime, run_id

# A crash is noticed later than this many seconds into a phase. So healthy runs count nothing.
_LATE = 3
_COUNTED_CRASHES = 2
_REMEMBERED = 10_000  # runs
_TO_SAVE = 2  # seconds; after that, the end of a phase is saved in the background

_CAUSE = (
    "The worker died or froze each time that it ran {what}, even with no other suspected code "
    "running. Look there for os._exit, a crash in native code, a huge allocation or an endless "
    "loop."
)


@asynccontextmanager
async def watch_phase(runtime: Runtime, expected: ExpectedPosition) -> AsyncIterator[None]:
    """Raises Park for a phase that keeps taking its worker down."""
    async with AsyncExitStack() as exits:
        if expected.phase in WORKING and await _may_follow_a_crash(runtime, expected):
            counting = _counting(runtime, expected.position, partial(_park, runtime, expected))
            await exits.enter_async_context(counting)
        runtime.begun[run_id()] = expected.position
        runtime.begun.move_to_end(run_id())
        if len(runtime.begun) > _REMEMBERED:
            runtime.begun.popitem(last=False)
        yield


@asynccontextmanager
async def watch_admission(runtime: Runtime) -> AsyncIterator[None]:
    """There is no run to park yet, so a start whose validator takes its worker down is refused."""
    async with AsyncExitStack() as exits:
        if runtime.validates_inputs:
            await exits.enter_async_context(_counting(runtime, 0, _refuse))
        yield


async def _may_follow_a_crash(runtime: Runtime, expected: ExpectedPosition) -> bool:
    if runtime.begun.get(run_id()) == expected.position:
        return False  # this process has run it, and lives: a retry or an overload is no crash
    if not activity.info().is_local:
        return activity.info().attempt > 1
    # Temporal keeps no count of a local activity whose worker died.
    age = await runtime.read_at(expected, lambda run: run.now - run.loaded.phase_at)
    return bool(age.total_seconds() > _LATE)


@asynccontextmanager
async def _counting(
    runtime: Runtime, position: int, stop: Callable[[], Awaitable[NoReturn]]
) -> AsyncIterator[None]:
    transact, id = runtime.journal.transact, run_id()

    async def finish() -> None:
        saving = transact(lambda db: unfinished_phases.finish(db, id, position), math.inf)
        await asyncio.wait([runtime.in_background(saving)], timeout=_TO_SAVE)

    # The end is saved before the lock is let go, since its next holder may kill the process.
    async with AsyncExitStack() as lock, AsyncExitStack() as exits:
        # Before the count, or a phase that only waited behind a suspect would share its crash.
        if position:  # every admission is counted, and new runs must not wait for a suspect
            await lock.enter_async_context(runtime.crash_lock.shared())
        exits.push_async_callback(finish)
        if not await transact(lambda db: unfinished_phases.start_first(db, id, position)):
            await lock.aclose()
            await lock.enter_async_context(runtime.crash_lock.alone())
            crashes = await transact(lambda db: unfinished_phases.start_again(db, id, position))
            if crashes >= _COUNTED_CRASHES:
                await stop()
        yield


async def _park(runtime: Runtime, expected: ExpectedPosition) -> NoReturn:
    raise await runtime.update_at(expected, _blame)


def _blame(run: RunTransaction) -> Park:
    if run.state.phase is Phase.REASONING:
        attempts.mark_lost(run, model_key(run))
        return Park(Reason.MODEL_FAILED, _CAUSE.format(what="the model or the instructions"))
    calls = run.open_calls()
    if batch := run.state.batch:
        calls = [call for call in calls if call.slot in batch.slots]
    for call in calls:
        if call.key and attempts.mark_lost(run, call.key):
            effects.settle(run, call)
    what, reason = " or ".join(dict.fromkeys(call.tool for call in calls)), Reason.TOOL_FAILED
    if run.state.phase is not Phase.EXECUTING:
        what, reason = f"the hooks and validators of {what}", Reason.HOOK_FAILED
    elif any(attempts.in_doubt(run, call) for call in calls):
        reason = Reason.OUTCOME_UNKNOWN
    unsettled = [call for call in calls if call.result is None] if batch else calls
    detail = _CAUSE.format(what=what)
    if reason is Reason.OUTCOME_UNKNOWN:
        detail += " The write may or may not have been applied, so check the target."
    return Park(reason, detail, next(iter(unsettled), None))


async def _refuse() -> NoReturn:
    message = _CAUSE.format(what="the validators of this input")
    raise ApplicationError(message, type="InvalidInput", non_retryable=True)
