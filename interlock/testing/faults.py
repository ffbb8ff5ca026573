"""Injecting one fault into a run. A clean run through the same code finds the points."""

import copy
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models.wrapper import WrapperModel
from temporalio import activity

from interlock.agents.agent import Agent
from interlock.agents.hooks import Hook
from interlock.agents.models.request import resolve
from interlock.agents.tools.sub_agent import SubAgentTool
from interlock.agents.tools.tool import Tool
from interlock.agents.undoing import undo_name
from interlock.contracts.events import EventType
from interlock.contracts.pending import Pending
from interlock.core.interruptions import RetryActivity
from interlock.journal.database import Journal
from interlock.journal.transaction import RunTransaction
from interlock.worker.plugin import InterlockPlugin

T = TypeVar("T")

_NO_TIMEOUT = 86400  # the call that wraps it has the real one

# Before any other commit nothing has happened outside, so a death there is one after the last.
_NEWS = (EventType.MODEL_REPLY, EventType.TOOL_RESULT, EventType.TOOL_ERROR)


class Points:
    """Names each point that a run passes, and fires at the chosen one."""

    def __init__(self, chosen: str | None) -> None:
        self.chosen = chosen
        self.passed: list[str] = []
        self.deliver_early: Callable[[str, str], Awaitable[None]] | None = None
        self._counts: Counter[str] = Counter()

    def fires(self, what: str) -> bool:
        self._counts[what] += 1
        self.passed.append(f"{what} (#{self._counts[what]})")
        return self.passed[-1] == self.chosen


class FaultyPlugin(InterlockPlugin):
    def __init__(self, agent: Agent, points: Points, database_url: str) -> None:
        super().__init__([_faulty(agent, points, agent.name)], database_url=database_url)
        self._points = points

    def _journal(self, url: str, pool_size: int) -> Journal:
        return _MortalJournal(url, pool_size, self._points)


def _faulty(agent: Agent, points: Points, root: str) -> Agent:
    twin = copy.copy(agent)
    twin.tools = {
        name: _faulty_tool(tool, agent.name, root, points) for name, tool in agent.tools.items()
    }
    twin.model, twin.stream = _Repeating(agent, points), False
    return twin


def _faulty_tool(tool: Tool[..., Any], agent: str, root: str, points: Points) -> Tool[..., Any]:
    twin = copy.copy(tool)
    twin.body = _faulty_body(tool.body, tool.name, points)
    if tool.undoer:
        twin.undoer = copy.copy(tool.undoer)
        twin.undoer.body = _faulty_body(tool.undoer.body, undo_name(root, agent, tool.name), points)
    if isinstance(twin, SubAgentTool):
        twin.agent = _faulty(twin.agent, points, root)
    return twin


def _faulty_body(hook: Hook, name: str, points: Points) -> Hook:
    @wraps(hook.function)  # an undo's return type is read from it
    async def body(**values: Any) -> Any:
        result = await hook(values, _NO_TIMEOUT)
        if points.fires(f"the acknowledgement of {name} is lost"):
            raise ConnectionResetError("injected by the fault sweep")
        early = points.deliver_early if isinstance(result, Pending) else None
        if early and points.fires(f"the result of {name} comes before the tool has returned"):
            await early(name, str(result.reference))
        return result

    return replace(hook, function=body)


class _Repeating(WrapperModel):
    """Gives one reply twice, and hides that from the model behind it."""

    def __init__(self, agent: Agent, points: Points) -> None:
        super().__init__(resolve(agent, agent.model))
        self._writes = {name for name, t in agent.tools.items() if t.policy.effect != "read"}
        self._points = points
        self._repeated_at: int | None = None

    async def request(
        self, messages: list[ModelMessage], *args: Any, **kwargs: Any
    ) -> ModelResponse:
        last = messages[-2] if len(messages) > 1 else None
        if (at := self._repeated_at) is not None:
            messages = messages[:at] + messages[at + 2 :]
        elif isinstance(last, ModelResponse):
            writes = [call.tool_name for call in last.tool_calls if call.tool_name in self._writes]
            if writes and self._points.fires(f"the model asks for {', '.join(writes)} again"):
                self._repeated_at = len(messages)
                return replace(last)
        return await super().request(messages, *args, **kwargs)


class _MortalJournal(Journal):
    """A death is an activity that never again gets a word to the journal, nor a result out."""

    def __init__(self, url: str, pool_size: int, points: Points) -> None:
        super().__init__(url, pool_size)
        self._points = points
        self._dead: bytes | None = None

    async def update(
        self,
        run_id: str,
        work: Callable[[RunTransaction], T],
        retry_for: float = 0,
        looking: bool = False,
    ) -> T:
        if not activity.in_activity():
            return await super().update(run_id, work, retry_for, looking)
        task, saved = activity.info().task_token, ""

        def die_if(fires: bool) -> None:
            if fires:
                self._dead = task
            if self._dead == task:
                raise RetryActivity("WorkerDied", "Injected by the fault sweep.", 0.001)

        def watched(run: RunTransaction) -> T:
            nonlocal saved
            value = work(run)
            if run.events:
                first = run.events[0]
                saved = " of ".join(filter(None, (first["event_type"], first["tool_name"])))
                if first["event_type"] in _NEWS:
                    die_if(self._points.fires(f"the worker dies before saving {saved}"))
            return value

        die_if(False)
        value = await super().update(run_id, watched, retry_for, looking)
        die_if(bool(saved) and self._points.fires(f"the worker dies after saving {saved}"))
        return value
