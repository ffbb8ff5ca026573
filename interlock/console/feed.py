"""The feed, as server-sent events."""

import time
from collections import Counter
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Request, Response
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from interlock.client import Chunk, Update
from interlock.console.asking import Filter, RunId, Viewer
from interlock.console.problems import describe
from interlock.console.tokens import Caller
from interlock.errors import InterlockError

MAX_STREAMS = 100
MAX_STREAMS_OF_A_CALLER = 25
_KEEP_ALIVE = 15

Polls = AsyncGenerator[tuple[Sequence[Update | Chunk], str]]
Resume = Annotated[
    str | None,
    Header(alias="Last-Event-ID", description="A cursor, which is used in place of `cursor`."),
]
Cursor = Annotated[str | None, Query(description="Resume after the update that had this cursor.")]

_STREAM: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "Server-sent events. Each unnamed one has an update or a chunk as its data.",
        "content": {"text/event-stream": {"schema": {"type": "string"}}},
    }
}

router = APIRouter(tags=["feed"], default_response_class=Response)


class Streams:
    """The open streams of one server."""

    closing = False

    def __init__(self) -> None:
        self._open: Counter[tuple[str | None, str]] = Counter()

    @contextmanager
    def place(self, caller: Caller) -> Iterator[None]:
        who = caller.tenant, caller.name
        if self._open.total() >= MAX_STREAMS or self._open[who] >= MAX_STREAMS_OF_A_CALLER:
            raise HTTPException(
                429,
                f"A caller may have {MAX_STREAMS_OF_A_CALLER} streams open, and all together "
                f"{MAX_STREAMS}. Close one, or try again later.",
            )
        self._open[who] += 1
        try:
            yield
        finally:
            self._open[who] -= 1


class _Stream(Response):
    """Stops between two polls. Starlette's own would be cancelled inside a transaction."""

    def __init__(self, caller: Caller, polls: Polls) -> None:
        super().__init__()
        self._caller = caller
        self._polls = polls

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        streams: Streams = request.app.state.streams
        headers = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]
        with streams.place(self._caller):
            async with aclosing(self._polls), aclosing(_frames(self._polls)) as frames:
                text: str | None = await anext(frames)  # a bad cursor still gets its status
                await send({"type": "http.response.start", "status": 200, "headers": headers})
                while text is not None and not (streams.closing or await request.is_disconnected()):
                    if text:
                        body = text.encode()
                        await send({"type": "http.response.body", "body": body, "more_body": True})
                    try:
                        text = await anext(frames, None)
                        if text and request.state.caller_now() != self._caller:
                            raise HTTPException(401, "The token has changed. Connect again.")
                    except (InterlockError, HTTPException) as error:
                        await frames.aclose()
                        text = f"event: error\ndata: {describe(error)[1].model_dump_json()}\n\n"
        await send({"type": "http.response.body"})


async def _frames(polls: Polls) -> AsyncGenerator[str]:
    due = 0.0
    async for updates, cursor in polls:
        text = "".join(f"id: {x.cursor}\ndata: {x.model_dump_json()}\n\n" for x in updates)
        if time.monotonic() >= due:
            # An id alone keeps proxies awake, and a client that has seen no update can resume.
            text += f"id: {cursor}\n\n"
            due = time.monotonic() + _KEEP_ALIVE
        yield text
    yield "event: end\ndata: {}\n\n"


@router.get("/feed", responses=_STREAM)
async def watch_all(
    asker: Viewer,
    agent: Filter = None,
    tenant: Filter = None,
    cursor: Cursor = None,
    resume: Resume = None,
) -> Response:
    """Stream the events of all runs as they are committed, from now on."""
    tenant = asker.tenant(tenant)
    polls = asker.client._feeds.events(agent=agent, tenant=tenant, cursor=resume or cursor)
    return _Stream(asker.caller, polls)


@router.get("/run/feed", responses=_STREAM)
async def watch_run(
    asker: Viewer, run_id: RunId, cursor: Cursor = None, resume: Resume = None
) -> Response:
    """Stream one run's events, from its start to its end.

    The cursor is an event's `seq`. A server-sent event named `end` comes last.
    """
    await asker.run(run_id)
    return _Stream(asker.caller, asker.client._feeds.events(run_id, cursor=resume or cursor))


@router.get("/run/text", responses=_STREAM)
async def stream_text(
    asker: Viewer, run_id: RunId, cursor: Cursor = None, resume: Resume = None
) -> Response:
    """Stream the model's text as it is written, for an agent with `stream=True`.

    If the run has sensitive values, only its own principal gets the text.
    """
    masked = not asker.caller.is_user_of((await asker.run(run_id)).principal)
    polls = asker.client._feeds.text(run_id, cursor=resume or cursor, masked=masked)
    return _Stream(asker.caller, polls)
