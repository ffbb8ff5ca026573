"""`interlock call`, `tools`, `add-message` and `mcp`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from interlock.cli import output
from interlock.cli.given import File, read_text
from interlock.cli.shared import Json, PrincipalId, Scopes, Tenant, with_client
from interlock.errors import InterlockError
from interlock.text import with_problems

if TYPE_CHECKING:
    from interlock.client import Client

Gateway = Annotated[str, typer.Argument(help="The gateway's name.")]
Session = Annotated[
    str | None,
    typer.Option(help="The conversation or task. With none, a principal's calls share a session."),
]
Wait = Annotated[
    float,
    typer.Option(min=0, metavar="SECONDS", help="How long to wait for a call that goes on."),
]
_EXIT_CODES = {"done": 0, "refused": 1, "waiting": 3, "unknown": 3}


def call(
    gateway: Gateway,
    tool: Annotated[str, typer.Argument(help="The tool's name.")],
    arguments: Annotated[
        str | None, typer.Argument(help="The tool's arguments, as a JSON object.")
    ] = None,
    arguments_file: File = None,
    session: Session = None,
    request_id: Annotated[
        str | None,
        typer.Option(metavar="ID", help="If it is used again, the answer is the first call's."),
    ] = None,
    scope: Scopes = None,
    principal: PrincipalId = "",
    tenant: Tenant = "",
    wait: Wait = 30,
    as_json: Json = False,
) -> None:
    """Call a tool of a gateway, and print the answer.

    It exits with 0 if the call is done, 1 if it is refused, and 3 if it waits or its outcome is
    unknown.
    """
    none_given = arguments is None and arguments_file is None
    text = "{}" if none_given else read_text(arguments, arguments_file, "ARGUMENTS")
    asking: dict[str, Any] = {"session": session, "request_id": request_id, "wait": wait}
    who = _principal(principal, tenant, scope)
    answer = with_client(lambda client: client.call(gateway, tool, text, principal=who, **asking))
    if as_json:
        output.print_json(answer)
    elif answer.feedback:
        why = with_problems(answer.feedback.message, answer.feedback.fields)
        output.say(f"{answer.status} ({answer.feedback.error}): {why}")
    else:
        output.say(f"done: {answer.text}")
    if answer.run_id and not as_json:
        output.complain(f"Run {answer.run_id}")
    raise typer.Exit(_EXIT_CODES[answer.status])


def tools(gateway: Gateway, scope: Scopes = None, as_json: Json = False) -> None:
    """List the tools of a gateway that a principal with these scopes may call."""
    found = with_client(lambda client: client.tools(gateway, principal=_principal("", "", scope)))
    if as_json:
        output.print_json(found)
        return
    rows = [
        (x.name, x.effect, ", ".join(x.parameters.get("properties", ())), x.description)
        for x in found
    ]
    output.print_table(("TOOL", "EFFECT", "ARGUMENTS", "DESCRIPTION"), rows)


def add_message(
    gateway: Gateway,
    text: Annotated[str, typer.Argument(help="What the user has said.")],
    session: Session = None,
    id: Annotated[
        str | None, typer.Option(help="The message's id. The same id is never added twice.")
    ] = None,
    principal: PrincipalId = "",
    tenant: Tenant = "",
    as_json: Json = False,
) -> None:
    """Tell a gateway's session what its user has said, so that it can ground values."""
    who = _principal(principal, tenant, None)
    with_client(lambda c: c.add_message(gateway, text, session=session, id=id, principal=who))
    if as_json:
        output.print_json({"session": session})
    else:
        output.say("Added. It counts for calls with the same session, principal and tenant.")


def mcp(
    gateway: Gateway,
    session: Session = None,
    scope: Scopes = None,
    principal: PrincipalId = "",
    tenant: Tenant = "",
    wait: Wait = 50,
) -> None:
    """Serve a gateway as an MCP server, on standard input and output."""
    from interlock.adapters.mcp import server_for
    from interlock.client.gateways import asker
    from interlock.settings import STACK_FOLDER, read_settings

    if not (read_settings().database_url or Path(STACK_FOLDER).is_dir()):
        # A host chooses the folder, in which new and empty servers would be started.
        raise InterlockError(
            f"There is no Interlock in {Path.cwd()}. Have the host run this in your project's "
            "folder, or give it TEMPORAL_ADDRESS and INTERLOCK_DATABASE_URL."
        )
    who = asker(gateway, _principal(principal, tenant, scope), session).principal

    async def serve(client: "Client") -> None:
        from mcp.server.stdio import stdio_server

        server = server_for(client, gateway, who, session, wait)
        async with stdio_server() as (read, write):
            await server.run(read, write, server.create_initialization_options())

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    with_client(serve)


def _principal(id: str, tenant: str, scopes: list[str] | None) -> dict[str, Any]:
    return {"id": id, "tenant": tenant, "scopes": scopes or []}
