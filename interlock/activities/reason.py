"""Reasoning: one model call."""

import asyncio
import uuid
from contextlib import nullcontext
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from pydantic_ai.models import Model
from temporalio import activity

from interlock.activities import attempting, faults
from interlock.activities.faults import Later, Park
from interlock.activities.rejections import Rejections
from interlock.activities.runtime import Runtime, run_id
from interlock.activities.streaming import Draft
from interlock.activities.validate import is_answer
from interlock.agents import model, pricing
from interlock.agents.agent import Agent
from interlock.agents.model import Reply
from interlock.core import compaction
from interlock.core.attempts import Ending, Fault, Next, plan, rested
from interlock.core.budget import Budget
from interlock.core.machine import REPLY, Outcome, Reason, Trigger
from interlock.core.payloads import OUTPUT_TOOL, Cue, Report
from interlock.core.policy import Policy, seconds
from interlock.core.text import brief
from interlock.core.transcript import Proposal, Role
from interlock.guardrails import feedback
from interlock.journal import attempts, budgets, gates, moves, summaries
from interlock.journal.budgets import Exhausted
from interlock.journal.dead_letters import Trouble
from interlock.journal.gates import Pause
from interlock.journal.memory import Memory
from interlock.journal.run import Run, model_key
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
    budgets: dict[str, Budget]
    policy: Policy  # of the model that is asked
    model: Model


async def reason(runtime: Runtime, cue: Cue) -> Report:
    token, instructions = uuid.uuid4().hex, await _instructions(runtime, cue)
    turn = await attempting.through_gates(
        lambda: runtime.at(cue, lambda run: _begin(runtime, run, token, instructions))
    )
    if isinstance(turn, Pause):
        pause = turn
        return await runtime.at(cue, lambda run: _wait(runtime.agent(run), run, pause))
    if not isinstance(turn, _Turn):
        return faults.unless_later(turn)

    key = model_key(turn.run)
    draft = Draft(key, token)
    async with draft.published(runtime) if turn.run.state.terms.stream else nullcontext():
        with during_attempt(turn.run, attempts.find(turn.run, key, token)):
            outcome = await _ask(turn, draft)

    def finish(run: Run) -> Report | Later:
        draft.save(run)
        return _finish(run, turn, key, token, outcome)

    # Patient, because the reply has been paid for.
    return faults.unless_later(await runtime.journal.update(run_id(), finish, patience=300))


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
    agent, key = runtime.agent(run), model_key(run)
    instructions = agent.instructions if isinstance(agent.instructions, str) else built or ""
    memory, declared = runtime.memories.of(run), runtime.budgets(run)
    routes = runtime.routes[agent.name]
    if mine := attempting.take_over(run, key, token):
        return _Turn(run, agent, memory, instructions, declared, *routes[mine.dependency or ""])
    if not (candidates := _candidates(run, agent, key)):
        return _after_failure(run, agent, key)
    memory, estimate = _fit(run, agent, memory), None
    if declared:
        models, context = [m for _, m in routes.values()], run.get("context_tokens")
        estimate = pricing.estimate(
            agent, models, declared.values(), instructions, memory.window, context
        )
        if short := budgets.check(run, declared, estimate):
            return short if isinstance(short, Pause) else _over_budget(run, short)
    pauses = []
    for policy, chosen in (routes[name] for name in candidates):
        if pause := gates.enter(run, policy, agent.limits, None, token):
            pauses.append(pause)
            continue
        if estimate:
            budgets.hold(run, declared, token, estimate, policy.timeout)
        attempts.start(run, key, token, policy, activity.info().started_time, None)
        run.set(agent_version=agent.version, model=policy.dependency.removeprefix("model:"))
        return _Turn(run, agent, memory, instructions, declared, policy, chosen)
    return min(pauses, key=lambda pause: pause.seconds)


def _candidates(run: Run, agent: Agent, key: str) -> list[str]:
    """The models that may be asked now. One's backoff does not hold up another."""
    mine = [a for a in attempts.load(run, key) if a.generation == run.state.generation]
    unhurried = [replace(attempt, retry_at=None) for attempt in mine]
    if plan(agent.policy, unhurried, run.state.generation, run.now) is not Next.SEND:
        return []
    return rested([policy.dependency for policy in agent.policies], mine, run.now)


