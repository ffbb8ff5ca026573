"""`Gateway`: tools and their rules, for an agent whose loop runs elsewhere."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from interlock.agents.agent import Agent
from interlock.agents.tools.tool import Tool
from interlock.contracts.gateway import MAX_OPEN_CALLS, GatewayTool
from interlock.contracts.machine import RunConfig
from interlock.contracts.payloads import READ_TOOL
from interlock.core.policy import Limits, check_count
from interlock.errors import DefinitionError

_UNLIMITED = 10**9


class Gateway(Agent):
    """Tools that an outside agent calls, with the guardrails and the record that an `Agent` has.

    An app serves it as it serves an agent. Each call is a run with no model.

    Args:
        name: The name by which it is called. It is 1 to 64 letters, digits, `_` or `-`.
        tools: The tools that it offers, of any kind that an `Agent` takes.
        limits: The limits of each call. `max_repairs` is how many times in a row a session's calls
            of one tool may be refused before operators are alerted. The limits on steps, stalls,
            results and context do not apply.
        max_open_calls: How many calls of one principal may be unfinished. Any more are refused.
        deps: A function that each worker calls once. Tools and hooks get its result as `ctx.deps`.
        release: Your name for this deploy, which the journal records with each verdict.
        credentials: A function that returns the caller's credentials, as for an `Agent`.
    """

    _kind = "Gateway"

    def __init__(
        self,
        name: str,
        *,
        tools: Sequence[Tool[..., Any]],
        limits: Limits | None = None,
        max_open_calls: int = MAX_OPEN_CALLS,
        deps: Callable[[], Any] | None = None,
        release: str | None = None,
        credentials: Callable[..., Any] | None = None,
    ) -> None:
        super().__init__(
            name,
            model="",
            tools=tools,
            input_type=None,
            limits=limits,
            deps=deps,
            release=release,
            credentials=credentials,
        )
        if not self.tools:
            raise DefinitionError(f"Gateway `{name}` has no tools. Give it some: tools=[refund].")
        check_count("max_open_calls", max_open_calls)
        self.max_open_calls = max_open_calls
        del self.tools[READ_TOOL]  # its callers get whole results

    def verify(self, function: Any) -> NoReturn:
        raise DefinitionError(
            f"Gateway `{self.name}` never sees its caller's answer, so it cannot check it. To "
            "check a result, use @TOOL.verify."
        )

    def as_tool(self, *arguments: Any, **options: Any) -> NoReturn:
        raise DefinitionError(
            f"Gateway `{self.name}` has no model, so it cannot be a sub-agent. Give its tools to "
            "the agent."
        )

    @property
    def models(self) -> tuple[()]:
        return ()

    @property
    def config(self) -> RunConfig:
        # A call is one step. Its session counts the refusals, so its own run never parks for them.
        own = {"gateway": True, "max_steps": 2, "max_repairs": _UNLIMITED, "max_stalls": 0}
        return super().config.model_copy(update=own | {"max_refusals": self.limits.max_repairs})

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"max_open_calls": self.max_open_calls}

    @property
    def offered(self) -> list[GatewayTool]:
        return [
            GatewayTool(
                name=tool.name,
                description=tool.description or "",
                parameters=tool.schema,
                effect=tool.policy.effect,
                repeatable=tool.repeatable,
                once_per=list(tool.once_per),
                scopes=sorted(tool.scopes),
            )
            for tool in self.tools.values()
        ]
