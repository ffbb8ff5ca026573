"""`interlock approvals ...`"""

from typing import Annotated

import typer

from interlock.cli import output
from interlock.cli.given import read_json
from interlock.cli.shared import AgentFilter, By, Json, Why, with_client

app = typer.Typer(help="Approve and deny calls that wait for a person.", no_args_is_help=True)

Id = Annotated[str, typer.Argument(metavar="ID", help="As `interlock approvals list` gives it.")]


@app.command("list")
def list_(
    agent: AgentFilter = None,
    run: Annotated[str | None, typer.Option(help="Only those of this run.")] = None,
    as_json: Json = False,
) -> None:
    """List the calls that wait, oldest first."""
    found = with_client(lambda client: client.approvals.list(agent=agent, run_id=run))
    if as_json:
        output.print_json(found)
        return
    rows = [
        (x.id, x.run_id, x.tool, x.arguments, " ".join(each["message"] for each in x.reasons))
        for x in found
    ]
    output.print_table(("ID", "RUN", "TOOL", "ARGUMENTS", "REASONS"), rows)


@app.command()
def show(id: Id, as_json: Json = False) -> None:
    """Print one approval, and what became of it."""
    approval = with_client(lambda client: client.approvals.show(id))
    if as_json:
        output.print_json(approval)
        return
    output.print_fields(
        {
            "id": approval.id,
            "status": approval.status + (" with edits" if approval.edited else ""),
            "run": approval.run_id,
            "requester": approval.principal.wire(),
            "tool": approval.tool,
            "arguments": approval.arguments,
            "reasons": "; ".join(f"{x['rule']}: {x['message']}" for x in approval.reasons),
            "asked": output.when(approval.created_at),
            "expires": output.when(approval.expires_at),
            "decided by": approval.decided_by,
            "why": approval.why,
        }
    )


@app.command()
def approve(
    id: Id,
    arguments: Annotated[str | None, typer.Option(help="Those to change, as JSON.")] = None,
    by: By = None,
    why: Why = "",
    as_json: Json = False,
) -> None:
    """Let a call go on. It passes today's guardrails again."""
    changes = None if arguments is None else read_json(arguments, "--arguments")
    with_client(lambda client: client.approvals.approve(id, arguments=changes, by=by, why=why))
    _print_decided(id, "approved", as_json)


@app.command()
def deny(
    id: Id,
    by: By = None,
    why: Annotated[str, typer.Option(help="The model is told this.")] = "",
    as_json: Json = False,
) -> None:
    """Stop a call for the rest of its run."""
    with_client(lambda client: client.approvals.deny(id, by=by, why=why))
    _print_decided(id, "denied", as_json)


def _print_decided(id: str, status: str, as_json: bool) -> None:
    if as_json:
        output.print_json({"id": id, "status": status})
    else:
        output.say(f"Approval {id}: {status}.")
