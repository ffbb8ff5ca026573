"""What the frameworks' adapters share: passing on the user's words, and then the call."""

import hashlib
import uuid
from collections import Counter
from collections.abc import Iterable
from typing import Any, TypedDict

from interlock.adapters.remote import Remote
from interlock.client import Client
from interlock.client.gateways import arguments_text
from interlock.client.given import Who
from interlock.contracts.gateway import Answer, GatewayTool, unanswered
from interlock.core.policy import Duration
from interlock.errors import Invalid, Unreachable

_REMEMBERED = 100_000  # messages


class Options(TypedDict, total=False):
    """What every adapter takes, beside its client and the gateway's name."""

    principal: Who  # on whose behalf calls are made. With a `Remote`, the token says that
    session: str  # the session's name, in place of the framework's thread
    # Whether the user's messages ground values. The default is `True`. Give `False` for an agent
    # whose input another model writes.
    messages: bool
    wait: Duration  # how long a call may wait before the model is told so. The default is 30 s


class Caller:
    def __init__(self, client: Client | Remote, gateway: str, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"There is no option `{min(unknown)}`.")
        if isinstance(client, Remote) and options.get("principal") is not None:
            raise Invalid("Through a server, the principal is the token's. Leave `principal` out.")
        self.client, self._gateway, self._options = client, gateway, options
        self._as: dict[str, Any] = {}
        if not isinstance(client, Remote):
            self._as["principal"] = options.get("principal")
        self._added: set[tuple[str | None, str]] = set()
        self._unanswered: dict[str, str | None] = {}  # request ids, for the model's next try

    async def tools(self) -> list[GatewayTool]:
        return await self.client.tools(self._gateway, **self._as)

    async def call(
        self,
        tool: GatewayTool,
        arguments: Any,
        *,
        call_id: str | None,
        turn: int,
        thread: object,
        said: Iterable[str],
    ) -> Answer:
        """`turn` is how far the thread has come, and `said` all that its user has said."""
        session = self._options.get("session", None if thread is None else str(thread))
        same, said = _digest(session, tool.name, _spelling(arguments)), list(said)
        # A framework that resumes gives a call its old id, but some models use one id for all.
        new_id = _digest(call_id, turn, said[-1:], same) if call_id else uuid.uuid4().hex
        id = None if tool.effect == "read" else self._unanswered.pop(same, None) or new_id
        wait = self._options.get("wait", 30)
        try:
            if self._options.get("messages", True):
                await self._add(said, session)
            return await self.client.call(
                self._gateway,
                tool.name,
                arguments,
                session=session,
                request_id=id,
                wait=wait,
                **self._as,
            )
        except Unreachable:  # a framework would tell its model that the call has failed
            self._unanswered[same] = id
            return unanswered()

    async def _add(self, said: Iterable[str], session: str | None) -> None:
        times = Counter[str]()
        for text in (each for each in said if each.strip()):
            times[text] += 1
            id = _digest(text, times[text])  # the same after a restart, unlike a framework's own
            if session is None or (session, id) not in self._added:
                await self.client.add_message(
                    self._gateway, text, session=session, id=id, **self._as
                )
                if len(self._added) >= _REMEMBERED:
                    self._added.clear()
                self._added.add((session, id))


def _spelling(arguments: Any) -> Any:
    try:
        return arguments_text(arguments)
    except Invalid:  # the gateway tells the model why
        return arguments


def _digest(*parts: Any) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
