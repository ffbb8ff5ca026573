"""What both protocols share: reading a request, and keeping a stream of events open."""

import asyncio
import base64
import json
from collections.abc import AsyncGenerator, Callable
from typing import TypeVar

from fastapi import Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ValidationError

from interlock.console.gate import read_json
from interlock.console.problems import describe
from interlock.contracts.attachments import Attachment
from interlock.errors import IdInUse, InterlockError, Invalid, RunFailed
from interlock.text import in_words, problems

M = TypeVar("M", bound=BaseModel)

MAX_BODY_BYTES = 30 << 20  # the largest attachment in Base64, and the history
KEEP_ALIVE = 15  # seconds

_UNAVAILABLE = "The chat is not available just now. It is safe to send the same request again."
FAILED = "This chat has ended. Start a new one."
NO_EFFECT = {
    "refused": "The call was refused, and changed nothing.",
    "declined": "The call was declined, and changed nothing.",
    "simulated": "This is a dry run, so the call was not sent.",
    "withdrawn": "The call was withdrawn, and changed nothing.",
}


async def body(request: Request, shape: type[M]) -> M:
    return parsed(json.loads(await read_json(request, MAX_BODY_BYTES) or "null"), shape)


def parsed(given: object, shape: type[M]) -> M:
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        raise Invalid(f"Correct the request. {in_words(problems(error))}.") from None


def file(encoded: str, media_type: str, name: str) -> Attachment:
    try:
        return Attachment(base64.b64decode(encoded, validate=True), media_type, name)
    except ValueError:
        raise Invalid("Send a file's own data in Base64. A link is not fetched.") from None


def problem(error: InterlockError) -> tuple[int, str]:
    """A status, and words for the user."""
    if isinstance(error, IdInUse):
        return 409, "Another message has that id. Use a new id."
    if isinstance(error, RunFailed):  # a worker has refused the first message
        error = Invalid(error.message) if error.type == "InvalidInput" else error
    status, described = describe(error)
    return status, _UNAVAILABLE if status == 503 else described.message


def stream(
    events: AsyncGenerator[str], on_error: Callable[[str], str], **headers: str
) -> StreamingResponse:
    headers |= {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(_kept_open(events, on_error), 200, headers, "text/event-stream")


async def _kept_open(
    events: AsyncGenerator[str], on_error: Callable[[str], str]
) -> AsyncGenerator[str]:
    """In tasks of its own, because Starlette would cancel a transaction's rollback too."""
    while True:
        coming = asyncio.ensure_future(anext(events, None))
        try:
            while not (await asyncio.wait([coming], timeout=KEEP_ALIVE))[0]:
                yield ": waiting\n\n"
        finally:
            coming.cancel()
        try:
            if (event := coming.result()) is None:
                return
        except InterlockError as error:
            yield on_error(problem(error)[1])
            return
        yield event
