"""The files that a run holds. Only these can be opened by a reference in it."""

from collections.abc import Sequence

from interlock.contracts.attachments import Attachment, AttachmentInfo, excess
from interlock.contracts.payloads import Principal
from interlock.errors import Invalid
from interlock.journal.stores import attachment_rows
from interlock.journal.tables import Connection
from interlock.journal.transaction import RunTransaction


def add(run: RunTransaction, files: Sequence[Attachment]) -> str | None:
    """Give the run all of these, or none of them and return why."""
    held = attachment_rows.held(run.lock(), run.id)
    new = [file for file in dict.fromkeys(files) if file.info not in held]
    if refusal := excess((file.info for file in new), held):
        return refusal
    attachment_rows.store(run.lock(), new)
    attachment_rows.add(run, [file.info for file in new], len(held))
    return None


def take(run: RunTransaction, files: Sequence[Attachment] = ()) -> str | None:
    """`add` them, and let the run use all that it holds. From here on, older workers leave it."""
    refusal = add(run, files)
    if (count := len(attachment_rows.held(run.lock(), run.id))) != run.state.attachments:
        run.note(attachments=count)
    return refusal


def uploaded(db: Connection, infos: Sequence[AttachmentInfo], by: Principal) -> list[Attachment]:
    """Raises Invalid, alike for a file that is another's and for one that does not exist."""
    if refusal := excess(infos):
        raise Invalid(f"The files cannot be attached: {refusal}.")
    own, distinct = attachment_rows.uploaded(db, infos, by), dict.fromkeys(infos)
    for info in distinct:
        if (info.digest, info.size) not in own:
            raise Invalid(
                f"The attachment {info} was not uploaded by this principal, or was uploaded too "
                "long ago. Upload it, and give the reference that the upload returns."
            )
    return [attachment_rows.load(db, info) for info in distinct]


def returned(run: RunTransaction, infos: Sequence[AttachmentInfo]) -> list[Attachment]:
    """The files of a stored result, which may be another run's. Raises Invalid."""
    db = run.lock()
    if refusal := excess(infos, attachment_rows.held(db, run.id)):
        raise Invalid(refusal)
    if not attachment_rows.are_stored(db, infos):
        raise Invalid("a file in it is no longer stored")
    return [attachment_rows.load(db, info) for info in infos]
