"""A real streaming standby of a Stack's Postgres, and a failover to it."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psycopg
from sqlalchemy import make_url

from interlock.embedded import ports
from interlock.embedded.locks import wait_until
from interlock.embedded.servers import Postgres

_PATIENCE = 120


def postgres_program(stack, name):
    """The command for one of the programs that came with the stack's Postgres."""
    return Postgres(stack._folder)._program(name)


class Standby:
    """`with Standby(stack) as standby:` give the workers `standby.both()`, then `fail_over()`.

    Its methods block, so call them in a thread if workers share the event loop. When the block
    ends, the stack's own Postgres is writable again, and lacks what was written after the failover.
    """

    def __init__(self, stack):
        self._stack = stack
        self._primary = make_url(stack.database_url)
        self.port = ports.choose({}, defaults=False)["postgres"]
        self._exits = ExitStack()

    def __enter__(self):
        with ExitStack() as exits:
            self.folder = Path(exits.enter_context(tempfile.TemporaryDirectory()))
            if os.geteuid() == 0:
                shutil.chown(self.folder, 65534, 65534)  # whom the stack runs Postgres as
            data = self.folder / "data"
            copy = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest"]
            backup = postgres_program(self._stack, "pg_basebackup")
            subprocess.run([*backup, *copy, "-D", data, "-d", self._stack.database_url], check=True)
            log = exits.enter_context((self.folder / "log").open("w"))
            server = subprocess.Popen(
                [
                    *postgres_program(self._stack, "postgres"),
                    *(
                        "-D",
                        data,
                        f"--port={self.port}",
                        f"--listen_addresses={self._primary.host}",
                    ),
                    f"--unix_socket_directories={self.folder}",
                    "--max_connections=300",
                    "--wal_retrieve_retry_interval=100ms",
                ],
                stderr=log,
            )
            exits.callback(server.wait)
            exits.callback(server.send_signal, signal.SIGQUIT)
            assert wait_until(self._accepts, _PATIENCE), (self.folder / "log").read_text()
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_):
        self._exits.close()

    def url(self, database=None):
        """Of the standby alone."""
        return self._url(database, self.port)

    def both(self, database=None):
        """A URL with two hosts, the stack's first."""
        return self._url(database, self._primary.port, self.port)

    def fence(self):
        """Make the stack's Postgres read-only, and wait until the standby has all its commits.

        Its connections stay open, which is the harder case for whoever holds them.
        """
        old = self._url(None, self._primary.port)
        self._exits.callback(self._set_read_only, old, "off")
        self._set_read_only(old, "on")
        writing = """SELECT count(*) FROM pg_stat_activity
            WHERE backend_type = 'client backend' AND xact_start < %s"""
        fenced_at = _one(old, "SELECT now()")
        assert wait_until(lambda: not _one(old, writing, fenced_at), _PATIENCE)
        end = _one(old, "SELECT pg_current_wal_flush_lsn()")
        caught_up = "SELECT pg_last_wal_replay_lsn() >= %s::pg_lsn"
        assert wait_until(lambda: _one(self.url(), caught_up, end), _PATIENCE)

    def promote(self):
        assert _one(self.url(), "SELECT pg_promote(true, %s)", _PATIENCE)

    def fail_over(self):
        """No commit is lost. To lose the old server too, follow it with `stack.outage`."""
        self.fence()
        self.promote()

    def _url(self, database, *numbers):
        url = self._primary
        hosts = ",".join(f"{url.host}:{port}" for port in numbers)
        return f"postgresql://{url.username}:{url.password}@{hosts}/{database or url.database}"

    def _accepts(self):
        try:
            return _one(self.url(), "SELECT true")
        except psycopg.OperationalError:
            return False

    def _set_read_only(self, url, value):
        with psycopg.connect(url, autocommit=True) as db:
            db.execute(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
            db.execute("SELECT pg_reload_conf()")
        shown = "SHOW default_transaction_read_only"
        assert wait_until(lambda: _one(url, shown) == value, _PATIENCE)


def _one(url, query, *parameters):
    with psycopg.connect(url, autocommit=True) as db:
        return db.execute(query, parameters or None).fetchone()[0]
