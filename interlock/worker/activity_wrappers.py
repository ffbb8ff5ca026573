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
from temporalio.service import RPCError

from interlock.activities import alert, dead_letter, redrive, survey
from interlock.activities.admit import admit
from interlock.activities.await_approval import await_approval
from interlock.activities.cancel import cancel
from interlock.activities.conclude import conclude
from interlock.activities.execute import execute
from interlock.activities.guard import guard
from interlock.activities.listen import listen
from interlock.activities.plan_undo import plan_undo
from interlock.activities.reason import reason
from interlock.activities.receive import receive
from interlock.activities.settle import settle
from interlock.activities.validate import validate
from interlock.agents.agent import Agent
from interlock.agents.failures import attempt_errors
from interlock.audit.lost_steps import stop_run
from interlock.contracts.machine import WORKING, Payload, Phase, Reason, State, Trigger
from interlock.contracts.payloads import Activity, ActivityResult, ExpectedPosition
from interlock.contracts.tasks import CHECKS, HOOKS_TIMEOUT, RUN_ON_FOR, task_for
from interlock.core.interruptions import Park, RetryActivity
from interlock.errors import TooNew, Unreachable
from interlock.isolation.watchdog import Watchdog
from interlock.journal import checkpoint
from interlock.journal.checkpoint import JournalBehind
from interlock.journal.database import PositionChanged
from interlock.runs import transitions
from interlock.runtime.shared import Runtime, run_id
from interlock.telemetry.interceptor import in_phase
from interlock.worker import history_anchors
from interlock.worker.crashes import watch_admission, watch_phase
from interlock.worker.leases import Leases

Step = Callable[[Runtime, ExpectedPosition], Awaitable[ActivityResult]]

_STEPS: dict[Activity, Step] = {
    Activity.REASON: reason,
    Activity.PLAN_UNDO: plan_undo,
    Activity.GUARD: guard,
    Activity.EXECUTE: execute,
    Activity.VALIDATE: validate,
    Activity.AWAIT_APPROVAL: await_approval,
    Activity.LISTEN: listen,
    Activity.DEAD_LETTER: dead_letter.dead_letter,
    Activity.CANCEL: cancel,
}

log = logging.getLogger("interlock")


def define(runtime: Runtime) -> list[Callable[..., Any]]:
    @activity.defn(name=Activity.ADMIT)
    async def admit_(execution: str, count: int, start: RawValue) -> Any:
        try:
            return await _serve(_checked(runtime, _admit(runtime, execution, count, start)))
        except ApplicationError as error:
            if error.non_retryable:
                log.warning("The start of %r was refused: %s", run_id(), error.type)
            raise

    @activity.defn(name=Activity.RECEIVE)
    async def receive_(closes: bool, message: RawValue) -> Any:
        return await _serve(_checked(runtime, receive(runtime, closes, message)))

    def plain(name: Activity, function: Callable[..., Awaitable[Any]]) -> Callable[..., Any]:
        @activity.defn(name=name)
        async def run(*arguments: Any) -> Any:
            return await _serve(_checked(runtime, function(runtime, *arguments)))

        return run

    leases = Leases(runtime)

    async def phase(step: Step, runtime: Runtime, sent: dict[str, Any]) -> ActivityResult:
        return await leases.hold(partial(_steps, step, runtime, sent))

    return [
        admit_,
        receive_,
        *(plain(name, partial(phase, step)) for name, step in _STEPS.items()),
        plain(Activity.CONCLUDE, conclude),
        plain(Activity.SETTLE, settle),
        plain(Activity.SURVEY, survey.survey),
        plain(Activity.ALERT, alert.alert),
        plain(Activity.REDRIVE, redrive.redrive),
    ]


async def _admit(runtime: Runtime, execution: str, count: int, start: RawValue) -> ActivityResult:
    async with watch_admission(runtime):
        return await admit(runtime, execution, count, start)


async def _steps(first: Step, runtime: Runtime, sent: dict[str, Any]) -> ActivityResult:
    """Do a phase's work, and then the checks that follow it.

    This worker has the run at hand, and an activity costs more than most checks do. The workflow
    schedules the rest, and those that people look for in a history, as activities of their own.
    """
    expected, began = ExpectedPosition.read(sent), time.monotonic()
    report = await _step(first, runtime, expected)
    stop = (began if expected.phase in CHECKS else time.monotonic()) + RUN_ON_FOR
    while (state := report.reached) and state.phase in CHECKS and not state.waiting:
        # An output may end the run, which must not happen after a terminate.
        ending = report.outcomes[-1].trigger is Trigger.ANSWERED
        if ending or activity.is_cancelled() or time.monotonic() > stop:
            break
        if _is_shown_apart(runtime.agents.for_run(state.config), state):
            break
        try:
            later = await _step(
                _STEPS[task_for(state).activity], runtime, ExpectedPosition.of(state)
            )
        except (RetryActivity, TooNew, Unreachable):
            break
        report = report.then(later)
    return report


