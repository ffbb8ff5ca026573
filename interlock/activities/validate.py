"""Validation: a tool's result against its type and its `verify` hook, and the model's output."""

import uuid
from dataclasses import replace
from typing import Any, NamedTuple

from interlock.agents import hooks
from interlock.agents.agent import Agent
from interlock.agents.failures import attempt_errors
from interlock.agents.tools.tool import Tool
from interlock.contracts.calls import Call
from interlock.contracts.events import EventType
from interlock.contracts.machine import Outcome, Reason, Trigger
from interlock.contracts.payloads import (
    MAX_JSON_BYTES,
    ActivityResult,
    ExpectedPosition,
)
from interlock.core.history import RunHistory
from interlock.core.interruptions import Park
from interlock.core.policy import seconds
from interlock.guardrails import feedback, rules, schema
from interlock.guardrails.feedback import Denial
from interlock.guardrails.grounding import Evidence
from interlock.guardrails.rules import RuleResults
from interlock.journal.stores import letter_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import transitions
from interlock.runs.rejections import Rejections
from interlock.runtime import result_verdicts
from interlock.runtime.result_checks import check_result
from interlock.runtime.shared import Runtime
from interlock.text import brief, clean, dumps
from interlock.values.value_type import values_of


async def validate(runtime: Runtime, expected: ExpectedPosition) -> ActivityResult:
    def look(
        run: RunTransaction,
    ) -> tuple[RunTransaction, Agent, RunHistory, list[tuple[Call, Tool[..., Any]]], set[int]]:
        done = [(c, runtime.tool(run, c)) for c in run.open_calls() if c.has_result]
        return run, runtime.agent(run), runtime.histories.of(run), done, _resolved(run)

    run, agent, history, done, by_hand = await runtime.read_at(expected, look)
    if not done:
        answer, for_parent = replace(run.calls()[0]), run.row.parent_id is not None
        output = await _check_output(agent, answer, Evidence(*history.evidence), for_parent)
        judged = RuleResults()
        if agent.verifiers and isinstance(output, _Output):
            ctx = runtime.context(run, history)
            judged = await rules.check_answer(agent, answer, output.value, ctx)
        return await runtime.update_at(
            expected, lambda run: _give_output(run, output, judged, answer.result)
        )
    checked = [
        await check_result(runtime, run, history, agent, call, tool, call.slot in by_hand)
        for call, tool in done
    ]
    token, began = uuid.uuid4().hex, run.now
    news = sum(history.is_news(replace(each.call, result=each.kept)) for each in checked)
    return await runtime.update_at(
        expected, lambda run: result_verdicts.give(run, agent, checked, news, token, began)
    )


def _resolved(run: RunTransaction) -> set[int]:
    """The slots of this step whose results an operator gave."""
    letters = letter_rows.of(run) if run.state.generation else []
    here = (each for each in letters if each.step == run.state.step and each.resolution)
    return {each.slot for each in here if each.resolution["action"] == "resolve"}


class _Output(NamedTuple):
    value: Any  # as the agent's output type
    json: Any


async def _check_output(
    agent: Agent, call: Call, evidence: Evidence, for_parent: bool = False
) -> _Output | Denial:
    """A parent gets the output as the result of `call`."""

    def validated() -> _Output:
        if not agent.typed_output:
            return _Output(call.raw, call.raw)
        if call.provider_id is None:
            value = schema.validate(agent.output, call.raw, evidence)
        else:
            value = schema.validate(agent.output_arguments, call.raw, evidence)
            value = value.response if agent.wraps_output else value
        if for_parent:
            call.result = values_of(agent.output).dump_valid(value)
        return _Output(value, clean(values_of(agent.output).show(value)))

    try:
        output: _Output = await hooks.call(validated, seconds(agent.limits.hook_timeout))
    except schema.Malformed as invalid:
        json_only = agent.output_format.as_text
        prose = call.provider_id is None and not call.raw.startswith(("{", "["))
        if prose and isinstance(invalid, schema.NotJson) and not json_only:
            return feedback.answered_in_prose(call.raw)
        return feedback.invalid_output(str(invalid), invalid.fields, json_only)
    except Exception as error:
        detail = "A validator of the output type failed. Fix it, then retry the run."
        raise Park(Reason.HOOK_FAILED, detail, call, attempt_errors.describe(error)) from None
    if len(dumps(output.json)) > MAX_JSON_BYTES:
        return Denial("invalid_output", f"The output is over the limit of {MAX_JSON_BYTES} bytes.")
    return output


def _give_output(
    run: RunTransaction, output: _Output | Denial, judged: RuleResults, result: str | None
) -> ActivityResult:
    call, checks = run.calls()[0], {"rules": judged.evaluated} if judged.evaluated else None
    if isinstance(judged.objection, Denial):
        output = judged.objection
    if isinstance(output, Denial):
        run.record(EventType.VERIFICATION, input=checks, output=output.words())
        rejections = Rejections(run)
        rejections.of_call(call, output)
        return rejections.advance(Trigger.INVALID)
    if call.provider_id is None:
        call.answered = True
    else:
        run.answer(call, "Accepted.")
    if result is not None:  # the schema gives every result a key
        call.key, call.result = run.row.idempotency_key, result
    run.set(output=output.json)
    shown = brief(run.mask.output(output.json))
    run.record(EventType.VERIFICATION, input=checks, output=shown, verified=True)
    trigger = Trigger.REPLIED if run.state.config.conversational else Trigger.FINISHED
    return transitions.advance(run, Outcome(trigger=trigger))
