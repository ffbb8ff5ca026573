"""Counting the starts of a phase that never came to an end, because its worker died."""

from datetime import timedelta

from sqlalchemy import Connection, func
from sqlalchemy.dialects.postgresql import insert

from interlock.journal.tables import unfinished_phases as phases

_KEEP = timedelta(days=7)  # a run that was terminated never comes back for its row


def start_first(db: Connection, run_id: str, position: int) -> bool:
    """Count a start, unless an earlier one is unfinished. Return whether it was counted."""
    row = insert(phases).values(run_id=run_id, position=position, starts=1, started_at=func.now())
    return db.scalar(row.on_conflict_do_nothing().returning(phases.c.starts)) is not None


def start_again(db: Connection, run_id: str, position: int) -> int:
    """Count a start, and return how many before it are unfinished."""
    mine = phases.update().filter_by(run_id=run_id, position=position)
    counted = mine.values(starts=phases.c.starts + 1, started_at=func.now())
    starts: int = db.scalar(counted.returning(phases.c.starts)) or 1
    return starts - 1


def finish(db: Connection, run_id: str, position: int) -> None:
    mine = (phases.c.run_id == run_id) & (phases.c.position <= position)
    db.execute(phases.delete().where(mine | (phases.c.started_at < func.now() - _KEEP)))
