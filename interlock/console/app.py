"""The routes and the console's files, behind the gate."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.routing import Match, Mount, Route
from starlette.types import Scope

from interlock.client import Client
from interlock.console import (
    approvals,
    attachments,
    calls,
    dlq,
    effects,
    feed,
    fleet,
    gateways,
    pausing,
    rollouts,
    runs,
    sending,
    stats,
    undo,
)
from interlock.console.fleet import TemporalUi
from interlock.console.gate import GUARDED, MAX_BODY_BYTES, OPENAPI, Gate
from interlock.console.problems import Problem, respond
from interlock.console.tokens import Access
from interlock.errors import InterlockError
from interlock.text import MAX_DEPTH

PARTS = (
    *(fleet, pausing, rollouts, runs, sending, attachments, feed),
    *(approvals, calls, effects, undo, dlq, stats, gateways),
)


class _Console(Mount):
    """Leaves /api to the routes, so that a wrong method there is a 405."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return (Match.NONE, {}) if scope["path"].startswith(GUARDED) else super().matches(scope)


def create_app(client: Client, access: Access, temporal_ui: TemporalUi | None = None) -> FastAPI:
    app = FastAPI(
        title="Interlock",
        version=version("interlock"),
        description=(
            f"A body is JSON of at most {MAX_BODY_BYTES} bytes and {MAX_DEPTH} levels. Each "
            "route's security names the roles of which a token needs one."
        ),
        openapi_url=OPENAPI,
        docs_url=None,  # both pages load their scripts from a CDN
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        responses={
            "4XX": {"model": Problem, "description": "Refused. Nothing changed."},
            503: {"model": Problem, "description": "Postgres or Temporal is not available."},
        },
    )
    app.state.client = client
    app.state.temporal_ui = temporal_ui
    app.state.streams = feed.Streams()
    for part in PARTS:
        app.include_router(part.router, prefix="/api")
    app.router.routes.append(Route("/mcp/{gateway}", gateways.Mcp()))
    files = StaticFiles(directory=Path(__file__).with_name("static"), html=True, check_dir=False)
    app.router.routes.append(_Console("", files))
    for kind in (HTTPException, RequestValidationError, InterlockError):
        app.add_exception_handler(kind, _answer)
    app.add_middleware(Gate, access=access)
    return app


async def _answer(request: Request, error: Exception) -> Response:
    return respond(error, request.scope)
