"""The checks that need only an agent and what its run has been told. A backtest runs them too."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any, Protocol

from pydantic import BaseModel, Secret, SecretStr

from interlock.agents.agent import Agent
from interlock.agents.customization import customized
from interlock.agents.failures import attempt_errors
from interlock.agents.hooks import Hook
from interlock.agents.tools.context import ToolContext
from interlock.agents.tools.tool import Tool
from interlock.contracts.calls import Call
from interlock.contracts.folding import is_blank
from interlock.contracts.keys import canonical
from interlock.contracts.machine import Reason, State
from interlock.contracts.payloads import (
    OUTPUT_TOOL,
    READ_TOOL,
    Principal,
)
from interlock.contracts.verdicts import Charge, Question
from interlock.core.history import RunHistory
from interlock.core.interruptions import Park
from interlock.core.policy import seconds
from interlock.guardrails import feedback, schema
from interlock.guardrails.feedback import Ask, Denial, Hold
from interlock.guardrails.grounding import Evidence
from interlock.values.decimals import Parsed
from interlock.values.value_type import values_of


@dataclass
class RuleResults:
    objection: Denial | Park | None = None
    rule: str | None = None  # the one that objected
    questions: list[Question] = field(default_factory=list)
    holds: list[tuple[str, Hold]] = field(default_factory=list)  # each with its rule
    shadow: list[dict[str, str]] = field(default_factory=list)
    evaluated: list[str] = field(default_factory=list)  # the names of the rules, in order
    charges: list[tuple[Charge, bool]] = field(default_factory=list)  # and whether in shadow
    seen: int = 0  # entries of the transcript that the rules could see
    asked_for: list[tuple[str, dict[str, Any]]] = field(default_factory=list)  # as `ctx` has them

    def add(self, rule: str, verdict: Denial | Ask | Hold | Park | None, shadow: bool) -> None:
        if shadow and isinstance(verdict, Park):
            error = (verdict.details.error or {}).get("message", "")
            self.shadow.append({"rule": rule, "verdict": "error", "message": error})
        elif shadow and isinstance(verdict, Denial):
            self.shadow.append(
                {"rule": rule, "verdict": "deny", "message": verdict.words()["message"]}
            )
        elif shadow and isinstance(verdict, Ask | Hold):
            kind = "ask" if isinstance(verdict, Ask) else "hold"
            self.shadow.append({"rule": rule, "verdict": kind, "message": verdict.reason})
        elif isinstance(verdict, Hold):
            self.holds.append((rule, verdict))
        elif isinstance(verdict, Ask):
            self.questions.append(_question(rule, verdict))
        elif verdict and not self.objection:
            self.objection, self.rule = verdict, rule

    @property
    def longest_hold(self) -> tuple[str, Hold]:
        return max(self.holds, key=lambda each: each[1].until)

    def exceed(self, charge: Charge, shadow: bool) -> None:
        message = charge["message"]
        verdict = Ask(message) if charge["over"] == "ask" else Denial("quota_exceeded", message)
        self.add(charge["quota"], verdict, shadow)


def _question(rule: str, ask: Ask) -> Question:
    question = Question(rule=rule, message=ask.reason, not_by_requester=ask.not_by_requester)
    if ask.approvers > 1:
        question["approvers"] = ask.approvers
    if ask.role is not None:
        question["role"] = ask.role
    if ask.editable is not None:
        question["editable"] = list(ask.editable)
    return question


class _Edited(Evidence):
    """A person vouches for the values of a call that they edited, except those hidden from them."""

    def __init__(self, history: RunHistory, unseen: Sequence[Any]) -> None:
        super().__init__(*history.evidence)
        self._unseen = Evidence(unseen, ())

    def shows(self, value: Any, tools: Sequence[str] = ()) -> bool:
        return not self._unseen.shows(value) or super().shows(value, tools)


async def check_arguments(
    agent: Agent, principal: Principal, history: RunHistory, call: Call, unseen: Sequence[Any] = ()
) -> BaseModel | Denial:
    """Known tool, scopes, schema and grounding. Return the validated arguments."""
    agent = await customized(agent, principal)
    tool, permitted = agent.tools.get(call.tool), agent.tools_for(principal, history.excerpted)
    if tool is None or (call.tool == READ_TOOL and not history.excerpted):
        if call.tool == OUTPUT_TOOL and agent.typed_output:
            return feedback.PREMATURE_ANSWER
        offered = agent.typed_output and not agent.output_format.as_text
        names = [each.name for each in permitted] + [OUTPUT_TOOL] * offered
        return feedback.unknown_tool(names)
    if tool not in permitted:
        return feedback.FORBIDDEN
    timeout = seconds(agent.limits.hook_timeout)
    evidence = _Edited(history, unseen) if call.edited else Evidence(*history.evidence)
    try:
        validate = partial(schema.validate, tool.arguments, call.raw, evidence)
        arguments: BaseModel = await tool.validating(call.raw, validate, timeout)
        once_more = not tool.inert and tool.policy.effect != "read" and not tool.repeatable
        again = await tool.validating(call.raw, validate, timeout) if once_more else None
    except schema.Ungrounded as invalid:
        return feedback.ungrounded(str(invalid), invalid.fields, call.tool)
    except schema.Malformed as invalid:
        return Denial("invalid_arguments", str(invalid), invalid.fields)
    except Exception as error:
        detail = f"A validator of the arguments of {call.tool} failed. Fix it, then retry the run."
        raise Park(Reason.HOOK_FAILED, detail, call, attempt_errors.describe(error)) from None
    if again is not None and tool.identity("", "", again) != tool.identity("", "", arguments):
        detail = (
            f"The arguments of {call.tool} differ each time they are validated, so a repeated "
            "write would look new. Fill in such values inside the tool."
        )
        raise Park(Reason.HOOK_FAILED, detail, call)
    return _unidentified(tool, arguments, call.raw) or arguments


def _unidentified(tool: Tool[..., Any], arguments: BaseModel, raw: str) -> Denial | None:
    """All the calls that left a `once_per` value out would be one write."""
    fields = []
    defaults_alone = bool(tool.once_per) and not _given(tool, arguments, raw)
    for name in tool.once_per:
        value = tool.by_name(arguments).get(name)
        if isinstance(value, Secret | SecretStr):
            value = value.get_secret_value()
        if defaults_alone or is_blank(canonical(value)):
            fields.append({"field": name, "problem": "Field required, and it must not be blank"})
    message = "These fields identify the write. Look them up or ask for them; do not guess."
    return Denial("invalid_arguments", message, fields) if fields else None


def _given(tool: Tool[..., Any], arguments: BaseModel, raw: str) -> set[str]:
    """Those `once_per` arguments that the model gave, under their names or an alias."""
    if isinstance(arguments, Parsed):
        return {*tool.once_per} & {*schema.parse(raw)}
    fields = dict(zip(tool.parameters, type(arguments).model_fields, strict=True))
    return {name for name in tool.once_per if fields[name] in arguments.model_fields_set}


def built_in(tool: Tool[..., Any] | None, denial: Denial | None = None) -> list[str]:
    """The names of the checks that `check_arguments` has made."""
    if tool is None:
        return []
    scopes = ["(scopes)"] * bool(tool.scopes)
    grounding = ["(grounding)"] * tool.grounded
    return scopes if denial is feedback.FORBIDDEN else [*scopes, "(schema)", *grounding]


async def evaluate(
    agent: Agent, tool: Tool[..., Any], call: Call, arguments: dict[str, Any], ctx: ToolContext
) -> RuleResults:
    """Run the agent's guards and the tool's, and work out what the call counts towards quotas."""
    rule_results, timeout = (
        RuleResults(evaluated=built_in(tool)),
        seconds(agent.limits.hook_timeout),
    )
    own = arguments | {"ctx": ctx}
    general = {"ctx": ctx, "tool": tool.name, "effect": tool.policy.effect, "arguments": arguments}
    names = list(dict.fromkeys([*tool.parameters, *arguments]))
    for rules, values in ((agent.guards, general), (tool.guards, own)):
        for rule in rules:
            if rule.shadow or not rule_results.objection:
                rule_results.evaluated.append(rule.name)
                # What a rule in shadow asks for must hold nothing up.
                apart = {"ctx": replace(ctx, _asked_for=[])} if rule.shadow else {}
                verdict = await _verdict(rule, values | apart, timeout, call, names)
                rule_results.add(rule.name, verdict, rule.shadow)
    if tool.asks:
        rule_results.evaluated.append("requires_approval")
        rule_results.add("requires_approval", Ask("The tool requires approval."), False)
    for meter in () if rule_results.objection else tool.meters:
        rule_results.evaluated.append(meter.name)
        try:
            charge = await meter.charge(own, ctx._scope, ctx.principal, timeout)
        except Exception as error:
            rule_results.add(
                meter.name, _failed(f"quota {meter.name}", call, error), meter.quota.shadow
            )
        else:
            rule_results.charges.append((charge, meter.quota.shadow))
    rule_results.asked_for = ctx._asked_for
    return rule_results


async def _verdict(
    rule: Hook, values: dict[str, Any], timeout: float, call: Call, arguments: list[str]
) -> Denial | Ask | Hold | Park | None:
    try:
        verdict = await rule(values, timeout)
        if not isinstance(verdict, Denial | Ask | Hold | None):
            kind = type(verdict).__name__
            raise TypeError(f"it returned {kind}, not deny(), ask(), hold() or None")
        for name in verdict.editable or () if isinstance(verdict, Ask) else ():
            if name not in arguments:
                raise ValueError(
                    f"`editable` names `{name}`, which is not an argument of {call.tool}. "
                    f"Its arguments are: {', '.join(arguments) or 'none'}."
                )
    except Exception as error:
        return _failed(f"guard {rule.name}", call, error)
    return None if isinstance(verdict, Hold) and verdict.until <= values["ctx"].now else verdict


async def check_answer(agent: Agent, call: Call, output: Any, ctx: ToolContext) -> RuleResults:
    """Run the agent's verify hooks, up to the first that objects. Raises Park if one fails."""
    found = RuleResults()
    for rule in agent.verifiers:
        found.evaluated.append(rule.name)
        try:
            verdict = await rule({"ctx": ctx, "output": output}, seconds(agent.limits.hook_timeout))
            if not isinstance(verdict, Denial | None):
                raise TypeError(f"it returned {type(verdict).__name__}, not deny() or None")
        except Exception as error:
            raise _failed(f"verify hook {rule.name}", call, error) from None
        if verdict:
            return replace(found, objection=verdict, rule=rule.name)
    return found


def _failed(what: str, call: Call, error: Exception) -> Park:
    detail = (
        f"The {what} of {call.tool} failed, so the call was not allowed. Fix it, then retry the "
        "run."
    )
    return Park(Reason.HOOK_FAILED, detail, call, attempt_errors.describe(error))


class RunIdentity(Protocol):
    id: str
    principal: Principal
    state: State

    @property
    def scope(self) -> str: ...


def context_for(
    agent: Agent,
    deps: Any,
    run: RunIdentity,
    history: RunHistory,
    key: str,
    attempt: int,
    now: datetime,
    proposed_at: datetime | None,
) -> ToolContext:
    config = run.state.config
    return ToolContext(
        idempotency_key=key,
        workflow_id=run.id,
        attempt=attempt,
        principal=run.principal,
        deps=deps,
        session=config.session_name,
        dry_run=config.dry_run,
        _input=lambda: values_of(agent.input).load_input(history.input),
        _said=lambda: history.said,
        _facts=history.facts,
        _now=config.recorded_at or now,
        _scope=run.scope,
        _proposed_at=config.recorded_at or proposed_at,
    )
