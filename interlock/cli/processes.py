"""The commands that run servers and workers: `demo`, `worker` and `migrate`."""

from contextlib import AsyncExitStack
from typing import Annotated

import typer

from interlock.cli import output
from interlock.cli.shared import App, Json, with_client

Listen = Annotated[
    str | None,
    typer.Option(metavar="[HOST:]PORT", help="Serve /metrics, /livez and /readyz at this address."),
]


def demo(
    model: Annotated[
        str | None,
        typer.Option(help="A real model, as provider:name. The default is a scripted one."),
    ] = None,
    keep: Annotated[
        bool, typer.Option("--keep", help="Keep the Temporal UI running afterwards.")
    ] = False,
    listen: Listen = None,
) -> None:
    """Watch a refund agent pay once under faults.

    The agent meets a denial, a lost reply, a killed worker and an outage.
    """
    from interlock.cli.timeline import sentence
    from interlock.demo import Screen, run_demo

    screen = Screen(output.say, output.print_table, sentence)
    raise typer.Exit(0 if run_demo(model, keep, screen, listen) else 1)


def worker(app: App, listen: Listen = None) -> None:
    """Run a worker that serves APP's agents.

    On SIGTERM it finishes the work in flight, and then exits.
    """
    from interlock.app import load_agents
    from interlock.settings import find_servers, read_settings
    from interlock.telemetry.logs import log_to_stderr
    from interlock.worker.process import run_main, serve, stop_event

    agents = load_agents(app)
    settings = read_settings(worker_listen=listen)

    async def run() -> None:
        stop = stop_event()
        async with AsyncExitStack() as exits:
            servers = await find_servers(settings, exits)
            await serve(agents, servers, settings, stop)

    log_to_stderr(settings.log_format, settings.log_level)
    run_main(run())


def migrate(as_json: Json = False) -> None:
    """Create the journal's schema, or bring it up to date.

    Workers also do this when they start.
    """
    before, after = with_client(lambda client: client.migrate())
    if as_json:
        output.print_json({"before": before, "after": after})
    else:
        output.say(f"The journal {'is' if before == after else 'is now'} at revision {after}.")
