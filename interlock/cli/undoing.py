"""`interlock runs undo` and `interlock runs reverse`."""

from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import outcomes, output, standing
from interlock.cli.following import settle
from interlock.cli.shared import By, Json, RunId, Why, with_client

if TYPE_CHECKING:
    from interlock.client import Client


def undo(
    run_id: RunId,
    wait: Annotated[
        bool, typer.Option("--wait", help="Wait for the undo, and list the writes.")
    ] = False,
    by: By = None,
    why: Why = "",
    as_json: Json = False,
) -> None:
    """Undo the writes of a run that has ended, newest first.

    With --wait, it exits with 3 if the undo parks or has to wait for a write's outcome.
    """

    async def work(client: "Client") -> None:
        undoer = await client.undo(run_id, by=by, why=why)
        if wait:
            await _follow(client, run_id, undoer, as_json)
        else:
            output.print_undoing(run_id, "undo", undoer, as_json)
            if not as_json:
                await outcomes.follow_run(client, run_id)

    with_client(work)


def reverse(
    run_id: RunId,
    key: Annotated[
        str, typer.Argument(help="The write's idempotency key, as `interlock runs show` gives it.")
    ],
    by: By = None,
    why: Why = "",
    as_json: Json = False,
) -> None:
    """Record that a write was reversed by other means.

    The same write can then be made again. No tool is called.
    """
    with_client(lambda client: client.mark_reversed(run_id, key, by=by, why=why))
    output.print_done(run_id, "reverse", "The same write can now be made again.", as_json)


async def _follow(client: "Client", run_id: str, undoer: str, as_json: bool) -> None:
    output.complain(f"Run {undoer}")
    await settle(client, run_id)
    info = await client.show(run_id)
    if as_json:
        output.print_json(
            {"run_id": run_id, "action": "undo", "undo": undoer, "writes": info.writes}
        )
    elif info.writes:
        standing.print_writes(info)
    else:
        output.say("The run made no write.")
    if (waiting := (await client.show(undoer)).waiting) is not None:
        output.complain(f"The undo is {standing.wait(waiting)}. See `interlock dlq list`.")
        raise typer.Exit(3)
    await client.result(undoer)  # raises if it is parked, or was stopped
