"""`interlock pause`, `interlock resume` and `interlock pauses`."""

from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.shared import AgentFilter, By, Json, TenantFilter, ToolFilter, Why, with_client

if TYPE_CHECKING:
    from interlock.contracts.pauses import Pause

Writes = Annotated[bool, typer.Option("--writes", help="Include only writes, so that reads go on.")]


def pause(
    why: Annotated[
        str, typer.Option(help="Your reason, which the audit trail and the paused runs show.")
    ],
    agent: AgentFilter = None,
    tool: ToolFilter = None,
    tenant: TenantFilter = None,
    writes: Writes = False,
    wait: Annotated[
        float, typer.Option(help="How many seconds to wait for writes that had begun.")
    ] = 5,
    by: By = None,
    as_json: Json = False,
) -> None:
    """Stop tool calls on every worker, until you resume them.

    It stops the calls that match all of the filters, and lists the writes that had already begun.
    """
    done = with_client(
        lambda client: client.pause(
            agent=agent, tool=tool, tenant=tenant, writes=writes, why=why, by=by, wait=wait
        )
    )
    for warning in done.warnings:
        output.complain(f"Warning: {warning}")
    if as_json:
        return output.print_json(done)
    output.say(f"Paused {done.pause.scope}.")
    if done.in_flight:
        output.say("These writes had begun:")
        rows = ((each.run_id, each.tool, each.status) for each in done.in_flight)
        output.print_table(("Run", "Tool", "Status"), rows)
    else:
        output.say("No write was in flight.")
    output.say(f"To go on: {_how_to_resume(done.pause)}")


def resume(
    agent: AgentFilter = None,
    tool: ToolFilter = None,
    tenant: TenantFilter = None,
    writes: Writes = False,
    per_second: Annotated[float, typer.Option(help="How many runs go on each second.")] = 10,
    by: By = None,
    why: Why = "",
    as_json: Json = False,
) -> None:
    """Lift the pause that has exactly these filters.

    The guardrail checks the paused calls again before they run.
    """
    done = with_client(
        lambda client: client.resume(
            agent=agent,
            tool=tool,
            tenant=tenant,
            writes=writes,
            why=why,
            by=by,
            per_second=per_second,
        )
    )
    if as_json:
        return output.print_json(done)
    output.say(f"Resumed {done.pause.scope}. Runs that waited: {done.pause.waiting}.")
    if done.still_in_force:
        output.say("These pauses are still in force:")
        _print_in_force(done.still_in_force)


def pauses(
    past: Annotated[
        bool, typer.Option("--past", help="Also list the pauses that were lifted.")
    ] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most pauses to list with --past.")] = 100,
    as_json: Json = False,
) -> None:
    """List the pauses that are in force."""
    found = with_client(lambda client: client.pauses(past=past, limit=limit))
    if as_json:
        output.print_json(found)
    elif not found:
        output.say("Nothing was ever paused." if past else "Nothing is paused.")
    elif past:
        rows = (
            (*_cells(x), x.resumed_at and output.when(x.resumed_at), x.resumed_by, x.resumed_why)
            for x in found
        )
        output.print_table((*_HEADERS, "Resumed", "By", "Why"), rows)
    else:
        _print_in_force(found)


_HEADERS = ("Paused", "Since", "By", "Why")


def _cells(pause: "Pause") -> tuple[str, ...]:
    return str(pause.scope), output.when(pause.paused_at), pause.by, pause.why


def _print_in_force(found: "list[Pause]") -> None:
    rows = ((*_cells(each), each.waiting, _how_to_resume(each)) for each in found)
    output.print_table((*_HEADERS, "Waiting", "To go on"), rows)


def _how_to_resume(pause: "Pause") -> str:
    given = {"agent": pause.agent, "tool": pause.tool, "tenant": pause.tenant}
    options = [f"--{name}={value}" for name, value in given.items() if value is not None]
    return output.command("resume", *options, *["--writes"] * pause.writes).strip()
