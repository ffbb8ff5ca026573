"""The router's routes."""

from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path, Request, Response, params
from fastapi.responses import JSONResponse

from interlock.agents.agent import Agent
from interlock.chat import ag_ui, vercel, wire
from interlock.chat.conversation import Conversation
from interlock.client import ChatMessage, Client
from interlock.client.given import as_principal
from interlock.contracts.conversation import reply_id
from interlock.contracts.payloads import NAME
from interlock.errors import DefinitionError, InterlockError, NotFound

ChatId = Annotated[str, Path(max_length=255)]


def router(
    client: Client | Callable[..., Any],
    agent: Agent | str,
    *,
    principal: Callable[..., Any] | params.Depends,
    results: bool = True,
    sdk_version: vercel.Version = 7,
) -> APIRouter:
    """Return a FastAPI router that speaks the Vercel AI SDK's stream and AG-UI.

    Include it with a prefix, as in `app.include_router(router(...), prefix="/api/chat")`.

    Args:
        client: A `Client`, or a FastAPI dependency that returns one.
        agent: A conversational agent, or its name.
        principal: A FastAPI dependency that authenticates the user, and returns their `Principal`
            or its fields. The principal needs an `id`.
        results: Whether users are sent the results of tools.
        sdk_version: The major version of the npm package `ai` that your page uses, 6 or 7.
    """
    name = _name_of(agent)
    if sdk_version not in (6, 7):
        raise DefinitionError("sdk_version must be 6 or 7: the major version of the package `ai`.")
    user = principal if isinstance(principal, params.Depends) else Depends(principal)
    connected = Depends(client if callable(client) else lambda: client)

    async def chats(
        user: Annotated[Any, user], client: Annotated[Client, connected]
    ) -> Callable[[str], Conversation]:
        try:
            who = as_principal(user)
        except InterlockError as error:  # the app's mistake, so it belongs in the app's log
            raise TypeError(f"Correct the router's `principal` dependency. {error}") from None
        if not who.id.strip():  # or all such users would share their chats
            raise HTTPException(401, "The user is not known. Sign in first.")
        return partial(Conversation, client, name, who, results=results)

    Chats = Annotated[Callable[[str], Conversation], Depends(chats)]
    routes = APIRouter(tags=["chat"], dependencies=[Depends(_as_statuses)])

    @routes.post("")
    async def send(request: Request, chats: Chats) -> Response:
        """Take a message or the answers to confirmations, and stream the reply."""
        given = await wire.body(request, vercel.Request)
        chat, last = chats(given.id), wire.parsed(given.messages[-1], vercel.Message)
        history = await chat.history()
        if last.role == "user":
            await chat.say(last.said, history)
            return vercel.stream(last.id, chat.reply(last.id), sdk_version)
        asked = next(
            (x.id for x in history if x.role == "user" and reply_id(x.id) == last.id), None
        )
        if asked is None:
            raise NotFound("This chat has no such reply. Load it again.")
        await chat.decide(last.decisions, history)
        return vercel.stream(asked, chat.reply(asked), sdk_version, last)

    @routes.get("/{chat_id}/messages")
    async def messages(chat_id: ChatId, chats: Chats) -> Response:
        """Get the chat as the Vercel AI SDK's messages."""
        found = vercel.history(await chats(chat_id).history())
        return JSONResponse(found, headers={"Cache-Control": "no-store"})

    @routes.get("/{chat_id}/stream")
    async def resume(chat_id: ChatId, chats: Chats) -> Response:
        """Stream the latest reply from its beginning."""
        chat = chats(chat_id)
        # Also one that has ended, which it may have done since the page got its messages.
        if (latest := _latest(await chat.history())) is None:
            return Response(status_code=204)
        await chat.rejoin()
        return vercel.stream(latest, chat.reply(latest), sdk_version)

    @routes.post("/{chat_id}/stop", status_code=204)
    async def stop(chat_id: ChatId, chats: Chats) -> None:
        """Interrupt the turn. No write begins after this has answered."""
        await chats(chat_id).stop()

    @routes.post("/ag-ui")
    async def run_ag_ui(request: Request, chats: Chats) -> Response:
        """Run the agent for an AG-UI client. With nothing new, it joins the latest reply."""
        given = await wire.body(request, ag_ui.Request)
        chat, said, decisions = chats(given.thread_id), given.said, given.decisions
        latest = _latest(history := await chat.history())
        if said and await chat.say(said, history):
            latest = said.id
        elif latest:
            await chat.rejoin()
        await chat.decide(decisions, history)  # after the message, which withdraws their calls
        return ag_ui.stream(given, chat, latest)

    return routes


def _name_of(agent: Agent | str) -> str:
    if isinstance(agent, Agent) and not agent.conversational:
        raise DefinitionError(f"Agent `{agent.name}` cannot chat. Give it conversational=True.")
    name = agent.name if isinstance(agent, Agent) else agent
    if not (isinstance(name, str) and NAME.fullmatch(name)):
        raise DefinitionError("The router's agent must be an Agent or the name of one.")
    return name


def _latest(history: list[ChatMessage]) -> str | None:
    return next((each.id for each in reversed(history) if each.role == "user"), None)


async def _as_statuses() -> AsyncIterator[None]:
    try:
        yield
    except InterlockError as error:
        raise HTTPException(*wire.problem(error)) from None
