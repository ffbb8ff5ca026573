"""Reasoning: one model call."""

import uuid
from contextlib import nullcontext
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any

from pydantic_ai.models import Model
from temporalio import activity

from interlock.agents.agent import Agent
from interlock.agents.customization import customized
from interlock.agents.failures import attempt_errors
from interlock.agents.hooks import Overran, invoke
from interlock.agents.models import files, pricing, request
from interlock.agents.models.reply import Reply
from interlock.contracts.machine import Outcome, Reason, Trigger
from interlock.contracts.payloads import OUTPUT_TOOL, ActivityResult, ExpectedPosition
from interlock.contracts.transcript import Proposal, Role
from interlock.core import compaction, interruptions
from interlock.core.attempts import (
    Attempt,
    AttemptError,
    AttemptStatus,
    RetryDecision,
    Wait,
    available_models,
    plan,
)
from interlock.core.budget import Budget, BudgetShortfall
from interlock.core.history import RunHistory
from interlock.core.interruptions import DeadLetterDetails, Park, RetryActivity
from interlock.core.policy import Policy, seconds
from interlock.guardrails import feedback
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import RunTransaction, model_key
from interlock.runs import attempts, budgets, proposals, retries, summaries, throttling, transitions
from interlock.runtime import early_checks
from interlock.runtime.shared import Runtime, run_id
from interlock.runtime.streaming import StreamedText
from interlock.telemetry.context import during_attempt
from interlock.text import brief

_FLAWS = {
    "truncated": feedback.TRUNCATED,
    "empty": feedback.EMPTY_REPLY,
    "too_many_calls": feedback.TOO_MANY_CALLS,
}


@dataclass(frozen=True)
class _Request:
    run: RunTransaction
    agent: Agent
    history: RunHistory
    instructions: str
    budgets: dict[str, Budget]
    policy: Policy  # of the model that is asked
    model: Model


async def reason(runtime: Runtime, expected: ExpectedPosition) -> ActivityResult:
    token, prepared = uuid.uuid4().hex, await _prepare(runtime, expected)
    asking = await retries.through_short_waits(
        lambda: runtime.update_at(expected, lambda run: _begin(runtime, run, token, prepared))
    )
    if isinstance(asking, Wait):
        delay = asking
        return await runtime.update_at(expected, lambda run: _wait(runtime.agent(run), run, delay))
    if not isinstance(asking, _Request):
        return interruptions.raise_if_retry(asking)

    key = model_key(asking.run)
    streamed = StreamedText(key, token)
    async with streamed.published(runtime) if asking.run.state.config.stream else nullcontext():
        with during_attempt(asking.run, attempts.find(asking.run, key, token)):
            outcome = await _ask(runtime, asking, streamed)
    proposed = outcome.calls if isinstance(outcome, Reply) else []
    sequel = await early_checks.of_reply(runtime, asking.run, asking.history, proposed)

    def finish(run: RunTransaction) -> ActivityResult | RetryActivity:
        streamed.save(run)
        report = _finish(run, asking, key, token, outcome)
        return sequel(run, report) if isinstance(report, ActivityResult) else report

    # For long, because the reply has been paid for.
    return interruptions.raise_if_retry(
        await runtime.journal.update(run_id(), finish, retry_for=300)
    )


async def _prepare(runtime: Runtime, expected: ExpectedPosition) -> tuple[Agent, str] | None:
    """The agent and its instructions, if the user's code has a say in them."""
    served = runtime.agents.with_variants
    if all(isinstance(each.instructions, str) and not each.customize for each in served):
        return None
    run, agent, history = await runtime.read_at(
        expected, lambda run: (run, runtime.agent(run), runtime.histories.of(run))
    )
    agent = await customized(agent, run.principal)
    if isinstance(agent.instructions, str):
        return agent, agent.instructions
    try:
        ctx = runtime.context(run, history)
        built = await agent.instructions({"ctx": ctx}, seconds(agent.limits.hook_timeout))
        if not isinstance(built, str):
            raise TypeError(f"it returned {type(built).__name__}, not text")
    except Exception as error:
        detail = "The function that builds the instructions failed. Fix it, then retry the run."
        raise Park(Reason.HOOK_FAILED, detail, error=attempt_errors.describe(error)) from None
    return agent, built


