"""Tools of every kind: functions, MCP servers, Pydantic AI's toolsets and sub-agents.

It does not import `Agent`.
"""
