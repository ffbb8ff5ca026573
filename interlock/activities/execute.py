"""Execution: one attempt at each call of a batch. The intent is committed before the action."""

import asyncio
import math
import time
import uuid
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, TypeVar

from temporalio import activity
from temporalio.service import RPCError

from interlock.activities import attempting, faults
from interlock.activities.arguments import thaw
from interlock.activities.faults import Later, Park
from interlock.activities.reconcile import reconcile
from interlock.activities.rejections import Rejections
from interlock.activities.runtime import Runtime, run_id
from interlock.agents.agent import Agent
from interlock.agents.hooks import Overran
from interlock.agents.tool import Tool
from interlock.core.attempts import Attempt, Ending, Fault, Next
from interlock.core.errors import DefinitionError
from interlock.core.machine import Outcome, Reason, Trigger
from interlock.core.payloads import Child, Cue, Report
from interlock.core.policy import Policy, seconds
from interlock.guardrails.feedback import Denial
from interlock.journal import attempts, children, gates, ledger, moves, quotas, results
from interlock.journal.calls import Call, key_of
from interlock.journal.dead_letters import Trouble
from interlock.journal.gates import Pause
from interlock.journal.memory import Memory
from interlock.journal.run import Run
from interlock.telemetry.context import during_attempt

T = TypeVar("T")

# An allow older than this many seconds is not acted on without another look.
_ALLOW_HOLDS = 60
# A worker that took longer than this to record its intent may have been given up for lost.
_PROMPT = 2

_UNSENT = Fault(Ending.UNSENT, {"message": "the worker stood down before it called the tool"})


@dataclass(frozen=True)
class _Job:
    run: Run
    memory: Memory
    agent: Agent
    tool: Tool[..., Any]
    call: Call

    @property
    def policy(self) -> Policy:
        return replace(self.tool.policy, effect=self.call.effect or "write")


async def execute(runtime: Runtime, cue: Cue) -> Report:
    jobs = await runtime.look(cue, lambda run: _jobs(runtime, run, cue))
    if (batch := jobs[0].run.state.batch) and batch.blind and await _cancel_requested(runtime):
        return Report(wait=0)
    if jobs[0].tool.delegate:
        return faults.unless_later(await runtime.at(cue, lambda run: _delegate(run, jobs[0], cue)))
    # Every call finishes before an error is raised, or its siblings would be left in flight.
    holds = await asyncio.gather(*(_work(runtime, cue, j) for j in jobs), return_exceptions=True)
    known: list[Pause | Report | Trigger | None] = []
    for hold in holds:
        if isinstance(hold, BaseException):
            raise hold
        if isinstance(hold, Report) and hold.outcomes:
            return hold
        known.append(hold)
    return faults.unless_later(await runtime.at(cue, lambda run: _conclude(run, jobs, known)))


def _delegate(run: Run, job: _Job, cue: Cue) -> Report | Later:
    """A sub-agent's attempt is begun by one activity, run by the workflow and ended by another."""
    begun = None
    if children.flying(run):
        children.collect(run, cue.closed)
    else:
        begun = _begin(run, job, attempts.CHILD + uuid.uuid4().hex)
    if (flying := children.flying(run)) and job.tool.delegate:
        return Report(child=Child(id=flying.child, agent=job.tool.delegate.name))
    return _conclude(run, [job], [begun if isinstance(begun, Pause | Trigger) else None])


async def _cancel_requested(runtime: Runtime) -> bool:
    handle = runtime.client.get_workflow_handle(run_id(), run_id=activity.info().workflow_run_id)
    try:
        described = await handle.describe(rpc_timeout=timedelta(seconds=5))
    except RPCError:
        raise Later("TemporalUnavailable", "Temporal did not say if the run goes on.") from None
    return described.raw_description.workflow_extended_info.cancel_requested


def _jobs(runtime: Runtime, run: Run, cue: Cue) -> list[_Job]:
    agent, memory = runtime.agent(run), runtime.memories.of(run)
    calls = [run.calls()[slot] for slot in cue.slots]
    return [_Job(run, memory, agent, runtime.tool(run, call), call) for call in calls]


async def _work(runtime: Runtime, cue: Cue, job: _Job) -> Pause | Report | Trigger | None:
    """Attempt the call if its plan says so. Return any hold that the journal does not show."""
    try:
        if await job.tool.refresh():
            return Trigger.STALE
    except DefinitionError as error:
        raise Park(Reason.DEFINITION_CHANGED, str(error), job.call) from None
    values = await thaw(job.agent, job.tool, job.call)
    token = uuid.uuid4().hex
    begun = await _intend(runtime, cue, job, token)
    if isinstance(begun, Pause | Trigger):
        return begun
    if isinstance(begun, Attempt):
        ctx = runtime.context(job.run, job.memory, begun.key, begun.number)
        values["ctx"] = replace(ctx, _writes=job.call.writes)
        sending = _send(runtime, cue, job, token, values)
        with during_attempt(job.run, begun):
            sent = await (_uninterrupted(sending) if job.call.writes else sending)
        if isinstance(sent, Report):
            return sent
        begun = sent
    if begun is Next.UNKNOWN and job.tool.reconciler:
        values["ctx"] = runtime.context(job.run, job.memory, key_of(job.call))
        return await reconcile(runtime, cue, job.tool, job.policy, job.call.slot, values)
    return None


