"""`interlock dev`: the servers, the console, and a worker that follows edits of its app."""

import asyncio
import json
import os
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Annotated, Any

import typer

from interlock.cli import output
from interlock.cli.processes import Listen
from interlock.cli.serve import open_console
from interlock.cli.shared import APP, run_quietly

CHANGED = 75  # the exit status of a worker that is to be started again


def _port(server: str) -> Any:
    return typer.Option(min=1, max=65535, metavar="PORT", help=f"The port of {server}.")


def dev(
    app: Annotated[str | None, typer.Argument(help=APP)] = None,
    listen: Listen = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            help="The console's port. The default is the last one used, and at first 8234.",
        ),
    ] = None,
    temporal_port: Annotated[int | None, _port("the Temporal server")] = None,
    temporal_ui_port: Annotated[int | None, _port("Temporal's web UI")] = None,
    postgres_port: Annotated[int | None, _port("the Postgres server")] = None,
    reload: Annotated[bool, typer.Option(help="Restart the worker when APP changes.")] = True,
) -> None:
    """Run Temporal, Postgres, the console and a worker for APP.

    The servers keep their state in ./.interlock. Without APP, it runs no worker.
    """
    from interlock.settings import read_settings
    from interlock.telemetry.logs import log_to_stderr
    from interlock.worker.process import stop_event

    settings = read_settings(worker_listen=listen)
    given = {"temporal": temporal_port, "ui": temporal_ui_port, "postgres": postgres_port}
    ports = {name: number for name, number in given.items() if number}

    async def run() -> int:
        stop = stop_event()
        async with AsyncExitStack() as exits:
            if app is None:
                await _open(exits, port, ports)
                await stop.wait()
                return 0
            first, environ = True, dict(os.environ)
            while True:
                async with _worker(app, listen or "", reload, first, environ) as (worker, line):
                    if loaded := await asyncio.get_running_loop().sock_recv(line, 1 << 20):
                        if first:
                            os.environ.update(json.loads(loaded))
                            await _open(exits, port, ports)
                        line.send(b"!")
                    exited = asyncio.create_task(worker.wait())
                    waits = [exited, asyncio.create_task(stop.wait())]
                    await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
                    waits[1].cancel()
                if (status := await exited) != CHANGED or stop.is_set():
                    return 0 if status == CHANGED else status
                output.complain(f"Reloading {app}.")
                first = False

    log_to_stderr(settings.log_format, settings.log_level)
    raise typer.Exit(run_quietly(run()))


@asynccontextmanager
async def _worker(
    app: str, listen: str, reload: bool, first: bool, environ: dict[str, str]
) -> AsyncIterator[tuple["asyncio.subprocess.Process", socket.socket]]:
    """It sends its settings once its app has loaded, and is answered once the servers are up.

    It drains when its socket closes, so it also ends if this process is killed.
    """
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            flags = ["reload"] * reload + ["first"] * first
            worker = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "interlock.cli.dev_worker"),
                *(str(theirs.fileno()), app, listen, *flags),
                env=environ,
                pass_fds=[theirs.fileno()],
            )
        ours.setblocking(False)
        try:
            yield worker, ours
        finally:
            ours.close()
            await worker.wait()


async def _open(exits: AsyncExitStack, port: int | None, ports: dict[str, int]) -> None:
    from interlock.journal.migrate import migrate
    from interlock.settings import embedded_servers, read_settings

    servers = await embedded_servers(exits, **ports)
    await asyncio.to_thread(migrate, servers.database_url)
    if stack := servers.embedded:
        pages = {"Console": await open_console(exits, servers, port), "Temporal UI": stack.ui_url}
        output.print_fields(pages | {"Temporal CLI": str(stack.temporal_cli)} | stack.environ)
    if read_settings().database_url or os.environ.get("TEMPORAL_ADDRESS"):
        output.complain("Other commands will use the servers that your environment names.")
    else:
        output.say("Commands in this folder use these servers. Ctrl-C stops them.")
