"""File locks as proof of life: the kernel drops one however its holder dies, and a lock, unlike
a process id, cannot come to mean another process."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from interlock.errors import InterlockError

if sys.platform != "win32":  # The package must import there for Stack.open to explain itself.
    import fcntl

GRACE_SECONDS = 15


@contextmanager
def locked(path: Path, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Hold the lock. Without `wait`, raise BlockingIOError if it is taken."""
    mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    with path.open("a") as file:
        fcntl.flock(file, mode if wait else mode | fcntl.LOCK_NB)
        try:
            yield
        finally:
            # Closing is not enough: a child forked meanwhile shares the descriptor.
            fcntl.flock(file, fcntl.LOCK_UN)


def held(path: Path, *, shared: bool = False) -> bool:
    """Whether someone holds the lock.

    Looking for shared holders takes the lock exclusively for an instant, which another such look
    would mistake for a holder: callers must take turns.
    """
    try:
        with locked(path, shared=not shared, wait=False):
            return False
    except BlockingIOError:
        return True


def spawn(lock: Path, command: Sequence[str | Path], **options: Any) -> subprocess.Popen[bytes]:
    """Start a process that holds `lock` for as long as it or any of its children lives.

    It gets its own session, so that Ctrl-C does not take a server from under a draining worker.
    """
    # The process writes its own id into the lock: we might be stopped before we could.
    signed = ["/bin/sh", "-c", 'printf %s $$ >"$0" && exec "$@"', lock, *command]
    with lock.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        return subprocess.Popen(signed, pass_fds=[file.fileno()], start_new_session=True, **options)


def evict(lock: Path, grace: float = GRACE_SECONDS) -> None:
    """End whatever `spawn` left holding `lock`, and return once it is gone."""
    wait_until(lambda: not held(lock) or lock.read_text() != "", grace)
    for number in (signal.SIGINT, signal.SIGKILL):
        if held(lock) and (pid := lock.read_text()):
            with suppress(ProcessLookupError):
                os.kill(int(pid), number)
        if wait_until(lambda: not held(lock), grace):
            return
    raise InterlockError(
        f"A process that holds {lock} does not stop. Find it with lsof, and end it."
    )


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True
