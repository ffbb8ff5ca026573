"""The database URL. It is read as libpq reads it, and our own parameters are only defaults."""

import os
import re
from typing import Any

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict, make_conninfo, timeout_from_conninfo
from psycopg.errors import ReadOnlySqlTransaction
from sqlalchemy import URL, exc, make_url

from interlock.errors import InterlockError, Unreachable

# Prepared statements are session state, which PgBouncer drops.
CONNECT_ARGS = {"prepare_threshold": None}

_DRIVER = "postgresql+psycopg"
_DEFAULTS = {
    "connect_timeout": 4,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 20_000,
}
_VARIABLES = {
    "host": "PGHOST",
    "hostaddr": "PGHOSTADDR",
    "port": "PGPORT",
    "user": "PGUSER",
    "dbname": "PGDATABASE",
    "service": "PGSERVICE",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "target_session_attrs": "PGTARGETSESSIONATTRS",
}
_SHAPE = (
    "The database URL (INTERLOCK_DATABASE_URL) must look like "
    "postgresql://user:password@host:5432/database"
)


class ReadOnly(Unreachable):
    """Postgres answers, and takes no writes."""


def parse_url(database_url: str) -> URL:
    """For `create_engine`. SQLAlchemy hands the connection string to psycopg unread."""
    try:
        given = _as_libpq_reads(database_url) or _as_sqlalchemy_reads(database_url)
        timeout_from_conninfo(given)
        make_conninfo(**given)
    except (ProgrammingError, exc.ArgumentError, ValueError) as error:
        # Only these, because other messages can quote the password.
        harmless = r'invalid (connection option|URI query parameter:) "\w+"|bad value for \w+'
        fault = re.search(harmless, str(error))
        raise InterlockError(f"{_SHAPE}: {fault[0]}." if fault else f"{_SHAPE}.") from None
    chosen = _with_environment(given)
    if "service" not in chosen:  # or a default would override what the service file says
        several = "," in chosen.get("host", "") + chosen.get("hostaddr", "")
        # With one host there is nothing to choose, and a client may be reading from a replica.
        chosen = _DEFAULTS | ({"target_session_attrs": "read-write"} if several else {}) | chosen
    return URL.create(_DRIVER, query={"conninfo": make_conninfo(**chosen)})


def parameters(url: URL) -> dict[str, Any]:
    return conninfo_to_dict(str(url.query["conninfo"]))


def unreachable(url: URL, error: Exception) -> Unreachable:
    known, cause = parameters(url), getattr(error, "orig", error)
    hosts = (known.get("host") or known.get("hostaddr") or "localhost").split(",")
    ports = known.get("port", "").split(",")
    where = ", ".join(f"{host}:{ports[n % len(ports)] or 5432}" for n, host in enumerate(hosts))
    where = f"the service {known['service']}" if "service" in known else where
    database = f"the Postgres database {known.get('dbname', known.get('user', ''))!r} at {where}"
    if isinstance(cause, ReadOnlySqlTransaction):
        return ReadOnly(
            f"Cannot write to {database}: it is read-only. Wait for the failover to end, or "
            "name the primary in INTERLOCK_DATABASE_URL."
        )
    lines = str(cause).strip().splitlines() or [""]
    of_each_host = [line.removeprefix("- ") for line in lines if line.startswith("- host")]
    return Unreachable(
        f"Cannot reach {database}: {'; '.join(of_each_host) or lines[0]}. Start it, or correct "
        "INTERLOCK_DATABASE_URL."
    )


def _as_libpq_reads(database_url: str) -> dict[str, Any] | None:
    """None for the spellings that only SQLAlchemy knows, which Interlock takes too."""
    if re.search(r"[?&]host=(.*&host=|[\w.-]+:\d+(&|$))", database_url):
        return None
    try:
        given: dict[str, Any] = conninfo_to_dict(database_url)
        if "options" in given:  # urlencode() writes a space so
            given["options"] = re.sub(r"(^|\+)-c\+", " -c ", given["options"]).strip()
        # libpq takes a slash in a password for the end of the host and the port.
        slash = re.match(r"\w+://[^/@]*:[^/@]*/[^?@]*@", database_url)
        if not slash and re.fullmatch(r"[\d, ]*", given.get("port", "")):
            return given
    except ProgrammingError as error:
        if "invalid URI query parameter" in str(error):
            raise
    return None


def _as_sqlalchemy_reads(database_url: str) -> dict[str, Any]:
    url = make_url(database_url)
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise ValueError
    url = url.set(drivername=_DRIVER)
    _, given = url.get_dialect()().create_connect_args(url)
    return {name: str(value) for name, value in given.items()}


def _with_environment(given: dict[str, Any]) -> dict[str, Any]:
    inherited = {name: os.environ[var] for name, var in _VARIABLES.items() if os.environ.get(var)}
    # A service file comes before the environment.
    if service := given.get("service") or inherited.get("service"):
        return given | {"service": service}
    return inherited | given
