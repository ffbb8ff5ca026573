"""`interlock serve`: the HTTP API and the console."""

import logging
import os
from contextlib import AsyncExitStack, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.shared import Json, run_quietly
from interlock.errors import InterlockError, MissingExtra

if TYPE_CHECKING:
    from socket import socket

    from interlock.console.tokens import Access
    from interlock.settings import Servers

_HOST, _PORT = "127.0.0.1", 8234
_TOKENS = "INTERLOCK_TOKENS_FILE"
_NO_EXTRA = MissingExtra("The console", "console")


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs --tokens.")
    ] = _HOST,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The port to listen on. 0 picks a free one.")
    ] = _PORT,
    tokens: Annotated[
        Path | None,
        typer.Option(
            envvar=_TOKENS, metavar="FILE", help="The file of the tokens that may call the API."
        ),
    ] = None,
    temporal_ui: Annotated[
        str | None,
        typer.Option(
            envvar="INTERLOCK_TEMPORAL_UI",
            metavar="URL",
            help="The URL of Temporal's UI, for the console's links.",
        ),
    ] = None,
    add_token: Annotated[
        str | None, typer.Option(metavar="NAME", help="Add a token to the file, print it and exit.")
    ] = None,
    role: Annotated[
        list[str] | None,
        typer.Option(help="The new token's role: view, start, approve, operate, deliver or call."),
    ] = None,
    tenant: Annotated[str | None, typer.Option(help="The new token's only tenant.")] = None,
    all_tenants: Annotated[
        bool, typer.Option("--all-tenants", help="Let the new token see every tenant.")
    ] = False,
    scope: Annotated[
        list[str] | None,
        typer.Option(help="A scope of runs started with the new token, or with no token."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Serve the HTTP API, the web console, and each gateway as an MCP server."""
    if add_token is not None:
        from interlock.console.tokens import add_token as add

        if tokens is None or not role or all_tenants == (tenant is not None):
            raise InterlockError(
                "--add-token needs --tokens FILE, a --role, and either --tenant or --all-tenants."
            )
        who = {"name": add_token, "tenant": tenant, "all_tenants": all_tenants}
        secret = add(tokens, **who, roles=role, scopes=scope or [])
        output.complain(f"Added its hash to {tokens}. Keep the token: it is shown only once.")
        _print("token", secret, as_json)
        return
    if role or tenant is not None or all_tenants or (scope and tokens):
        raise InterlockError("--role, --tenant and --scope describe a token: add --add-token NAME.")
    if temporal_ui and not temporal_ui.startswith(("http://", "https://")):
        raise InterlockError("--temporal-ui must be a URL that begins with http:// or https://.")
    if not _installed():
        raise _NO_EXTRA

    from interlock.console.server import listen
    from interlock.settings import find_servers, read_settings
    from interlock.worker.process import stop_event

    access = _access(tokens, scope or [])

    async def run() -> None:
        stop = stop_event()
        async with AsyncExitStack() as exits:
            listener = exits.enter_context(listen(host, port, access))
            servers = await find_servers(read_settings(), exits)
            url = await _open(exits, listener, servers, access, temporal_ui)
            output.complain("Serving the console, and the API under /api. Ctrl-C stops.")
            _print("url", url, as_json)
            await stop.wait()

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    run_quietly(run())


async def open_console(exits: AsyncExitStack, servers: "Servers", port: int | None) -> str:
    """For `interlock dev`. Return the console's URL, or why there is none."""
    if not _installed():
        return str(_NO_EXTRA)

    from interlock.console.server import listen
    from interlock.settings import STACK_FOLDER

    file = os.environ.get(_TOKENS)
    access = _access(Path(file) if file else None, [])
    kept, last = Path(STACK_FOLDER, "console-port"), _PORT
    with suppress(OSError, ValueError):  # there has been none yet
        last = int(kept.read_text())
    try:
        listener = listen(_HOST, last if port is None else port, access)
    except InterlockError:  # another folder's console may have the port
        if port is not None:
            raise
        listener = listen(_HOST, 0, access)
    kept.write_text(str(listener.getsockname()[1]))
    return await _open(exits, exits.enter_context(listener), servers, access, None)


async def _open(
    exits: AsyncExitStack,
    listener: "socket",
    servers: "Servers",
    access: "Access",
    ui_url: str | None,
) -> str:
    from temporalio.envconfig import ClientConfig

    from interlock.client import Client
    from interlock.console.fleet import TemporalUi
    from interlock.console.server import serving
    from interlock.settings import read_settings

    ui = None
    if servers.embedded:
        ui = TemporalUi(url=(ui_url or servers.embedded.ui_url).rstrip("/"), namespace="default")
    elif ui_url:
        namespace = ClientConfig.load_client_connect_config().get("namespace") or "default"
        ui = TemporalUi(url=ui_url.rstrip("/"), namespace=namespace)
    client = Client(servers, read_settings(), None, AsyncExitStack())
    exits.push_async_callback(client.aclose)
    return await exits.enter_async_context(serving(listener, client, access, ui))


def _access(file: Path | None, scopes: list[str]) -> "Access":
    from interlock.console.tokens import TokenFile, local_caller

    return TokenFile(file) if file else local_caller(scopes)


def _installed() -> bool:
    return all(map(find_spec, ("fastapi", "uvicorn")))


def _print(name: str, value: str, as_json: bool) -> None:
    if as_json:
        output.print_json({name: value}, indent=None)
    else:
        output.say(value)
