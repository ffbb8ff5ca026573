"""The activities as Temporal sees them: names, heartbeats, and which failures it may read."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial
from typing import Any

from temporalio import activity
from temporalio.common import RawValue
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory

from interlock.activities import dead_letter, faults
from interlock.activities.admit import admit
from interlock.activities.approval import await_approval
from interlock.activities.conversation import listen, receive
from interlock.activities.ending import cancel, conclude
from interlock.activities.execute import execute
from interlock.activities.faults import Later, Park
from interlock.activities.guard import guard
from interlock.activities.reason import reason
from interlock.activities.runtime import Runtime, run_id
from interlock.activities.validate import validate
from interlock.core.errors import TooNew, Unreachable
from interlock.core.machine import WORKING, Payload, Reason, Trigger
from interlock.core.payloads import Activity, Cue, Report
from interlock.core.tasks import CHECKS, HOOKS_TIMEOUT, RUN_ON_FOR, task_for
from interlock.journal import moves
from interlock.journal.database import Moved
from interlock.telemetry.interceptor import in_phase

Step = Callable[[Runtime, Cue], Awaitable[Report]]

_STEPS: dict[Activity, Step] = {
    Activity.REASON: reason,
    Activity.GUARD: guard,
    Activity.EXECUTE: execute,
    Activity.VALIDATE: validate,
    Activity.AWAIT_APPROVAL: await_approval,
    Activity.LISTEN: listen,
    Activity.DEAD_LETTER: dead_letter.hold,
    Activity.CANCEL: cancel,
}

log = logging.getLogger("interlock")


def define(runtime: Runtime) -> list[Callable[..., Any]]:
    @activity.defn(name=Activity.ADMIT)
    async def admit_(execution: str, count: int, start: RawValue) -> Any:
        try:
            return await _serve(admit(runtime, execution, count, start))
        except ApplicationError as error:
            if error.non_retryable:
                log.warning("The start of %r was refused: %s", run_id(), error.type)
            raise

    @activity.defn(name=Activity.RECEIVE)
    async def receive_(closes: bool, message: RawValue) -> Any:
        return await _serve(receive(runtime, closes, message))

    def plain(name: Activity, function: Callable[..., Awaitable[Any]]) -> Callable[..., Any]:
        @activity.defn(name=name)
        async def run(*arguments: Any) -> Any:
            return await _serve(function(runtime, *arguments))

        return run

    return [
        admit_,
        receive_,
        *(plain(name, partial(_steps, step)) for name, step in _STEPS.items()),
        plain(Activity.CONCLUDE, conclude),
        plain(Activity.SURVEY, dead_letter.survey),
        plain(Activity.ALERT, dead_letter.alert),
        plain(Activity.REDRIVE, dead_letter.redrive),
    ]


async def _steps(first: Step, runtime: Runtime, sent: dict[str, Any]) -> Report:
    """Do a phase's work, and then the checks that follow it.

    This worker has the run at hand, and an activity costs more than most checks do. Whatever is
    not finished here, the workflow schedules as an activity of its own.
    """
    cue, began = Cue.read(sent), time.monotonic()
    report = await _step(first, runtime, cue)
    stop = (began if cue.phase in CHECKS else time.monotonic()) + RUN_ON_FOR
    while (state := report.reached) and state.phase in CHECKS:
        # An output may end the run, which must not happen after a terminate.
        ending = report.outcomes[-1].trigger is Trigger.ANSWERED
        if ending or activity.is_cancelled() or time.monotonic() > stop:
            break
        try:
            later = await _step(_STEPS[task_for(state).activity], runtime, Cue.of(state))
        except (Later, TooNew, Unreachable):
            break
        report = report.then(later)
    return report


async def _step(step: Step, runtime: Runtime, cue: Cue) -> Report:
    limit = HOOKS_TIMEOUT if step in (guard, validate) else None
    try:
        try:
            async with in_phase(cue), asyncio.timeout(limit):
                return await step(runtime, cue)
        except TimeoutError:
            park = Park(Reason.HOOK_FAILED, f"The hooks took over {HOOKS_TIMEOUT} s in all.")
        except Park as raised:
            park = raised
        except (Moved, Later, TooNew, Unreachable):
            raise
        except Exception as error:
            if cue.phase not in WORKING:
                raise
            # Trying a bug again would be a loop with no bound.
            detail = "Interlock itself failed. Please report this."
            park = Park(Reason.INTERNAL_ERROR, detail, error=faults.describe(error))
        return await runtime.at(cue, lambda run: moves.park(run, park.reason, park.trouble))
    except Moved as moved:
        return Report(state=moved.state)


async def _serve(work: Awaitable[Any]) -> Any:
    """Temporal stores failures in history, so only words that we chose may reach it."""
    beating = None if activity.info().is_local else asyncio.create_task(_heartbeat())
    try:
        answer = await work
        return answer.wire() if isinstance(answer, Payload) else answer
    except ApplicationError:
        raise
    except Later as raised:
        later = raised
    except TooNew:
        later = Later("TooNew", "A newer Interlock wrote this run. It waits for such a worker.")
    except Unreachable:
        later = Later("JournalUnavailable", "Postgres cannot be reached. The run waits for it.")
    except Exception as error:
        log.error("An activity failed: %s", faults.describe(error)["traceback"])
        later = Later("InternalError", f"{type(error).__name__}: see the worker's log.")
    finally:
        if beating:
            beating.cancel()
    raise ApplicationError(
        str(later),
        type=later.type,
        next_retry_delay=timedelta(seconds=later.delay) if later.delay else None,
        category=ApplicationErrorCategory.BENIGN,
    )


async def _heartbeat() -> None:
    while True:
        await asyncio.sleep(1)
        activity.heartbeat()
