"""Putting files into the journal, and getting a run's files back."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from interlock.client.connection import Connection
from interlock.client.given import Who, as_principal, as_result, check_files
from interlock.contracts.attachments import Attachment, AttachmentInfo, gathering
from interlock.contracts.payloads import Principal
from interlock.errors import NotFound
from interlock.journal import run_rows
from interlock.journal.database import NoJournal
from interlock.journal.stores import attachment_rows
from interlock.journal.tables import Connection as Database
from interlock.masking.mask import Mask
from interlock.text import clip

_JOURNAL_PATIENCE = 15  # seconds, for a worker that is starting to make or migrate it
# No principal can have this id, so no run's input can take what was uploaded under it.
_FOR_A_RESULT = Principal.model_construct(id="\tresult")


class Attachments:
    """The files of runs.

    With `masked`, files that are marked sensitive are left out, and sensitive values in the names
    of the others are hidden.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def upload(self, file: Attachment, *, principal: Who = None) -> AttachmentInfo:
        """Store a file for a run that another program will start.

        The run must be started with the same `principal`, and within a week.
        """
        await upload(self._connection, [file], as_principal(principal))
        return file.info

    async def get(self, run_id: str, digest: str, *, masked: bool = False) -> Attachment:
        """Return one of a run's files. It raises `NotFound` if the run does not hold the file."""

        def read(db: Database) -> Attachment:
            for info in _held(db, run_id, masked):
                if info.digest == digest:
                    return attachment_rows.load(db, info)
            raise NotFound(f"Run {run_id} has no attachment {clip(digest, 64)!r}.")

        return await self._connection.journal.transact(read)

    async def list(self, run_id: str, *, masked: bool = False) -> list[AttachmentInfo]:
        """List a run's files, in the order in which it got them."""
        return await self._connection.journal.transact(lambda db: _held(db, run_id, masked))


async def upload(connection: Connection, files: Sequence[Attachment], by: Principal) -> None:
    check_files(files)
    give_up = time.monotonic() + _JOURNAL_PATIENCE
    for file in files:
        while True:
            try:
                await connection.journal.transact(partial(attachment_rows.upload, file=file, by=by))
                break
            except NoJournal:
                if time.monotonic() > give_up:
                    raise
                await asyncio.sleep(0.1)


async def uploaded_result(connection: Connection, value: Any) -> Any:
    """`as_result`, with its files stored for the run to take when it validates the result."""
    with gathering() as files:
        result = as_result(value)
    await upload(connection, files, _FOR_A_RESULT)
    return result


def _held(db: Database, run_id: str, masked: bool) -> list[AttachmentInfo]:
    run = run_rows.load(db, run_id, lock=False)
    held = attachment_rows.held(db, run.id)
    if not masked:
        return held
    mask = Mask(run.mask)
    shown = (info for info in held if mask.scrub(info.digest) == info.digest)
    return [info.model_copy(update={"name": mask.words(info.name)}) for info in shown]
