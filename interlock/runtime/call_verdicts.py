"""Giving checked calls their verdicts, and moving the run on by them."""

from contextlib import suppress

from interlock.agents.agent import Agent
from interlock.contracts.calls import Call
from interlock.contracts.machine import REPLY, Batch, Outcome, Trigger, Waiting
from interlock.contracts.payloads import ActivityResult
from interlock.core.interruptions import Park
from interlock.core.policy import seconds
from interlock.guardrails.decision import Verdict
from interlock.journal.transaction import RunTransaction
from interlock.runs import attempts, transitions, turns, verdicts, waits
from interlock.runs.rejections import Rejections
from interlock.runtime.call_checks import CallCheck, hand_over
from interlock.runtime.shared import Runtime


def is_exempt(run: RunTransaction, call: Call) -> bool:
    # To deny a call that has landed, or may have, would report a failure that is none.
    landed = call.has_result or attempts.in_doubt(run, call) or attempts.is_open(run, call)
    return landed or attempts.was_refused(run, call)


def give(
    runtime: Runtime,
    run: RunTransaction,
    checks: list[CallCheck],
    ahead: list[CallCheck],
    slow: bool,
) -> ActivityResult:
    agent = runtime.agent(run)
    release = agent.release or runtime.release
    rejections = Rejections(run)
    allowed: list[Call] = []
    deferred: list[Verdict] = []
    for each in checks:
        call = run.calls()[each.call.slot]
        if is_exempt(run, call):  # asked again: a late outcome may have arrived meanwhile
            allowed.append(call)
            continue
        # Meanwhile, an interrupt may have withdrawn it, or an approver have edited it.
        if each.exempt or call.answered or call.raw != each.call.raw:
            return ActivityResult(wait=0)
        if each.call.identity and any(each.call.identity == other.identity for other in allowed):
            continue  # it is judged once its sibling holds the claim
        hand_over(run, agent, each)
        reached = verdicts.reach(run, agent, each.call, each.rule_results)
        if reached.kind in ("ask", "hold", "blocked"):
            deferred.append(reached)
            continue
        if reached.kind == "allow" and (later := _not_its_turn(run, each, reached)):
            return later
        verdicts.record(run, agent, release, reached)
        if reached.denial:
            rejections.of_call(call, reached.denial, None if call.tool in agent.tools else REPLY)
        else:
            allowed.append(call)

    if len(deferred) == len(checks):  # else the others go first, and these are judged again
        return _wait(run, agent, release, deferred, ahead)
    if to_run := [call for call in allowed if call.result is None]:
        return rejections.advance(Trigger.ALLOWED, batch=_batch(run, agent, to_run, slow))
    return rejections.advance(Trigger.RECALLED if allowed else Trigger.DENIED)


def _not_its_turn(
    run: RunTransaction, checked: CallCheck, allowed: Verdict
) -> ActivityResult | None:
    if not (run.state.config.gateway and allowed.call.writes):
        return None
    wait = turns.take(run, checked.changes, allowed.rule_results)
    return waits.begin(run, wait, waits.next_look(run)) if isinstance(wait, Waiting) else wait


def _wait(
    run: RunTransaction,
    agent: Agent,
    release: str | None,
    deferred: list[Verdict],
    ahead: list[CallCheck],
) -> ActivityResult:
    """No call can go on yet. The first says what the run waits for."""
    first, call = deferred[0], run.calls()[deferred[0].call.slot]
    if first.kind == "blocked" and first.holder:
        return waits.blocked(run, call, first.holder, seconds(agent.limits.blocked_for))
    if first.kind == "hold":
        verdicts.record(run, agent, release, first)
        return waits.hold(run, call, first.rule_results.longest_hold[1])
    found = list(deferred)
    for each in ahead:
        with suppress(Park):
            found.append(verdicts.reach(run, agent, each.call, each.rule_results))
    for reached in found:
        if reached.kind == "ask":
            verdicts.record(run, agent, release, reached)
    return transitions.advance(run, Outcome(trigger=Trigger.ASKED))


def _batch(run: RunTransaction, agent: Agent, calls: list[Call], slow: bool) -> Batch:
    local = not calls[0].writes and all(agent.runs_locally(agent.tools[c.tool]) for c in calls)
    acts = calls[0].writes or calls[0].tool in agent.sub_agents
    tools = [agent.tools[call.tool] for call in calls]
    policies = [tool.policy for tool in tools]
    return Batch(
        slots=tuple(call.slot for call in calls),
        tools=tuple(call.tool for call in calls),
        writes=calls[0].writes,
        local=local,
        blind=not local and (slow or acts),
        unguarded=any(is_exempt(run, call) for call in calls if call.writes),
        attempts=max(policy.retry.max_attempts for policy in policies),
        timeout=max(policy.timeout for policy in policies),
        stays_open=any(tool.parallel > 1 or tool.policy.pending_for for tool in tools),
    )
