"""The tables `sessions` and `session_entries`."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, and_, bindparam, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from interlock.contracts import keys
from interlock.contracts.calls import Call
from interlock.contracts.verdicts import ApprovalRow
from interlock.journal.rows import SessionRow
from interlock.journal.tables import (
    AnyRow,
    approvals,
    calls,
    effects,
    gateway_calls,
    runs,
    session_entries,
    sessions,
)
from interlock.journal.transaction import RunTransaction

_LOCK = select(sessions).where(sessions.c.id == bindparam("of")).with_for_update(key_share=True)
_LATEST = (
    select(sessions)
    .where(sessions.c.owner == bindparam("of"))
    .order_by(sessions.c.generation.desc())
    .limit(1)
    .with_for_update(key_share=True)
)
_UPDATE = sessions.update().where(sessions.c.id == bindparam("of"))
_CHANGES = select(sessions.c.changes).where(sessions.c.id == bindparam("of"))
_ATTEMPT = _UPDATE.values(writer_due=False, changes=sessions.c.changes + bindparam("sent"))
_SOURCE = func.coalesce(calls.c.repeat_of, calls.c.key)
_ITS_CALL = calls.c.run_id == session_entries.c.run_id
_UNDONE = (
    select(session_entries.c.source)
    .join(calls, _ITS_CALL)
    .where(session_entries.c.session_id == bindparam("of"), session_entries.c.undone)
    .where(calls.c.tool == bindparam("named"), calls.c.digest == bindparam("asked"))
)
# With the columns of `VerifiedResult` after the body. A pruned call has no arguments.
ENTRIES = (
    select(*session_entries.c["token", "body"], *calls.c["tool", "arguments", "result"], _SOURCE)
    .add_columns(*calls.c["result_at", "digest"], session_entries.c.seq, calls.c.hearsay)
    .outerjoin_from(
        session_entries,
        calls,
        and_(_ITS_CALL, calls.c.arguments.is_not(None), ~session_entries.c.undone),
    )
    .where(session_entries.c.session_id == bindparam("of"))
    .where(session_entries.c.seq >= bindparam("first"))
    .order_by(session_entries.c.seq)
)


def lock(db: Connection, id: str) -> SessionRow:
    return SessionRow(*db.execute(_LOCK, {"of": id}).one())


def lock_latest(db: Connection, owner: str) -> SessionRow | None:
    found = db.execute(_LATEST, {"of": owner}).first()
    return SessionRow(*found) if found else None


def add(db: Connection, **columns: Any) -> SessionRow:
    added = db.execute(sessions.insert().values(columns).returning(sessions)).one()
    return SessionRow(**added._asdict())


def update(db: Connection, id: str, **columns: Any) -> None:
    db.execute(_UPDATE, {"of": id, **columns})


def name(db: Connection, id: str) -> str | None:
    found: str | None = db.scalar(select(sessions.c.name).where(sessions.c.id == id))
    return found


def changes(run: RunTransaction) -> int:
    count: int = run.read(_CHANGES, of=run.state.config.session)[0][0]
    return count


def note_attempt(db: Connection, id: str, sent: bool) -> None:
    db.execute(_ATTEMPT, {"of": id, "sent": int(sent)})


def note_restore(db: Connection, owner: str, now: datetime) -> None:
    """The session itself may be lost too, and its name with it."""
    first = {"id": keys.session_id(owner, 1), "owner": owner, "generation": 1, "used_at": now}
    db.execute(insert(sessions).on_conflict_do_nothing(), first)
    marked = {"gap": "restored", "writer": None, "changes": sessions.c.changes + 1, "used_at": now}
    db.execute(sessions.update().where(sessions.c.owner == owner).values(marked))


def note_pruned(db: Connection, run_ids: Sequence[str]) -> None:
    theirs = select(gateway_calls.c.session_id).where(gateway_calls.c.run_id.in_(run_ids))
    db.execute(sessions.update().where(sessions.c.id.in_(theirs)).values(gap="pruned"))
    _outdate(db, session_entries.c.session_id.in_(theirs))


def retract(db: Connection, key: str) -> None:
    """The write is undone, so its result is no fact, and no longer answers the same call."""
    results = session_entries.c.source == key
    if not (ids := db.scalars(select(session_entries.c.session_id).where(results)).all()):
        return
    theirs = sessions.update().where(sessions.c.id.in_(ids))
    db.execute(theirs.values(writer=None, changes=sessions.c.changes + 1))
    db.execute(session_entries.update().where(results).values(undone=True))
    answered = gateway_calls.c.run_id.in_(select(session_entries.c.run_id).where(results))
    db.execute(gateway_calls.update().where(answered).values(told="final"))
    _outdate(db, session_entries.c.session_id.in_(ids))


def undone(run: RunTransaction, call: Call) -> list[str]:
    """The keys of the same writes in its session that were undone."""
    same = {"of": run.state.config.session, "named": call.tool, "asked": call.digest}
    return [key for (key,) in run.read(_UNDONE, **same)]


def _outdate(db: Connection, entries: Any) -> None:
    db.execute(session_entries.update().where(entries).values(token=func.gen_random_uuid()))


def add_entry(db: Connection, session: SessionRow, **columns: Any) -> int:
    """Return its number, which the caller stores as the session's `entries`."""
    seq = session.entries + 1
    db.execute(session_entries.insert(), {"session_id": session.id, "seq": seq, **columns})
    return seq


