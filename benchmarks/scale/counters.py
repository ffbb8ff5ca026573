"""Running totals of the work that a worker has given Postgres."""

import asyncio
import time

from benchmarks import stores
from benchmarks.rig import Worker

# An idle connection keeps its statistics to itself for up to ten seconds.
FLUSH_SECONDS = 11

_TOTALS = {
    "transactions": "SELECT xact_commit + xact_rollback FROM pg_stat_database "
    "WHERE datname = current_database()",
    "transactions that write": "SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint",
    "rows read": "SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) FROM pg_stat_user_tables",
    "rows inserted": "SELECT sum(n_tup_ins) FROM pg_stat_user_tables",
    "rows updated": "SELECT sum(n_tup_upd) FROM pg_stat_user_tables",
    "rows deleted": "SELECT sum(n_tup_del) FROM pg_stat_user_tables",
    "bytes of WAL": "SELECT pg_current_wal_insert_lsn() - '0/0'",
}

Totals = dict[str, float]


async def totals(worker: Worker) -> Totals:
    """Once everything that happened before the call has been counted."""
    await asyncio.sleep(FLUSH_SECONDS)
    query = "SELECT " + ", ".join(f"({each})" for each in _TOTALS.values())
    row = stores.one_row(worker.setup.database_url, query)
    return dict(zip(_TOTALS, map(float, row), strict=True)) | {"seconds": time.monotonic()}


def since(before: Totals, after: Totals) -> Totals:
    return {name: after[name] - before[name] for name in after}
