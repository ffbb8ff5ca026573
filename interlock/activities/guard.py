"""The guardrail: decide the next calls of a reply. Nothing runs that has not passed here."""

import time
from functools import partial

from interlock.contracts import votes
from interlock.contracts.calls import Call
from interlock.contracts.machine import Outcome, Trigger, Waiting
from interlock.contracts.payloads import ActivityResult, ExpectedPosition
from interlock.core.history import RunHistory
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import approvals, batches, transitions, turns, waits
from interlock.runs.proposals import is_answer
from interlock.runtime import call_verdicts, requester
from interlock.runtime.call_checks import CallCheck, check, index_old_claims
from interlock.runtime.shared import Runtime

# A cancel request is not delivered while a local activity runs, which matters after this long.
_SLOW = 0.5


async def guard(runtime: Runtime, expected: ExpectedPosition) -> ActivityResult:
    began = time.monotonic()
    opened = await runtime.read_at(expected, lambda run: _open(runtime, run))
    if isinstance(opened, ActivityResult):
        return opened
    if isinstance(opened, Waiting):
        return await runtime.update_at(expected, partial(waits.release_if_due, waiting=opened))
    run, history, checks, later = opened
    agent = runtime.agent(run)
    for each in checks:
        await check(runtime, agent, run, history, each)
    # Calls of one reply that need approval wait together. Each is judged again in its turn.
    ahead = later if any(each.rule_results.questions for each in checks) else []
    for each in ahead:
        await check(runtime, agent, run, history, each)
    for each in (*checks, *ahead):
        await index_old_claims(runtime, agent, run, each)
    if any(votes.bars_requester(each.rule_results.questions) for each in (*checks, *ahead)):
        await requester.note(runtime, run)
    slow = time.monotonic() - began > _SLOW
    return await runtime.update_at(
        expected, lambda run: call_verdicts.give(runtime, run, checks, ahead, slow)
    )


def _open(
    runtime: Runtime, run: RunTransaction
) -> tuple[RunTransaction, RunHistory, list[CallCheck], list[CallCheck]] | ActivityResult | Waiting:
    if run.state.waiting:
        return run.state.waiting
    agent = runtime.agent(run)
    if is_answer(agent, run.calls()):  # parked on its way through validation
        return transitions.advance(run, Outcome(trigger=Trigger.RECALLED))

    def pending(call: Call) -> CallCheck:
        (runtime.tool if call.key else runtime.find_tool)(run, call)  # may defer to a newer worker
        return CallCheck(
            call,
            attempted=bool(call.key and attempt_rows.load(run, call.key)),
            exempt=call_verdicts.is_exempt(run, call),
            shown=bool(call.arguments and approvals.latest(run, call)),
        )

    now = batches.next_calls(run, agent)
    rest = [call for call in run.open_calls() if call.slot > now[-1].slot]
    later = [CallCheck(call) for call in rest if not (call.arguments or call.edited)]
    checks, tool = [*map(pending, now)], agent.tools.get(now[0].tool)
    if run.state.config.gateway and tool and tool.policy.effect != "read" and not checks[0].exempt:
        if isinstance(turn := turns.wait_or_count(run), ActivityResult):
            return turn
        checks[0].changes = turn
    return run, runtime.histories.of(run), checks, later
