"""Brings the schema up to date. Any number of processes may try at once."""

import threading
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from psycopg.errors import ReadOnlySqlTransaction
from sqlalchemy import Connection, NullPool, create_engine, func, inspect, select, text
from sqlalchemy.exc import DBAPIError, OperationalError

from interlock.errors import InterlockError
from interlock.journal.tables import SCHEMA
from interlock.journal.url import CONNECT_ARGS, parse_url, unreachable

_LOCK = 0x696E7465726C6F63  # "interloc"
_ALEMBIC = threading.Lock()  # it keeps the running migration in module globals


def migrate(database_url: str) -> tuple[str | None, str]:
    """Return the schema's revision before and after."""
    url = parse_url(database_url)
    engine = create_engine(url, poolclass=NullPool, connect_args=CONNECT_ARGS)
    try:
        with _ALEMBIC, engine.execution_options(isolation_level="READ COMMITTED").begin() as db:
            # Held by the transaction, not the session, so that it works behind PgBouncer.
            db.execute(text("SET LOCAL lock_timeout = '60s'"))
            db.execute(text("SET LOCAL idle_in_transaction_session_timeout = '30s'"))
            db.execute(select(func.pg_advisory_xact_lock(_LOCK)))
            before, latest = revisions(db)
            if before != latest:
                if not inspect(db).has_schema(SCHEMA):
                    db.execute(text(f"CREATE SCHEMA {SCHEMA}"))
                command.upgrade(_config(connection=db), "head")
            return before, latest
    except DBAPIError as error:
        if isinstance(error, OperationalError) or isinstance(error.orig, ReadOnlySqlTransaction):
            raise unreachable(url, error) from None
        raise InterlockError(
            f"Cannot migrate the journal: {error.orig}. Run `interlock migrate` as a database "
            f"user who may create and change the schema `{SCHEMA}`."
        ) from None


def revisions(db: Connection) -> tuple[str | None, str]:
    """The journal's and the latest. A journal that is newer than this Interlock is refused."""
    known = [each.revision for each in ScriptDirectory.from_config(_config()).walk_revisions()]
    context = MigrationContext.configure(db, opts={"version_table_schema": SCHEMA})
    if (found := context.get_current_revision()) and found not in known:
        raise InterlockError(
            f"The journal is at revision {found}, newer than this Interlock knows "
            f"({known[0]}). Upgrade Interlock."
        )
    return found, known[0]


def unsafe_settings(db: Connection) -> list[str]:
    """Those that let Postgres lose a commit that it has acknowledged."""
    names = ("fsync", "synchronous_commit")
    return [name for name in names if db.scalar(select(func.current_setting(name))) == "off"]


def _config(**attributes: Connection) -> Config:
    config = Config(attributes=attributes)
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config
