"""What the ledger keeps of an erased run's writes.

That is the identity of each `once_per` write, and the amounts that count towards quotas. An
idempotency key is a digest of all the arguments, so the claim gets a random one.
"""

import uuid
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, select

from interlock.contracts import keys
from interlock.journal.rows import root_of
from interlock.journal.stores import registry
from interlock.journal.tables import AnyRow, calls, charges, effects, runs

_CLAIMS = (
    select(effects, calls.c.digest, *runs.c["ancestors", "forked_from", "context_snapshot"])
    .join_from(effects, runs, runs.c.id == effects.c.run_id)
    .outerjoin(calls, and_(calls.c.run_id == effects.c.run_id, calls.c.key == effects.c.key))
)


def count(db: Connection, theirs: ColumnElement[bool]) -> int:
    plain = registry.never_once_per(db)
    return sum(_is_once_per(row, plain) for row in db.execute(_CLAIMS.where(theirs)))


def reduce(db: Connection, theirs: ColumnElement[bool]) -> None:
    lasting = ~charges.c.scope.startswith('["run"')
    charged = db.execute(
        select(charges).where(charges.c.key == effects.c.key, theirs, lasting)
    ).all()
    plain, counting = registry.never_once_per(db), {row.key for row in charged}
    kept = {
        row.key: _kept(row, once_per)
        for row in db.execute(_CLAIMS.where(theirs))
        if (once_per := _is_once_per(row, plain)) or row.key in counting
    }
    db.execute(effects.delete().where(theirs))
    if kept:
        db.execute(effects.insert(), [*kept.values()])
    if charged:
        db.execute(charges.insert(), [x._asdict() | {"key": kept[x.key]["key"]} for x in charged])


def _is_once_per(claim: AnyRow, plain_tools: set[str]) -> bool:
    """If that cannot be told, as of a tool that only 0.1.0 has served, the identity stays."""
    original = claim.forked_from[0] if claim.forked_from else root_of(claim.run_id, claim.ancestors)
    in_run = (claim.near_identity or "").startswith(
        keys.near_in_family(original, claim.tool, claim.digest)
    )
    undoes = claim.context_snapshot.get("terms", {}).get("undo_of")
    return not (claim.identity is None or in_run or undoes or claim.tool in plain_tools)


def _kept(claim: AnyRow, once_per: bool) -> dict[str, Any]:
    key = f"erased:{uuid.uuid4().hex}"
    near = claim.near_identity and claim.near_identity.replace(claim.key, key)
    same = ("tool", "effect", "status", "created_at", "updated_at", "undone_at")
    return {name: getattr(claim, name) for name in same} | {
        "key": key,
        "identity": claim.identity if once_per else None,
        "near_identity": near if once_per else key,
        "run_id": root_of(claim.run_id, claim.ancestors),
        "step": 0,
        "slot": 0,
        "undone_by": claim.undone_by and "erased",
    }
