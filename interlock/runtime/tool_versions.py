"""Keeping a call with the workers whose tool agrees with it, while a deploy mixes versions.

A tool agrees with a frozen call if it has the same effect, takes the same arguments and gives the
same identity. The registry cannot prove that another worker's does, only that it may.
"""

import hashlib
import inspect
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from pydantic import TypeAdapter

from interlock.agents.agent import Agent
from interlock.agents.tools.tool import Tool
from interlock.contracts import keys
from interlock.contracts.calls import Call
from interlock.contracts.machine import Reason
from interlock.contracts.payloads import READ_TOOL
from interlock.core.interruptions import Park, RetryActivity
from interlock.core.policy import seconds
from interlock.guardrails import schema
from interlock.guardrails.frozen_arguments import load_arguments
from interlock.journal.database import Journal
from interlock.journal.stores import registry
from interlock.journal.stores.registry import Definition
from interlock.journal.transaction import RunTransaction
from interlock.runs import throttling
from interlock.values.core_schemas import nodes

_HAND_OVER = 0.1  # seconds until Temporal offers the activity to the workers again


@dataclass(frozen=True)
class Compatibility:
    """How this worker's tool compares with a frozen call."""

    values: dict[str, Any] | None  # None if it cannot take the arguments
    conflict: str | None = None  # what it disagrees about
    exact: bool = False  # no optional argument was added or removed either
    drops: bool = False  # it lacks an optional argument that the call left at its default


def definition(tool: Tool[..., Any]) -> Definition:
    code = [tool.name, tool.policy.effect, tool.once_per, tool.repeatable, tool.schema]
    text = ascii([*code, _validators(tool.arguments)])
    names = {name for node in nodes(tool.schema) for name in _properties(node)}
    fingerprint = hashlib.sha256(text.encode()).hexdigest()[:12]
    return Definition(fingerprint, tool.name, tool.policy.effect, sorted(names))


def definitions(agent: Agent) -> list[Definition]:
    return [definition(tool) for name, tool in agent.tools.items() if name != READ_TOOL]


async def compare(
    agent: Agent, tool: Tool[..., Any], run: RunTransaction, call: Call
) -> Compatibility:
    """Raises Park for a validator that fails."""
    frozen = json.loads(call.arguments or "{}")
    values, drops = await _loaded(agent, tool, call), False
    if values is None and (fewer := await _without_unknown_defaults(agent, tool, call)):
        values, drops = await _loaded(agent, tool, fewer), True
    if values is None:
        return Compatibility(None, "arguments")
    if not call.has_effect(tool.policy.effect):
        return Compatibility(values, "effect", drops=drops)
    if tool.once_per:
        same = call.identity == once_per_identity(tool, run, values)
    else:
        same = (call.identity is None) == (tool.repeatable or call.effect == "read")
    if not same:
        return Compatibility(values, "identity", drops=drops)
    exact = not drops and {*_names(keys.canonical(values))} == {*_names(frozen)}
    return Compatibility(values, exact=exact, drops=drops)


def once_per_identity(tool: Tool[..., Any], run: RunTransaction, values: dict[str, Any]) -> str:
    chosen = [values.get(name) for name in tool.once_per]
    return keys.identity_across_runs(run.principal.tenant, tool.name, chosen)


def hand_over_frozen(run: RunTransaction, agent: Agent, call: Call, found: Compatibility) -> None:
    """Raise RetryActivity if a live worker is better placed to work on this frozen call.

    Even a default counts, because a target refuses a key that comes back with another body.
    """
    if found.exact:
        return
    used = {*_names(json.loads(call.arguments or "{}"))}

    def distance(each: Definition) -> tuple[bool, int]:
        return each.effect != call.effect, len(used ^ {*each.names})

    mine = definition(agent.tools[call.tool])
    # Two versions that both disagree would hand the call to each other for ever.
    optimistic = found.conflict is not None and throttling.wait_left(run, agent.limits) > 0
    for other in _others(run, agent, mine):
        may_agree = other is None or other.effect == call.effect
        if may_agree and (optimistic or (other and distance(other) < distance(mine))):
            raise _elsewhere(call)


def hand_over_proposed(run: RunTransaction, agent: Agent, call: Call) -> None:
    """Raise RetryActivity if only another live worker knows some arguments of the call."""
    try:
        used = {*_names(schema.parse(call.raw))}
    except schema.Malformed:
        return
    mine = definition(agent.tools[call.tool])
    for other in _others(run, agent, mine):
        if other and used & {*mine.names} < used & {*other.names}:
            raise _elsewhere(call)


async def to_verify(
    journal: Journal, agent: Agent, tool: Tool[..., Any], run: RunTransaction, call: Call
) -> dict[str, Any]:
    """The arguments of a call that has run. Raises RetryActivity or Park.

    With no better worker left, only they have to agree: a verify hook cannot cause a write.
    """
    found = await compare(agent, tool, run, call)
    if not found.exact:
        await journal.update(run.id, lambda run: hand_over_frozen(run, agent, call, found), 3)
    if found.values is None:
        raise changed(call, found.conflict)
    return found.values


def changed(call: Call, conflict: str | None) -> Park:
    detail = (
        f"A deploy has changed {call.tool}, which can no longer take the {conflict} that this call "
        "was allowed with. Deploy a version that can, then retry the run."
    )
    return Park(Reason.DEFINITION_CHANGED, detail, call)


def _others(run: RunTransaction, agent: Agent, mine: Definition) -> list[Definition | None]:
    live = registry.definitions(run.lock(), run.row.task_queue, agent.name, mine.tool)
    return [each for each in live if each is None or each.fingerprint != mine.fingerprint]


def _elsewhere(call: Call) -> RetryActivity:
    message = f"Another worker has the version of {call.tool} that this call needs."
    return RetryActivity("DefinitionElsewhere", message, _HAND_OVER)


async def _loaded(agent: Agent, tool: Tool[..., Any], call: Call) -> dict[str, Any] | None:
    try:
        return await load_arguments(agent, tool, call)
    except Park as park:
        if park.reason is not Reason.DEFINITION_CHANGED:
            raise
        return None


async def _without_unknown_defaults(agent: Agent, tool: Tool[..., Any], call: Call) -> Call | None:
    """Unknown fields are refused, so if the model's own text is valid it chose none of them."""
    try:
        validate = partial(schema.validate, tool.arguments, call.raw)
        today = await tool.validating(call.raw, validate, seconds(agent.limits.hook_timeout))
    except schema.Malformed:
        return None
    known = _narrowed(json.loads(call.arguments or "{}"), keys.canonical(today))
    return replace(call, arguments=keys.encode(known))


def _narrowed(frozen: Any, today: Any) -> Any:
    if isinstance(frozen, dict) and isinstance(today, dict):
        return {name: _narrowed(frozen[name], today[name]) for name in frozen if name in today}
    if isinstance(frozen, list) and isinstance(today, list) and len(frozen) == len(today):
        return list(map(_narrowed, frozen, today))
    return frozen


def _names(value: Any) -> Iterator[str]:
    return (name for node in nodes(value) for name in node)


def _properties(node: dict[str, Any]) -> dict[str, Any]:
    found = node.get("properties")
    return found if isinstance(found, dict) else {}


@lru_cache(maxsize=4096)
def _validators(arguments: TypeAdapter[Any]) -> list[str]:
    """Their source, since a validator changes a value without a trace in the JSON schema."""
    sources = []
    for node in nodes(arguments.core_schema):
        with suppress(OSError, TypeError):  # not a function, or one with no source
            sources.append(inspect.getsource(node.get("function", ())))
    return sources
