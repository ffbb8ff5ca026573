"""Every error of the API, in one shape."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from interlock.core.errors import IdInUse, InterlockError, Invalid, NotFound, Refused
from interlock.core.text import clean, clip, in_words, problems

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
            status, message = 422, str(error)
        case NotFound():
            status, message = 404, str(error)
        case IdInUse():
            status, message = (
                409,
                "That Idempotency-Key was used for another request. Use a new one.",
            )
        case Refused():
            status, message = 409, str(error)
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
    code = _CODES.get(status, "malformed")
    return status, Problem(error=code, message=clean(clip(message, 4000)), fields=clean(fields))


def respond(error: Exception) -> JSONResponse:
    status, problem = describe(error)
    headers: Mapping[str, str] | None = None
    if status in (429, 503):
        headers = {"Retry-After": "2"}
    elif isinstance(error, HTTPException):
        headers = error.headers
    return JSONResponse(problem.model_dump(), status, headers)
