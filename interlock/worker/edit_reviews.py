"""Checking a person's edit or result before it is taken. Nothing of the run is changed."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from interlock.agents.agent import Agent
from interlock.contracts.calls import Call
from interlock.core.history import RunHistory
from interlock.core.interruptions import Park, RetryActivity
from interlock.errors import InterlockError
from interlock.guardrails.decision import Verdict
from interlock.journal.stores import reviews
from interlock.journal.stores.reviews import Change, Finding
from interlock.journal.tables import Connection
from interlock.journal.transaction import RunTransaction
from interlock.runs import verdicts
from interlock.runtime import call_checks, result_checks
from interlock.runtime.call_checks import CallCheck
from interlock.runtime.shared import Runtime
from interlock.text import with_problems

PERIOD = timedelta(seconds=0.5)


async def start_waiting(runtime: Runtime) -> None:
    if not await runtime.journal.read(reviews.any_asked):
        return
    take = partial(reviews.take, task_queue=runtime.task_queue, agents=list(runtime.agents))
    for id, run_id, change in await runtime.journal.transact(take):
        runtime.in_background(_answer(runtime, id, run_id, change))


async def _answer(runtime: Runtime, id: str, run_id: str, change: Change) -> None:
    found = None
    with suppress(RetryActivity, InterlockError):  # it is for another version, or after an outage
        found = await _review(runtime, run_id, change)
    await runtime.journal.transact(partial(reviews.answer, id=id, found=found), 3)


async def _review(runtime: Runtime, run_id: str, change: Change) -> Finding:
    def read(db: Connection) -> tuple[RunTransaction, Agent, RunHistory, Call, bool]:
        run = RunTransaction.locked(db, run_id)
        call = run.calls(change.step)[change.slot]
        known = runtime.find_tool(run, call) is not None
        return run, runtime.agent(run), runtime.histories.of(run), call, known

    run, agent, history, call, known = await runtime.journal.transact(read)
    if not known:
        # What became of a write can be stated even though its tool is gone.
        gone = (
            f"The agent has no tool {call.tool} any more, so the call cannot be edited. Use skip."
        )
        return Finding("" if change.raw is None else gone)
    try:
        if change.raw is None:
            given = replace(call, result=change.result, verified=change.early)  # skips `verify`
            found = Finding(await _of_result(runtime, run, history, agent, given))
        else:
            edited = Call(call.step, call.slot, call.tool, change.raw, None, edited=True)
            edited.proposed_at = call.proposed_at
            run.learn_sensitive(edited)
            checked = CallCheck(edited, unseen=change.unseen)
            found = await _of_edit(runtime, run, history, agent, checked)
    except Park as park:
        error = (park.details.error or {}).get("message", "")
        found = Finding(f"{park.details.detail} {error}".strip())
    return Finding(run.mask.scrub(found.refusal), found.questions)


async def _of_edit(
    runtime: Runtime, run: RunTransaction, history: RunHistory, agent: Agent, checked: CallCheck
) -> Finding:
    def reach(db: Connection) -> Verdict:
        locked = RunTransaction.locked(db, run.id)
        locked.learn_sensitive(checked.call)
        call_checks.hand_over(locked, agent, checked)
        return verdicts.reach(locked, agent, checked.call, checked.rule_results)

    await call_checks.check(runtime, agent, run, history, checked)
    verdict = await runtime.journal.transact(reach)
    if verdict.denial is None:
        return Finding(questions=verdict.rule_results.questions if verdict.kind == "ask" else [])
    words = verdict.denial.words()
    return Finding(f"{with_problems(words['message'], words['fields'])} ({verdict.denial.code})")


async def _of_result(
    runtime: Runtime, run: RunTransaction, history: RunHistory, agent: Agent, call: Call
) -> str:
    """A hook that cannot answer refuses nothing, or a write in doubt could never be settled."""
    with suppress(Park):
        tool = agent.tools[call.tool]
        fault = (
            await result_checks.check_result(runtime, run, history, agent, call, tool, by_hand=True)
        ).fault
        if fault and "type" not in fault.error:  # which an exception of the hook has
            return str(fault.error["message"])
    return ""
