"""Counting a worker's SQL statements in Postgres's own log."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg

from benchmarks.rig import Rig
from benchmarks.waiting.workers import APPLICATION

_ENTRY = re.compile(rf"^<{APPLICATION}> LOG:  (?:statement|execute [^:]*): (.*(?:\n\t.*)*)", re.M)


@contextmanager
def logged(rig: Rig) -> Iterator[list[str]]:
    """After the block, the list has what the worker sent during it, with BEGIN and COMMIT."""
    log, found = rig.files.log("postgres"), []
    _set(rig, "all")
    start = log.stat().st_size
    try:
        yield found
        with log.open(errors="replace") as file:
            file.seek(start)
            found += _ENTRY.findall(file.read())
    finally:
        _set(rig, "none")


def _set(rig: Rig, level: str) -> None:
    with psycopg.connect(rig.stack.database_url, autocommit=True) as db:
        db.execute("ALTER SYSTEM SET log_line_prefix = '<%a> '")
        db.execute(f"ALTER SYSTEM SET log_statement = '{level}'")
        db.execute("SELECT pg_reload_conf()")
        # Postgres signals every connection together, and each obeys before its next statement.
        while db.execute("SHOW log_statement").fetchone() != (level,):
            db.execute("SELECT pg_sleep(0.01)")