def _begin(
    runtime: Runtime, run: RunTransaction, token: str, prepared: tuple[Agent, str] | None
) -> _Request | Wait | ActivityResult | RetryActivity:
    agent, key = runtime.agent(run), model_key(run)
    agent, instructions = prepared or (agent, str(agent.instructions))
    history, declared = runtime.histories.of(run), runtime.budgets(run)
    routes = runtime.routes(agent)
    if mine := retries.take_over(run, key, token):
        return _Request(run, agent, history, instructions, declared, *routes[mine.dependency or ""])
    if not (candidates := _candidates(run, agent, key)):
        return _after_failure(run, agent, key)
    history, estimate = _fit(run, agent, history), None
    if declared:
        models, context = [m for _, m in routes.values()], run.row.context_tokens
        estimate = pricing.estimate(
            agent, models, declared.values(), instructions, history.window, context
        )
        if short := budgets.check(run, declared, estimate):
            return short if isinstance(short, Wait) else _over_budget(run, short)
    delays = []
    for policy, chosen in (routes[name] for name in candidates):
        if delay := throttling.admit(run, policy, agent.limits, None, token):
            delays.append(delay)
            continue
        dispatched_at = activity.info().started_time
        attempt = attempts.start(run, key, token, policy, dispatched_at, None, agent.version)
        if estimate:
            budgets.hold(run, declared, attempt, estimate.holds)
        run.set(agent_version=agent.version, model=policy.dependency.removeprefix("model:"))
        return _Request(run, agent, history, instructions, declared, policy, chosen)
    return min(delays, key=lambda delay: delay.seconds)


def _candidates(run: RunTransaction, agent: Agent, key: str) -> list[str]:
    """The models that may be asked now. One's backoff does not hold up another."""
    mine = [a for a in attempt_rows.load(run, key) if a.generation == run.state.generation]
    mine = [a for a in mine if a.ending is not AttemptStatus.OK]  # replies that came too late
    unhurried = [replace(attempt, retry_at=None) for attempt in mine]
    if plan(agent.policy, unhurried, run.state.generation, run.now) is not RetryDecision.SEND:
        return []
    return available_models([policy.dependency for policy in agent.policies], mine, run.now)


def _fit(run: RunTransaction, agent: Agent, history: RunHistory) -> RunHistory:
    """Compact to half of the budget, so that it is not needed again at the next step."""
    if budget := agent.limits.max_context_tokens:
        size = compaction.tokens(history.window, run.loaded.context_tokens)
        if size > budget:
            return (
                summaries.compact(run, history, budget / 2 / size, "max_context_tokens") or history
            )
    return history


def _over_budget(run: RunTransaction, short: BudgetShortfall) -> ActivityResult:
    detail = (
        f"The run has reached its {short.budget} for {short.measure}: {short.spent} of "
        f"{short.limit} is spent."
    )
    if short.measure != "seconds":
        detail += f" The next model call may need {short.needs}."
    return transitions.park(run, Reason.LIMIT_REACHED, DeadLetterDetails(detail, budget=short))


def _wait(agent: Agent, run: RunTransaction, delay: Wait) -> ActivityResult:
    return retries.wait(run, delay, agent.limits, agent.policy, None)


async def _ask(runtime: Runtime, asking: _Request, streamed: StreamedText) -> Reply | AttemptError:
    agent, history = asking.agent, asking.history
    offered = agent.tools_for(asking.run.principal, history.excerpted)
    on_text = streamed.add if asking.run.state.config.stream else None
    ask = partial(
        request.ask, asking.model, agent, offered, asking.instructions, history.window, on_text
    )
    name, loop = f"The model of agent `{agent.name}`", runtime.loop_of(asking.model)
    try:
        reply: Reply = await invoke(ask, asking.policy.timeout, name, on=loop)
    except Exception as error:
        fault = files.explained(request.attempt_error(error), history.window)
        return replace(fault, ending=AttemptStatus.TIMEOUT) if isinstance(error, Overran) else fault
    return reply