def _is_shown_apart(agent: Agent | None, state: State) -> bool:
    """In the default lane: the check of a write, and any that runs a user's rule or hook."""
    if agent is None or state.config.local:
        return False
    tools = [agent.tools[name] for name in state.calls if name in agent.tools]
    if state.phase is Phase.VALIDATING:
        return any(tool.verifier for tool in tools)
    return any(agent.guards or tool.policy.effect != "read" or tool.has_rules for tool in tools)


async def _step(step: Step, runtime: Runtime, expected: ExpectedPosition) -> ActivityResult:
    limit = HOOKS_TIMEOUT if step in (guard, validate) else None
    try:
        try:
            async with (
                watch_phase(runtime, expected),
                in_phase(expected),
                runtime.watchdog.timeout(limit),
            ):
                return await step(runtime, expected)
        except TimeoutError:
            park = Park(
                Reason.HOOK_FAILED,
                f"The hooks took over {HOOKS_TIMEOUT} s in all. Make them faster, then retry the "
                "run.",
            )
        except Park as raised:
            park = raised
        except (PositionChanged, JournalBehind, RetryActivity, TooNew, Unreachable):
            raise
        except Exception as error:
            if expected.phase not in WORKING:
                raise
            # Trying a bug again would be a loop with no bound.
            detail = (
                "Interlock itself failed. Please report this bug, with the traceback. It is safe "
                "to retry the run."
            )
            park = Park(Reason.INTERNAL_ERROR, detail, error=attempt_errors.describe(error))
        return await runtime.update_at(
            expected, lambda run: transitions.park(run, park.reason, park.details)
        )
    except PositionChanged as moved:
        return ActivityResult(state=moved.state)


async def _checked(runtime: Runtime, work: Awaitable[Any]) -> Any:
    """If the journal is behind, stop the run. The activity's next attempt then finds it so."""
    try:
        answer = await work
    except JournalBehind:
        log.error("The journal has lost steps of %r. Run `interlock audit recover`.", run_id())
        try:
            await stop_run(runtime.journal, runtime.client, run_id())
        except RPCError:
            raise RetryActivity(
                "TemporalUnavailable", "Temporal did not say how the run began."
            ) from None
        raise RetryActivity(
            "JournalBehind", "The journal has lost steps of this run.", 0.001
        ) from None
    return (
        history_anchors.added_to(answer, runtime.agents)
        if isinstance(answer, ActivityResult)
        else answer
    )


async def _serve(work: Awaitable[Any]) -> Any:
    """Temporal stores failures in history, so only words that we chose may reach it."""
    beating = None if activity.info().is_local else asyncio.create_task(_heartbeat())
    try:
        answer = await work
        return answer.wire() if isinstance(answer, Payload) else answer
    except ApplicationError:
        raise
    except RetryActivity as raised:
        later = raised
    except TooNew:
        later = RetryActivity(
            "TooNew", "A newer Interlock wrote this run. It waits for such a worker."
        )
    except Unreachable:
        later = RetryActivity(
            "JournalUnavailable", "Postgres cannot be reached. The run waits for it."
        )
    except Exception as error:
        log.error("An activity failed: %s", attempt_errors.describe(error)["traceback"])
        later = RetryActivity("InternalError", f"{type(error).__name__}: see the worker's log.")
    finally:
        if beating:
            beating.cancel()
    if beating and _is_writing():
        activity.heartbeat(history_anchors.known_head())  # for the next attempt
    raise ApplicationError(
        str(later),
        history_anchors.known_head(),  # for the workflow, if there is none
        type=later.type,
        next_retry_delay=timedelta(seconds=later.delay) if later.delay else None,
        category=ApplicationErrorCategory.BENIGN,
    )


async def _heartbeat() -> None:
    def beat() -> None:
        activity.heartbeat(history_anchors.known_head())

    # Temporal hears of a write's intent soon, in case this worker dies and the journal is restored.
    early = (0.05, 0.15, 0.3) if activity.info().activity_type == Activity.EXECUTE else ()
    with Watchdog.current().standing_in(beat):
        for pause in early:
            await asyncio.sleep(pause)
            if _is_writing():
                beat()
        while True:
            await asyncio.sleep(1)
            beat()


def _is_writing() -> bool:
    known = checkpoint.current.get()
    return bool(known and known.write and known.saved and known.saved.events)
