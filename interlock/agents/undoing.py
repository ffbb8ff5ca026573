"""The definition that serves an undo: an agent whose only tools are the undo hooks."""

import copy
import hashlib
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, TypeAdapter

from interlock.agents.agent import Agent
from interlock.agents.tools.options import policy_of
from interlock.agents.tools.signature import result_type, returns_pending
from interlock.agents.tools.tool import Tool
from interlock.agents.tools.undo_hook import UndoHook
from interlock.contracts import keys
from interlock.errors import DefinitionError


def _names_a_write(run: str, step: int, slot: int, key: str, arguments: Any) -> None:
    """The arguments of an undo, as the audit shows them. Its hook is given those of the write."""


class UndoTool(Tool[..., Any]):
    def __init__(self, name: str, hook: UndoHook) -> None:
        super().__init__(_names_a_write, hook.options | {"name": name})
        self.body, self.reconciler = hook.body, hook.reconciler
        self.policy = policy_of(name, self.options, returns_pending(hook.body.function))
        declared = result_type(hook.body.function)
        # Or no reconcile hook could tell "found" from "not found".
        self.returns = TypeAdapter(Any) if declared.core_schema["type"] == "none" else declared
        self.inert = False
        if self.policy.resend_after is not None and not self.reconciler:
            raise DefinitionError(f"`{name}` sets resend_after, which needs a reconcile hook.")

    def identity(self, run_id: str, tenant: str, arguments: BaseModel) -> str:
        return keys.identity_of_undo(self.by_name(arguments)["key"])


def undo_name(root: str, agent: str, tool: str) -> str:
    """What the undo of a tool is called, among those of the agent `root` and its sub-agents."""
    name = f"undo_{tool}" if agent == root else f"undo_{agent}_{tool}"
    digest = hashlib.sha256(name.encode()).hexdigest()
    return name if len(name) <= 64 else f"{name[:55]}_{digest[:8]}"


def undoing(agent: Agent) -> Agent:
    """It keeps the agent's name, limits and version. Guards judge what a model proposes."""
    twin = copy.copy(agent)
    twin.stands_for, twin.guards, twin.tools, twin.customize = agent, [], {}, None
    for each in _family(agent):
        for tool in each.tools.values():
            if tool.undoer:
                name = undo_name(agent.name, each.name, tool.name)
                twin.tools[name] = UndoTool(name, tool.undoer)
    for cached in ("sensitive", "_marked"):
        vars(twin).pop(cached, None)
    return twin


def _family(agent: Agent) -> Iterator[Agent]:
    yield agent
    for each in agent.sub_agents.values():
        yield from _family(each)
