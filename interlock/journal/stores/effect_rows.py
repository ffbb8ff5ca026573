"""The `effects` table. Its unique index on `identity` is what makes a write happen at most once."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, and_, bindparam, exists, func, literal, select, tuple_
from sqlalchemy.dialects.postgresql import insert

from interlock.contracts.calls import Call
from interlock.contracts.verdicts import Claim
from interlock.journal import run_rows
from interlock.journal.clauses import PENDING_ATTEMPT, user_spoke_since
from interlock.journal.tables import AnyRow, attempts, calls, effects, runs
from interlock.journal.transaction import RunTransaction

_BATCH = 1000
_STANDS = effects.c.undone_at.is_(None)
_ADD = insert(effects).on_conflict_do_nothing().returning(effects.c.key)
_CLAIMS = (
    select(*effects.c["key", "identity", "run_id", "step", "slot", "status"])
    .add_columns(*calls.c["digest", "result", "result_at", "verified"], runs.c.ancestors)
    .join_from(effects, runs, runs.c.id == effects.c.run_id)
    .outerjoin(
        calls, and_(*(calls.c[n] == effects.c[n] for n in ("run_id", "step", "slot", "key")))
    )
)
_HOLDER = _CLAIMS.where(effects.c.identity == bindparam("of"))
_NEAR = _CLAIMS.where(
    effects.c.near_identity >= bindparam("first"), effects.c.near_identity < bindparam("beyond")
).order_by(effects.c.created_at, effects.c.key)
_ANY_OLD = (
    select(effects.c.key)
    .where(effects.c.tool == bindparam("of"), effects.c.near_identity.is_(None))
    .limit(1)
)


def holder(run: RunTransaction, identity: str | None) -> Claim | None:
    if not identity or run.assume("unclaimed", identity):
        return None
    found = run.read(_HOLDER, of=identity)
    return Claim(*found[0]) if found else None


def holders(run: RunTransaction, identities: Sequence[str]) -> list[Claim]:
    if run.assume("unclaimed", *identities):
        return []
    query = _CLAIMS.where(effects.c.identity.in_(identities)).order_by(effects.c.key)
    return [Claim(*row) for row in run.read(query)]


def near(run: RunTransaction, identity: str) -> list[Claim]:
    """Those with this near identity, alone or with a key appended."""
    between = {"first": identity, "beyond": identity + "1"}
    if run.assume("none_near", between):
        return []
    return [Claim(*row) for row in run.read(_NEAR, **between)]


def lock_near(run: RunTransaction, identity: str) -> None:
    run.lock().execute(select(func.pg_advisory_xact_lock(int(identity[:15], 16))))


def any_without_near(db: Connection, tool: str) -> bool:
    return db.execute(_ANY_OLD, {"of": tool}).first() is not None


def without_near(db: Connection, tool: str) -> list[AnyRow]:
    """Some claims of 0.1.0, with what their near identities are made from."""
    query = (
        _CLAIMS.add_columns(
            func.coalesce(calls.c.arguments, effects.c.arguments).label("arguments")
        )
        .add_columns(*runs.c["principal", "forked_from"])
        .where(effects.c.tool == tool, effects.c.near_identity.is_(None))
        .order_by(effects.c.key)
    )
    return list(db.execute(query.limit(_BATCH).with_for_update(of=effects)))


def set_near(db: Connection, key: str, identity: str) -> None:
    db.execute(effects.update().where(effects.c.key == key).values(near_identity=identity))


def add(run: RunTransaction, row: dict[str, Any]) -> bool:
    """False if its key or one of its identities is taken."""
    return run.lock().execute(_ADD, row).first() is not None


def reopen(run: RunTransaction, key: str) -> bool:
    """False if no claim has the key."""
    mine = effects.update().where(effects.c.key == key)
    return run.lock().execute(mine.values(status="in_flight", updated_at=run.now)).rowcount == 1


def remove(run: RunTransaction, key: str) -> None:
    run.lock().execute(effects.delete().where(effects.c.key == key))


def of_run(db: Connection, run_id: str) -> list[AnyRow]:
    """Those that have not been undone."""
    query = select(*effects.c["tool", "arguments", "status"]).where(effects.c.run_id == run_id)
    return list(db.execute(query.where(_STANDS).order_by(effects.c.step, effects.c.slot)))


def lock_standing(db: Connection, key: str) -> bool:
    """Whether the write is applied and not undone. Its undo and its reversal take turns here."""
    query = select(effects.c.key).where(effects.c.key == key, effects.c.status == "applied")
    return db.scalar(query.where(_STANDS).with_for_update(key_share=True)) is not None


def mark_undone(run: RunTransaction, keys: Sequence[str], by: str | None) -> None:
    """Free their identities. Their charges stay, so that undoing does not get round a quota."""
    freed = {"identity": None, "near_identity": literal("undone") + effects.c.key}
    undone = effects.update().where(effects.c.key.in_(keys), _STANDS)
    run.lock().execute(undone.values(**freed, undone_at=run.now, undone_by=by))


def pending_until(run: RunTransaction, key: str) -> datetime | None:
    """Until when the write's run waits for its result, if it is pending now."""
    query = select(func.max(attempts.c.retry_at)).where(
        effects.c.key == key,
        effects.c.status != "applied",
        attempts.c.run_id == effects.c.run_id,
        attempts.c.key == key,
        PENDING_ATTEMPT,
        attempts.c.retry_at > run.now,
    )
    until: datetime | None = run.read(query)[0][0]
    return until


def first_that_may_write(db: Connection, run_ids: Sequence[str]) -> str | None:
    """The first of these runs that holds a claim, or is still open."""
    wrote = runs.c.ended_at.is_(None) | exists().where(effects.c.run_id == runs.c.id, _STANDS)
    found: str | None = db.scalar(select(runs.c.id).where(runs.c.id.in_(run_ids), wrote).limit(1))
    return found


def before_fork(run: RunTransaction, call: Call) -> Claim | None:
    """The same write by a run that this one was forked from, or by one of its sub-agents.

    One that is in doubt comes first.
    """
    family = run_rows.with_descendants(runs.c.id.in_(run.row.forked_from or ()))
    same = _CLAIMS.where(
        effects.c.run_id.in_(select(family.c.id)),
        _STANDS,
        effects.c.tool == call.tool,
        calls.c.digest == call.digest,
    )
    latest = same.order_by(effects.c.status == "applied", effects.c.created_at.desc())
    found = run.lock().execute(latest.limit(1)).first()
    return Claim(*found) if found else None


def overtaken(run: RunTransaction, write: Claim) -> bool:
    """Whether a user's message or another write has come since this one of the run."""
    wrote = exists().where(
        effects.c.run_id == run.id,
        tuple_(effects.c.step, effects.c.slot) > (write.step, write.slot),
    )
    return bool(run.lock().scalar(select(wrote | user_spoke_since(run.id, write.step))))
