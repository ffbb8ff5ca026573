"""Reading the responses of HTTP clients, without importing them."""

import math
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPResponse
from operator import attrgetter
from typing import Any

from temporalio import activity

from interlock.errors import ToolError, Unavailable

# nginx and AWS's load balancer make these up. The target behind them may have acted.
_FROM_PROXIES = frozenset({444, 460, 463, 464, 494, 495, 496, 497, 499})
# Where httpx and requests, aiohttp, and urllib3 keep the method of a response's request.
_METHODS = ("request.method", "method", "_original_response._method")

# The statuses of the responses that this attempt has checked, and whose requests may have acted.
_acted: ContextVar[list[int] | None] = ContextVar("acted", default=None)
_open_attempts: dict[int, list[int]] = {}


class StatusError(Exception):
    """A response that does not say whether the request had an effect.

    `refusal` is what it would have meant as the answer to the tool's own request.
    """

    def __init__(self, response: Any, refusal: ToolError | Unavailable | None = None) -> None:
        why = ", but an earlier or redirected request may have been applied"
        status = status_of(response) or 0
        if not refusal:
            why = ", a redirect that was not followed: check the URL" if 300 <= status < 400 else ""
        super().__init__(f"HTTP {status}{why}")
        self.response, self.refusal = response, refusal


def check_response(
    response: Any, message: str | None = None, *, unavailable: Collection[int] = ()
) -> None:
    """Raise an error if an HTTP response is a failure, and say what that failure proves.

    By calling it you state that a refusal means that nothing happened. So use it on the first
    request of a tool that could change anything.

    The statuses 401, 403 and 429, and those in `unavailable`, raise `Unavailable`. Other 4xx
    statuses raise `ToolError`, with `message` or the bare status. The exceptions are 408, 409 and
    the statuses of proxies, such as 499. These, and any other status outside 2xx, leave the outcome
    unknown.

    A refusal also leaves the outcome unknown if it came after a redirect, after a retry by the HTTP
    client, or after this function has passed a response to anything but a GET or a HEAD.
    """
    status = status_of(response)
    if status is None:
        raise TypeError(
            "check_response takes a response of httpx, requests, aiohttp, urllib3 or urllib"
        )
    refusal: ToolError | Unavailable
    if status in (401, 403, 429) or status in unavailable:
        refusal = Unavailable(f"HTTP {status}", retry_after=retry_after(response))
    elif 400 <= status < 500 and not is_transient(status):
        refusal = ToolError(message or f"The request was rejected with HTTP {status}.")
    else:
        if _method(response) not in ("GET", "HEAD"):
            _note(status)
        if 200 <= status < 300:
            return
        raise StatusError(response)
    refusal.status = status
    if not (_acted.get() or _follows_another_request(response)):
        vars(refusal)["_checked"] = response
        raise refusal
    _note(status)
    raise StatusError(response, refusal)


@contextmanager
def one_attempt() -> Iterator[list[int]]:
    """Inside it, `check_response` remembers the statuses of requests that may have acted."""
    acted: list[int] = []
    token, _open_attempts[id(acted)] = _acted.set(acted), acted
    try:
        yield acted
    except (ToolError, Unavailable) as refusal:
        if acted and "_checked" in vars(refusal):  # by another task, or in another thread
            raise StatusError(vars(refusal)["_checked"], refusal) from None
        raise
    finally:
        del _open_attempts[id(acted)]
        _acted.reset(token)


def _note(status: int) -> None:
    if (acted := _acted.get()) is not None:
        acted.append(status)
    elif not activity.in_activity():  # a pool's thread, which may work for any attempt
        for each in list(_open_attempts.values()):
            each.append(status)


def _method(response: Any) -> str | None:
    """Of the first request that led to it."""
    if _history(getattr(response, "retries", None)):  # urllib3 was redirected, perhaps from a POST
        return None
    first = next(iter(_history(response)), response)
    for path in _METHODS:
        with suppress(AttributeError, RuntimeError):  # httpx raises the second
            return str(attrgetter(path)(first))
    return None


def _follows_another_request(response: Any) -> bool:
    """Even a 307 counts: some frameworks answer with it by default, after they have acted."""
    if isinstance(response, BaseException):
        frames = traceback.walk_tb(response.__traceback__)
        if any(frame.f_code.co_name == "http_error_302" for frame, _ in frames):
            return True  # urllib keeps no history, and this method handles all its redirects
        response = response_of(response)
    elif isinstance(response, HTTPResponse) and hasattr(response, "url"):
        # From a urllib opener that does not raise. A redirect would have turned a POST into this.
        return getattr(response, "_method", None) == "GET"
    if type(response).__module__.startswith("aiohttp.") and _method(response) in ("PUT", "DELETE"):
        return True  # it sends these again after a dropped connection, and leaves no trace of that
    retries = getattr(getattr(response, "raw", response), "retries", None)  # urllib3's
    earlier = [*_history(response), *_history(retries)]
    return any(status_of(each) != 401 for each in earlier)  # a challenge, as in digest auth


def _history(holder: Any) -> Collection[Any]:
    history = getattr(holder, "history", None)
    return history if isinstance(history, list | tuple) else ()


def response_of(error: BaseException) -> Any:
    """What holds the status and the headers: many errors are their own response."""
    response = getattr(error, "response", None)
    return response if status_of(response) else error


def status_of(response: Any) -> int | None:
    for name in ("status_code", "status", "http_status"):
        status = getattr(response, name, None)
        if isinstance(status, int) and 100 <= status < 600:
            return int(status)
    return None


def is_transient(status: int) -> bool:
    return status in (408, 409, 429) or status >= 500 or status in _FROM_PROXIES


def header(response: Any, name: str) -> str | None:
    """Some SDKs keep the headers in a plain dict, in the server's own spelling."""
    headers = getattr(response, "headers", None)
    pairs = headers.items() if headers is not None and hasattr(headers, "items") else ()
    return next((str(value) for key, value in pairs if str(key).lower() == name), None)


def retry_after(response: Any) -> float | None:
    text = header(response, "retry-after") or ""
    try:
        try:
            wait = float(text)
        except ValueError:
            wait = (parsedate_to_datetime(text) - datetime.now(UTC)).total_seconds()
    except (TypeError, ValueError):
        return None
    return max(wait, 0) if math.isfinite(wait) else None
