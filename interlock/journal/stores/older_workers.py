"""Keeping a start from workers of 0.1.0, which would refuse it for good.

They leave alone only a start for an agent that they lack and that another worker has registered.
"""

from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, func
from sqlalchemy.dialects.postgresql import insert

from interlock.contracts.payloads import NEWER, Start
from interlock.journal.stores import registry
from interlock.journal.stores.attachment_rows import UPLOADS_KEPT
from interlock.journal.tables import agents

# One that has been silent for longer is gone, since none can start on a journal this new.
_SILENT = timedelta(hours=1)


def divert(db: Connection, task_queue: str, start: Start) -> dict[str, Any]:
    """The workflow's argument. If any serves the task queue, it is for the agent NEWER."""
    if not registry.has_older_worker(db, task_queue, _SILENT):
        return start.argument()
    until = {"seen_at": func.now() + UPLOADS_KEPT}
    row = insert(agents).values(
        task_queue=task_queue, name=NEWER, version="", tools=[], definitions={}, **until
    )
    db.execute(
        row.on_conflict_do_update(index_elements=["task_queue", "name", "version"], set_=until)
    )
    return {"agent": NEWER, "input": start.argument()}
