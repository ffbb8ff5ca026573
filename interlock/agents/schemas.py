"""The JSON schemas of what people may give an agent: its input, arguments and results."""

from typing import Any

from pydantic import TypeAdapter

from interlock.agents.agent import Agent
from interlock.agents.gateway import Gateway
from interlock.agents.undoing import undoing
from interlock.masking.mask import unmarked


def schemas_of(agent: Agent) -> dict[str, Any]:
    """They are no part of its version."""
    tools = undoing(agent).tools | agent.tools
    offered = [x.model_dump() for x in agent.offered] if isinstance(agent, Gateway) else None
    return {
        "offered": offered,
        "input": _schema(agent.input),
        "tools": {
            name: {"arguments": tool.schema, "result": _schema(tool.returns)}
            for name, tool in tools.items()
        },
    }


def _schema(adapter: TypeAdapter[Any]) -> Any:
    try:
        return unmarked(adapter.json_schema())
    except Exception:  # a model never sees these types, so they need not have a schema
        return {}
