"""Checking a reply or a result before it is saved, so that its verdict can share that commit.

It is done only where it runs none of the user's code, and kept only if the check passes. In any
other case, a failure of this code included, the next phase makes the check as usual.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from interlock.agents.agent import Agent
from interlock.contracts import stored
from interlock.contracts.calls import Call
from interlock.contracts.machine import Trigger
from interlock.contracts.payloads import ActivityResult
from interlock.contracts.transcript import Proposal
from interlock.core.history import RunHistory
from interlock.journal.transaction import RunTransaction
from interlock.runs.intents import PreparedCall
from interlock.runtime import call_verdicts, result_verdicts
from interlock.runtime.call_checks import CallCheck, check, has_old_claims
from interlock.runtime.result_checks import check_result
from interlock.runtime.shared import Runtime

# Called in the transaction that saves the reply or the result, with what that has to report.
Sequel = Callable[[RunTransaction, ActivityResult], ActivityResult]


def no_sequel(_: RunTransaction, report: ActivityResult) -> ActivityResult:
    return report


async def of_reply(
    runtime: Runtime, run: RunTransaction, history: RunHistory, proposed: Sequence[Proposal]
) -> Sequel:
    checks = [CallCheck(Call(run.state.step + 1, n, *each)) for n, each in enumerate(proposed)]

    def allow(run: RunTransaction, report: ActivityResult) -> ActivityResult:
        taken = report.reached and report.outcomes[-1].trigger is Trigger.PROPOSED
        # Any of these may come to another verdict than an allow, which can park the run.
        if not taken or run.holds_lock or run.row.asked or run.row.forked_from or run.row.dry_run:
            return report
        return report.then(call_verdicts.give(runtime, run, checks, [], slow=False))

    with suppress(Exception):
        if _need_no_code(agent := runtime.agent(run), proposed, run.state.config.local):
            for each in checks:
                await check(runtime, agent, run, history, each)
                if each.rule_results.objection or await has_old_claims(runtime, agent, run, each):
                    return no_sequel
            return allow
    return no_sequel


def _need_no_code(agent: Agent, proposed: Sequence[Proposal], local: bool) -> bool:
    """And go through the guardrail together. In the default lane, a write's has its activity."""

    def plain(call: Proposal) -> bool:
        tool = agent.tools.get(call.tool)
        if tool is None or call.tool in agent.sub_agents:  # whose batches have a limit
            return False
        if tool.has_rules or tool.meters or not tool.validates_at_once(call.raw):
            return False
        return tool.is_plain_read or (local and len(proposed) == 1)

    return bool(proposed) and not (agent.guards or agent.customize) and all(map(plain, proposed))


async def of_result(runtime: Runtime, prepared: PreparedCall, result: str) -> Sequel:
    agent, history, tool = prepared.agent, prepared.history, prepared.tool
    call = replace(prepared.call, result=result)

    def validate(run: RunTransaction, report: ActivityResult) -> ActivityResult:
        returned = [(each.slot, each.result) for each in run.open_calls() if each.has_result]
        # A late outcome may have come first. Under the lock, this code may be what failed before.
        if run.holds_lock or returned != [(call.slot, result)]:
            return report
        return report.then(result_verdicts.give(run, agent, [checked], news, "", run.now))

    with suppress(Exception):
        plain = tool.validates_at_once(result) and not stored.attachments_of(result)
        if plain and not tool.verifier:
            checked = await check_result(runtime, prepared.run, history, agent, call, tool)
            news = history.is_news(replace(call, result=checked.kept))
            return no_sequel if checked.fault else validate
    return no_sequel
