"""`interlock run` and `interlock runs send`."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.following import Wait, follow, need_worker, print_answer
from interlock.cli.given import Attach, File, read_input, read_text, with_files
from interlock.cli.shared import Json, PrincipalId, RunId, Scopes, Tenant, with_client
from interlock.errors import Refused

if TYPE_CHECKING:
    from interlock.client import Client


def run(
    agent: Annotated[str, typer.Argument(help="The agent's name.")],
    input: Annotated[
        str | None, typer.Argument(help="The input: text, or a JSON object, array or string.")
    ] = None,
    input_file: File = None,
    attach: Attach = None,
    id: Annotated[
        str | None, typer.Option(help="The run's id. The same id never runs twice.")
    ] = None,
    scope: Scopes = None,
    principal: PrincipalId = "",
    tenant: Tenant = "",
    wait: Wait = True,
    stream: Annotated[
        bool, typer.Option("--stream", help="Print the model's text as it comes.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Start a run and print its output.

    It exits with 3 if the run parks.
    """
    from interlock.journal.database import NoJournal

    if stream and (as_json or not wait):
        raise Refused("--stream prints text while it waits: leave out --json and --no-wait.")
    only_files = attach and input is None and input_file is None
    text = "" if only_files else read_text(input, input_file, "INPUT")
    value = with_files(read_input(text), attach or [])
    who = {"id": principal, "tenant": tenant, "scopes": scope or []}

    async def work(client: "Client") -> None:
        if wait:
            with suppress(NoJournal):
                await client.runs(limit=1)  # a wrong database is the likelier reason for no worker
            await need_worker(client)
        run_id = await client.start(agent, value, id=id, principal=who)
        await follow(client, run_id, wait, as_json, stream)

    with_client(work)


def send(
    run_id: RunId,
    text: Annotated[str, typer.Argument(help="The message.")],
    attach: Attach = None,
    id: Annotated[
        str | None, typer.Option(help="The message's id. The same id is never taken twice.")
    ] = None,
    wait: Wait = True,
    as_json: Json = False,
) -> None:
    """Send a message to a conversation and print the reply."""
    message = with_files(text, attach or [])

    async def work(client: "Client") -> None:
        await client.send(run_id, message, id=id)
        if wait:
            await print_answer(client, run_id, as_json)
        elif as_json:
            output.print_json(await client.show(run_id))

    with_client(work)
