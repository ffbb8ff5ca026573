"""The `effects` table: every write that was applied or may have been, and its identity.

A row is a claim. It is committed before the write is sent, and goes only when it is certain that
nothing was applied. The unique index on `identity` is what makes a write happen at most once.
"""

from sqlalchemy import and_, bindparam, exists, select, tuple_
from sqlalchemy.dialects.postgresql import insert

from interlock.core.attempts import Ending, doubtful
from interlock.core.keys import child_id, encode, identity_after
from interlock.core.transcript import Role
from interlock.journal import attempts, quotas
from interlock.journal.calls import Call, key_of
from interlock.journal.run import Run
from interlock.journal.tables import AnyRow, calls, effects, runs, transcript

_CLAIM = insert(effects).on_conflict_do_nothing().returning(effects.c.key)
_CLAIMS = select(
    effects, calls.c.digest, calls.c.result, calls.c.result_at, calls.c.verified
).outerjoin(calls, and_(*(calls.c[n] == effects.c[n] for n in ("run_id", "step", "slot", "key"))))
_HOLDER = _CLAIMS.where(effects.c.identity == bindparam("of"))


def holder(run: Run, identity: str | None) -> AnyRow | None:
    return next(iter(run.read(_HOLDER, of=identity)), None) if identity else None


def latest_holder(run: Run, identity: str | None) -> AnyRow | None:
    """The last of the identical writes that were approved one after another."""
    found = holder(run, identity)
    while found and run.get("asked") and (later := holder(run, identity_after(found.key))):
        found = later
    return found


def before_fork(run: Run, call: Call) -> AnyRow | None:
    """The same write by a run that this one was forked from, or by one of its sub-agents.

    One that is in doubt comes first.
    """
    family = select(runs.c.id).where(runs.c.id.in_(run.row.forked_from)).cte(recursive=True)
    family = family.union_all(select(runs.c.id).join(family, runs.c.parent_id == family.c.id))
    same = _CLAIMS.where(
        effects.c.run_id.in_(select(family.c.id)),
        effects.c.tool == call.tool,
        calls.c.digest == call.digest,
    )
    latest = same.order_by(effects.c.status == "applied", effects.c.created_at.desc())
    return run.db.execute(latest.limit(1)).first()


def child_that_wrote(run: Run, call: Call) -> str | None:
    """A run of this call's sub-agent that holds a claim, or is still open."""
    ids = [child_id(run.id, call.step, a.key, a.number) for a in attempts.load(run, key_of(call))]
    wrote = runs.c.ended_at.is_(None) | exists().where(effects.c.run_id == runs.c.id)
    found: str | None = run.db.scalar(select(runs.c.id).where(runs.c.id.in_(ids), wrote).limit(1))
    return found


def overtaken(run: Run, write: AnyRow) -> bool:
    """Whether a user's message or another write has come since this one of the run."""
    wrote = exists().where(
        effects.c.run_id == run.id,
        tuple_(effects.c.step, effects.c.slot) > (write.step, write.slot),
    )
    spoke = exists().where(
        transcript.c.run_id == run.id,
        transcript.c.role == Role.USER.value,
        transcript.c.step >= write.step,
    )
    return bool(run.db.scalar(select(wrote | spoke)))


def claim(run: Run, call: Call) -> bool:
    """Record the intent to send a write. False if another call holds its identity."""
    row = {
        "run_id": run.id,
        **{name: getattr(call, name) for name in ("key", "identity", "step", "slot", "tool")},
        "effect": call.effect,
        "arguments": encode(run.shown(call)),
        "status": "in_flight",
        "created_at": run.now,
        "updated_at": run.now,
    }
    if not (run.locked or call.charges or attempts.load(run, key_of(call))):
        run.stage("claims", call.key, row)  # if it is taken, this is all done again under the lock
    elif run.db.execute(_CLAIM, row).first() is None:
        quotas.date(run, call, False)
        mine = effects.update().where(effects.c.key == call.key)
        return run.db.execute(mine.values(status="in_flight", updated_at=run.now)).rowcount == 1
    quotas.add(run, call)
    return True


def settle(run: Run, call: Call) -> None:
    """Bring the claim in line with the attempts, and release it if nothing can have landed."""
    if not call.writes:
        return
    tried = attempts.load(run, key_of(call))
    if call.result is not None or any(a.ending is Ending.OK and not a.cleared for a in tried):
        _mark(run, call, "applied")
    elif doubts := doubtful(tried):
        _mark(run, call, "unknown" if all(attempt.ending for attempt in doubts) else "in_flight")
    else:
        run.db.execute(effects.delete().where(effects.c.key == call.key))


def _mark(run: Run, call: Call, status: str) -> None:
    quotas.date(run, call, status == "applied")
    run.stage("marks", call.key, {"key": call.key, "status": status, "updated_at": run.now})
