"""Which runs each worker is busy with. It is a sign of life that does not pass through Temporal."""

from datetime import timedelta

from sqlalchemy import Connection, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from interlock.journal.tables import leases

# Less than the heartbeat timeout, so that it adds nothing to the recovery from a dead worker.
_LASTS = timedelta(seconds=5)


def renew(db: Connection, worker: str, run_ids: list[str]) -> None:
    values = {"run_ids": run_ids, "expires_at": func.now() + _LASTS}
    row = insert(leases).values(worker=worker, **values)
    db.execute(row.on_conflict_do_update(index_elements=["worker"], set_=values))


def release(db: Connection, worker: str) -> None:
    """Also of workers that have died."""
    gone = select(leases.c.worker).where(
        (leases.c.worker == worker) | (leases.c.expires_at < func.now())
    )
    db.execute(leases.delete().where(leases.c.worker.in_(gone.with_for_update(skip_locked=True))))


def held(db: Connection, run_id: str) -> bool:
    live = exists().where(leases.c.expires_at > func.now(), leases.c.run_ids.contains([run_id]))
    return bool(db.scalar(select(live)))
