"""A gateway's tools for outside agents: as an MCP server, and as each framework's own tools.

A module here imports its framework, so import only the one that you use.
"""

from interlock.adapters.remote import Remote

__all__ = ["Remote"]
