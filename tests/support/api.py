"""The API and the console on a free loopback port. Import the fixture `api` to use it."""

from contextlib import asynccontextmanager

import httpx2
import pytest

from interlock.console.fleet import TemporalUi
from interlock.console.server import listen, serving
from interlock.console.tokens import Role, TokenFile, add_token, local_caller

# Tokens by name: one for each role, an admin for each of two tenants, and one over all tenants.
GRANTS = {
    **{role.value: {"roles": [role], "tenant": "acme"} for role in Role},
    "acme": {"roles": list(Role), "tenant": "acme", "scopes": ["pay"]},
    "globex": {"roles": list(Role), "tenant": "globex", "scopes": ["pay"]},
    "root": {"roles": list(Role), "all_tenants": True, "scopes": ["pay"]},
}


class Api:
    """`await api.get("acme", "/runs", limit=5)`. The name None sends no token."""

    def __init__(self, url, tokens, http):
        self.url = url
        self.tokens = tokens
        self.http = http

    def headers(self, name):
        return {"Authorization": f"Bearer {self.tokens[name]}"} if name else {}

    async def get(self, name, path, **query):
        return await self.http.get(f"/api{path}", params=query, headers=self.headers(name))

    async def post(self, name, path, body=None, key=None, **query):
        headers = self.headers(name) | ({"Idempotency-Key": key} if key else {})
        return await self.http.post(f"/api{path}", params=query, json=body, headers=headers)

    def stream(self, name, path, resume=None, **query):
        headers = self.headers(name) | ({"Last-Event-ID": resume} if resume else {})
        return self.http.stream("GET", f"/api{path}", params=query, headers=headers)


async def frames(stream):
    """The server-sent events of a response, each as a dict of its fields."""
    rest = ""
    async for text in stream.aiter_text():
        *whole, rest = (rest + text).split("\n\n")
        for frame in whole:
            yield dict(line.split(": ", 1) for line in frame.split("\n"))


@asynccontextmanager
async def served(client, folder=None, temporal_ui=None):
    """With the tokens of GRANTS, kept in `folder`; or without a folder, with none."""
    tokens, access = {}, local_caller(["pay"])
    if folder:
        file = folder / "tokens.toml"
        tokens = {name: add_token(file, name=name, **grant) for name, grant in GRANTS.items()}
        access = TokenFile(file)
    ui = temporal_ui and TemporalUi(url=temporal_ui, namespace="default")
    async with (
        serving(listen("127.0.0.1", 0, access), client, access, ui) as url,
        httpx2.AsyncClient(base_url=url, timeout=45, trust_env=False) as http,
    ):
        yield Api(url, tokens, http)


@pytest.fixture
async def api(world, interlock_stack, tmp_path):
    async with served(world.client, tmp_path, interlock_stack.ui_url) as api:
        yield api
