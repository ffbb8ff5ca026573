"""Validation: a tool's result against its type and its `verify` hook, and the model's output."""

import json
import uuid
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from interlock.activities import faults
from interlock.activities.arguments import thaw
from interlock.activities.faults import Park
from interlock.activities.rejections import Rejections
from interlock.activities.runtime import Runtime
from interlock.agents import builtin, hooks
from interlock.agents.agent import Agent
from interlock.agents.tool import Tool
from interlock.core.attempts import Ending, Fault
from interlock.core.machine import Outcome, Reason, Trigger, stalls_after
from interlock.core.payloads import MAX_JSON_BYTES, OUTPUT_TOOL, READ_TOOL, Cue, Report
from interlock.core.policy import seconds
from interlock.core.text import as_text, brief, clean, dumps, in_words, problems
from interlock.guardrails import schema
from interlock.guardrails.feedback import Denial
from interlock.guardrails.grounding import Evidence
from interlock.guardrails.redaction import redact
from interlock.journal import attempts, moves
from interlock.journal.calls import Call, key_of
from interlock.journal.dead_letters import Trouble
from interlock.journal.events import EventType
from interlock.journal.memory import Memory
from interlock.journal.run import Run

_STALLING = "You are repeating calls whose results do not change. Do something else, or answer."


@dataclass(frozen=True)
class _Checked:
    call: Call
    tool: Tool[..., Any]
    shown: Any = None
    fault: Fault | None = None


def is_answer(agent: Agent, calls: list[Call]) -> bool:
    """Whether these calls, all those of a reply, are the model's output."""
    if len(calls) != 1 or calls[0].tool != OUTPUT_TOOL:
        return False
    return agent.typed_output or calls[0].provider_id is None


async def validate(runtime: Runtime, cue: Cue) -> Report:
    def look(run: Run) -> tuple[Run, Agent, Memory, list[tuple[Call, Tool[..., Any]]]]:
        done = [(c, runtime.tool(run, c)) for c in run.open_calls() if c.result is not None]
        return run, runtime.agent(run), runtime.memories.of(run), done

    run, agent, memory, done = await runtime.look(cue, look)
    if not done:
        output = await _check_output(agent, run.calls()[0], Evidence(*memory.evidence))
        return await runtime.at(cue, lambda run: _give_output(run, output))
    checked = [await _check(runtime, run, memory, agent, call, tool) for call, tool in done]
    token, began = uuid.uuid4().hex, run.now
    news = sum(memory.is_news(call) for call, _ in done)
    return await runtime.at(cue, lambda run: _give_results(run, agent, checked, news, token, began))


async def _check(
    runtime: Runtime, run: Run, memory: Memory, agent: Agent, call: Call, tool: Tool[..., Any]
) -> _Checked:
    def load() -> tuple[Any, Any]:
        value = tool.load_result(call.result or "")
        if not tool.round_trips(value):
            raise ValueError("a validator of its type changes it again each time that it is read")
        return value, tool.show(value)

    def failed(message: str) -> _Checked:
        return _Checked(call, tool, fault=Fault(Ending.BROKEN, {"message": redact(message)}))

    try:
        result, shown = await tool.validating(
            call.result or "", load, seconds(agent.limits.hook_timeout)
        )
    except ValidationError as error:
        return failed(f"The result is not of the return type. {in_words(problems(error))}")
    except Exception as error:
        return failed(f"The result cannot be used. {faults.summary(error)}")
    if tool.verifier and not call.verified:
        values = await thaw(agent, tool, call)
        values |= {"ctx": runtime.context(run, memory, key_of(call)), "result": result}
        try:
            answer = await tool.verifier(values, tool.policy.timeout)
        except Exception as error:
            return _Checked(call, tool, fault=faults.of_tool(error))
        if answer is not True:
            what = "False" if answer is False else f"{type(answer).__name__}, not a bool"
            return failed(f"The verify hook {tool.verifier.name} returned {what}.")
    return _Checked(call, tool, shown)


