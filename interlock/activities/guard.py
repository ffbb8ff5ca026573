"""The guardrail: decide the next calls of a reply. Nothing runs that has not passed here."""

import time
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from pydantic import BaseModel

from interlock.activities import faults
from interlock.activities.arguments import thaw
from interlock.activities.faults import Park
from interlock.activities.rejections import Rejections
from interlock.activities.runtime import Runtime
from interlock.activities.validate import is_answer
from interlock.agents import hooks
from interlock.agents.agent import Agent
from interlock.agents.tool import Tool
from interlock.core import keys
from interlock.core.machine import REPLY, Batch, Outcome, Reason, Trigger
from interlock.core.payloads import OUTPUT_TOOL, Cue, Report
from interlock.core.policy import seconds
from interlock.core.text import brief
from interlock.guardrails import feedback, schema
from interlock.guardrails.feedback import Denial
from interlock.journal import attempts, ledger, moves
from interlock.journal.memory import Memory
from interlock.journal.run import Call, EventType, Run

# A cancel request is not delivered while a local activity runs. After a slow guardrail the
# workflow waits for an instant, so that a request made meanwhile stops the call.
_SLOW = 0.5


@dataclass
class _Case:
    call: Call
    tool: Tool[..., Any] | None
    attempted: bool
    exempt: bool
    frozen: Call | None = None  # the call with its arguments and key, if it got that far
    objection: Denial | Park | None = None
    rule: str | None = None


async def guard(runtime: Runtime, cue: Cue) -> Report:
    began = time.monotonic()
    opened = await runtime.at(cue, lambda run: _open(runtime, run))
    if isinstance(opened, Report):
        return opened
    run, memory, cases = opened
    agent = runtime.agents[run.state.terms.agent]
    for case in cases:
        try:
            case.objection = None if case.exempt else await _judge(runtime, run, memory, case)
        except Park as park:
            case.objection = park
    report = await runtime.at(cue, lambda run: _decide(run, agent, cases))
    slow = report.outcome and report.outcome.batch and time.monotonic() - began > _SLOW
    return report.model_copy(update={"wait": 0.001}) if slow else report


def _open(runtime: Runtime, run: Run) -> tuple[Run, Memory, list[_Case]] | Report:
    agent = runtime.agent(run)
    if is_answer(agent, run.calls()):  # parked on its way through validation
        return moves.advance(run, Outcome(trigger=Trigger.RECALLED))

    def reads(call: Call) -> bool:
        tool = agent.tools.get(call.tool)
        return tool is not None and tool.policy.effect == "read" and not call.writes

    waiting = run.open_calls()
    cases = [
        _Case(
            call,
            runtime.tool(run, call) if call.key else runtime.find_tool(run, call),
            attempted=bool(call.key and attempts.load(run, call.key)),
            exempt=_exempt(run, call),
        )
        for call in list(takewhile(reads, waiting)) or waiting[:1]
    ]
    return run, runtime.memories.of(run), cases


def _exempt(run: Run, call: Call) -> bool:
    # To deny a call that has landed, or may have, would report a failure that is none.
    return call.result is not None or attempts.in_doubt(run, call)


async def _judge(runtime: Runtime, run: Run, memory: Memory, case: _Case) -> Denial | None:
    call, tool, agent = case.call, case.tool, runtime.agents[run.state.terms.agent]
    permitted = agent.tools_for(run.principal)
    if tool is None:
        if call.tool == OUTPUT_TOOL and agent.typed_output:
            return feedback.PREMATURE_ANSWER
        names = [each.name for each in permitted] + [OUTPUT_TOOL] * agent.typed_output
        return feedback.unknown_tool(names)
    if tool not in permitted:
        return feedback.FORBIDDEN

    timeout = seconds(agent.limits.hook_timeout)
    try:
        arguments = await hooks.call(schema.validate, timeout, tool.arguments, call.raw)
    except schema.Invalid as invalid:
        return invalid.denial("invalid_arguments")
    except Exception as error:
        detail = f"A validator of the arguments of {call.tool} failed."
        raise Park(Reason.HOOK_FAILED, detail, call, faults.describe(error)) from None
    if case.attempted:
        values, case.frozen = await thaw(agent, tool, call), call
    else:
        values, case.frozen = tool.by_name(arguments), _freeze(runtime, run, tool, call, arguments)

    values["ctx"] = runtime.context(run, memory, case.frozen.key or "")
    for rule in tool.guards:
        case.rule = rule.name
        try:
            verdict = await rule(values, timeout)
            if verdict is not None and not isinstance(verdict, Denial):
                raise TypeError(f"it returned {type(verdict).__name__}, not deny(...) or None")
        except Exception as error:
            detail = f"The guard {rule.name} of {call.tool} failed, and so allows nothing."
            raise Park(Reason.HOOK_FAILED, detail, call, faults.describe(error)) from None
        if verdict is not None:
            return verdict
    case.rule = None
    return None


