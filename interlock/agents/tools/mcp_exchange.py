"""What passed between us and an MCP server for one request.

The SDK reports a failed HTTP status as if the tool had answered with an error, and discards a
result that it cannot validate. These hooks see both first.
"""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import httpx2


@dataclass
class Exchange:
    response: httpx2.Response | None = None  # to the latest POST
    earlier: httpx2.Response | None = None  # to the one before
    body: bytes = b""  # of a failure
    result: dict[str, Any] | None = None  # of a tool, as it was sent

    @property
    def failure(self) -> httpx2.Response | None:
        if self.response is None or self.response.is_success:
            return None
        # The SDK follows redirects itself, and `check_response` must know of an earlier request.
        self.response.history = [self.earlier] if self.earlier else []
        return self.response

    @property
    def holds_no_message(self) -> bool:
        """Whether the response was no MCP at all, as a proxy's page is not."""
        if self.response is None:
            return False
        kind = self.response.headers.get("content-type", "").lower()
        known = kind.startswith(("application/json", "text/event-stream"))
        return self.response.status_code == 202 or not known


# The SDK sends each request in a copy of its caller's context.
_current = ContextVar[Exchange | None]("interlock.mcp", default=None)


@contextmanager
def observed() -> Iterator[Exchange]:
    token = _current.set(exchange := Exchange())
    try:
        yield exchange
    finally:
        _current.reset(token)


async def on_response(response: httpx2.Response) -> None:
    """An event hook of the HTTP client."""
    if (exchange := _current.get()) and response.request.method == "POST":
        exchange.earlier, exchange.response = exchange.response, response
        if not response.is_success:
            exchange.body = await response.aread()


async def on_message(
    message: Any, send: Callable[[Any], Awaitable[dict[str, Any]]]
) -> dict[str, Any]:
    """A middleware of the MCP client."""
    result = await send(message)
    if message.method == "tools/call" and (exchange := _current.get()):
        exchange.result = result
    if message.method == "tools/list":
        # For either of these in one tool, the SDK would refuse the whole list.
        for tool in result.get("tools", ()):
            tool["inputSchema"] = {"type": "object"} | (tool.get("inputSchema") or {})
            tool.pop("outputSchema", None)
    return result
