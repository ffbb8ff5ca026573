"""What a tool's function and its `reconcile` hook are given."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from interlock.agents.agent import Agent
from interlock.agents.failures import attempt_errors
from interlock.agents.tools.tool import Tool
from interlock.contracts.calls import Call, UndoTarget
from interlock.contracts.machine import Reason
from interlock.core.history import RunHistory
from interlock.core.interruptions import Park
from interlock.core.policy import seconds
from interlock.journal.tables import Connection
from interlock.journal.transaction import RunTransaction
from interlock.runs.intents import PreparedCall
from interlock.runtime import tool_versions
from interlock.runtime.access import Access, obtain
from interlock.runtime.shared import Runtime


@dataclass(frozen=True)
class HookInputs:
    """The arguments, and the run that `ctx` tells of with its agent and its tool."""

    values: dict[str, Any]
    run: RunTransaction
    history: RunHistory
    agent: Agent
    tool: Tool[..., Any]
    access: Access = field(default_factory=Access)

    async def with_access(self, runtime: Runtime, call: Call) -> "HookInputs":
        """Raises Park."""
        if not (self.agent.credentials or self.agent.customize):
            return self
        ctx = runtime.context(self.run, self.history, call)
        return replace(self, access=await obtain(self.agent, self.tool, ctx))

    def for_attempt(self, runtime: Runtime, call: Call, number: int = 1) -> dict[str, Any]:
        ctx = self.access.given_to(runtime.context(self.run, self.history, call, number))
        return self.values | {"ctx": replace(ctx, _writes=call.writes)}


async def of_undo(runtime: Runtime, undo: PreparedCall) -> HookInputs:
    """The arguments, the result and the run of the write that it takes back. Raises Park."""
    target = UndoTarget.of(undo.call)

    def read(db: Connection) -> tuple[RunTransaction, RunHistory, Agent, Tool[..., Any], Call]:
        run = RunTransaction.locked(db, target.run)
        write = run.calls(target.step)[target.slot]
        return run, runtime.histories.of(run), runtime.agent(run), runtime.tool(run, write), write

    hooks = [hook for hook in (undo.tool.body, undo.tool.reconciler) if hook]
    wanted = {name for hook in hooks for name in hook.wants or ()} - {"ctx"}
    values: dict[str, Any] = {}
    try:
        run, history, agent, tool, write = await runtime.journal.transact(read, 3)
        # Only what is asked for, so that a hook can outlast a change of its tool's types.
        if wanted - {"result"}:
            found = await tool_versions.compare(agent, tool, run, write)
            if found.values is None:
                raise tool_versions.changed(write, found.conflict)
            values |= found.values
        if "result" in wanted:
            values["result"] = await _result(agent, tool, write)
    except Park as park:
        raise Park(park.reason, park.details.detail, undo.call, park.details.error) from None
    return HookInputs(values, run, history, agent, tool)


async def _result(agent: Agent, tool: Tool[..., Any], write: Call) -> Any:
    text, timeout = write.result or "", seconds(agent.limits.hook_timeout)
    try:
        return await tool.validating(text, partial(tool.load_result, text), timeout)
    except Exception as error:
        detail = (
            "The write cannot be undone, because its stored result no longer fits the return type "
            f"of {write.tool}. Deploy a version whose type fits, then retry the undo."
        )
        raise Park(
            Reason.DEFINITION_CHANGED, detail, None, attempt_errors.describe(error)
        ) from None
