"""Getting a call's frozen arguments back as the types that its tool declares."""

import json
from contextlib import suppress
from typing import Any

from interlock.agents.agent import Agent
from interlock.agents.failures import attempt_errors
from interlock.agents.tools.tool import Tool
from interlock.contracts.arguments import as_the_tool_gets
from interlock.contracts.calls import Call
from interlock.contracts.keys import canonical
from interlock.contracts.machine import Reason
from interlock.core.interruptions import Park
from interlock.core.policy import seconds
from interlock.guardrails import schema
from interlock.text import dumps_digits, loads


async def load_arguments(agent: Agent, tool: Tool[..., Any], call: Call) -> dict[str, Any]:
    """Raise Park unless today's definition yields exactly the values that were frozen."""
    try:
        timeout = seconds(agent.limits.hook_timeout)
        values = await tool.validating(call.raw, lambda: _load(tool, call), timeout)
    except Exception as error:
        detail = f"A validator of the arguments of {call.tool} failed. Fix it, then retry the run."
        raise Park(Reason.HOOK_FAILED, detail, call, attempt_errors.describe(error)) from None
    if values is None:
        detail = (
            f"A deploy has changed {call.tool}, which can no longer take the arguments that this "
            "call was allowed with. Deploy a version that can, then retry the run."
        )
        raise Park(Reason.DEFINITION_CHANGED, detail, call)
    return values


def _load(tool: Tool[..., Any], call: Call) -> dict[str, Any] | None:
    frozen, today = json.loads(call.arguments or "{}"), {}
    # The model's own text first, since a validator such as dollars to cents cannot run twice.
    with suppress(schema.Malformed):
        values = tool.by_name(schema.validate(tool.arguments, call.raw))
        if _holds(today := canonical(values), frozen):
            return values
    local = as_the_tool_gets(call.arguments or "{}")
    for source in (dumps_digits(_filled(loads(call.raw), today, frozen, local)), json.dumps(local)):
        with suppress(schema.Malformed):
            values = tool.by_name(schema.validate(tool.arguments, source))
            if _holds(canonical(values), frozen):
                return values
    return None


def _filled(raw: Any, today: Any, frozen: Any, local: Any) -> Any:
    """The model's arguments, with each default that a factory or a deploy would now change."""
    forms = (raw, today, frozen, local)
    if all(isinstance(each, list) and len(each) == len(raw) for each in forms):
        return list(map(_filled, *forms))
    if not all(isinstance(each, dict) for each in forms):
        return raw
    changed = {n: local[n] for n in local.keys() & frozen.keys() if today.get(n, ...) != frozen[n]}
    return changed | {name: _filled(*(each.get(name) for each in forms)) for name in raw}


def _holds(today: Any, frozen: Any) -> bool:
    """Equal, but for fields that have been added since."""
    if isinstance(today, dict) and isinstance(frozen, dict):
        return all(name in today and _holds(today[name], old) for name, old in frozen.items())
    if isinstance(today, list) and isinstance(frozen, list):
        return len(today) == len(frozen) and all(map(_holds, today, frozen))
    return bool(today == frozen)
