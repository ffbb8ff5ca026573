"""`interlock attachments ...`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.shared import Json, RunId, with_client
from interlock.errors import Invalid, NotFound

if TYPE_CHECKING:
    from interlock.client import Client
    from interlock.contracts.attachments import Attachment

app = typer.Typer(help="List and save a run's files.", no_args_is_help=True)

_SHORT = 12  # characters of a digest


@app.command("list")
def list_(run_id: RunId, as_json: Json = False) -> None:
    """List the files that a run holds."""
    found = with_client(lambda client: client.attachments.list(run_id))
    if as_json:
        output.print_json(found)
    else:
        rows = [(each.digest[:_SHORT], each.name, each.media_type, each.size) for each in found]
        output.print_table(("DIGEST", "NAME", "TYPE", "BYTES"), rows)


@app.command()
def save(
    run_id: RunId,
    digest: Annotated[str, typer.Argument(help="The file's digest, or the beginning of it.")],
    to: Annotated[
        Path, typer.Argument(metavar="FILE", help="Where to save it. The file must not exist yet.")
    ],
    as_json: Json = False,
) -> None:
    """Save one of a run's files."""

    async def read(client: "Client") -> "Attachment":
        held = await client.attachments.list(run_id)
        meant = {each.digest for each in held if each.digest.startswith(digest)}
        if len(meant) != 1:
            raise NotFound(
                f"Run {run_id} has {len(meant)} attachments whose digest begins with {digest!r}. "
                "See `interlock attachments list`."
            )
        return await client.attachments.get(run_id, meant.pop())

    file = with_client(read)
    try:
        with to.open("xb") as opened:
            opened.write(file.data)
    except OSError as error:
        raise Invalid(f"Cannot write {to}: {error.strerror}.") from None
    if as_json:
        output.print_json(file.info)
    else:
        output.say(f"Saved {file.info.size} bytes of {file.media_type}.")