def _freeze(
    runtime: Runtime, run: Run, tool: Tool[..., Any], call: Call, arguments: BaseModel
) -> Call:
    plain = keys.canonical(arguments)
    return replace(
        call,
        arguments=keys.encode(plain),
        digest=keys.digest_of(arguments),
        key=keys.call_key(runtime.installation, run.id, call.step, call.slot, tool.name, plain),
        identity=tool.identity(run.id, run.principal.tenant, arguments),
        effect=tool.policy.effect,
    )


def _decide(run: Run, agent: Agent, cases: list[_Case]) -> Report:
    rejections = Rejections(run)
    allowed: list[Call] = []
    for case in cases:
        call = run.calls()[case.call.slot]
        if _exempt(run, call):  # asked again: a late outcome may have arrived meanwhile
            allowed.append(call)
            continue
        if case.exempt:
            return Report(wait=0)
        frozen, objection = case.frozen or call, case.objection
        holder = ledger.holder(run, frozen.identity) if case.frozen else None
        same = holder and holder.result and holder.digest == frozen.digest
        if holder and same and holder.run_id == run.id:
            objection = None  # the model has seen this result, and nothing will run
        if isinstance(objection, Park):
            raise objection
        if holder and not objection and holder.status != "applied":
            return _blocked(run, agent, call, holder.run_id)
        if holder and not objection and not same:
            objection = feedback.ALREADY_DONE

        verdict: dict[str, Any] = {"verdict": "repeat" if holder else "allow"}
        if objection:
            verdict = {"verdict": "deny", "rule": case.rule, **objection.words()}
            rejections.of_call(call, objection, REPLY if case.tool is None else None)
        else:
            for name in ("arguments", "digest", "key", "identity", "effect"):
                setattr(call, name, getattr(frozen, name))
            if holder:
                call.result, call.result_at = holder.result, holder.result_at
                call.repeat_of, call.verified = holder.key, holder.verified
                verdict |= {"of_run": holder.run_id, "of_step": holder.step}
            allowed.append(call)
        arguments = brief(frozen.shown_arguments, 16_000)
        run.record(EventType.VERDICT, tool=call.tool, input=arguments, output=verdict)

    if to_run := [call for call in allowed if call.result is None]:
        return rejections.advance(Trigger.ALLOWED, batch=_batch(run, agent, to_run))
    return rejections.advance(Trigger.RECALLED if allowed else Trigger.DENIED)


def _blocked(run: Run, agent: Agent, call: Call, by: str) -> Report:
    waited = (run.now - run.row.phase_at).total_seconds()
    left = seconds(agent.limits.blocked_for) - waited
    if left <= 0:
        detail = f"Run {by} has claimed this write of {call.tool}, and its outcome is not known."
        raise Park(Reason.BLOCKED, detail, call)
    return Report(wait=min(max(waited / 2, 0.25), left), why="another run holds this write")


def _batch(run: Run, agent: Agent, calls: list[Call]) -> Batch:
    policies = [agent.tools[call.tool].policy for call in calls]
    return Batch(
        slots=tuple(call.slot for call in calls),
        tools=tuple(call.tool for call in calls),
        writes=calls[0].writes,
        unguarded=_exempt(run, calls[0]),
        attempts=max(policy.retry.max_attempts for policy in policies),
        timeout=max(policy.timeout for policy in policies),
    )
