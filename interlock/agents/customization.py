"""What an agent's `customize` function chooses for a principal."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from interlock.agents import hooks
from interlock.agents.agent import Agent, Choice, name_of_model
from interlock.agents.failures import attempt_errors
from interlock.agents.tools.sources import Listed
from interlock.agents.tools.tool import Tool
from interlock.agents.variants import MODEL_PARTS
from interlock.contracts.machine import Reason
from interlock.contracts.payloads import READ_TOOL, Principal
from interlock.core.interruptions import Park
from interlock.core.policy import seconds

if TYPE_CHECKING:
    from pydantic_ai.models import Model

    from interlock.agents.tools.mcp import MCPServer


@dataclass(frozen=True, kw_only=True)
class Customization:
    """What an agent's `customize` function returns. Whatever it leaves out is as the agent has it.

    Args:
        instructions: The model's instructions.
        model: The agent's `model` or one of its `fallbacks`, or the name of one.
        fallbacks: Others of those, to try if `model` fails. By default there are none.
        tools: Those of the agent's tools that the model may call, or their names.
        servers: For an `MCPServer` of the agent's tools, another one to call in its place.
    """

    instructions: str | None = None
    model: "Model | str | None" = None
    fallbacks: "Sequence[Model | str]" = ()
    tools: Sequence[Tool[..., Any] | str] | None = None
    servers: "Mapping[MCPServer, MCPServer]" = field(default_factory=dict, repr=False)


async def customized(agent: Agent, principal: Principal) -> Agent:
    """The agent as it serves this principal. Raises Park."""
    if agent.customize is None:
        return agent
    timeout, name = seconds(agent.limits.hook_timeout), f"The customize function of `{agent.name}`"
    try:
        given = await hooks.invoke(partial(agent.customize, principal), timeout, name)
        return agent if given is None else _applied(agent, given)
    except Exception as error:
        detail = "The agent's customize function failed. Fix it, then retry the run."
        raise Park(Reason.HOOK_FAILED, detail, error=attempt_errors.describe(error)) from None


def _applied(agent: Agent, given: object) -> Agent:
    if not isinstance(given, Customization):
        raise TypeError(f"it returned {type(given).__name__}, not a Customization or None")
    if not isinstance(given.instructions, str | None):
        raise TypeError("`instructions` must be text")
    twin = copy.copy(agent)
    twin.stands_for = agent
    if agent.default and given.model is not None:  # no variant takes a principal off their model
        vars(twin).update({name: getattr(agent.default, name) for name in MODEL_PARTS})
    twin.choice = Choice(_models(twin, given), _tools(agent, given), _servers(agent, given))
    if given.instructions is not None:
        twin.instructions = given.instructions
    return twin


def _models(agent: Agent, given: Customization) -> tuple[int, ...]:
    if given.model is None:
        if given.fallbacks:
            raise ValueError("`fallbacks` needs a `model`")
        return ()
    declared, places = agent.origin.models, []
    names = [*map(name_of_model, declared)]
    for model in (given.model, *given.fallbacks):
        same = [n for n, each in enumerate(declared) if each is model]
        same += [n for n, name in enumerate(names) if name == name_of_model(model)]
        if not same:
            raise ValueError(
                f"{name_of_model(model)} is not one of the agent's models: {', '.join(names)}"
            )
        places.append(same[0])
    return tuple(places) if agent.model is agent.origin.model else ()  # or a test has replaced them


def _tools(agent: Agent, given: Customization) -> frozenset[str] | None:
    if given.tools is None:
        return agent.choice.tools
    names = {each if isinstance(each, str) else each.name for each in given.tools}
    if unknown := names - agent.tools.keys():
        raise ValueError(f"`{min(unknown)}` is not one of the agent's tools")
    offered = agent.tools if agent.choice.tools is None else agent.choice.tools
    return frozenset({*names, READ_TOOL}.intersection(offered))


def _servers(agent: Agent, given: Customization) -> Mapping[Any, Any]:
    declared = {tool.source for tool in agent.tools.values() if isinstance(tool, Listed)}
    for server, other in given.servers.items():
        if server not in declared or type(other) is not type(server):
            raise ValueError("`servers` must map an MCPServer of the agent's tools to another one")
    return given.servers
