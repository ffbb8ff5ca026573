"""Which calls of a reply go through the guardrail together, and so run together."""

from collections import Counter
from itertools import takewhile

from interlock.agents.agent import Agent
from interlock.contracts.calls import Call
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import attempts, open_attempts


def next_calls(run: RunTransaction, agent: Agent) -> list[Call]:
    """Reads that follow each other, or parallel sub-agents that do, or else one call."""

    def reads(call: Call) -> bool:
        return call.tool in agent.tools and agent.tools[call.tool].is_plain_read and not call.writes

    waiting = run.open_calls()
    # Whatever a deploy has changed, sub-agents that are at work stay together.
    running = [found.call for found in open_attempts.of(run)]
    group = _parallel(run, agent)
    if running:
        return _up_to_the_limit(agent, running, not_begun(run, agent))
    if not group:
        return list(takewhile(reads, waiting)) or waiting[:1]
    # What has ended is dealt with first, so that a wait is always for the first open call.
    failed = [x for x in group if attempts.was_refused(run, x) or _ended_in_doubt(run, x)]
    return [call for call in group if call.has_result] or _up_to_the_limit(
        agent, [], failed or group
    )


def not_begun(run: RunTransaction, agent: Agent) -> list[Call]:
    """The parallel sub-agents that wait for a place."""
    return [x for x in _parallel(run, agent) if not (x.has_result or _was_tried(run, x))]


def _parallel(run: RunTransaction, agent: Agent) -> list[Call]:
    def parallel(call: Call) -> bool:
        return call.tool in agent.sub_agents and agent.tools[call.tool].parallel > 1

    return list(takewhile(parallel, run.open_calls()))


def _was_tried(run: RunTransaction, call: Call) -> bool:
    """Since the last redrive, or with no end yet."""
    tried = attempt_rows.load(run, call.key) if call.key else []
    return any(each.generation == run.state.generation or not each.ending for each in tried)


def _ended_in_doubt(run: RunTransaction, call: Call) -> bool:
    return _was_tried(run, call) and attempts.in_doubt(run, call)


def _up_to_the_limit(agent: Agent, running: list[Call], others: list[Call]) -> list[Call]:
    chosen, places = list(running), Counter(call.tool for call in running)
    for call in others:
        if places[call.tool] < agent.tools[call.tool].parallel:
            places[call.tool] += 1
            chosen.append(call)
    return sorted(chosen, key=lambda call: call.slot)
