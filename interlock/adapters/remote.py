"""`Remote`: a gateway's three operations, over the HTTP API."""

import asyncio
import time
import uuid
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlsplit

import httpx2

from interlock.client.gateways import arguments_text
from interlock.client.given import as_period
from interlock.contracts.gateway import MAX_HTTP_WAIT, Answer, GatewayTool, refused
from interlock.core.policy import Duration
from interlock.errors import IdInUse, Invalid, NotFound, Refused, Unreachable
from interlock.text import dumps

_PATIENCE = 10  # seconds, beyond a call's own wait
_REFUSALS = {404: NotFound, 413: Invalid, 422: Invalid}


class Remote:
    """Calls gateways through `interlock serve`, for an agent that cannot reach the database.

    Its methods are those of `Client`, but the principal is the token's. A request that is lost is
    sent again under the same id.

    Args:
        url: The server's address, such as `http://127.0.0.1:8234`.
        token: A token with the role `start`. The role `call` is enough if you add no messages.
    """

    def __init__(self, url: str, *, token: str | None = None) -> None:
        if not url.startswith(("http://", "https://")):
            raise Invalid("The server's URL must begin with http:// or https://.")
        if urlsplit(url).path.startswith(("/api", "/mcp")):
            raise Invalid("Give the server's address alone, without /api or /mcp.")
        self._server = urlsplit(url).netloc.rpartition("@")[2]
        self._url = f"{url.rstrip('/')}/api/gateways"
        self._headers = {"Content-Type": "application/json"}
        if token is not None:
            self._headers["Authorization"] = f"Bearer {token.strip()}"
        self._tls = httpx2.create_ssl_context()

    async def call(
        self,
        gateway: str,
        tool: str,
        arguments: Mapping[str, Any] | str | None = None,
        *,
        session: str | None = None,
        request_id: str | None = None,
        wait: Duration = 30,
    ) -> Answer:
        """As `Client.call`, but it waits for at most 50 seconds."""
        seconds = min(as_period(wait, "wait").total_seconds(), MAX_HTTP_WAIT)
        try:
            text = arguments_text(arguments)
        except Invalid as unusable:
            return refused("invalid_arguments", str(unusable))
        id = uuid.uuid4().hex if request_id is None else request_id
        body = {"tool": tool, "arguments": text, "session": session, "request_id": id}
        return Answer(**await self._send("POST", gateway, "calls", body, seconds))

    async def tools(self, gateway: str) -> list[GatewayTool]:
        """As `Client.tools`."""
        return [GatewayTool(**each) for each in await self._send("GET", gateway, "tools")]

    async def add_message(
        self, gateway: str, text: str, *, session: str | None = None, id: str | None = None
    ) -> None:
        """As `Client.add_message`."""
        body = {"text": text, "session": session, "id": uuid.uuid4().hex if id is None else id}
        await self._send("POST", gateway, "messages", body)

    async def _send(
        self, method: str, gateway: str, what: str, body: Any = None, wait: float | None = None
    ) -> Any:
        url, due = f"{self._url}/{quote(gateway, safe='')}/{what}", time.monotonic() + (wait or 0)
        # One for each request, so that this object belongs to no event loop.
        async with httpx2.AsyncClient(headers=self._headers, verify=self._tls) as http:
            while True:
                left = max(due - time.monotonic(), 0)
                content = body and dumps(body if wait is None else body | {"wait": left})
                try:
                    got = await http.request(method, url, content=content, timeout=left + _PATIENCE)
                except httpx2.TransportError as error:
                    cause = type(error).__name__
                else:
                    if got.status_code < 500 and got.status_code not in (408, 429):
                        return _read(got)
                    cause = f"HTTP {got.status_code}"
                if time.monotonic() > due + _PATIENCE:
                    raise Unreachable(f"{self._server} did not answer ({cause}). Check the URL.")
                await asyncio.sleep(0.5)


def _read(got: httpx2.Response) -> Any:
    if not got.headers.get("content-type", "").startswith("application/json"):
        raise Unreachable(
            f"The answer (HTTP {got.status_code}) is not from `interlock serve`. Check the URL."
        )
    if got.is_success:
        return got.json()
    problem = got.json()
    kind = IdInUse if problem.get("error") == "id_in_use" else _REFUSALS.get(got.status_code)
    if got.status_code == 403 and got.url.path.endswith("/messages"):
        fix = "To pass on no messages, give an adapter messages=False."
        raise Refused(f"The user's message was not added. {problem.get('message')} {fix}")
    raise (kind or Refused)(problem.get("message", f"HTTP {got.status_code}"))
