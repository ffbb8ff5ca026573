"""A runtime for LLM agents that change things that matter."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from interlock.agents.agent import Agent
    from interlock.agents.context import ToolContext
    from interlock.agents.http import check_response
    from interlock.agents.tool import Tool, tool
    from interlock.client import Client
    from interlock.core.errors import (
        InterlockError,
        Refused,
        RunFailed,
        RunParked,
        ToolError,
        Unavailable,
    )
    from interlock.core.payloads import Principal
    from interlock.core.policy import Limits, Retry
    from interlock.guardrails.feedback import Denial, deny
    from interlock.plugin import InterlockPlugin

__all__ = [
    "Agent",
    "Client",
    "Denial",
    "InterlockError",
    "InterlockPlugin",
    "Limits",
    "Principal",
    "Refused",
    "Retry",
    "RunFailed",
    "RunParked",
    "Tool",
    "ToolContext",
    "ToolError",
    "Unavailable",
    "check_response",
    "deny",
    "tool",
]

# Imported on first use: Temporal's sandbox imports this package for every workflow.
_HOMES = {
    "Agent": "agents.agent",
    "Client": "client",
    "Denial": "guardrails.feedback",
    "InterlockPlugin": "plugin",
    "Limits": "core.policy",
    "Principal": "core.payloads",
    "Retry": "core.policy",
    "Tool": "agents.tool",
    "ToolContext": "agents.context",
    "check_response": "agents.http",
    "deny": "guardrails.feedback",
    "tool": "agents.tool",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'interlock' has no attribute {name!r}")
        return getattr(import_module(f"interlock.{_HOMES.get(name, 'core.errors')}"), name)
