"""What a contender has left in Postgres and in Temporal."""

import base64
from collections.abc import AsyncIterator, Iterable

import psycopg
from psycopg import sql
from temporalio.api.history.v1 import HistoryEvent
from temporalio.client import Client as Temporal
from temporalio.service import RPCError, RPCStatusCode

History = list[HistoryEvent]


async def histories(temporal: Temporal, run_id: str) -> AsyncIterator[History]:
    """Of each execution of a run, the latest first. None if the run did not use Temporal."""
    execution = None
    while execution != "":
        try:
            history = await temporal.get_workflow_handle(run_id, run_id=execution).fetch_history()
        except RPCError as error:
            if error.status == RPCStatusCode.NOT_FOUND and execution is None:
                return
            raise
        yield list(history.events)
        started = history.events[0].workflow_execution_started_event_attributes
        execution = started.continued_execution_run_id


def size(events: Iterable[HistoryEvent]) -> int:
    return sum(event.ByteSize() for event in events)


def one_row(database_url: str, query: str) -> tuple:
    with psycopg.connect(database_url, autocommit=True) as db:
        return db.execute(query).fetchone()


def table_bytes(database_url: str) -> int:
    """On disk, without indexes, and with the dead rows that no vacuum has taken yet."""
    query = "SELECT coalesce(sum(pg_table_size(relid)), 0) FROM pg_stat_user_tables"
    return int(one_row(database_url, query)[0])


def table_contents(database_url: str) -> bytes:
    parts = []
    with psycopg.connect(database_url) as db:
        for name in db.execute("SELECT schemaname, relname FROM pg_stat_user_tables").fetchall():
            query = sql.SQL("COPY {} TO STDOUT (FORMAT binary)").format(sql.Identifier(*name))
            with db.cursor().copy(query) as rows:
                parts += map(bytes, rows)
    return b"".join(parts)


def holds(stored: bytes, text: str) -> bool:
    """As it is, or in base64 at any alignment, which is how DBOS keeps its pickles."""
    plain = text.encode()
    encoded = (base64.b64encode(plain[start:])[:-4] for start in range(3))
    return any(form in stored for form in (plain, *encoded))
