"""What one attempt needs to act for its run's user: their credentials, and their own servers."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from interlock.agents import hooks
from interlock.agents.agent import Agent
from interlock.agents.customization import customized
from interlock.agents.failures import attempt_errors
from interlock.agents.tools.context import ToolContext
from interlock.agents.tools.sources import Listed
from interlock.agents.tools.tool import Tool
from interlock.contracts.machine import Reason
from interlock.core.attempts import NO_EFFECT, OUTAGE, AttemptError, AttemptStatus
from interlock.core.interruptions import Park
from interlock.core.policy import seconds
from interlock.masking import credentials
from interlock.masking.redaction import secrets_among


@dataclass(frozen=True, repr=False)
class Access:
    credentials: Any = None
    servers: Mapping[Any, Any] = field(default_factory=dict)
    failure: AttemptError | None = None  # of the credentials function, so the tool is not called

    def given_to(self, ctx: ToolContext) -> ToolContext:
        return replace(ctx, credentials=self.credentials, _servers=self.servers)

    def hidden(self) -> AbstractContextManager[None]:
        headers = [secrets_among(server.settings) for server in self.servers.values()]
        return credentials.hidden([self.credentials, *headers])


async def obtain(agent: Agent, tool: Tool[..., Any], ctx: ToolContext) -> Access:
    """Raises Park for a function that is broken."""
    given = None
    if agent.credentials:
        values = {"ctx": ctx, "tool": tool.name}
        try:
            given = await agent.credentials(values, seconds(agent.limits.hook_timeout))
        except Exception as error:
            return Access(failure=_failure(error))
    if not isinstance(tool, Listed):
        return Access(given)
    chosen = (await customized(agent, ctx.principal)).choice.servers.get(tool.source)
    if chosen is None:
        return Access(given)
    server = await hooks.call(tool.source.in_its_place, tool.policy.timeout, chosen)
    with suppress(Exception):  # if it is down, the attempt will find that out
        await hooks.call(server.list, tool.policy.timeout)
    return Access(given, {tool.source: server})


def _failure(error: Exception) -> AttemptError:
    failure = attempt_errors.from_tool(error)
    if failure.ending in OUTAGE:
        about = attempt_errors.describe(error)  # it is no thread of the tool's that still runs
        return AttemptError(AttemptStatus.UNAVAILABLE, about, failure.retry_after)
    if failure.ending in NO_EFFECT:
        return failure
    detail = "The agent's credentials function failed. Fix it, then retry the run."
    raise Park(Reason.HOOK_FAILED, detail, error=failure.error) from None
