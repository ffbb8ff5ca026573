"""The commands that run servers and workers: `demo`, `dev`, `worker` and `migrate`."""

import asyncio
import os
from contextlib import AsyncExitStack
from typing import Annotated

import typer

from interlock.cli import output
from interlock.cli.serve import open_console
from interlock.cli.shared import APP, App, Json, with_client

Listen = Annotated[
    str | None,
    typer.Option(metavar="[HOST:]PORT", help="Serve /metrics, /livez and /readyz there."),
]


def demo(
    model: Annotated[
        str | None, typer.Option(help="A real model, as provider:name. Default: a scripted one.")
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Leave the Temporal UI up.")] = False,
    listen: Listen = None,
) -> None:
    """Watch a refund agent come through a denial, a lost reply, a kill and an outage."""
    from interlock.cli.timeline import sentence
    from interlock.demo import Screen, run_demo

    screen = Screen(output.say, output.print_table, sentence)
    raise typer.Exit(0 if run_demo(model, keep, screen, listen) else 1)


def dev(app: Annotated[str | None, typer.Argument(help=APP)] = None, listen: Listen = None) -> None:
    """Run Temporal and Postgres with their state in ./.interlock, and a worker for APP."""
    from interlock.app import load_agents
    from interlock.journal.migrate import migrate
    from interlock.settings import embedded_servers, read_settings
    from interlock.telemetry.logs import log_to_stderr
    from interlock.worker import serve, stop_event

    agents = load_agents(app) if app else []
    settings = read_settings(worker_listen=listen)

    async def run() -> None:
        stop = stop_event()
        async with AsyncExitStack() as exits:
            servers = await embedded_servers(exits)
            await asyncio.to_thread(migrate, servers.database_url)
            if stack := servers.embedded:
                pages = {"Console": await open_console(exits, servers), "Temporal UI": stack.ui_url}
                output.print_fields(
                    pages | {"Temporal CLI": str(stack.temporal_cli)} | stack.environ
                )
            if settings.database_url or os.environ.get("TEMPORAL_ADDRESS"):
                output.complain("Other commands will use the servers that your environment names.")
            else:
                output.say("Commands in this folder use these servers. Ctrl-C stops them.")
            if agents:
                await serve(agents, servers, settings, stop)
            else:
                await stop.wait()

    log_to_stderr(settings.log_format, settings.log_level)
    asyncio.run(run())


def worker(app: App, listen: Listen = None) -> None:
    """Serve an app's agents. On SIGTERM it finishes the work in flight, then exits."""
    from interlock.app import load_agents
    from interlock.settings import find_servers, read_settings
    from interlock.telemetry.logs import log_to_stderr
    from interlock.worker import serve, stop_event

    agents = load_agents(app)
    settings = read_settings(worker_listen=listen)

    async def run() -> None:
        stop = stop_event()
        async with AsyncExitStack() as exits:
            servers = await find_servers(settings, exits)
            await serve(agents, servers, settings, stop)

    log_to_stderr(settings.log_format, settings.log_level)
    asyncio.run(run())


def migrate(as_json: Json = False) -> None:
    """Create the journal's schema, or bring it up to date. Workers do this too."""
    before, after = with_client(lambda client: client.migrate())
    if as_json:
        output.print_json({"before": before, "after": after})
    else:
        output.say(f"The journal {'is' if before == after else 'is now'} at revision {after}.")
