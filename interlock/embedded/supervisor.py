"""The process that keeps a folder's servers up for as long as anyone has the stack open."""

import signal
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from interlock.embedded.folder import Folder
from interlock.embedded.locks import held, locked
from interlock.embedded.servers import Postgres, Temporal
from interlock.errors import InterlockError


def supervise(folder: Folder) -> None:
    # Temporal first: it starts up while Postgres makes its data folder.
    servers = (Temporal(folder), Postgres(folder))
    with ExitStack() as gate, ExitStack() as running:
        for server in servers:
            running.callback(server.stop)
        running.callback(folder.ready("supervisor").unlink, missing_ok=True)
        running.callback(signal.signal, signal.SIGINT, signal.SIG_IGN)

        for server in servers:
            server.launch()
        for server in servers:
            server.wait_ready()
            folder.ready(server.name).touch()
        folder.ready("supervisor").touch()

        while not _abandoned(folder, gate):
            for server in servers:
                if held(folder.outage(server.name)):
                    folder.ready(server.name).unlink(missing_ok=True)
                    server.stop(crash=True)
                elif not server.alive:
                    server.launch()
                    server.wait_ready()
                    folder.ready(server.name).touch()
            time.sleep(0.05)


def _abandoned(folder: Folder, gate: ExitStack) -> bool:
    """If so, the gate stays shut, so that nobody joins a stack that is stopping."""
    try:
        gate.enter_context(locked(folder.gate, wait=False))
    except BlockingIOError:
        return False
    if held(folder.users, shared=True):
        gate.close()
        return False
    return True


if __name__ == "__main__":
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit())
    try:
        supervise(Folder(Path(sys.argv[1])))
    except InterlockError as error:
        sys.exit(str(error))