def _fit(run: Run, agent: Agent, memory: Memory) -> Memory:
    """Compact to half of the budget, so that it is not needed again at the next step."""
    if budget := agent.limits.max_context_tokens:
        size = compaction.tokens(memory.window, run.row.context_tokens)
        if size > budget:
            return summaries.compact(run, memory, budget / 2 / size, "max_context_tokens") or memory
    return memory


def _over_budget(run: Run, short: Exhausted) -> Report:
    detail = f"The {short.budget} for {short.measure} is {short.limit}, and {short.spent} is spent."
    if short.measure != "seconds":
        detail += f" The next model call may need {short.needs}."
    return moves.park(run, Reason.LIMIT_REACHED, Trouble(detail, budget=short))


def _wait(agent: Agent, run: Run, pause: Pause) -> Report:
    return attempting.wait(run, pause, agent.limits, agent.policy, None)


async def _ask(turn: _Turn, draft: Draft) -> Reply | Fault:
    agent, memory = turn.agent, turn.memory
    offered = agent.tools_for(turn.run.principal, memory.excerpted)
    on_text = draft.add if turn.run.state.terms.stream else None
    try:
        async with asyncio.timeout(turn.policy.timeout) as limit:
            return await model.ask(
                turn.model, agent, offered, turn.instructions, memory.window, on_text
            )
    except Exception as error:
        fault = faults.of_model(error)
        return replace(fault, ending=Ending.TIMEOUT) if limit.expired() else fault


def _finish(run: Run, turn: _Turn, key: str, token: str, outcome: Reply | Fault) -> Report | Later:
    agent, attempt = turn.agent, attempts.find(run, key, token)
    if attempt is None or attempt.ending is not None:
        # Saved by a commit whose acknowledgement was lost, or fenced off: a stalled worker's
        # reply is counted for its tokens, and never used.
        if attempt and attempt.ending is Ending.LOST and isinstance(outcome, Reply):
            attempts.succeed(run, attempt, _bill(run, turn, token, outcome))
        return Report(state=run.state)
    if isinstance(outcome, Fault):
        if turn.budgets:
            # A provider may bill a request that we gave up on, but not one that it failed.
            free = {"tokens": Decimal(0), "cost": Decimal(0)}
            budgets.settle(run, token, {} if outcome.ending is Ending.TIMEOUT else free)
        outage = gates.leave(run, turn.policy, attempt, outcome.ending, outcome.retry_after)
        too_long = outcome.ending is Ending.TOO_LONG
        # It uses no attempt: halving the turns is a bound of its own.
        compacted = too_long and summaries.compact(run, turn.memory, 0.5, "context_length_error")
        fault = replace(outcome, ending=Ending.BROKEN) if too_long and not compacted else outcome
        attempts.fail(run, attempt, fault, turn.policy, counted=not (outage or compacted))
        return _after_failure(run, agent, key)

    billed = _bill(run, turn, token, outcome)
    run.set(context_tokens=outcome.measured * (outcome.input_tokens + outcome.output_tokens))
    gates.leave(run, turn.policy, attempt, Ending.OK)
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


def _bill(run: Run, turn: _Turn, token: str, reply: Reply) -> dict[str, Any]:
    """Count a reply's usage, and return it for its event."""
    used = {"tokens": Decimal(reply.input_tokens + reply.output_tokens)} if reply.measured else {}
    if reply.cost is not None:
        used["cost"] = reply.cost
    if turn.budgets:
        budgets.settle(run, token, used)
    run.set(cost=None if None in (reply.cost, run.row.cost) else run.row.cost + reply.cost)
    return _usage(reply) | {"cost": None if reply.cost is None else float(reply.cost)}


def _after_failure(run: Run, agent: Agent, key: str) -> Report | Later:
    if _candidates(run, agent, key):
        return attempting.again(run, key, at_once=True)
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
