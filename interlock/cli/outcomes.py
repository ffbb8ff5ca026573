"""Saying what became of an action. With --json, a command answers at once and leaves that out."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.shared import Json, RunId, with_client
from interlock.errors import NoSuchRun, NotFound

if TYPE_CHECKING:
    from interlock.client import ActionOutcome, Client


def outcome(
    run_id: RunId,
    letter: Annotated[
        int | None, typer.Option(help="Report on the decision on this dead letter.")
    ] = None,
    wait: Annotated[
        float, typer.Option(help="How many seconds to wait while the run is working.")
    ] = 5,
    as_json: Json = False,
) -> None:
    """Say where a run and its writes stand after an action."""

    async def read(client: "Client") -> "ActionOutcome":
        if letter is None:
            return await client.outcome(run_id, wait=wait)
        for found in await client.dlq.outcomes([letter], wait=wait):
            if found.run_id == run_id:
                return found
        raise NotFound(f"Run {run_id} has no dead letter {letter}.")

    (output.print_json if as_json else print_outcome)(with_client(read))


def act_on_run(
    run_id: str, action: str, act: Callable[["Client"], Awaitable[None]], as_json: bool
) -> None:
    async def work(client: "Client") -> None:
        await act(client)
        output.print_done(run_id, action, "", as_json)
        if not as_json:
            await follow_run(client, run_id)

    with_client(work)


async def follow_run(client: "Client", run_id: str) -> None:
    try:
        print_outcome(await client.outcome(run_id))
    except NoSuchRun:
        output.say("No worker has taken the run up yet.")


def print_outcome(outcome: "ActionOutcome") -> None:
    output.say(output.one_line(outcome.message))
    if outcome.approval:
        output.say(f"See: {output.command('approvals show', outcome.approval)}")
    elif outcome.reason or outcome.call == "unknown":
        output.say(f"See: {output.command('dlq show', outcome.run_id)}")
    elif outcome.other_run:
        output.say(f"For the run that made it: {output.command('runs show', outcome.other_run)}")
    elif outcome.moving:
        output.say(f"See: {output.command('runs show', outcome.run_id)}")
