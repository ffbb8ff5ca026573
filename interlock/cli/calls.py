"""`interlock calls ...`"""

from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import outcomes, output
from interlock.cli.given import File, read_json, read_text
from interlock.cli.shared import Json, TenantFilter, ToolFilter, with_client

if TYPE_CHECKING:
    from interlock.client import Delivered

app = typer.Typer(help="List the calls that wait for a result, and give it.", no_args_is_help=True)

Tool = Annotated[str, typer.Argument(help="The tool that returned Pending.")]
Reference = Annotated[str, typer.Argument(help="The target's id for the request.")]
Tenant = Annotated[str, typer.Option(help="The tenant of the call's run, if it has one.")]
Sender = Annotated[
    str | None,
    typer.Option(help="Who says so, for the audit trail. The default is your login name."),
]


@app.command("list")
def list_(
    run: Annotated[str | None, typer.Option(help="Include only this run.")] = None,
    tool: ToolFilter = None,
    tenant: TenantFilter = None,
    after: Annotated[
        int | None, typer.Option(min=0, max=10**15, help="The last id of the page before.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="The most calls to list.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List pending calls, oldest first.

    It also lists the results that match no call yet.
    """
    found = with_client(
        lambda client: client.calls.list(
            run_id=run, tool=tool, tenant=tenant, after=after, limit=limit
        )
    )
    if as_json:
        output.print_json(found)
        return
    rows = [
        (
            *(each.id, each.tool, each.reference, each.tenant, each.status, each.run_id),
            output.when(each.created_at),
            each.expires_at and output.when(each.expires_at),
        )
        for each in found
    ]
    headers = ("ID", "TOOL", "REFERENCE", "TENANT", "STATUS", "RUN", "SINCE", "UNTIL")
    output.print_table(headers, rows)


@app.command()
def complete(
    tool: Tool,
    reference: Reference,
    result: Annotated[str | None, typer.Option(help="What the tool returns, as JSON.")] = None,
    result_file: File = None,
    tenant: Tenant = "",
    by: Sender = None,
    as_json: Json = False,
) -> None:
    """Give a pending call its result.

    It exits with 3 if the call already has another outcome.
    """
    text = read_text(result, result_file, "--result")
    value = read_json(text, "--result", """Text needs quotes: --result '"done"'.""")
    delivered = with_client(
        lambda client: client.calls.complete(tool, reference, value, tenant=tenant, by=by)
    )
    _report(delivered, as_json)


@app.command()
def reject(
    tool: Tool,
    reference: Reference,
    why: Annotated[str, typer.Option(help="Why it failed. The model is shown this.")],
    tenant: Tenant = "",
    by: Sender = None,
    as_json: Json = False,
) -> None:
    """Say that a pending call failed, with no effect.

    It exits with 3 if the call already has a result.
    """
    delivered = with_client(
        lambda client: client.calls.reject(tool, reference, why, tenant=tenant, by=by)
    )
    _report(delivered, as_json)


def _report(delivered: "Delivered", as_json: bool) -> None:
    run = output.one_line(delivered.run_id or "")
    if as_json:
        output.print_json(delivered)
    if delivered.status == "conflict":
        output.complain(
            "conflict: this contradicts the outcome that is already recorded for the call in run "
            f"{run}. It is recorded too, and has raised an alarm. See: "
            f"{output.command('dlq show', run)}"
        )
        raise typer.Exit(3)
    if not as_json:
        meanings = {
            "settled": f"run {run} has the outcome.",
            "repeated": f"run {run} already had this outcome, so nothing changed.",
            "early": "no call has this reference yet. The outcome is kept, in case a call that is "
            "in flight returns it. If its run is parked because the reply was lost, use "
            "`interlock dlq resolve`.",
        }
        output.say(f"{delivered.status}: {meanings[delivered.status]}")
        if delivered.status == "settled":
            with_client(lambda client: outcomes.follow_run(client, delivered.run_id or ""))
