"""Throwaway databases, so that one test's claims and breakers cannot reach another."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import NullPool, create_engine, make_url

from interlock.journal.url import parse_url


@contextmanager
def scratch_database(server_url: str, template: str = "template1") -> Iterator[str]:
    """Yield the URL of a new database on that server."""
    url, name = make_url(server_url), f"scratch_{uuid.uuid4().hex}"
    engine = create_engine(parse_url(server_url), poolclass=NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect() as db:
        db.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield url.set(drivername="postgresql", database=name).render_as_string(hide_password=False)
    finally:
        with engine.connect() as db:
            db.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
