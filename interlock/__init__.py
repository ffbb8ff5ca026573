"""A runtime for LLM agents that change things that matter."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from interlock.agents.agent import Agent
    from interlock.agents.context import ToolContext
    from interlock.agents.http import check_response
    from interlock.agents.mcp import MCPServer
    from interlock.agents.quota import Quota
    from interlock.agents.tool import Tool, tool
    from interlock.agents.toolset import Toolset
    from interlock.client import Client
    from interlock.core.budget import Budget, Price
    from interlock.core.errors import (
        DefinitionError,
        IdInUse,
        InterlockError,
        Invalid,
        NotFound,
        Refused,
        RunFailed,
        RunParked,
        ToolError,
        Unavailable,
        Unreachable,
    )
    from interlock.core.payloads import Principal
    from interlock.core.policy import Limits, Retry
    from interlock.core.sensitive import Sensitive
    from interlock.guardrails.feedback import Ask, Denial, ask, deny
    from interlock.guardrails.grounding import Grounded, GroundedIn
    from interlock.guardrails.redaction import register_secret
    from interlock.plugin import InterlockPlugin
    from interlock.telemetry.logs import JsonFormatter

__all__ = [
    "Agent",
    "Ask",
    "Budget",
    "Client",
    "DefinitionError",
    "Denial",
    "Grounded",
    "GroundedIn",
    "IdInUse",
    "InterlockError",
    "InterlockPlugin",
    "Invalid",
    "JsonFormatter",
    "Limits",
    "MCPServer",
    "NotFound",
    "Price",
    "Principal",
    "Quota",
    "Refused",
    "Retry",
    "RunFailed",
    "RunParked",
    "Sensitive",
    "Tool",
    "ToolContext",
    "ToolError",
    "Toolset",
    "Unavailable",
    "Unreachable",
    "ask",
    "check_response",
    "deny",
    "register_secret",
    "tool",
]

# Imported on first use, so that `import interlock` and the command line start quickly.
_HOMES = {
    "Agent": "agents.agent",
    "Ask": "guardrails.feedback",
    "Budget": "core.budget",
    "Client": "client",
    "Denial": "guardrails.feedback",
    "Grounded": "guardrails.grounding",
    "GroundedIn": "guardrails.grounding",
    "InterlockPlugin": "plugin",
    "JsonFormatter": "telemetry.logs",
    "Limits": "core.policy",
    "MCPServer": "agents.mcp",
    "Price": "core.budget",
    "Principal": "core.payloads",
    "Quota": "agents.quota",
    "Retry": "core.policy",
    "Sensitive": "core.sensitive",
    "Tool": "agents.tool",
    "ToolContext": "agents.context",
    "Toolset": "agents.toolset",
    "ask": "guardrails.feedback",
    "check_response": "agents.http",
    "deny": "guardrails.feedback",
    "register_secret": "guardrails.redaction",
    "tool": "agents.tool",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'interlock' has no attribute {name!r}")
        return getattr(import_module(f"interlock.{_HOMES.get(name, 'core.errors')}"), name)
