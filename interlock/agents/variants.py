"""The definition that serves a variant: the default agent, with the variant's prompt and model.

It is made from the default, so no variant can lack one of its guards, or give a write another
identity or another quota.
"""

import copy
from typing import Any

from interlock.agents.agent import Agent, Choice
from interlock.contracts.payloads import READ_TOOL
from interlock.errors import DefinitionError

MODEL_PARTS = ("variant", "model", "model_name", "fallbacks", "model_settings", "price", "policy")
# Options that a variant may repeat or leave out, by their names in a description.
_SHARED = (
    *("conversational", "limits", "output", "undo_on_failure", "credentials", "customize"),
    *("run_budget", "daily_budget"),
)


def varied(default: Agent, variant: Agent) -> Agent:
    """Raises DefinitionError if the variant differs in something that it must share."""
    _check(default, variant)
    twin = copy.copy(default)
    twin.default, twin.variant, twin._made_in = default, variant.variant, variant._made_in
    if variant.model:
        twin.model, twin.model_name = variant.model, variant.model_name
    twin.instructions = variant.instructions or default.instructions
    if variant.model_settings is not None:
        twin.model_settings = variant.model_settings
    same_model = twin.model_name == default.model_name
    if not same_model or "fallbacks" not in variant._left_out:
        twin.fallbacks = variant.fallbacks
    twin.price = variant.price or (default.price if same_model else None)
    twin._given = default._given | {
        name: value for name, value in variant._given.items() if name not in variant._left_out
    }
    twin._check(**twin._given)
    twin.policy = twin._policy(**twin._given)
    twin.guards = [*default.guards, *variant.guards]
    twin.verifiers = [*default.verifiers, *variant.verifiers]
    if "tools" not in variant._left_out:
        twin.choice = Choice(tools=frozenset(variant.tools))
    twin.forget_version()
    return twin


def _check(default: Agent, variant: Agent) -> None:
    plain = Agent("plain", model="")
    shared, own, left_out = (_described(each) for each in (default, variant, plain))
    which = f"Variant `{variant.variant}` of agent `{variant.name}`"
    for option in (*_SHARED, "input_type"):
        if own.get(option) not in (left_out.get(option), shared.get(option)):
            raise DefinitionError(
                f"{which} differs from the default in its `{option}`, which all variants share. "
                "Leave that out, or change it for the default."
            )
    for name in variant.tools.keys() - {READ_TOOL}:
        if own["tools"][name] != shared["tools"].get(name):
            raise DefinitionError(
                f"{which} has a tool `{name}` that the default lacks, or has with other rules or "
                "options. A variant may offer only the default's tools, or some of them."
            )


def _described(agent: Agent) -> dict[str, Any]:
    return agent.describe() | {"input_type": repr(agent.input_type)}
