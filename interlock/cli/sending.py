"""`interlock run`, and the commands that talk to a conversation."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.following import Wait, follow, need_worker, print_answer
from interlock.cli.given import Attach, File, read_input, read_text, with_files
from interlock.cli.shared import (
    By,
    DryRun,
    Json,
    PrincipalId,
    RunId,
    Scopes,
    Tenant,
    Variant,
    with_client,
)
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
    dry_run: DryRun = False,
    variant: Variant = None,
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
        run_id = await client.start(
            agent, value, id=id, principal=who, dry_run=dry_run, variant=variant
        )
        await follow(client, run_id, wait, as_json, stream)

    with_client(work)


def send(
    run_id: RunId,
    text: Annotated[str, typer.Argument(help="The message.")],
    attach: Attach = None,
    id: Annotated[
        str | None, typer.Option(help="The message's id. The same id is never taken twice.")
    ] = None,
    interrupt: Annotated[
        bool, typer.Option("--interrupt", help="First withdraw the calls that have not begun.")
    ] = False,
    wait: Wait = True,
    as_json: Json = False,
) -> None:
    """Send a message to a conversation and print the reply."""
    message = with_files(text, attach or [])

    async def work(client: "Client") -> None:
        await client.send(run_id, message, id=id, interrupt=interrupt)
        if wait:
            await print_answer(client, run_id, as_json)
        elif as_json:
            output.print_json(await client.show(run_id))

    with_client(work)


def interrupt(run_id: RunId, by: By = None, as_json: Json = False) -> None:
    """Stop a conversation's turn, as its user's stop button does.

    Calls that have not begun are withdrawn, and the writes that had begun are listed.
    """
    begun = with_client(lambda client: client.interrupt(run_id, by=by))
    if as_json:
        return output.print_json({"run_id": run_id, "action": "interrupt", "in_flight": begun})
    if not begun:
        return output.print_done(run_id, "interrupt", "No write was in flight.", as_json)
    output.print_done(run_id, "interrupt", "These writes had begun:", as_json)
    output.print_table(("Run", "Tool", "Status"), [(x.run_id, x.tool, x.status) for x in begun])


def messages(run_id: RunId, as_json: Json = False) -> None:
    """Print a conversation as its user saw it."""
    found = with_client(lambda client: client.messages(run_id))
    if as_json:
        return output.print_json(found)
    for message in found:
        lines = [
            part.text
            if part.kind == "text"
            else f"[file {part.file}]"
            if part.kind == "file"
            else f"[{part.tool} {output.one_line(part.arguments)}: {part.status}]"
            for part in message.parts
        ]
        for line in lines + [f"[{message.status}]"] * (message.status not in (None, "done")):
            output.say((f"{message.role:<11}", "dim"), output.one_line(line))
