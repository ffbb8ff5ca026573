"""The checks that need only an agent and what its run has been told. A backtest runs them too."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import BaseModel

from interlock.activities import faults
from interlock.activities.faults import Park
from interlock.agents.agent import Agent
from interlock.agents.context import ToolContext
from interlock.agents.hooks import Hook
from interlock.agents.tool import Tool
from interlock.core.machine import Reason
from interlock.core.payloads import OUTPUT_TOOL, READ_TOOL, Principal
from interlock.core.policy import seconds
from interlock.core.verdicts import Charge, Question
from interlock.guardrails import feedback, schema
from interlock.guardrails.feedback import Ask, Denial
from interlock.guardrails.grounding import Evidence
from interlock.journal.calls import Call
from interlock.journal.memory import Memory


@dataclass
class Ruling:
    objection: Denial | Park | None = None
    rule: str | None = None  # the one that objected
    questions: list[Question] = field(default_factory=list)
    shadow: list[dict[str, str]] = field(default_factory=list)
    charges: list[tuple[Charge, bool]] = field(default_factory=list)  # and whether in shadow

    def add(self, rule: str, verdict: Denial | Ask | Park | None, shadow: bool) -> None:
        """Deny beats ask beats allow."""
        if shadow and isinstance(verdict, Park):
            error = (verdict.trouble.error or {}).get("message", "")
            self.shadow.append({"rule": rule, "verdict": "error", "message": error})
        elif shadow and isinstance(verdict, Denial):
            self.shadow.append(
                {"rule": rule, "verdict": "deny", "message": verdict.words()["message"]}
            )
        elif shadow and isinstance(verdict, Ask):
            self.shadow.append({"rule": rule, "verdict": "ask", "message": verdict.reason})
        elif isinstance(verdict, Ask):
            self.questions.append(
                Question(
                    rule=rule, message=verdict.reason, not_by_requester=verdict.not_by_requester
                )
            )
        elif verdict and not self.objection:
            self.objection, self.rule = verdict, rule

    def exceed(self, charge: Charge, shadow: bool) -> None:
        message = charge["message"]
        verdict = Ask(message) if charge["over"] == "ask" else Denial("quota_exceeded", message)
        self.add(charge["quota"], verdict, shadow)


async def check_form(
    agent: Agent, principal: Principal, memory: Memory, call: Call
) -> BaseModel | Denial:
    """Known tool, scopes, schema and grounding. Return the validated arguments."""
    tool, permitted = agent.tools.get(call.tool), agent.tools_for(principal, memory.excerpted)
    if tool is None or (call.tool == READ_TOOL and not memory.excerpted):
        if call.tool == OUTPUT_TOOL and agent.typed_output:
            return feedback.PREMATURE_ANSWER
        names = [each.name for each in permitted] + [OUTPUT_TOOL] * agent.typed_output
        return feedback.unknown_tool(names)
    if tool not in permitted:
        return feedback.FORBIDDEN
    timeout, evidence = seconds(agent.limits.hook_timeout), Evidence(*memory.evidence)
    try:
        validate = partial(schema.validate, tool.arguments, call.raw, evidence)
        arguments: BaseModel = await tool.validating(call.raw, validate, timeout)
        once_more = not tool.inert and tool.policy.effect != "read" and not tool.repeatable
        again = await tool.validating(call.raw, validate, timeout) if once_more else None
    except schema.Malformed as invalid:
        return invalid.denial("invalid_arguments")
    except Exception as error:
        detail = f"A validator of the arguments of {call.tool} failed."
        raise Park(Reason.HOOK_FAILED, detail, call, faults.describe(error)) from None
    if again is not None and tool.identity("", "", again) != tool.identity("", "", arguments):
        detail = (
            f"The arguments of {call.tool} differ each time they are validated, so a repeated "
            "write would look new. Fill in such values inside the tool."
        )
        raise Park(Reason.HOOK_FAILED, detail, call)
    return arguments


async def apply(
    agent: Agent, tool: Tool[..., Any], call: Call, arguments: dict[str, Any], ctx: ToolContext
) -> Ruling:
    """Run the agent's guards and the tool's, and work out what the call counts towards quotas."""
    ruling, timeout = Ruling(), seconds(agent.limits.hook_timeout)
    own = arguments | {"ctx": ctx}
    general = {"ctx": ctx, "tool": tool.name, "effect": tool.policy.effect, "arguments": arguments}
    for rules, values in ((agent.guards, general), (tool.guards, own)):
        for rule in rules:
            if rule.shadow or not ruling.objection:
                ruling.add(rule.name, await _verdict(rule, values, timeout, call), rule.shadow)
    if tool.asks:
        ruling.add("requires_approval", Ask("The tool requires approval."), False)
    for meter in () if ruling.objection else tool.meters:
        try:
            charge = await meter.charge(own, ctx._root, ctx.principal, timeout)
        except Exception as error:
            ruling.add(meter.name, _failed(f"quota {meter.name}", call, error), meter.quota.shadow)
        else:
            ruling.charges.append((charge, meter.quota.shadow))
    return ruling


async def _verdict(
    rule: Hook, values: dict[str, Any], timeout: float, call: Call
) -> Denial | Ask | Park | None:
    try:
        verdict = await rule(values, timeout)
        if not isinstance(verdict, Denial | Ask | None):
            raise TypeError(f"it returned {type(verdict).__name__}, not deny(), ask() or None")
    except Exception as error:
        return _failed(f"guard {rule.name}", call, error)
    return verdict


def _failed(what: str, call: Call, error: Exception) -> Park:
    detail = f"The {what} of {call.tool} failed, and so allows nothing."
    return Park(Reason.HOOK_FAILED, detail, call, faults.describe(error))
