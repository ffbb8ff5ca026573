"""`interlock effects list`."""

from typing import Annotated

import typer

from interlock.cli import output
from interlock.cli.shared import AgentFilter, Json, TenantFilter, ToolFilter, with_client

app = typer.Typer(help="Find writes across runs.", no_args_is_help=True)


@app.command("list")
def list_(
    tool: ToolFilter = None,
    key: Annotated[
        list[str] | None,
        typer.Option(
            help="A business key, such as an order's id, or one of its values if it has several."
        ),
    ] = None,
    agent: AgentFilter = None,
    tenant: TenantFilter = None,
    after: Annotated[
        str | None, typer.Option(help="The last idempotency key of the page before.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The most writes to list.")] = 50,
    as_json: Json = False,
) -> None:
    """List the writes that were or may have been applied.

    The newest comes first.
    """
    found = with_client(
        lambda client: client.effects.list(
            tool=tool, key=key or (), agent=agent, tenant=tenant, after=after, limit=limit
        )
    )
    if as_json:
        output.print_json(found)
    elif not found:
        output.say("No write matches.")
    else:
        headers = ("TOOL", "STATUS", "RUN", "TENANT", "SENT", "ARGUMENTS", "IDEMPOTENCY KEY")
        rows = [
            (x.tool, x.status, x.run_id, x.tenant, output.when(x.created_at), x.arguments, x.key)
            for x in found
        ]
        output.print_table(headers, rows)
