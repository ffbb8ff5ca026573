"""The airline agent and its gateway: a tool for each that the recordings call, over HTTP."""

import os
from collections.abc import Callable, Collection, Sequence
from inspect import Parameter, Signature
from typing import Any

import httpx2
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from recording import WRITES, Call, Conversation
from signatures import parameters

from interlock import (
    Agent,
    Gateway,
    Limits,
    Retry,
    Tool,
    ToolContext,
    ToolError,
    check_response,
    tool,
)

# More than the default of 5, because a worker's death costs an attempt of every call that it held.
RETRY = Retry(max_attempts=8)
NOWHERE = "http://unused.invalid"  # a backtest calls neither the model nor a tool

ConversationId = Callable[[ToolContext], str]


def build_agent(
    conversations: Sequence[Conversation],
    model_url: str = NOWHERE,
    backend_url: str = NOWHERE,
    grounded: Collection[str] = (),
) -> Agent:
    """`grounded` names the arguments of writes that the model may not make up."""
    policies = {each.id: each.policy for each in conversations}
    calls = [call for each in conversations for call in each.calls]

    def instructions(ctx: ToolContext) -> str:
        # Conversations can begin alike, so the last line tells the endpoint which one this is.
        return f"{policies[ctx.workflow_id]}\n\nConversation: {ctx.workflow_id}"

    return Agent(
        "airline",
        model=OpenAIChatModel("gpt-4o", provider=OpenAIProvider(model_url, api_key="unused")),
        instructions=instructions,
        tools=_tools(conversations, grounded, lambda ctx: ctx.workflow_id),
        conversational=True,
        retry=RETRY,
        # Raised to fit the recordings, which were made without such limits.
        limits=Limits(
            max_steps=max([Limits.max_steps, *(len(each.replies) for each in conversations)]),
            max_result_chars=max([Limits.max_result_chars, *(len(call.result) for call in calls)]),
        ),
        deps=lambda: _http(backend_url),
    )


def build_gateway(
    conversations: Sequence[Conversation], backend_url: str, grounded: Collection[str] = ()
) -> Gateway:
    """The same tools, for a caller whose principal has the conversation's id."""
    tools = _tools(conversations, grounded, lambda ctx: ctx.principal.id)
    return Gateway("airline", tools=tools, deps=lambda: _http(backend_url))


def _http(backend_url: str) -> httpx2.AsyncClient:
    headers = {"Worker": str(os.getpid())}
    return httpx2.AsyncClient(base_url=backend_url, headers=headers, timeout=None)


def _tools(
    conversations: Sequence[Conversation], grounded: Collection[str], id_of: ConversationId
) -> list[Tool[..., str]]:
    by_tool: dict[str, list[Call]] = {}
    for call in (call for each in conversations for call in each.calls):
        if call.arguments is not None:
            by_tool.setdefault(call.tool, []).append(call)
    return [_tool(name, recorded, grounded, id_of) for name, recorded in by_tool.items()]


def _tool(
    name: str, recorded: Sequence[Call], grounded: Collection[str], id_of: ConversationId
) -> Tool[..., str]:
    async def body(ctx: ToolContext, **arguments: Any) -> str:
        response = await ctx.deps.post(
            f"/{id_of(ctx)}/{name}",
            json=arguments,
            headers={"Idempotency-Key": ctx.idempotency_key},
        )
        if response.status_code == 422:
            raise ToolError(response.json())
        check_response(response)
        return response.json()

    # What `@tool` reads from a function that is written out.
    typed = parameters(recorded, grounded if name in WRITES else ())
    body.__signature__ = Signature([Parameter("ctx", Parameter.KEYWORD_ONLY), *typed])
    body.__annotations__ = {each.name: each.annotation for each in typed} | {"return": str}
    if name not in WRITES:
        return tool(body, name=name, effect="read", retry=RETRY, timeout=10)

    write = tool(body, name=name, effect="idempotent", retry=RETRY, timeout=10, resend_after=1)

    # A rejection that follows a 504 or a worker's death does not prove that the earlier attempt
    # failed too. Without this hook and `resend_after`, such a run parks as `outcome_unknown`.
    @write.reconcile
    async def look_up(ctx: ToolContext) -> str | None:
        response = await ctx.deps.get(f"/{id_of(ctx)}/{ctx.idempotency_key}")
        check_response(response)
        return response.json()

    return write
