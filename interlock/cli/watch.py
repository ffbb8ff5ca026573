"""`interlock watch`: transitions as they happen."""

from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.shared import AgentFilter, TenantFilter, with_client
from interlock.cli.timeline import sentence

if TYPE_CHECKING:
    from interlock.client import Client, Update


def watch(
    run: Annotated[
        str | None,
        typer.Argument(help="The run to show from its start to its end. The default is all runs."),
    ] = None,
    agent: AgentFilter = None,
    tenant: TenantFilter = None,
    cursor: Annotated[str | None, typer.Option(help="Resume after this cursor.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every event, and not only transitions.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a JSON object on each line, with its cursor.")
    ] = False,
) -> None:
    """Show runs' transitions as they happen, until Ctrl-C."""

    async def follow(client: "Client") -> None:
        now = await client.cursor()  # fails if Postgres is down; a later outage is waited out
        start = cursor if cursor or run else now
        output.complain(f"Watching {run or agent or 'all runs'}. Ctrl-C stops.")
        async for update in client.watch(run, agent=agent, tenant=tenant, cursor=start):
            if everything or update.event_type == "transition":
                _show(update, as_json)

    with_client(follow)


def _show(update: "Update", as_json: bool) -> None:
    if as_json:
        output.print_json(update, indent=None)
    elif told := sentence(update, everything=True):
        _, what, style = told
        moment = f"{update.created_at.astimezone():%H:%M:%S.%f}"[:-3]
        where = f"  {update.agent}  {output.one_line(update.run_id)}  step {update.step}  "
        where += "dry run  " * update.dry_run
        output.say((moment, "dim"), where, (what, style))
