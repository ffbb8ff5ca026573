"""Judging one call: freeze its arguments and run its rules. Nothing is decided here."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from pydantic import BaseModel

from interlock.agents.agent import Agent
from interlock.agents.tools.tool import Tool
from interlock.contracts import keys
from interlock.contracts.arguments import freeze
from interlock.contracts.calls import Call
from interlock.core.history import RunHistory
from interlock.core.interruptions import Park
from interlock.guardrails import rules
from interlock.guardrails.feedback import Denial
from interlock.guardrails.frozen_arguments import load_arguments
from interlock.guardrails.rules import RuleResults
from interlock.journal.stores import effect_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import near_matches
from interlock.runtime import tool_versions
from interlock.runtime.shared import Runtime
from interlock.runtime.tool_versions import Compatibility


@dataclass
class CallCheck:
    call: Call  # once judged: with its arguments and key, if it got that far
    attempted: bool = False
    exempt: bool = False
    shown: bool = False  # to an approver
    rule_results: RuleResults = field(default_factory=RuleResults)
    fit: Compatibility | None = None  # of one that was attempted or shown
    invalid: bool = False  # by this worker's schema
    changes: int = 0  # of a gateway's session, before its rules ran
    unseen: Sequence[Any] = ()  # values of an edit that the person could not see


async def check(
    runtime: Runtime, agent: Agent, run: RunTransaction, history: RunHistory, checked: CallCheck
) -> None:
    if not checked.exempt:
        await _check(runtime, agent, run, history, checked)
        checked.rule_results.seen = len(history.transcript)


async def _check(
    runtime: Runtime, agent: Agent, run: RunTransaction, history: RunHistory, checked: CallCheck
) -> None:
    call = checked.call
    try:
        arguments = await rules.check_arguments(agent, run.principal, history, call, checked.unseen)
        if isinstance(arguments, Denial):
            made = rules.built_in(agent.tools.get(call.tool), arguments)
            checked.call = replace(call, identity=None)
            checked.rule_results = RuleResults(arguments, evaluated=made)
            checked.invalid = arguments.code == "invalid_arguments"
            return
        tool = agent.tools[call.tool]
        values = tool.by_name(arguments)
        if checked.attempted or checked.shown:
            fit = checked.fit = await tool_versions.compare(agent, tool, run, call)
            if fit.values is not None and (checked.attempted or not fit.drops):
                values = fit.values
            elif checked.attempted:
                raise tool_versions.changed(call, fit.conflict)
            else:
                checked.shown = False  # what would run is not what was shown, so it is asked anew
    except Park as park:
        checked.call, checked.rule_results = replace(call, identity=None), RuleResults(park)
        return
    if not checked.attempted:
        checked.call = _freeze(runtime, agent, run, checked, arguments)
        if not (tool.inert or checked.shown or await _reads_back(agent, tool, checked)):
            return
    if not checked.attempted or (checked.fit and checked.fit.conflict):  # nothing of it has landed
        checked.call = _classify(tool, run, checked.call, arguments, values)
    ctx = runtime.context(run, history, checked.call)
    checked.rule_results = await rules.evaluate(agent, tool, call, values, ctx)


async def _reads_back(agent: Agent, tool: Tool[..., Any], checked: CallCheck) -> bool:
    """Or execution would take the call for another version's, and send it back here for ever."""
    try:
        await load_arguments(agent, tool, checked.call)
    except Park as park:
        checked.rule_results = RuleResults(park)
        return False
    return True


async def has_old_claims(
    runtime: Runtime, agent: Agent, run: RunTransaction, checked: CallCheck
) -> bool:
    """Whether the call could be a near match of claims of 0.1.0 that are not yet indexed."""
    if checked.exempt or checked.rule_results.objection or not checked.call.writes:
        return False
    tool = agent.tools[checked.call.tool]
    if not (tool.once_per or run.row.forked_from or run.loaded.asked or run.state.generation):
        return False
    return await runtime.journal.read(partial(effect_rows.any_without_near, tool=tool.name), 3)


async def index_old_claims(
    runtime: Runtime, agent: Agent, run: RunTransaction, checked: CallCheck
) -> None:
    while await has_old_claims(runtime, agent, run, checked):
        tool = agent.tools[checked.call.tool]
        some = partial(near_matches.index_old_claims, tool=tool.name, once_per=tool.once_per)
        await runtime.journal.transact(some, 3)


def _freeze(
    runtime: Runtime, agent: Agent, run: RunTransaction, checked: CallCheck, arguments: BaseModel
) -> Call:
    call, tool = checked.call, agent.tools[checked.call.tool]
    plain = json.loads(call.arguments or "") if checked.shown else keys.canonical(arguments)
    # An evaluation sends nothing, and a generated time or id would never match its record's.
    generated = not run.state.config.recorded_run
    return replace(
        call,
        arguments=call.arguments if checked.shown else freeze(arguments, generated),
        digest=keys.digest_of(arguments),
        key=keys.call_key(runtime.installation, run.id, call.step, call.slot, tool.name, plain),
    )


def _classify(
    tool: Tool[..., Any],
    run: RunTransaction,
    call: Call,
    arguments: BaseModel,
    values: dict[str, Any],
) -> Call:
    within = run.scope if run.state.config.gateway else run.id
    identity = (
        tool_versions.once_per_identity(tool, run, values)
        if tool.once_per
        else tool.identity(within, run.principal.tenant, arguments)
    )
    return replace(call, identity=identity, effect=tool.policy.effect, hearsay=tool.hearsay)


def hand_over(run: RunTransaction, agent: Agent, checked: CallCheck) -> None:
    if checked.invalid:
        tool_versions.hand_over_proposed(run, agent, checked.call)
    elif checked.fit and (checked.fit.values is None or checked.fit.drops):
        call = run.calls()[checked.call.slot]
        # One that only awaits approval has its arguments frozen, and not yet its effect.
        effect = call.effect or agent.tools[call.tool].policy.effect
        tool_versions.hand_over_frozen(run, agent, replace(call, effect=effect), checked.fit)
