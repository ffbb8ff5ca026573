"""A real PgBouncer in transaction mode, in front of every database of a server."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import make_url

from tests.support.ports import free_port

PROGRAM = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")


@contextmanager
def pgbouncer(database_url):
    """Yield the same URL through PgBouncer."""
    assert PROGRAM, "pgbouncer is not installed"
    url = make_url(database_url)
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "pgbouncer.ini")
        settings.write_text(
            f"""
            [databases]
            * = host={url.host} port={url.port} user={url.username} password={url.password}
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = {port}
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            default_pool_size = 5
            max_client_conn = 500
            server_round_robin = 1
            server_idle_timeout = 2
            client_idle_timeout = 2
            server_login_retry = 0.2
            """.replace("            ", "")
        )
        user = ["-u", "nobody"] if os.geteuid() == 0 else []
        with subprocess.Popen([PROGRAM, "-q", *user, settings]) as process:
            try:
                while not _listens(port):
                    assert process.poll() is None, "pgbouncer did not start"
                    time.sleep(0.02)
                yield url.set(port=port).render_as_string(hide_password=False)
            finally:
                process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
