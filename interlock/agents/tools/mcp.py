"""MCP servers as a source of tools."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any, NoReturn, Self, cast
from urllib.parse import urlsplit

import httpx2
from pydantic import ValidationError

from interlock.agents.failures import http
from interlock.agents.failures.classification import classify
from interlock.agents.tools import mcp_content, mcp_exchange
from interlock.agents.tools.context import ToolContext
from interlock.agents.tools.mcp_exchange import Exchange
from interlock.agents.tools.schema_parts import extra_names, flattened
from interlock.agents.tools.sources import Complaint, Listing, Source
from interlock.contracts.calls import Effect
from interlock.errors import DefinitionError, MissingExtra, Unavailable

try:
    import mcp_types
    from mcp import Client, MCPError, StdioServerParameters
    from mcp.client.streamable_http import streamable_http_client

    from interlock.agents.tools.json_schema import Arguments
except ModuleNotFoundError:
    raise MissingExtra("MCPServer", "mcp") from None

KEY = "interlock/idempotency-key"  # in a request's _meta
_MAX_PAGES = 100
_MAX_OTHERS = 100  # sessions with the servers of single principals
_SHUTDOWN_WAIT = 5  # seconds for a server to shut down
_MAX_EVENT_BYTES = 100_000_000  # the SDK's 1 MiB would lose results that the journal can hold
_LOST = (mcp_types.CONNECTION_CLOSED, mcp_types.REQUEST_TIMEOUT)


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
    """An MCP server whose tools an agent can use. Each worker has one session with it.

    Make one with `MCPServer.stdio` or `MCPServer.http`. Its tools count as writes unless you give
    them an `effect`. With `trusted=True`, the server's `readOnlyHint` and `idempotentHint` set the
    effect.
    """

    def __init__(
        self, where: StdioServerParameters | str, headers: Mapping[str, str], trusted: bool
    ) -> None:
        self._where, self._headers, self._trusted = where, headers, trusted
        self.settings = headers if isinstance(where, str) else where.env or {}
        self._session: _Session | None = None
        self._owners: set[asyncio.Task[None]] = set()
        self._others: dict[str, MCPServer] = {}  # the least lately used first
        self._opened = 0
        self._refusal: httpx2.Response | None = None  # why the latest listing failed

    @classmethod
    def stdio(
        cls,
        command: str,
        *arguments: str | Path,
        env: Mapping[str, str] | None = None,
        cwd: str | Path | None = None,
        trusted: bool = False,
    ) -> Self:
        """Use a program that each worker starts. It gets `env`, and not the worker's secrets."""
        words = [str(each) for each in arguments]
        where = StdioServerParameters(command=command, args=words, env=dict(env or {}), cwd=cwd)
        return cls(where, {}, trusted)

    @classmethod
    def http(
        cls, url: str, *, headers: Mapping[str, str] | None = None, trusted: bool = False
    ) -> Self:
        """Use a server that speaks streamable HTTP."""
        if urlsplit(url).scheme not in ("http", "https"):
            raise DefinitionError("An MCP server's URL must begin with http:// or https://.")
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
                for server in (self, *self._others.values()):
                    server._drop(server._session)
                for late in (await asyncio.wait(self._owners, timeout=_SHUTDOWN_WAIT))[1]:
                    late.cancel()

    async def in_its_place(self, other: "MCPServer") -> "MCPServer":
        name = repr((other._where, sorted(other._headers.items())))
        kept = self._others.pop(name, None) or MCPServer(other._where, other._headers, False)
        self._others[name], kept._owners = kept, self._owners
        if len(self._others) > _MAX_OTHERS:
            oldest = self._others.pop(next(iter(self._others)))
            oldest._drop(oldest._session)
        return kept

    async def list(self) -> Mapping[str, Listing]:
        for fresh in (False, True) if self._session else (True,):
            with mcp_exchange.observed() as exchange:
                try:
                    listings = await self._list(self._session or self._start())
                except Exception:
                    self._refusal = refusal = exchange.failure
                    if refusal and (fresh or refusal.status_code not in (400, 404)):
                        raise http.StatusError(refusal) from None
                    if fresh:
                        raise
                    # It has died or forgotten us since the last call.
                else:
                    self._refusal = None
                    break
        return listings

    async def call(self, name: str, arguments: dict[str, Any], ctx: ToolContext) -> Any:
        # Never connects: only a session that has just answered `list` is sent a call.
        session = self._session
        if session is None or not session.client.done() or session.owner.done():
            raise self._unavailable(self._refusal)
        meta: Any = {KEY: ctx.idempotency_key}
        failure = None
        with session.used(), mcp_exchange.observed() as exchange:
            try:
                await session.client.result().call_tool(name, arguments, meta=meta)
            except MCPError as error:
                failure = error
            except ValidationError:
                # The tool has run, so a result counts even if it breaks the protocol's rules.
                if not {"content", "structuredContent"} & set(exchange.result or ()):
                    failure = MCPError(
                        mcp_types.PARSE_ERROR, "The reply is not a valid tool result."
                    )
        if failure:  # outside the handler, or its cause would be classified in its place
            self._fail(session, failure, exchange)
        sent = exchange.result or {}
        if sent.get("isError"):
            raise Complaint(mcp_content.text_of(sent) or "The tool failed.")
        return mcp_content.result_of(sent)

    def _fail(self, session: _Session, error: MCPError, exchange: Exchange) -> NoReturn:
        if refusal := exchange.failure:
            status, own_words = refusal.status_code, b'"jsonrpc"' in exchange.body
            gone = status == 404 and ("mcp-session-id" in refusal.request.headers or not own_words)
            if gone:
                self._drop(session)
            # The protocol gives some errors of a tool the status 400 or 404, even after an effect.
            if gone or not (own_words and status in (400, 404)):
                http.check_response(refusal, unavailable=[404])
        elif error.code in _LOST:
            unsent = error.__cause__ and classify(error.__cause__).kind == "not_sent"
            self._drop(session)
            if unsent and exchange.response is None:
                raise self._unavailable(None)
            raise ConnectionError(f"The connection to {self} was lost.")
        elif error.code == mcp_types.PARSE_ERROR or exchange.holds_no_message:
            raise ConnectionError(f"The reply of {self} cannot be used: {error.message}")
        raise Complaint(error.message)

    def _unavailable(self, refusal: httpx2.Response | None) -> Unavailable:
        if refusal is None:
            return Unavailable(f"Cannot reach {self}.")
        why = f"Cannot reach {self}: HTTP {refusal.status_code}"
        error = Unavailable(why, retry_after=http.retry_after(refusal))
        error.status = refusal.status_code
        return error

    def _start(self) -> _Session:
        self._session = _Session(self)
        self._owners.add(self._session.owner)
        self._session.owner.add_done_callback(self._owners.discard)
        return self._session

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
        schema, arguments = tool.input_schema, Arguments(tool.input_schema)
        return Listing(
            tool.description or "",
            flattened(schema),
            arguments.names,
            arguments.parse,
            cast(Effect, effect),
            allows=arguments.allows if extra_names(schema) else None,
            original=schema,
        )

    def _drop(self, session: _Session | None) -> None:
        if session:
            session.retire()
        if self._session is session:
            self._session = None

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[Client]:
        async with AsyncExitStack() as stack:
            transport: Any = self._where
            if isinstance(self._where, str):
                client = httpx2.AsyncClient(
                    headers=self._headers,
                    timeout=httpx2.Timeout(None, connect=10),  # the tool has its own timeout
                    event_hooks={"response": [mcp_exchange.on_response]},
                )
                transport = streamable_http_client(
                    self._where,
                    http_client=await stack.enter_async_context(client),
                    max_sse_event_size=_MAX_EVENT_BYTES,
                    keep_open_on_network_error=True,  # or one call's failure ends all in flight
                )
            middleware: Any = [mcp_exchange.on_message]
            yield await stack.enter_async_context(
                Client(transport, cache=None, validate_tool_results=False, middleware=middleware)
            )
