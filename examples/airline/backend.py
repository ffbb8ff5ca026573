"""The airline's HTTP back end: recorded results, idempotency keys and its own count of writes.

POST /CONVERSATION/TOOL   calls a tool: 200 with its result, or 422 with its error
GET  /CONVERSATION/KEY    the result of the write that was applied under that key, or null
"""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from email.message import Message
from typing import Any
from urllib.parse import unquote

from faults import Faults, Site
from recording import WRITES, Call, Conversation
from server import Refusal, Response, Server, error


class Backend(Server):
    def __init__(
        self, conversations: Sequence[Conversation], faults: Faults, kill: Callable[[int], bool]
    ) -> None:
        super().__init__()
        self._conversations = {each.id: each for each in conversations}
        self._faults = faults
        self._kill = kill
        self._lock = threading.Lock()
        self._steps: dict[str, int] = {}
        self._keys: dict[tuple[str, str], tuple[Site, Call]] = {}
        self._stored: dict[tuple[str, str], str] = {}
        # By recorded call and not by key, so that a second key cannot hide a second write.
        self._applied = Counter[Site]()
        # Each conversation's writes in their order, by reply, slot and tool.
        self.log: dict[str, list[tuple[int, int, str]]] = {id: [] for id in self._conversations}

    @property
    def writes(self) -> int:
        return self._applied.total()

    @property
    def applied(self) -> set[Site]:
        return set(self._applied)

    @property
    def duplicate_writes(self) -> int:
        return self.writes - len(self._applied)

    def advance(self, id: str, step: int) -> None:
        """Note the model's latest reply: the same call can have another result later on."""
        with self._lock:
            self._steps[id] = max(step, self._steps.get(id, 0))

    def respond(self, method: str, path: str, headers: Message, body: Any) -> Response:
        _, id, name = unquote(path).split("/")
        if method == "GET":
            return 200, self._stored.get((id, name))
        key = headers.get("Idempotency-Key")
        with self._lock:
            site, call = self._keys.get((id, key)) or self._find(id, name, body)
            if not _fits(call, name, body):
                raise Refusal(f"{id}: an idempotency key came again with another call")
            if key:
                self._keys[id, key] = site, call
            fault = self._faults.take(site)
            if fault in ("backend_504", "backend_429"):
                self._faults.count(fault)
                return error(int(fault.removeprefix("backend_")), "An injected fault.")
            if call.succeeded and name in WRITES and (id, key) not in self._stored:
                self._applied[site] += 1
                self.log[id].append((*site[1:], name))
                if key:
                    self._stored[id, key] = call.result
        if fault is None:
            return 200 if call.succeeded else 422, call.result
        # At the worst moment: the write is applied, and only this server knows.
        if fault == "lost_acknowledgements" or self._kill(int(headers["Worker"])):
            self._faults.count(fault)
        return None

    def _find(self, id: str, tool: str, arguments: dict[str, Any]) -> tuple[Site, Call]:
        """The latest recorded call that this request could be, among those proposed so far."""
        replies = self._conversations[id].replies
        taken = {site for site, _ in self._keys.values()}
        for step in range(self._steps.get(id, -1), -1, -1):
            found = [
                ((id, step, slot), call)
                for slot, call in enumerate(replies[step].calls)
                if _fits(call, tool, arguments)
            ]
            if found:  # one reply may hold the same call twice
                return min(found, key=lambda f: (not _exact(f[1], arguments), f[0] in taken))
        raise Refusal(f"{id}: the model has not proposed this call of {tool}")


def _fits(call: Call, tool: str, arguments: dict[str, Any]) -> bool:
    # A failed call may have a wrong type, such as "2" for 2, which the runtime respells.
    callable_ = call.tool == tool and call.arguments is not None
    return callable_ and (_exact(call, arguments) or not call.succeeded)


def _exact(call: Call, arguments: dict[str, Any]) -> bool:
    recorded = call.arguments or {}  # an argument that was left out arrives as null
    return all(recorded.get(name) == arguments.get(name) for name in {*recorded, *arguments})
