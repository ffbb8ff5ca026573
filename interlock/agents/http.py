"""Reading HTTP failures of httpx, requests and the standard library, without importing them."""

import math
from collections.abc import Collection
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from interlock.core.errors import ToolError, Unavailable

_CONNECTION_ERRORS = {
    ("builtins", "ConnectionError"),
    ("builtins", "TimeoutError"),
    ("socket", "gaierror"),
    ("ssl", "SSLEOFError"),
    ("http", "HTTPException"),
    ("urllib", "URLError"),
    ("httpx", "TransportError"),
    ("httpx2", "TransportError"),
    ("requests", "ConnectionError"),
    ("requests", "Timeout"),
    ("requests", "ChunkedEncodingError"),
}


class StatusError(Exception):
    """A response that does not say whether the request had an effect."""

    def __init__(self, response: Any) -> None:
        super().__init__(f"HTTP {status_of(response)}")
        self.response = response


def check_response(
    response: Any, message: str | None = None, *, unavailable: Collection[int] = ()
) -> None:
    """Raise for a failed response, vouching that a refusal means that nothing happened.

    Use it on the first request of a tool that could change anything. 401, 403, 429 and the
    statuses in `unavailable` raise `Unavailable`. Other 4xx but 408 and 409 raise `ToolError`,
    with `message` or the bare status. Any other status outside 2xx leaves the outcome open.
    """
    status = status_of(response)
    if status is None:
        raise TypeError("check_response takes a response of httpx, requests or urllib")
    if status in (401, 403, 429) or status in unavailable:
        raise Unavailable(f"HTTP {status}", retry_after=retry_after(response))
    if 400 <= status < 500 and not is_transient(status):
        raise ToolError(message or f"The request was rejected with HTTP {status}.")
    if not 200 <= status < 300:
        raise StatusError(response)


def response_of(error: BaseException) -> Any:
    """What holds the status and the headers: urllib's errors are their own response."""
    response = getattr(error, "response", None)
    return error if response is None else response


def status_of(response: Any) -> int | None:
    status = getattr(response, "status_code", None) or getattr(response, "status", None)
    return status if isinstance(status, int) and 100 <= status < 600 else None


def is_transient(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500


def is_connection_error(error: BaseException) -> bool:
    names = {(cls.__module__.partition(".")[0], cls.__name__) for cls in type(error).__mro__}
    return bool(names & _CONNECTION_ERRORS)


def retry_after(response: Any) -> float | None:
    try:
        header = response.headers.get("retry-after")
        try:
            wait = float(header)
        except ValueError:
            wait = (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (AttributeError, TypeError, ValueError):
        return None
    return max(wait, 0) if math.isfinite(wait) else None
