"""`interlock runs ...` and `interlock replay`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import outcomes, output, sending, standing, undoing
from interlock.cli.following import Wait, follow, need_worker
from interlock.cli.given import read_moment
from interlock.cli.shared import (
    AgentFilter,
    By,
    DryRun,
    Full,
    Json,
    RunId,
    TenantFilter,
    Undo,
    Variant,
    Why,
    from_journal,
    run_quietly,
    with_client,
)
from interlock.cli.timeline import long_values, print_event
from interlock.errors import InterlockError, NoSuchRun

if TYPE_CHECKING:
    from interlock.client import Client

app = typer.Typer(help="List, read, continue, fork, cancel and undo runs.", no_args_is_help=True)


@app.command("list")
def list_(
    agent: AgentFilter = None,
    phase: Annotated[str | None, typer.Option(help="Include only runs in this phase.")] = None,
    tenant: TenantFilter = None,
    prefix: Annotated[
        str | None, typer.Option(help="Include only runs whose id begins with this.")
    ] = None,
    session: Annotated[
        str | None, typer.Option(help="Include only a gateway's calls in this session.")
    ] = None,
    requester: Annotated[
        str | None, typer.Option(help="Include only runs of the principal with this id.")
    ] = None,
    dry_run: Annotated[
        bool | None, typer.Option(help="Include only dry runs, or only real ones.")
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(
            help="Include only runs started since then, such as 2030-01-31, or 2h for 2 hours ago."
        ),
    ] = None,
    until: Annotated[
        str | None, typer.Option(help="Include only runs started before this time.")
    ] = None,
    after: Annotated[
        str | None, typer.Option(help="The id of the last run of the page before.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="The most runs to list.")] = 50,
    as_json: Json = False,
) -> None:
    """List runs, newest first."""
    from interlock.journal.queries import views

    start, end = read_moment(since, "--since"), read_moment(until, "--until")
    found = from_journal(
        lambda db: views.list_runs(
            db,
            agent=agent,
            phase=phase,
            tenant=tenant,
            requester=requester,
            prefix=prefix,
            session=session,
            dry_run=dry_run,
            since=start,
            until=end,
            after=after,
            limit=limit,
        )
    )
    if as_json:
        output.print_json([run.model_dump(mode="json", exclude={"output"}) for run in found])
    else:
        rows = [
            (r.id, r.agent, standing.phase(r), r.steps, output.when(r.created_at)) for r in found
        ]
        output.print_table(("RUN", "AGENT", "PHASE", "STEPS", "STARTED"), rows)


@app.command()
def show(
    run_id: RunId,
    everything: Annotated[
        bool, typer.Option("--all", help="Also print every transition between phases.")
    ] = False,
    full: Full = False,
    as_json: Json = False,
) -> None:
    """Print where a run stands, its writes and its timeline."""
    with_client(lambda client: _show(client, run_id, everything, full, as_json))


async def _show(client: "Client", run_id: str, everything: bool, full: bool, as_json: bool) -> None:
    from interlock.contracts.machine import WORKING

    try:
        info, events = await client.show(run_id), await client.events(run_id, full=full)
    except NoSuchRun as missing:
        if run_id.strip() not in ("", run_id):
            return await _show(client, run_id.strip(), everything, full, as_json)
        raise await _why_missing(client, run_id, missing) from None
    if as_json:
        output.print_json(info.model_dump(mode="json") | {"events": events})
        return
    undoer = None
    with suppress(NoSuchRun):  # it has not begun
        undoer = await client.show(info.undo) if info.undo else None
    pending = await client.calls.list(run_id=run_id)
    now = info.waiting and standing.wait(info.waiting)
    if not now and info.phase in WORKING:
        now = (await client.outcome(run_id, wait=0)).message
    output.print_fields(
        {
            "run": info.id,
            "agent": info.agent,
            "variant": info.variant,
            "session": info.session,
            "phase": standing.phase(info),
            "now": now,
            "stopping": standing.cancelling(info),
            "pending": ", ".join(f"{each.tool} {each.reference}" for each in pending),
            "undo": standing.undo(info, undoer),
            "undoes": info.undo_of,
            "evaluates": info.recorded_run,
            "parent": info.parent,
            "waits for": standing.sub_agents(info),
            "erased" if info.erased_at else "pruned": info.pruned_at
            and output.when(info.pruned_at),
            "principal": info.principal.wire(),
            "started": output.when(info.created_at),
            "tokens": f"{info.input_tokens} in, {info.output_tokens} out",
            "cost": info.cost or None,
            "output": info.output,
            "failure": info.failure and info.failure.message,
            "to settle": output.command("dlq show", run_id) if info.in_doubt else None,
        }
    )
    output.say()
    if info.writes:
        standing.print_writes(info)
        output.say()
    for event in events:
        print_event(event, info.created_at, everything, full)
    if not full and any(map(long_values, events)):
        output.say("\n", ("Long values are cut. Add --full to read them whole.", "dim"))


app.command()(sending.send)
app.command()(sending.interrupt)
app.command()(sending.messages)


@app.command()
def fork(
    run_id: RunId,
    step: Annotated[int, typer.Option(min=1, help="The first step to run again.")],
    id: Annotated[str | None, typer.Option(help="The id of the new run.")] = None,
    dry_run: DryRun = False,
    variant: Variant = None,
    wait: Wait = True,
    as_json: Json = False,
) -> None:
    """Start a new run from a step of another run.

    The new run uses the agent as it is defined now. A write that is new asks for approval.
    """

    async def work(client: "Client") -> None:
        if wait:
            await need_worker(client)
        await follow(
            client,
            await client.fork(run_id, step, id=id, dry_run=dry_run, variant=variant),
            wait,
            as_json,
        )

    with_client(work)


@app.command()
def close(run_id: RunId, as_json: Json = False) -> None:
    """End a conversation."""
    outcomes.act_on_run(run_id, "close", lambda client: client.close(run_id), as_json)


@app.command()
def cancel(
    run_id: RunId, undo: Undo = False, by: By = None, why: Why = "", as_json: Json = False
) -> None:
    """Stop a run.

    The run starts nothing new, and waits for a write in flight.
    """

    async def work(client: "Client") -> None:
        await client.cancel(run_id, undo=undo, by=by, why=why)
        if undo:
            output.print_undoing(run_id, "cancel", (await client.show(run_id)).undo, as_json)
        else:
            output.print_done(run_id, "cancel", "", as_json)
        if not as_json:
            await outcomes.follow_run(client, run_id)

    with_client(work)


app.command()(outcomes.outcome)
app.command()(undoing.undo)
app.command()(undoing.reverse)


def replay(
    histories: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[HISTORY]...", help="JSON files of saved histories, or folders of them."
        ),
    ] = None,
    run: Annotated[
        list[str] | None, typer.Option(help="Replay the run with this id from Temporal.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many of the latest runs to replay.")] = 100,
    as_json: Json = False,
) -> None:
    """Replay Temporal histories on this version of Interlock.

    Without HISTORY or --run, it replays the latest runs. It exits with 1 on a mismatch.
    """
    from interlock.client.replay import replay_files

    replayed = run_quietly(replay_files(histories)) if histories else []
    if run or not histories:
        replayed += with_client(lambda client: client.replay(run or (), limit=limit))
    failed = [each for each in replayed if each.mismatch]
    if as_json:
        output.print_json(replayed)
    else:
        for each in failed:
            output.say(("mismatch ", "red"), output.one_line(f"{each.history}: {each.mismatch}"))
        output.say(f"{len(replayed)} replayed, {len(failed)} mismatched")
    raise typer.Exit(1 if failed else 0)


async def _why_missing(client: "Client", run_id: str, missing: NoSuchRun) -> InterlockError:
    from interlock.client.waiting import refusal

    queued = f"Run {run_id} is queued: no worker has taken it up yet. See `interlock doctor`."
    try:
        return await refusal(client._connection, run_id) or InterlockError(queued)
    except (InterlockError, ValueError):  # Temporal is down, or cannot take such an id
        return missing