def _give_results(
    run: Run, agent: Agent, checked: list[_Checked], news: int, token: str, began: datetime
) -> Report:
    def record(each: _Checked, output: Any) -> None:
        run.record(
            EventType.VERIFICATION,
            tool=each.call.tool,
            input=brief(run.shown(each.call), 16_000),
            output=output,
            since=began,
            verified=each.fault is None,
        )

    for each in checked:
        if fault := each.fault:
            key = f"verify:{each.call.key}"
            fresh, backoff = attempts.look_up(run, key, token, each.tool.policy, fault)
            if fresh:
                record(each, fault.gist)
            if backoff:
                return Report(wait=backoff, why="verify again")
            detail = f"The call of {each.call.tool} ran, but its result did not pass verification."
            trouble = Trouble(detail, each.call, fault.error)
            return moves.park(run, Reason.VERIFICATION_FAILED, trouble)
    succeeded = tuple(dict.fromkeys(each.call.tool for each in checked))
    outcome = Outcome(trigger=Trigger.VERIFIED, succeeded=succeeded, changed=news)
    last_chance = (
        not news and len(stalls_after(run.state, outcome)) == run.state.terms.max_stalls - 1
    )
    for each in checked:
        call = run.calls()[each.call.slot]
        call.verified = True
        told = _for_the_model(call, each.shown, agent.limits.max_result_chars)
        run.answer(call, {"warning": _STALLING, "result": told} if last_chance else told)
        record(each, brief(run.shown_result(call, each.shown)))
    return moves.advance(run, outcome)


def _for_the_model(call: Call, result: Any, limit: int) -> Any:
    if call.tool != READ_TOOL and len(text := as_text(result)) > limit:
        result = builtin.excerpt(text, call.repeat_of or key_of(call), 0, limit)
    if call.repeat_of:
        note = "This write had been done already, and was not run again. Here is its result."
        return {"repeat": True, "note": note, "result": result}
    if call.edited:
        note = "A person changed the arguments of this call."
        return {"note": note, "arguments": json.loads(call.raw), "result": result}
    return result


async def _check_output(agent: Agent, call: Call, evidence: Evidence) -> Any:
    """Return the output as JSON, or a Denial."""

    def validated() -> Any:
        if not agent.typed_output:
            return call.raw
        if call.provider_id is None:
            value = schema.validate(agent.output, call.raw, evidence)
        else:
            value = schema.validate(agent.output_arguments, call.raw, evidence)
            value = value.response if agent.wraps_output else value
        return clean(agent.output.dump_python(value, mode="json", by_alias=True))

    try:
        output = await hooks.call(validated, seconds(agent.limits.hook_timeout))
    except schema.Malformed as invalid:
        message = f"{invalid} Give the result by calling {OUTPUT_TOOL}."
        return Denial("invalid_output", message, invalid.fields)
    except Exception as error:
        detail = "A validator of the output type failed."
        raise Park(Reason.HOOK_FAILED, detail, call, faults.describe(error)) from None
    if len(dumps(output)) > MAX_JSON_BYTES:
        return Denial("invalid_output", f"The output is over the limit of {MAX_JSON_BYTES} bytes.")
    return output


def _give_output(run: Run, output: Any) -> Report:
    call = run.calls()[0]
    if isinstance(output, Denial):
        run.record(EventType.VERIFICATION, output=output.words())
        rejections = Rejections(run)
        rejections.of_call(call, output)
        return rejections.advance(Trigger.INVALID)
    if call.provider_id is None:
        call.answered = True
    else:
        run.answer(call, "Accepted.")
    run.set(output=output)
    run.record(EventType.VERIFICATION, output=brief(run.mask.output(output)), verified=True)
    trigger = Trigger.REPLIED if run.state.terms.conversational else Trigger.FINISHED
    return moves.advance(run, Outcome(trigger=trigger))
