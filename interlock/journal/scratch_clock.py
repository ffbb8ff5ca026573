"""A clock that a test can move, for a scratch database. All of a run's times come from Postgres."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, NullPool, create_engine, func, select, text

from interlock.journal.tables import agents
from interlock.journal.url import parse_url

# The functions of a schema that the search path names before pg_catalog hide the built-in ones.
_INSTALL = """
CREATE SCHEMA clock;
CREATE TABLE clock.skipped AS SELECT interval '0' AS total;
CREATE FUNCTION clock.now() RETURNS timestamptz STABLE LANGUAGE sql
    AS 'SELECT pg_catalog.now() + total FROM clock.skipped';
CREATE FUNCTION clock.clock_timestamp() RETURNS timestamptz LANGUAGE sql
    AS 'SELECT pg_catalog.clock_timestamp() + total FROM clock.skipped';
DO $$ BEGIN EXECUTE 'ALTER DATABASE ' || quote_ident(current_database())
    || ' SET search_path = public, clock, pg_catalog'; END $$;
"""
# In seconds, because a day is not always 24 hours long where the clocks change.
_SKIP = text("UPDATE clock.skipped SET total = total + make_interval(secs => :seconds)")


def install(database_url: str) -> None:
    """Before the migrations, so that the columns' defaults use it too."""
    with create_engine(parse_url(database_url), poolclass=NullPool).begin() as db:
        db.exec_driver_sql(_INSTALL)


def now(db: Connection) -> datetime:
    found: datetime = db.execute(select(func.clock_timestamp())).scalar_one()
    return found


def skip(db: Connection, duration: timedelta) -> None:
    db.execute(_SKIP, {"seconds": duration.total_seconds()})
    db.execute(agents.update().values(seen_at=func.now()))  # the worker has not been away