def message(db: Connection, session_id: str, message_id: str) -> AnyRow | None:
    query = select(session_entries.c.digest, session_entries.c.body.is_(None).label("pruned"))
    return db.execute(query.filter_by(session_id=session_id, message_id=message_id)).first()


def restore_message(db: Connection, session_id: str, message_id: str, body: str) -> None:
    mine = session_entries.update().filter_by(session_id=session_id, message_id=message_id)
    db.execute(mine.values(body=body))
    _outdate(db, session_entries.c.session_id == session_id)


def overtaken(db: Connection, session: SessionRow, run_id: str) -> bool:
    """Whether a user's message or another write has come since that run's write."""
    since = db.scalar(select(session_entries.c.seq).filter_by(run_id=run_id))
    if since is None:
        return False
    spoke = exists().where(
        session_entries.c.session_id == session.id,
        session_entries.c.seq > since,
        session_entries.c.message_id.is_not(None),
    )
    return session.last_write > since or bool(db.scalar(select(spoke)))


def denials(db: Connection, session_id: str, tool: str) -> list[ApprovalRow]:
    """What people have denied, oldest first."""
    query = (
        select(approvals)
        .join(gateway_calls, gateway_calls.c.run_id == approvals.c.run_id)
        .where(gateway_calls.c.session_id == session_id, approvals.c.tool == tool)
        .where(approvals.c.status == "denied")
    )
    return [ApprovalRow(*row) for row in db.execute(query.order_by(approvals.c.created_at))]


def in_use(since: datetime) -> Any:
    """A condition on `sessions`: it was used since then, or has a call that is open or in doubt."""
    call = gateway_calls.alias()
    run, claim = runs.alias(), effects.alias()
    ended = exists().where(run.c.id == call.c.run_id, run.c.ended_at.is_not(None))
    in_doubt = exists().where(claim.c.run_id == call.c.run_id, claim.c.status != "applied")
    busy = exists().where(call.c.session_id == sessions.c.id, ~call.c.settled, ~ended | in_doubt)
    return (sessions.c.used_at >= since) | busy


def is_in_use(db: Connection, id: str, since: datetime, promised_since: datetime) -> bool:
    """Or it has a write whose caller was told to ask again, and has not."""
    promised = exists().where(
        gateway_calls.c.session_id == id,
        gateway_calls.c.told == "waiting",
        gateway_calls.c.created_at >= promised_since,
        gateway_calls.c.writes,
    )
    return bool(db.scalar(select(in_use(since) | promised).where(sessions.c.id == id)))


def forget_unused(db: Connection, before: datetime) -> None:
    """Remove what users said, and the sensitive values."""
    unused = select(sessions.c.id).where(~in_use(before))
    said = session_entries.c.body.is_not(None) & session_entries.c.session_id.in_(unused)
    _outdate(
        db,
        session_entries.c.session_id.in_(
            select(session_entries.c.session_id).where(said).correlate(None)
        ),
    )
    db.execute(session_entries.update().where(said).values(body=None))
    masked = sessions.update().where(sessions.c.mask.is_not(None), ~in_use(before))
    db.execute(masked.values(mask=None))
