"""Sample attachments, and where their content is."""

import random

from interlock import Attachment
from interlock.contracts.attachments import MARK

# Too large for a start as JSON, and for anything that held it to be shorter than it.
PDF = Attachment(
    b"%PDF-1.4\n" + random.Random(1).randbytes(900_000), "application/pdf", "inv-7.pdf"
)
PNG = Attachment(b"\x89PNG\r\n\x1a\n" + random.Random(2).randbytes(300), "image/png", "page.png")


def named(file):
    """As a model names it."""
    return {MARK: file.digest}


def stored(world):
    return {row.digest for row in world.sql("SELECT digest FROM files")}


async def everything_but_files(world, run_id):
    """A run's Temporal history, and the journal's other tables, as text."""
    tables = world.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'interlock'")
    rows = [world.sql(f"TABLE {name}") for (name,) in tables if name != "files"]
    return f"{rows} {(await world.handle(run_id).fetch_history()).to_json()}"
