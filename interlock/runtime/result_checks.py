"""Checking a tool's result against its return type and its `verify` hook."""

import json
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import ValidationError

from interlock.agents.agent import Agent
from interlock.agents.failures import attempt_errors
from interlock.agents.tools.sub_agent import SubAgentTool, is_stop_note
from interlock.agents.tools.tool import Tool
from interlock.contracts import stored
from interlock.contracts.attachments import Attachment, AttachmentInfo, in_reach, reach
from interlock.contracts.calls import Call
from interlock.contracts.dry_runs import NOT_SENT
from interlock.core.attempts import AttemptError, AttemptStatus
from interlock.core.history import RunHistory
from interlock.core.policy import seconds
from interlock.errors import Invalid
from interlock.journal.transaction import RunTransaction
from interlock.masking.redaction import redact
from interlock.runs import attachments, dry_runs
from interlock.runtime import tool_versions
from interlock.runtime.access import obtain
from interlock.runtime.shared import Runtime
from interlock.text import in_words, problems
from interlock.values.value_type import values_of


@dataclass(frozen=True)
class CheckedResult:
    call: Call
    tool: Tool[..., Any]
    shown: Any = None
    fault: AttemptError | None = None
    kept: str | None = None  # the result as it is to be stored from now on


async def check_result(
    runtime: Runtime,
    run: RunTransaction,
    history: RunHistory,
    agent: Agent,
    call: Call,
    tool: Tool[..., Any],
    by_hand: bool = False,
) -> CheckedResult:
    """`by_hand` says that an operator gave the result."""
    text = call.result or ""
    if run.row.dry_run and text == NOT_SENT:
        return CheckedResult(call, tool, json.loads(text), kept=text)

    def load() -> tuple[Any, Any, str]:
        value = tool.load_result(text)
        kept = text if call.verified else tool.restate_result(text, value)
        # Release 0.1.0 stored the JSON of an instance, whose validators had run.
        plain = not (by_hand or tool.policy.pending_for or text.startswith(stored.OPENING))
        if plain and kept != text and values_of(tool.returns).converts_twice(value):
            raise ValueError("a validator of its type changes it again each time that it is read")
        return value, tool.show(value), kept

    def failed(message: str) -> CheckedResult:
        return CheckedResult(
            call, tool, fault=AttemptError(AttemptStatus.BROKEN, {"message": redact(message)})
        )

    if lacking := [each for each in stored.attachments_of(text) if each not in history.attachments]:
        try:
            adopt = partial(_adopt, call=call, lacking=lacking)
            reach([*in_reach(), *await runtime.journal.update(run.id, adopt, retry_for=3)])
        except Invalid as refusal:
            return failed(f"The result cannot be used: {refusal}.")
    try:
        result, shown, kept = await tool.validating(text, load, seconds(agent.limits.hook_timeout))
    except ValidationError as error:
        return failed(f"The result is not of the return type. {in_words(problems(error))}")
    except Exception as error:
        return failed(f"The result cannot be used. {attempt_errors.summary(error)}")
    stopped = run.state.interrupted and isinstance(tool, SubAgentTool) and is_stop_note(text)
    if tool.verifier and not (call.verified or stopped or dry_runs.is_simulated(run, call)):
        values = await tool_versions.to_verify(runtime.journal, agent, tool, run, call)
        access = await obtain(agent, tool, ctx := runtime.context(run, history, call))
        if access.failure:
            return CheckedResult(call, tool, fault=access.failure)
        values |= {"ctx": access.given_to(ctx), "result": result}
        with access.hidden():
            try:
                answer = await tool.verifier(values, tool.policy.timeout)
            except Exception as error:
                return CheckedResult(call, tool, fault=attempt_errors.from_tool(error))
        if answer is not True:
            what = "False" if answer is False else f"{type(answer).__name__}, not a bool"
            return failed(f"The verify hook {tool.verifier.name} returned {what}.")
    return CheckedResult(call, tool, shown, kept=kept)


def _adopt(run: RunTransaction, call: Call, lacking: list[AttachmentInfo]) -> list[Attachment]:
    """The files of a result that was recalled, or given by a sub-agent or from outside."""
    files = attachments.returned(run, lacking)
    if run.calls(call.step)[call.slot].result == call.result:  # else it is only being tried out
        attachments.take(run, files)
    return files
