"""Whether runs can move, and what holds them up."""

from pydantic import BaseModel

from interlock.client.connection import Connection
from interlock.contracts.pauses import Pause
from interlock.journal.queries import obstacles
from interlock.journal.queries.obstacles import Outage, Unserved
from interlock.journal.stores import pause_rows, registry
from interlock.journal.tables import Connection as Database


class Status(BaseModel):
    """Whether runs can move, and what holds them up."""

    temporal_up: bool
    worker_up: bool  # whether a worker has served the client's task queue in the last ten seconds
    unserved: list[Unserved]
    outages: list[Outage]
    pauses: list[Pause]


async def read(connection: Connection, task_queue: str, tenant: str | None) -> Status:
    temporal_up = await connection.temporal_is_up()

    def query(db: Database) -> Status:
        return Status(
            temporal_up=temporal_up,
            worker_up=any(queue == task_queue for queue, _ in registry.live(db)),
            unserved=obstacles.unserved(db, tenant),
            outages=obstacles.outages(db, None, tenant),
            pauses=pause_rows.in_force(db, tenant),
        )

    return await connection.journal.transact(query)