async def _intend(
    runtime: Runtime, cue: Cue, job: _Job, token: str
) -> Attempt | Pause | Trigger | Next | None:
    maybe_committed = False

    def begin(run: Run) -> Attempt | Pause | Trigger | Next | None:
        nonlocal maybe_committed
        begun = _begin(run, job, token)
        maybe_committed |= isinstance(begun, Attempt)
        return begun

    async def promptly() -> Attempt | Pause | Trigger | Next | None:
        for _ in range(3):
            asked = time.monotonic()
            begun = await runtime.at(cue, begin)
            if not isinstance(begun, Attempt) or time.monotonic() - asked < _PROMPT:
                return begun
        raise Later("JournalSlow", "Postgres is too slow to record an intent.")

    try:
        return await attempting.through_gates(promptly)
    except BaseException:
        if maybe_committed:  # only this worker knows that the tool was never called
            runtime.in_background(_save(runtime, job, token, _UNSENT))
        raise


def _begin(run: Run, job: _Job, token: str) -> Attempt | Pause | Trigger | Next | None:
    call, policy = run.calls()[job.call.slot], job.policy
    key = key_of(call)
    if mine := attempting.take_over(run, key, token):
        return mine
    if attempts.load(run, key):
        ledger.settle(run, call)
    elif call.effect != job.tool.policy.effect:  # a deploy came between the allow and the intent
        return Trigger.STALE
    if call.result is not None:
        return None
    if (move := attempting.next_move(run, key, policy)) is not Next.SEND:
        return move
    waited = (run.now - run.row.phase_at).total_seconds()
    unguarded = run.state.batch and run.state.batch.unguarded
    if (unguarded or waited > _ALLOW_HOLDS) and not attempts.in_doubt(run, call):
        return Trigger.STALE
    if not attempts.in_doubt(run, call) and not quotas.reserve(run, call):
        return Trigger.STALE
    if call.writes and not ledger.claim(run, call):
        return Trigger.STALE
    if pause := gates.enter(run, policy, job.agent.limits, call.tool, token):
        ledger.settle(run, call)
        return pause
    return attempts.start(run, key, token, policy, activity.info().started_time, call)


async def _send(
    runtime: Runtime, cue: Cue, job: _Job, token: str, values: dict[str, Any]
) -> Next | Report | None:
    try:
        value = await job.tool.body(values, job.policy.timeout)
    except Exception as error:
        if isinstance(error, Overran):
            error.running |= job.tool.threaded
        move = await _save(runtime, job, token, faults.of_tool(error))
        if isinstance(error, Overran) and job.call.writes:
            runtime.in_background(_save_late(runtime, job, token, error.rest))
        return move
    # Outside the `try`: whatever is wrong with a result, the tool has run.
    return await _save(runtime, job, token, job.tool.dump_result(value), cue)


async def _save_late(runtime: Runtime, job: _Job, token: str, rest: "asyncio.Task[Any]") -> None:
    await asyncio.wait([rest])
    if not rest.cancelled():
        error = rest.exception()
        outcome = faults.of_tool(error) if error else job.tool.dump_result(rest.result())
        await _save(runtime, job, token, outcome)


async def _save(
    runtime: Runtime, job: _Job, token: str, outcome: str | Fault, cue: Cue | None = None
) -> Next | Report | None:
    """With a `cue`, the result of a batch's only call also moves the run."""

    def save(run: Run) -> Next | Report | None:
        results.save(run, job.call, token, job.policy, outcome)
        if isinstance(outcome, Fault):
            return attempting.next_move(run, key_of(job.call), job.policy)
        only = cue and len(cue.slots) == 1 and cue.matches(run.state)
        if only and run.calls()[job.call.slot].result is not None:
            return moves.advance(run, Outcome(trigger=Trigger.RETURNED))
        return None

    return await runtime.journal.update(run_id(), save, patience=math.inf)


async def _uninterrupted(work: Coroutine[Any, Any, T]) -> T:
    """A write that has begun is seen through a cancel, a reset and a shutdown."""
    task = asyncio.create_task(work)
    while not task.done():
        with suppress(asyncio.CancelledError):
            await asyncio.shield(task)
    return task.result()


def _conclude(
    run: Run, jobs: list[_Job], holds: list[Pause | Report | Trigger | None]
) -> Report | Later:
    """Decided afresh from the journal, where a late outcome may have arrived meanwhile."""
    if Trigger.STALE in holds:
        going_round = (run.row.phase_at - run.row.progress_at).total_seconds()
        if going_round > seconds(jobs[0].agent.limits.outage_wait):
            detail = (
                "The call kept waiting until its allow was stale, as long as outage_wait allows."
            )
            return moves.park(run, Reason.BLOCKED, Trouble(detail, run.calls()[jobs[0].call.slot]))
        return moves.advance(run, Outcome(trigger=Trigger.STALE))
    calls = [run.calls()[job.call.slot] for job in jobs]
    failed = [
        (job, call, hold, attempting.next_move(run, key_of(call), job.policy))
        for job, call, hold in zip(jobs, calls, holds, strict=True)
        if call.result is None
    ]
    for job, call, hold, move in failed:
        if isinstance(hold, Pause):
            return attempting.wait(run, hold, job.agent.limits, job.policy, call)
        if isinstance(hold, Report) and move is Next.UNKNOWN:
            return hold
        if move in (Next.SEND, Next.BACK_OFF, Next.BUSY):
            return attempting.again(run, key_of(call))
    for job, call, _, move in failed:
        if move is not Next.FEEDBACK:
            return attempting.give_up(run, move, job.policy, call)

    rejections = Rejections(run)
    for _, call, _, _ in failed:
        rejections.of_call(call, _denial(attempts.load(run, key_of(call))[-1]))
    return rejections.advance(Trigger.RETURNED if len(failed) < len(jobs) else Trigger.REJECTED)


def _denial(attempt: Attempt) -> Denial:
    error = attempt.error or {}
    if attempt.ending is Ending.REJECTED:
        return Denial("tool_error", error["message"])
    return Denial("http_error", f"The request was rejected with HTTP {error['status']}.")
