"""One user's conversation, whichever protocol their page speaks."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from starlette.exceptions import HTTPException

from interlock.chat import wire
from interlock.client import CallPart, ChatMessage, Client, Frame, RunInfo, TextPart
from interlock.client.given import Who, as_principal
from interlock.client.waiting import admitted
from interlock.contracts import keys
from interlock.contracts.attachments import Attachment
from interlock.contracts.machine import ENDED
from interlock.contracts.payloads import Principal
from interlock.errors import IdInUse, Invalid, NoSuchRun, NotFound, Refused, RunFailed, Unreachable
from interlock.text import clean

_WORKER_PATIENCE = 5  # seconds


class Said(NamedTuple):
    id: str
    text: str
    files: Sequence[Attachment] = ()


class Decision(NamedTuple):
    confirmation: str
    confirmed: bool
    why: str = ""


def run_id(agent: str, principal: Who, chat_id: str) -> str:
    """Return the id of the run that the router keeps a user's conversation in.

    `chat_id` is the id that the front end gives the conversation, or its AG-UI thread.
    """
    return keys.chat_run_id(agent, as_principal(principal), chat_id)


class Conversation:
    def __init__(
        self, client: Client, agent: str, user: Principal, chat_id: str, results: bool
    ) -> None:
        self._client, self._agent, self._user, self._results = client, agent, user, results
        self._id = run_id(agent, user, chat_id)

    async def history(self, patience: float | None = _WORKER_PATIENCE) -> list[ChatMessage]:
        found = await self._client.messages(self._id) if await self._run(patience) else []
        for message in found:
            message.parts = [
                self._shown(x) if isinstance(x, CallPart) else x for x in message.parts
            ]
        return found

    async def reply(self, message_id: str) -> AsyncIterator[Frame]:
        async for frame in self._client.turn(self._id, message_id):
            yield frame.model_copy(update={"call": frame.call and self._shown(frame.call)})

    async def rejoin(self) -> None:
        """A page is often loaded because its user has come back from signing in."""
        await self._client.signed_in(self._id)

    async def say(self, said: Said, history: list[ChatMessage]) -> bool:
        """A new message interrupts the turn before it. Return False if it was known."""
        if known := next((x for x in history if x.role == "user" and x.id == said.id), None):
            if words(known).strip() != clean(said.text).strip():
                raise Refused("A message that was sent cannot be edited. Send a new one.")
            return False
        if not (said.text.strip() or said.files):
            raise Invalid("The message has no text.")
        content: Any = [said.text, *said.files] if said.files else said.text
        if not history:
            with suppress(IdInUse):  # another first message has won
                await self._client.start(
                    self._agent, content, id=self._id, principal=self._user, message_id=said.id
                )
                return True
        await self._check_may_act()
        await self._client.send(self._id, content, id=said.id, interrupt=True)
        return True

    async def decide(self, decisions: Sequence[Decision], history: list[ChatMessage]) -> None:
        """One that this chat does not wait for is dropped, and the reply shows where it stands."""
        approvals = self._client.approvals
        calls = (part for each in history for part in each.parts if isinstance(part, CallPart))
        asked = {call.confirmation.id for call in calls if call.confirmation}
        for id, confirmed, why in (each for each in decisions if each.confirmation in asked):
            with suppress(Refused):  # it came second
                if confirmed:
                    await self._check_may_act()
                    await approvals.confirm(id, principal=self._user)
                else:
                    await approvals.decline(id, principal=self._user, why=why)

    async def stop(self) -> None:
        if await self._run(_WORKER_PATIENCE) is None:
            raise NotFound("There is no such chat, so nothing was stopped. Start a new one.")
        await self._client.interrupt(self._id, by=self._user.id)

    async def _check_may_act(self) -> None:
        run = await self._run(_WORKER_PATIENCE)
        if run is None:
            raise NotFound("There is no such chat. Start a new one.")
        if run.phase in ENDED:
            raise Refused(wire.FAILED)
        # Whoever talks to a run borrows the scopes that it began with.
        if not {*run.principal.scopes} <= {*self._user.scopes}:
            raise HTTPException(403, "You have lost a permission of this chat. Start a new one.")

    async def _run(self, patience: float | None) -> RunInfo | None:
        try:
            async with asyncio.timeout(patience):
                await admitted(self._client._connection, self._id)
        except (NoSuchRun, RunFailed):  # its first message was refused, and may be sent again
            if patience is None:
                raise
            return None
        except TimeoutError:
            raise Unreachable(f"No worker has taken up the run {self._id}.") from None
        run = await self._client.show(self._id)
        own = (run.principal.id, run.principal.tenant) == (self._user.id, self._user.tenant)
        return run if own else None

    def _shown(self, call: CallPart) -> CallPart:
        return call if self._results else call.model_copy(update={"result": None})


def words(message: ChatMessage) -> str:
    return "".join(part.text for part in message.parts if isinstance(part, TextPart))
