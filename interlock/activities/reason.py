"""Reasoning: one model call."""

import asyncio
import uuid
from dataclasses import dataclass

from temporalio import activity

from interlock.activities import attempting, faults
from interlock.activities.faults import Later, Park
from interlock.activities.rejections import Rejections
from interlock.activities.runtime import Runtime, run_id
from interlock.activities.validate import is_answer
from interlock.agents import model
from interlock.agents.agent import Agent
from interlock.agents.model import Reply
from interlock.core.attempts import Ending, Fault, Next
from interlock.core.machine import REPLY, Outcome, Reason, Trigger
from interlock.core.payloads import OUTPUT_TOOL, Cue, Report
from interlock.core.policy import seconds
from interlock.core.text import brief
from interlock.core.transcript import Proposal, Role
from interlock.guardrails import feedback
from interlock.journal import attempts, gates, moves
from interlock.journal.dead_letters import Trouble
from interlock.journal.gates import Pause
from interlock.journal.memory import Memory
from interlock.journal.run import Run

_FLAWS = {
    "truncated": feedback.TRUNCATED,
    "empty": feedback.EMPTY_REPLY,
    "too_many_calls": feedback.TOO_MANY_CALLS,
}


@dataclass(frozen=True)
class _Turn:
    run: Run
    agent: Agent
    memory: Memory


async def reason(runtime: Runtime, cue: Cue) -> Report:
    token = uuid.uuid4().hex
    turn = await attempting.through_gates(
        lambda: runtime.at(cue, lambda run: _begin(runtime, run, token))
    )
    if isinstance(turn, Pause):
        pause = turn
        return await runtime.at(cue, lambda run: _wait(runtime.agent(run), run, pause))
    if isinstance(turn, Later):
        raise turn
    if isinstance(turn, Report):
        return turn

    outcome = await _ask(runtime, turn)
    agent, key = turn.agent, attempts.model_key(turn.run)
    # Patient, because the reply has been paid for.
    report = await runtime.journal.update(
        run_id(), lambda run: _finish(run, agent, key, token, outcome), patience=300
    )
    if isinstance(report, Later):
        raise report
    return report


def _begin(runtime: Runtime, run: Run, token: str) -> _Turn | Pause | Report | Later:
    agent, key = runtime.agent(run), attempts.model_key(run)
    if attempting.take_over(run, key, token) is None:
        if attempting.next_move(run, key, agent.policy) is not Next.SEND:
            return _after_failure(run, agent, key)
        if pause := gates.enter(run, agent.policy, agent.limits, None, token):
            return pause
        attempts.start(run, key, token, agent.policy, activity.info().started_time, None)
        run.set(agent_version=agent.version, model=agent.model_name)
    return _Turn(run, agent, runtime.memories.of(run))


def _wait(agent: Agent, run: Run, pause: Pause) -> Report:
    return attempting.wait(run, pause, agent.limits, agent.policy, None)


async def _ask(runtime: Runtime, turn: _Turn) -> Reply | Fault | Park:
    run, agent = turn.run, turn.agent
    instructions = agent.instructions
    if not isinstance(instructions, str):
        try:
            ctx = runtime.context(run, turn.memory, run.row.idempotency_key)
            instructions = await instructions({"ctx": ctx}, seconds(agent.limits.hook_timeout))
            if not isinstance(instructions, str):
                raise TypeError(f"it returned {type(instructions).__name__}, not text")
        except Exception as error:
            detail = "The function that builds the instructions failed."
            return Park(Reason.HOOK_FAILED, detail, error=faults.describe(error))
    try:
        async with asyncio.timeout(agent.policy.timeout):
            return await model.ask(
                runtime.models[agent.name],
                agent,
                run.principal,
                instructions,
                turn.memory.transcript,
            )
    except Exception as error:
        return faults.of_model(error)


def _finish(
    run: Run, agent: Agent, key: str, token: str, outcome: Reply | Fault | Park
) -> Report | Later:
    attempt = attempts.find(run, key, token)
    if attempt is None or attempt.ending is not None:
        # Saved by a commit whose acknowledgement was lost, or fenced off: a stalled worker's
        # reply is counted for its tokens, and never used.
        if attempt and attempt.ending is Ending.LOST and isinstance(outcome, Reply):
            attempts.succeed(run, attempt, _usage(outcome))
        return Report(state=run.state)
    if isinstance(outcome, Park):
        attempts.fail(run, attempt, Fault(Ending.UNSENT, outcome.trouble.error or {}), None, False)
        return moves.park(run, outcome.reason, outcome.trouble)
    if isinstance(outcome, Fault):
        outage = gates.leave(run, agent.policy, attempt, outcome.ending, outcome.retry_after)
        attempts.fail(run, attempt, outcome, agent.policy, counted=not outage)
        return _after_failure(run, agent, key)

    gates.leave(run, agent.policy, attempt, Ending.OK)
    said = {
        "text": brief(outcome.text, 16_000),
        "calls": [{"tool": c.tool, "arguments": brief(c.raw, 16_000)} for c in outcome.calls],
        "flaw": outcome.flaw,
    }
    attempts.succeed(run, attempt, _usage(outcome) | {k: v for k, v in said.items() if v})
    return _take(run, agent, outcome)


def _after_failure(run: Run, agent: Agent, key: str) -> Report | Later:
    move = attempting.next_move(run, key, agent.policy)
    if move in (Next.SEND, Next.BACK_OFF, Next.BUSY):
        return attempting.again(run, key)
    return attempting.give_up(run, move, agent.policy, None)


def _take(run: Run, agent: Agent, reply: Reply) -> Report:
    if reply.flaw == "refused":
        # Kept out of the transcript, so that a redrive asks the same question again.
        outcome = Outcome(trigger=Trigger.PARKED, reason=Reason.MODEL_REFUSED).model_copy(
            update=_usage(reply)
        )
        trouble = Trouble("The model, or its provider's filter, refused to answer.")
        return moves.advance(run, outcome, trouble)

    rejections = Rejections(run, run.state.step + 1)
    run.say(Role.MODEL, reply.stored)
    if reply.flaw:
        calls = run.propose(reply.calls)
        rejections.of_reply(REPLY, _FLAWS[reply.flaw], calls)
        return rejections.advance(Trigger.MALFORMED, calls, **_usage(reply))
    calls = run.propose(reply.calls or [Proposal(OUTPUT_TOOL, reply.text, None)])
    trigger = Trigger.ANSWERED if is_answer(agent, calls) else Trigger.PROPOSED
    return rejections.advance(trigger, calls, **_usage(reply))


def _usage(reply: Reply) -> dict[str, int]:
    return {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
