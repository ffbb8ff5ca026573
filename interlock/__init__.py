"""A runtime for LLM agents that change things that matter."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from interlock.agents.agent import Agent
    from interlock.agents.customization import Customization
    from interlock.agents.failures.classification import classify_error
    from interlock.agents.failures.http import check_response
    from interlock.agents.gateway import Gateway
    from interlock.agents.tools.context import ToolContext
    from interlock.agents.tools.mcp import MCPServer
    from interlock.agents.tools.quota import Quota
    from interlock.agents.tools.tool import Tool, tool
    from interlock.agents.tools.toolset import Toolset
    from interlock.client import Client
    from interlock.contracts.attachments import Attachment
    from interlock.contracts.payloads import Principal
    from interlock.contracts.pending import Pending, Rejected
    from interlock.core.budget import Budget, Price
    from interlock.core.policy import Limits, Retry
    from interlock.errors import (
        Abandon,
        DefinitionError,
        IdInUse,
        InterlockError,
        Invalid,
        NeedsAuthorization,
        NotFound,
        Refused,
        RunFailed,
        RunParked,
        ToolError,
        Unavailable,
        Unreachable,
    )
    from interlock.guardrails.feedback import Ask, Denial, Hold, ask, confirm, deny, hold
    from interlock.guardrails.grounding import Grounded, GroundedIn
    from interlock.masking.mask import Sensitive
    from interlock.masking.redaction import register_secret
    from interlock.telemetry.logs import JsonFormatter
    from interlock.worker.plugin import InterlockPlugin

__all__ = [
    "Abandon",
    "Agent",
    "Ask",
    "Attachment",
    "Budget",
    "Client",
    "Customization",
    "DefinitionError",
    "Denial",
    "Gateway",
    "Grounded",
    "GroundedIn",
    "Hold",
    "IdInUse",
    "InterlockError",
    "InterlockPlugin",
    "Invalid",
    "JsonFormatter",
    "Limits",
    "MCPServer",
    "NeedsAuthorization",
    "NotFound",
    "Pending",
    "Price",
    "Principal",
    "Quota",
    "Refused",
    "Rejected",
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
    "classify_error",
    "confirm",
    "deny",
    "hold",
    "register_secret",
    "tool",
]

# Imported on first use, so that `import interlock` and the command line start quickly.
_HOMES = {
    "Agent": "agents.agent",
    "Ask": "guardrails.feedback",
    "Attachment": "contracts.attachments",
    "Budget": "core.budget",
    "Client": "client",
    "Customization": "agents.customization",
    "Denial": "guardrails.feedback",
    "Gateway": "agents.gateway",
    "Grounded": "guardrails.grounding",
    "GroundedIn": "guardrails.grounding",
    "Hold": "guardrails.feedback",
    "InterlockPlugin": "worker.plugin",
    "JsonFormatter": "telemetry.logs",
    "Limits": "core.policy",
    "MCPServer": "agents.tools.mcp",
    "Pending": "contracts.pending",
    "Price": "core.budget",
    "Principal": "contracts.payloads",
    "Quota": "agents.tools.quota",
    "Rejected": "contracts.pending",
    "Retry": "core.policy",
    "Sensitive": "masking.mask",
    "Tool": "agents.tools.tool",
    "ToolContext": "agents.tools.context",
    "Toolset": "agents.tools.toolset",
    "ask": "guardrails.feedback",
    "check_response": "agents.failures.http",
    "classify_error": "agents.failures.classification",
    "confirm": "guardrails.feedback",
    "deny": "guardrails.feedback",
    "hold": "guardrails.feedback",
    "register_secret": "masking.redaction",
    "tool": "agents.tools.tool",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'interlock' has no attribute {name!r}")
        return getattr(import_module(f"interlock.{_HOMES.get(name, 'errors')}"), name)
