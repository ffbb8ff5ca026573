import asyncio
import socket
import uuid
from contextlib import asynccontextmanager
from typing import Annotated

import httpx2
import pytest
import uvicorn
from fastapi import Cookie, FastAPI

from interlock import chat
from tests.support.world import until


def customer(customer: Annotated[str, Cookie()] = "", scope: Annotated[str, Cookie()] = "pay"):
    return {"id": customer, "tenant": "acme", "scopes": [scope]}


@pytest.fixture
def site(world):
    """`async with site() as http:` serves the agent `chat` at `http.base_url`."""

    @asynccontextmanager
    async def serving(**options):
        app = FastAPI()
        router = chat.router(world.client, "chat", principal=customer, **options)
        app.include_router(router, prefix="/api/chat")
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        with socket.create_server(("127.0.0.1", 0)) as listening:
            task = asyncio.create_task(server.serve([listening]))
            await until(lambda: server.started)
            url = f"http://127.0.0.1:{listening.getsockname()[1]}"
            try:
                async with httpx2.AsyncClient(base_url=url, timeout=45, trust_env=False) as http:
                    yield http
            finally:
                server.should_exit = True
                await task

    return serving


@pytest.fixture
def user():
    """A name that no other test has, since a chat's run is named after its user."""
    return f"ann-{uuid.uuid4().hex}"
