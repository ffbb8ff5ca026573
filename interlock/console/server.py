"""Serving the app on the running event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext

import uvicorn

from interlock.client import Client
from interlock.console.app import create_app
from interlock.console.fleet import TemporalUi
from interlock.console.gate import is_loopback
from interlock.console.tokens import Access, Caller
from interlock.errors import InterlockError

_DRAIN = 10  # seconds for the requests in flight


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()  # they belong to the process, which may run a worker too


def listen(host: str, port: int, access: Access) -> socket.socket:
    if isinstance(access, Caller) and not is_loopback(host):
        raise InterlockError(
            f"Without tokens, anyone who reaches {host!r} could start runs and approve calls. "
            "Give --tokens FILE, or leave --host out."
        )
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InterlockError(
            f"Cannot listen on {host} port {port}: {error.strerror}. Give another --host or --port."
        ) from None
    # Connections inherit it. Without it, a body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@asynccontextmanager
async def serving(
    listener: socket.socket,
    client: Client,
    access: Access,
    temporal_ui: TemporalUi | None = None,
) -> AsyncIterator[str]:
    """Serve until the block ends, and yield the URL."""
    app = create_app(client, access, temporal_ui)
    server = _Server(
        uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=_DRAIN,
        )
    )
    host, port = listener.getsockname()[:2]
    running = asyncio.create_task(server.serve([listener]))
    try:
        yield f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    finally:
        app.state.streams.closing = server.should_exit = True
        await running
