"""What every request passes before it reaches a route."""

import asyncio
import ipaddress
import json
import math
import re
from functools import partial

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from interlock.console.problems import Revoked, log, respond
from interlock.console.tokens import Access, Caller, find
from interlock.errors import InterlockError
from interlock.text import MAX_DEPTH, too_deep

OPENAPI = "/api/openapi.json"
GUARDED = ("/api/", "/mcp/")
MAX_BODY_BYTES = 1 << 20
BODY_TIMEOUT = 30
_UPLOAD = ("PUT", "/api/attachments")  # which no HTML form can send; its route reads the body

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Gate:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, api = Request(scope, receive), scope["path"].startswith(GUARDED)
        unread: list[Message] = []
        answered = False

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        async def send_guarded(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                caching = {"Cache-Control": "no-store" if api else "no-cache"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        try:
            if isinstance(self._access, Caller):
                _check_host(request)
            if api and scope["path"] != OPENAPI:
                _check_site(request)
                request.state.caller = self._caller(request)
                request.state.caller_now = partial(self._caller, request)  # for a stream
                if (request.method, scope["path"]) != _UPLOAD:
                    unread.append({"type": "http.request", "body": await read_json(request)})
            await self._app(scope, receive_again, send_guarded)
        except ClientDisconnect:
            pass
        except Exception as error:
            if not isinstance(error, HTTPException):
                log.exception("%s %r failed", request.method, scope["path"])
            if not answered:
                await respond(error, scope)(scope, receive, send_guarded)

    def _caller(self, request: Request) -> Caller:
        if isinstance(self._access, Caller):
            return self._access
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        try:
            token = find(self._access, secret.strip()) if scheme.lower() == "bearer" else None
        except InterlockError as error:
            log.error("%s", error)
            raise HTTPException(
                503, "The server cannot read its tokens. Its log says why."
            ) from None
        if token and token.revoked is not None:
            raise Revoked(token.revoked)
        if token:
            return token
        cause = "The token is not known." if secret else "The request has no token."
        raise HTTPException(
            401,
            f"{cause} Send one of the server's as `Authorization: Bearer TOKEN`.",
            {"WWW-Authenticate": "Bearer"},
        )


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _check_host(request: Request) -> None:
    # A site can point its own name at 127.0.0.1, and is then of the same origin to a browser.
    host = re.sub(r":[0-9]*$", "", request.headers.get("host", ""))
    if not is_loopback(host.removeprefix("[").removesuffix("]")):
        raise HTTPException(
            421,
            "Without tokens this server answers only to localhost and loopback addresses. "
            "Use one of those, or start it with --tokens.",
        )


def _check_site(request: Request) -> None:
    # Browsers send Sec-Fetch-Site to loopback and HTTPS, and Origin with every POST.
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site:
        own = site in ("same-origin", "none")
    else:
        own = origin is None or origin.partition("://")[2] == request.headers.get("host")
    if not own:
        raise HTTPException(403, "Pages of other sites may not call this API. Call from a server.")


async def read_bytes(request: Request, limit: int) -> bytes:
    too_large = HTTPException(413, f"The body is over {limit} bytes. Send less.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_TIMEOUT):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
    except TimeoutError:
        raise HTTPException(408, f"The body took over {BODY_TIMEOUT} s. Send it again.") from None
    return bytes(body)


async def read_json(request: Request, limit: int = MAX_BODY_BYTES) -> bytes:
    body = await read_bytes(request, limit)
    # An HTML form always names a type, and cannot name this one.
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if (body or kind) and kind != "application/json":
        raise HTTPException(415, "Send JSON, with `Content-Type: application/json`.")
    if body:
        _check_json(body)
    return body


def _check_json(body: bytes) -> None:
    try:
        deep = too_deep(json.loads(body, parse_float=_finite, parse_constant=_finite))
    except RecursionError:
        deep = True
    except ValueError as error:
        cause = str(error).partition(";")[0]
        raise HTTPException(400, f"The body is not valid JSON: {cause}.") from None
    if deep:
        raise HTTPException(413, f"The body is nested over {MAX_DEPTH} levels deep. Flatten it.")


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:30]} is not a finite number")
    return number
