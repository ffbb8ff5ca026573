"""MCP servers as a source of tools."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any, Self, cast
from urllib.parse import urlsplit

import httpx2

from interlock.agents.context import ToolContext
from interlock.agents.sources import Complaint, Listing, Source
from interlock.core.errors import DefinitionError, MissingExtra, Unavailable
from interlock.core.policy import Effect

try:
    import mcp_types
    from mcp import Client, MCPError, StdioServerParameters
    from mcp.client.streamable_http import streamable_http_client

    from interlock.agents.json_schema import parser
except ModuleNotFoundError:
    raise MissingExtra("MCPServer", "mcp") from None

KEY = "interlock/idempotency-key"  # in a request's _meta
_MAX_PAGES = 100
_LAST_WORDS = 5  # seconds for a server to shut down


class _Session:
    """One task opens and closes it, as the SDK's cancel scopes demand. Any task may use it."""

    def __init__(self, server: "MCPServer") -> None:
        self.client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self.client.add_done_callback(lambda done: done.cancelled() or done.exception())
        self._users, self._retired, self._over = 0, False, asyncio.Event()
        self.owner = asyncio.create_task(self._own(server))

    async def _own(self, server: "MCPServer") -> None:
        try:
            async with server._connect() as client:
                self.client.set_result(client)
                await self._over.wait()
        except BaseException as error:  # one in closing changes no result
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            if not self.client.done():
                self.client.set_exception(error if isinstance(error, Exception) else TimeoutError())

    @contextmanager
    def used(self) -> Iterator[None]:
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            if self._retired:
                self.retire()

    def retire(self) -> None:
        """Close it once no call is in flight."""
        self._retired = True
        if not self._users:
            self._over.set()
            if not self.client.done():
                self.owner.cancel()


class MCPServer(Source):
    """Made by `MCPServer.stdio` or `MCPServer.http`. Each worker has one session with it."""

    def __init__(
        self, where: StdioServerParameters | str, headers: Mapping[str, str], trusted: bool
    ) -> None:
        self._where, self._headers, self._trusted = where, headers, trusted
        self.settings = headers if isinstance(where, str) else where.env or {}
        self._session: _Session | None = None
        self._owners: set[asyncio.Task[None]] = set()
        self._opened = 0

    @classmethod
    def stdio(
        cls,
        command: str,
        *arguments: str | Path,
        env: Mapping[str, str] | None = None,
        cwd: str | Path | None = None,
        trusted: bool = False,
    ) -> Self:
        """A program that each worker starts. It gets `env`, and none of the worker's secrets."""
        words = [str(each) for each in arguments]
        where = StdioServerParameters(command=command, args=words, env=dict(env or {}), cwd=cwd)
        return cls(where, {}, trusted)

    @classmethod
    def http(
        cls, url: str, *, headers: Mapping[str, str] | None = None, trusted: bool = False
    ) -> Self:
        """A server that speaks streamable HTTP."""
        if urlsplit(url).scheme not in ("http", "https"):
            raise DefinitionError("An MCP server's URL begins with http:// or https://.")
        return cls(url, headers or {}, trusted)

    def __str__(self) -> str:
        # No more than this, because arguments, paths and queries hold tokens.
        where = self._where
        name = urlsplit(where).hostname if isinstance(where, str) else where.command
        return f"the MCP server {name}"

    @asynccontextmanager
    async def opened(self, deps: Any, model: Any) -> AsyncIterator[None]:
        self._opened += 1
        try:
            yield
        finally:
            self._opened -= 1
            if not self._opened and self._owners:
                self._drop(self._session)
                for late in (await asyncio.wait(self._owners, timeout=_LAST_WORDS))[1]:
                    late.cancel()

    async def list(self) -> Mapping[str, Listing]:
        if self._session:
            with suppress(Exception):  # it has died since the last call
                return await self._list(self._session)
        if self._session is None:
            self._session = _Session(self)
            self._owners.add(self._session.owner)
            self._session.owner.add_done_callback(self._owners.discard)
        return await self._list(self._session)

    async def call(self, name: str, arguments: dict[str, Any], ctx: ToolContext) -> Any:
        # Never connects: only a session that has just answered `list` is sent a call.
        session = self._session
        if session is None or not session.client.done() or session.owner.done():
            raise Unavailable(f"Cannot reach {self}.")
        meta: Any = {KEY: ctx.idempotency_key}
        try:
            with session.used():
                result = await session.client.result().call_tool(name, arguments, meta=meta)
        except MCPError as error:
            if error.code not in (mcp_types.CONNECTION_CLOSED, mcp_types.REQUEST_TIMEOUT):
                raise Complaint(error.message) from None
            self._drop(session)
            raise ConnectionError(f"The connection to {self} was lost.") from None
        text = "\n".join(getattr(block, "text", f"[{block.type}]") for block in result.content)
        if result.is_error:
            raise Complaint(text or "The tool failed.")
        return text if result.structured_content is None else result.structured_content

    async def _list(self, session: _Session) -> dict[str, Listing]:
        found: dict[str, Listing] = {}
        cursor = None
        try:
            with session.used():
                client = await asyncio.shield(session.client)
                for _ in range(_MAX_PAGES):
                    page = await client.list_tools(cursor=cursor)
                    found |= {tool.name: self._listing(tool) for tool in page.tools}
                    if not (cursor := page.next_cursor):
                        break
        except BaseException:
            self._drop(session)
            raise
        return found

    def _listing(self, tool: mcp_types.Tool) -> Listing:
        hints, effect = tool.annotations if self._trusted else None, "write"
        if hints and (hints.read_only_hint or hints.idempotent_hint):
            effect = "read" if hints.read_only_hint else "idempotent"
        schema = tool.input_schema
        names = tuple(schema.get("properties", ()))
        return Listing(tool.description or "", schema, names, parser(schema), cast(Effect, effect))

    def _drop(self, session: _Session | None) -> None:
        if session:
            session.retire()
        if self._session is session:
            self._session = None

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[Client]:
        if not isinstance(self._where, str):
            async with Client(self._where, cache=None) as client:
                yield client
            return
        # The tool's own timeout is the only one.
        timeout = httpx2.Timeout(None, connect=10)
        async with (
            httpx2.AsyncClient(headers=self._headers, timeout=timeout) as http,
            Client(streamable_http_client(self._where, http_client=http), cache=None) as client,
        ):
            yield client
