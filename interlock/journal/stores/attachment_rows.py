"""The tables `files`, `attachments` and `uploads`."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, bindparam, exists, func, literal, select
from sqlalchemy.dialects.postgresql import insert

from interlock.contracts.attachments import Attachment, AttachmentInfo
from interlock.contracts.payloads import Fork, Principal
from interlock.errors import InterlockError
from interlock.journal.tables import AnyRow, attachments, files, runs, uploads
from interlock.journal.transaction import RunTransaction

# A start may wait this long for a worker, however early runs are pruned.
UPLOADS_KEPT = timedelta(days=7)

_HELD = (
    select(*attachments.c["digest", "name", "media_type", "size"])
    .where(attachments.c.run_id == bindparam("run"))
    .order_by(attachments.c.number)
)
_DATA = select(files.c.data).where(files.c.digest == bindparam("digest"))


def held(db: Connection, run_id: str) -> list[AttachmentInfo]:
    return _infos(db.execute(_HELD, {"run": run_id}))


def counted(run: RunTransaction) -> list[AttachmentInfo]:
    """Those that the run's state counts, which leaves out any of a message that still waits."""
    return _infos(run.read(_HELD, run=run.id))[: run.state.attachments]


def load(db: Connection, info: AttachmentInfo) -> Attachment:
    return _checked(info, db.execute(_DATA, {"digest": info.digest}).all())


def load_for(run: RunTransaction, info: AttachmentInfo) -> Attachment:
    """With no lock, since a file never changes."""
    return _checked(info, run.read(_DATA, digest=info.digest))


def are_stored(db: Connection, infos: Iterable[AttachmentInfo]) -> bool:
    """If so, they stay until this transaction ends."""
    digests = {info.digest for info in infos}
    found = select(files.c.digest).where(files.c.digest.in_(digests))
    return digests == set(db.scalars(found.with_for_update(read=True, key_share=True)))


def store(db: Connection, given: Iterable[Attachment]) -> None:
    for file in sorted(given, key=lambda file: file.digest):  # in one order, against deadlocks
        while not are_stored(db, [file.info]):
            row = {"digest": file.digest, "data": file.data}
            db.execute(insert(files).on_conflict_do_nothing(), row)


def add(run: RunTransaction, infos: Sequence[AttachmentInfo], after: int) -> None:
    rows = [
        info.model_dump(by_alias=False) | {"run_id": run.id, "number": n, "step": run.state.step}
        for n, info in enumerate(infos, after + 1)
    ]
    if rows:
        run.lock().execute(attachments.insert(), rows)


def copy(db: Connection, fork: Fork, to: str) -> bool:
    """Give a fork the files that its source had before that step. Return whether it had any."""
    values = select(*(literal(to) if c.name == "run_id" else c for c in attachments.c))
    earlier = values.where(attachments.c.run_id == fork.run, attachments.c.step < fork.step)
    copied = attachments.insert().from_select(list(attachments.c), earlier)
    return bool(db.execute(copied.returning(attachments.c.number)).all())


def upload(db: Connection, file: Attachment, by: Principal) -> None:
    store(db, [file])
    row = insert(uploads).values(digest=file.digest, tenant=by.tenant, principal=by.id)
    again = {"created_at": func.now()}
    db.execute(
        row.on_conflict_do_update(index_elements=["digest", "tenant", "principal"], set_=again)
    )


def uploaded(
    db: Connection, infos: Iterable[AttachmentInfo], by: Principal
) -> set[tuple[str, int]]:
    """The digest and the true size of those that this principal has uploaded."""
    query = (
        select(files.c.digest, func.length(files.c.data))
        .join(uploads, uploads.c.digest == files.c.digest)
        .where(uploads.c.tenant == by.tenant, uploads.c.principal == by.id)
        .where(files.c.digest.in_({info.digest for info in infos}))
    )
    return {(digest, size) for digest, size in db.execute(query)}


def release(db: Connection, run_ids: list[str]) -> None:
    """Take their files from these runs, and remove those that nothing else needs."""
    # An upload that is newer than the run, or is someone else's, is meant for another.
    taken = (uploads.c.digest == attachments.c.digest) & (uploads.c.created_at <= runs.c.updated_at)
    for name, column in (("id", uploads.c.principal), ("tenant", uploads.c.tenant)):
        taken &= column == func.coalesce(runs.c.principal[name].astext, "")
    db.execute(
        uploads.delete().where(taken, attachments.c.run_id == runs.c.id, runs.c.id.in_(run_ids))
    )
    gone = attachments.delete().where(attachments.c.run_id.in_(run_ids))
    remove_unused(db, files.c.digest.in_(set(db.scalars(gone.returning(attachments.c.digest)))))


def remove_unused(db: Connection, *among: Any) -> None:
    db.execute(uploads.delete().where(uploads.c.created_at < func.now() - UPLOADS_KEPT))
    unused = [~exists().where(table.c.digest == files.c.digest) for table in (attachments, uploads)]
    found = select(files.c.digest).where(*among, *unused).with_for_update(skip_locked=True)
    # Asked again under the lock: a run may have taken one since the first statement began.
    db.execute(files.delete().where(files.c.digest.in_(list(db.scalars(found))), *unused))


def _infos(rows: Iterable[AnyRow]) -> list[AttachmentInfo]:
    return [AttachmentInfo(**row._asdict()) for row in rows]


def _checked(info: AttachmentInfo, rows: Sequence[AnyRow]) -> Attachment:
    file = Attachment(rows[0].data, info.media_type, info.name) if rows else None
    if file is None or file.digest != info.digest:
        raise InterlockError(
            f"The journal's copy of the attachment {info.digest} is gone or has been altered. "
            "Restore its row of `interlock.files` from a backup."
        )
    return file
