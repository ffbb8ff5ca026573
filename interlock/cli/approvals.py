"""`interlock approvals ...`"""

from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import outcomes, output
from interlock.cli.given import read_json
from interlock.cli.shared import AgentFilter, By, Json, PrincipalId, Tenant, Why, with_client

if TYPE_CHECKING:
    from interlock.client import Approval, Client, Need, Vote

app = typer.Typer(help="Approve and deny calls that wait for a person.", no_args_is_help=True)

Id = Annotated[
    str,
    typer.Argument(metavar="ID", help="The approval's id, as `interlock approvals list` gives it."),
]
Roles = Annotated[
    list[str] | None,
    typer.Option("--role", help="A role that you have, if the approval needs one."),
]


@app.command("list")
def list_(
    agent: AgentFilter = None,
    run: Annotated[str | None, typer.Option(help="Include only this run.")] = None,
    decided: Annotated[
        bool,
        typer.Option(
            "--decided", help="List the latest 100 that were decided, with their outcomes."
        ),
    ] = False,
    as_json: Json = False,
) -> None:
    """List the calls that wait for approval, oldest first."""
    found = with_client(
        lambda client: client.approvals.list(
            agent=agent, run_id=run, decided=decided, limit=100 if decided else None
        )
    )
    if as_json:
        return output.print_json(found)
    if decided:
        return output.print_table(
            ("ID", "RUN", "TOOL", "ARGUMENTS", "STATUS", "BY", "OUTCOME"),
            [
                (x.id, x.run_id, x.tool, x.arguments, _status(x), x.decided_by, _outcome(x))
                for x in found
            ],
        )
    rows = [
        (
            *(x.id, x.run_id, x.tool, x.arguments),
            "; ".join(each["message"] for each in x.reasons),
            ", ".join(vote.by for vote in x.votes),
            _needed(x.needs),
        )
        for x in found
    ]
    output.print_table(("ID", "RUN", "TOOL", "ARGUMENTS", "REASONS", "VOTES", "NEEDS"), rows)


@app.command()
def show(id: Id, as_json: Json = False) -> None:
    """Print one approval, and what became of it."""
    approval = with_client(lambda client: client.approvals.show(id))
    if as_json:
        output.print_json(approval)
        return
    editable = approval.editable
    output.print_fields(
        {
            "id": approval.id,
            "status": _status(approval),
            "run": approval.run_id,
            "requester": approval.started_by or approval.principal.wire(),
            "tool": approval.tool,
            "arguments": approval.arguments,
            "reasons": "; ".join(f"{x['rule']}: {x['message']}" for x in approval.reasons),
            "editable": None if editable is None else ", ".join(editable) or "nothing",
            "votes": "; ".join(map(_vote, approval.votes)),
            "needs": _needed(approval.needs),
            "asked": output.when(approval.created_at),
            "expires": output.when(approval.expires_at),
            "decided by": approval.decided_by,
            "why": approval.why,
            "outcome": _outcome(approval),
        }
    )
    earlier = approval.earlier
    rows = [
        *(
            (x.at, x.tool, f"{x.status} by {x.by}", x.arguments, x.proposed, x.why)
            for x in earlier.decisions
        ),
        *((x.created_at, x.tool, x.status, x.arguments, None, None) for x in earlier.writes),
    ]
    if rows:
        output.say()
        rows.sort(key=lambda row: row[0])
        headers = ("EARLIER", "TOOL", "OUTCOME", "ARGUMENTS", "EDITED FROM", "WHY")
        output.print_table(headers, [(output.when(at), *rest) for at, *rest in rows])


@app.command()
def approve(
    id: Id,
    arguments: Annotated[str | None, typer.Option(help="The arguments to change, as JSON.")] = None,
    by: By = None,
    roles: Roles = None,
    why: Why = "",
    as_json: Json = False,
) -> None:
    """Vote for a call.

    Once the call has enough votes, the guardrail checks it again and it runs.
    """
    changes = None if arguments is None else read_json(arguments, "--arguments")

    async def work(client: "Client") -> None:
        needs = await client.approvals.approve(
            id, arguments=changes, by=by, roles=roles or (), why=why
        )
        await _report(client, id, "voted" if needs else "approved", needs or [], as_json)

    with_client(work)


@app.command()
def deny(
    id: Id,
    by: By = None,
    roles: Roles = None,
    why: Annotated[str, typer.Option(help="Your reason, which the model is told.")] = "",
    as_json: Json = False,
) -> None:
    """Stop a call for the rest of its run."""

    async def work(client: "Client") -> None:
        await client.approvals.deny(id, by=by, roles=roles or (), why=why)
        await _report(client, id, "denied", [], as_json)

    with_client(work)


@app.command()
def confirm(
    id: Id, principal: PrincipalId = "", tenant: Tenant = "", as_json: Json = False
) -> None:
    """Confirm a call for the run's own user, whom --principal and --tenant must name."""

    async def work(client: "Client") -> None:
        await client.approvals.confirm(id, principal={"id": principal, "tenant": tenant})
        await _report(client, id, "confirmed", (await client.approvals.show(id)).needs, as_json)

    with_client(work)


@app.command()
def decline(
    id: Id,
    principal: PrincipalId = "",
    tenant: Tenant = "",
    why: Annotated[str, typer.Option(help="The user's reason, which the model is told.")] = "",
    as_json: Json = False,
) -> None:
    """Decline a call for the run's own user, whom --principal and --tenant must name."""

    async def work(client: "Client") -> None:
        await client.approvals.decline(id, principal={"id": principal, "tenant": tenant}, why=why)
        await _report(client, id, "declined", [], as_json)

    with_client(work)


def _status(approval: "Approval") -> str:
    return approval.status + " with edits" * approval.edited


def _outcome(approval: "Approval") -> str:
    return approval.outcome.message if approval.outcome else ""


def _needed(needs: "list[Need]") -> str:
    return " and ".join(dict.fromkeys(map(str, needs)))


def _vote(vote: "Vote") -> str:
    roles = f" ({', '.join(vote.roles)})" if vote.roles else ""
    why = f": {vote.why}" if vote.why else ""
    return f"{vote.by}{roles}{' with edits' * vote.edited} at {output.when(vote.at)}{why}"


async def _report(
    client: "Client", id: str, status: str, needs: "list[Need]", as_json: bool
) -> None:
    if as_json:
        return output.print_json({"id": id, "status": status} | ({"needs": needs} if needs else {}))
    output.say(f"Approval {id}: {status}.", " The call still waits for:" * bool(needs))
    for need in needs:
        output.say("  ", output.one_line(f"{need}: {need.message}"))
    outcomes.print_outcome(await client.approvals.outcome(id))
