"""Getting a call's frozen arguments back as the types that its tool declares."""

import json
from contextlib import suppress
from typing import Any

from interlock.activities import faults
from interlock.activities.faults import Park
from interlock.agents.agent import Agent
from interlock.agents.tool import Tool
from interlock.core.keys import canonical
from interlock.core.machine import Reason
from interlock.core.policy import seconds
from interlock.guardrails import schema
from interlock.journal.calls import Call


async def thaw(agent: Agent, tool: Tool[..., Any], call: Call) -> dict[str, Any]:
    """Raise Park unless today's definition yields exactly the values that were frozen."""
    try:
        timeout = seconds(agent.limits.hook_timeout)
        values = await tool.validating(call.raw, lambda: _thaw(tool, call), timeout)
    except Exception as error:
        detail = f"A validator of the arguments of {call.tool} failed."
        raise Park(Reason.HOOK_FAILED, detail, call, faults.describe(error)) from None
    if values is None:
        detail = f"Today's {call.tool} cannot take the arguments that this call was allowed with."
        raise Park(Reason.DEFINITION_CHANGED, detail, call)
    return values


def _thaw(tool: Tool[..., Any], call: Call) -> dict[str, Any] | None:
    frozen = json.loads(call.arguments or "{}")
    # The model's own text first, since a validator such as dollars to cents cannot run twice.
    # Then with the frozen values, for defaults that a factory or a deploy has changed.
    mixed = json.dumps(frozen | json.loads(call.raw))
    for source in (call.raw, mixed, json.dumps(frozen)):
        with suppress(schema.Malformed):
            values = tool.by_name(schema.validate(tool.arguments, source))
            if _holds(canonical(values), frozen):
                return values
    return None


def _holds(today: Any, frozen: Any) -> bool:
    """Equal, but for fields that have been added since."""
    if isinstance(today, dict) and isinstance(frozen, dict):
        return all(name in today and _holds(today[name], old) for name, old in frozen.items())
    if isinstance(today, list) and isinstance(frozen, list):
        return len(today) == len(frozen) and all(map(_holds, today, frozen))
    return bool(today == frozen)
