"""Reasoning: one model call."""

import asyncio
import uuid
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from temporalio import activity

from interlock.activities import attempting, faults
from interlock.activities.faults import Later, Park
from interlock.activities.rejections import Rejections
from interlock.activities.runtime import Runtime, run_id
from interlock.activities.validate import is_answer
from interlock.agents import model, pricing
from interlock.agents.agent import Agent
from interlock.agents.model import Reply
from interlock.core.attempts import Ending, Fault, Next
from interlock.core.machine import REPLY, Outcome, Reason, Trigger
from interlock.core.payloads import OUTPUT_TOOL, Cue, Report
from interlock.core.policy import seconds
from interlock.core.text import brief
from interlock.core.transcript import Proposal, Role
from interlock.guardrails import feedback
from interlock.journal import attempts, budgets, gates, moves
from interlock.journal.budgets import Exhausted
from interlock.journal.dead_letters import Trouble
from interlock.journal.gates import Pause
from interlock.journal.memory import Memory
from interlock.journal.run import Run
from interlock.telemetry.context import during_attempt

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
    instructions: str


async def reason(runtime: Runtime, cue: Cue) -> Report:
    token, instructions = uuid.uuid4().hex, await _instructions(runtime, cue)
    turn = await attempting.through_gates(
        lambda: runtime.at(cue, lambda run: _begin(runtime, run, token, instructions))
    )
    if isinstance(turn, Pause):
        pause = turn
        return await runtime.at(cue, lambda run: _wait(runtime.agent(run), run, pause))
    if isinstance(turn, Later):
        raise turn
    if isinstance(turn, Report):
        return turn

    agent, key = turn.agent, attempts.model_key(turn.run)
    with during_attempt(turn.run, attempts.find(turn.run, key, token)):
        outcome = await _ask(runtime, turn)
    # Patient, because the reply has been paid for.
    report = await runtime.journal.update(
        run_id(), lambda run: _finish(run, agent, key, token, outcome), patience=300
    )
    if isinstance(report, Later):
        raise report
    return report


async def _instructions(runtime: Runtime, cue: Cue) -> str | None:
    """Call the function that builds them, if there is one. A budget needs their size."""
    if all(isinstance(agent.instructions, str) for agent in runtime.agents.values()):
        return None
    run, agent, memory = await runtime.look(
        cue, lambda run: (run, runtime.agent(run), runtime.memories.of(run))
    )
    if isinstance(agent.instructions, str):
        return None
    try:
        ctx = runtime.context(run, memory, run.row.idempotency_key)
        built = await agent.instructions({"ctx": ctx}, seconds(agent.limits.hook_timeout))
        if not isinstance(built, str):
            raise TypeError(f"it returned {type(built).__name__}, not text")
    except Exception as error:
        detail = "The function that builds the instructions failed."
        raise Park(Reason.HOOK_FAILED, detail, error=faults.describe(error)) from None
    return built


def _begin(
    runtime: Runtime, run: Run, token: str, built: str | None
) -> _Turn | Pause | Report | Later:
    agent, key = runtime.agent(run), attempts.model_key(run)
    instructions = agent.instructions if isinstance(agent.instructions, str) else built or ""
    turn = _Turn(run, agent, runtime.memories.of(run), instructions)
    if attempting.take_over(run, key, token):
        return turn
    if attempting.next_move(run, key, agent.policy) is not Next.SEND:
        return _after_failure(run, agent, key)
    estimate = None
    if agent.budgets:
        said, context = turn.memory.transcript, run.row.context_tokens
        estimate = pricing.estimate(agent, runtime.models[agent.name], instructions, said, context)
        if short := budgets.check(run, agent.budgets, estimate):
            return short if isinstance(short, Pause) else _over_budget(run, short)
    if pause := gates.enter(run, agent.policy, agent.limits, None, token):
        return pause
    if estimate:
        budgets.hold(run, agent.budgets, token, estimate, agent.policy.timeout)
    attempts.start(run, key, token, agent.policy, activity.info().started_time, None)
    run.set(agent_version=agent.version, model=agent.model_name)
    return turn


def _over_budget(run: Run, short: Exhausted) -> Report:
    detail = f"The {short.budget} for {short.measure} is {short.limit}, and {short.spent} is spent."
    if short.measure != "seconds":
        detail += f" The next model call may need {short.needs}."
    return moves.park(run, Reason.LIMIT_REACHED, Trouble(detail, budget=short))


def _wait(agent: Agent, run: Run, pause: Pause) -> Report:
    return attempting.wait(run, pause, agent.limits, agent.policy, None)


async def _ask(runtime: Runtime, turn: _Turn) -> Reply | Fault:
    agent = turn.agent
    try:
        async with asyncio.timeout(agent.policy.timeout) as limit:
            return await model.ask(
                runtime.models[agent.name],
                agent,
                turn.run.principal,
                turn.instructions,
                turn.memory.transcript,
            )
    except Exception as error:
        fault = faults.of_model(error)
        return replace(fault, ending=Ending.TIMEOUT) if limit.expired() else fault


def _finish(run: Run, agent: Agent, key: str, token: str, outcome: Reply | Fault) -> Report | Later:
    attempt = attempts.find(run, key, token)
    if attempt is None or attempt.ending is not None:
        # Saved by a commit whose acknowledgement was lost, or fenced off: a stalled worker's
        # reply is counted for its tokens, and never used.
        if attempt and attempt.ending is Ending.LOST and isinstance(outcome, Reply):
            attempts.succeed(run, attempt, _bill(run, agent, token, outcome))
        return Report(state=run.state)
    if isinstance(outcome, Fault):
        if agent.budgets:
            # A provider may bill a request that we gave up on, but not one that it failed.
            free = {"tokens": Decimal(0), "cost": Decimal(0)}
            budgets.settle(run, token, {} if outcome.ending is Ending.TIMEOUT else free)
        outage = gates.leave(run, agent.policy, attempt, outcome.ending, outcome.retry_after)
        attempts.fail(run, attempt, outcome, agent.policy, counted=not outage)
        return _after_failure(run, agent, key)

    billed = _bill(run, agent, token, outcome)
    run.set(context_tokens=outcome.measured * (outcome.input_tokens + outcome.output_tokens))
    gates.leave(run, agent.policy, attempt, Ending.OK)
    said = {
        "text": brief(run.mask.words(outcome.text), 16_000),
        "calls": [
            {"tool": call.tool, "arguments": brief(run.mask.words(call.raw), 16_000)}
            for call in outcome.calls
        ],
        "flaw": outcome.flaw,
    }
    attempts.succeed(run, attempt, billed | {k: v for k, v in said.items() if v})
    return _take(run, agent, outcome)


def _bill(run: Run, agent: Agent, token: str, reply: Reply) -> dict[str, Any]:
    """Count a reply's usage, and return it for its event."""
    used = {"tokens": Decimal(reply.input_tokens + reply.output_tokens)} if reply.measured else {}
    if reply.cost is not None:
        used["cost"] = reply.cost
    if agent.budgets:
        budgets.settle(run, token, used)
    run.set(cost=None if None in (reply.cost, run.row.cost) else run.row.cost + reply.cost)
    return _usage(reply) | {"cost": None if reply.cost is None else float(reply.cost)}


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