def _finish(
    run: RunTransaction, asking: _Request, key: str, token: str, outcome: Reply | AttemptError
) -> ActivityResult | RetryActivity:
    agent, attempt = asking.agent, attempts.find(run, key, token)
    if attempt is None or attempt.ending is not None:
        # Saved by a commit whose acknowledgement was lost, or fenced off: a stalled worker's
        # reply is counted for its tokens, and never used.
        if attempt and attempt.ending is AttemptStatus.LOST and isinstance(outcome, Reply):
            attempts.succeed(run, attempt, _bill(run, asking, attempt, outcome))
        return ActivityResult(state=run.state)
    if isinstance(outcome, AttemptError):
        # A provider may bill a request that we gave up on, but not one that it failed.
        free = {"tokens": Decimal(0), "cost": Decimal(0)}
        used = {} if outcome.ending is AttemptStatus.TIMEOUT else free
        budgets.settle(run, asking.budgets, attempt, used)
        outage = throttling.report(run, asking.policy, attempt, outcome)
        too_long = outcome.ending is AttemptStatus.TOO_LONG
        # It uses no attempt: halving the turns is a bound of its own.
        compacted = too_long and summaries.compact(run, asking.history, 0.5, "context_length_error")
        fault = (
            replace(outcome, ending=AttemptStatus.BROKEN) if too_long and not compacted else outcome
        )
        attempts.fail(run, attempt, fault, asking.policy, counted=not (outage or compacted))
        return _after_failure(run, agent, key)

    billed = _bill(run, asking, attempt, outcome)
    run.set(context_tokens=outcome.measured * (outcome.input_tokens + outcome.output_tokens))
    throttling.report(run, asking.policy, attempt)
    for call in outcome.calls:  # first, since one call may repeat another's sensitive value
        run.mask.learn(call.tool, call.raw)
    said = {
        "text": brief(run.mask.words(outcome.text), 16_000),
        "calls": [
            {"tool": call.tool, "arguments": brief(run.mask.unchecked(call.tool, call.raw), 16_000)}
            for call in outcome.calls
        ],
        "flaw": outcome.flaw,
    }
    attempts.succeed(run, attempt, billed | {k: v for k, v in said.items() if v})
    return _take(run, agent, outcome)


def _bill(run: RunTransaction, asking: _Request, attempt: Attempt, reply: Reply) -> dict[str, Any]:
    """Count a reply's usage, and return it for its event."""
    used = {"tokens": Decimal(reply.input_tokens + reply.output_tokens)} if reply.measured else {}
    if reply.cost is not None:
        used["cost"] = reply.cost
    budgets.settle(run, asking.budgets, attempt, used)
    spent = run.loaded.cost
    run.set(cost=None if reply.cost is None or spent is None else spent + reply.cost)
    cost = None if reply.cost is None else float(reply.cost)
    return _usage(reply) | {"cost": cost, "version": asking.agent.version}


def _after_failure(run: RunTransaction, agent: Agent, key: str) -> ActivityResult | RetryActivity:
    if _candidates(run, agent, key):
        return retries.retry(run, key, at_once=True)
    move = retries.decide(run, key, agent.policy)
    if move in (RetryDecision.SEND, RetryDecision.BACK_OFF, RetryDecision.BUSY):
        return retries.retry(run, key)
    return retries.park(run, move, agent.policy, None)


def _take(run: RunTransaction, agent: Agent, reply: Reply) -> ActivityResult:
    if reply.flaw == "refused":
        # Kept out of the transcript, so that a redrive asks the same question again.
        outcome = Outcome(trigger=Trigger.PARKED, reason=Reason.MODEL_REFUSED).model_copy(
            update=_usage(reply)
        )
        details = DeadLetterDetails(
            "The model, or its provider's filter, refused to answer. A retry sends the same "
            "request, unless you change the instructions or the model first."
        )
        return transitions.advance(run, outcome, details)

    run.add_entry(Role.MODEL, reply.stored)
    if reply.flaw:
        return proposals.reject(run, reply.calls, _FLAWS[reply.flaw], **_usage(reply))
    proposed = reply.calls or [Proposal(OUTPUT_TOOL, reply.text, None)]
    return proposals.accept(run, agent, proposed, **_usage(reply))


def _usage(reply: Reply) -> dict[str, int]:
    return {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
