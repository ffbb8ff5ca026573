"""Every error of the API, in one shape."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import Scope

from interlock.errors import IdInUse, InterlockError, Invalid, NotFound, Refused
from interlock.text import clean, clip, in_words, problems

log = logging.getLogger("interlock")

_CODES = {
    400: "malformed",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "wrong_method",
    408: "too_slow",
    409: "refused",
    413: "too_large",
    415: "not_json",
    421: "wrong_host",
    422: "invalid",
    429: "too_many_streams",
    500: "internal",
    501: "not_installed",
    503: "unavailable",
}


class FieldProblem(BaseModel):
    field: str
    problem: str


class Problem(BaseModel):
    """`message` names the cause and the fix."""

    error: str
    message: str
    fields: list[FieldProblem] = []


class Contradicted(InterlockError):
    """A delivery contradicts a settled outcome. Unlike a refusal, it was recorded."""


class RequestIdInUse(InterlockError):
    """Its message names the id, which unlike a run's is the caller's own."""


class Revoked(HTTPException):
    def __init__(self, why: str) -> None:
        super().__init__(401, f"This token was revoked. {why}", {"WWW-Authenticate": "Bearer"})


def describe(error: Exception) -> tuple[int, Problem]:
    fields = []
    match error:
        case HTTPException(status_code=status, detail=message):
            if message == HTTPStatus(status).phrase:
                message += ". The routes are described at /api/openapi.json."
        case RequestValidationError():
            fields = problems(error)
            status, message = 422, f"Correct the request. {in_words(fields)}."
        case Invalid():
            status, message = 422, error.without_hint
        case NotFound():
            status, message = 404, error.without_hint
        case IdInUse():
            status, message = (
                409,
                "That Idempotency-Key was used for another request. Use a new one.",
            )
        case RequestIdInUse():
            return 409, Problem(error="id_in_use", message=clean(str(error)))
        case Contradicted():
            return 409, Problem(error="conflict", message=clean(str(error)))
        case Refused():
            status, message = 409, error.without_hint
        case InterlockError():
            # Its words name hosts and settings, which are not a caller's business.
            log.warning("%s", error)
            status = 503
            message = (
                "Postgres or Temporal is not available: the server's log says which. The request "
                "may or may not have been carried out. Try again, with the same Idempotency-Key "
                "if it had one."
            )
        case _:
            status, message = 500, "This is a fault in Interlock. The server's log has the details."
    code = "revoked" if isinstance(error, Revoked) else _CODES.get(status, "malformed")
    return status, Problem(error=code, message=clean(clip(message, 4000)), fields=clean(fields))


def respond(error: Exception, scope: Scope) -> JSONResponse:
    status, problem = describe(error)
    headers: Mapping[str, str] | None = None
    if status in (429, 503):
        headers = {"Retry-After": "2"}
    elif isinstance(error, HTTPException):
        headers = error.headers
    body = problem.model_dump()
    if scope["path"].startswith("/mcp"):  # an MCP client shows the words of no other shape
        body = {"jsonrpc": "2.0", "id": None, "error": {"code": -32000, "message": problem.message}}
    return JSONResponse(body, status, headers)
