"""Worker processes that are replaced when the replay kills them."""

import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path

from interlock import InterlockError


class Workers:
    def __init__(self, log: Path) -> None:
        self._log = log
        self._environ: dict[str, str] = {}
        self._running: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()  # kills come from the back end's threads

    def start(self, count: int, environ: Mapping[str, str]) -> None:
        self._environ = os.environ | environ
        with self._lock:
            for _ in range(count):
                self._spawn()

    def kill(self, pid: int) -> bool:
        """`kill -9` a worker and start another. False if it is not one of those running."""
        with self._lock:
            if pid not in self._running:
                return False
            self._end(pid)
            self._spawn()
            return True

    def check(self) -> None:
        """Raise if a worker has exited by itself, since its runs could wait for ever."""
        with self._lock:
            for worker in self._running.values():
                if worker.poll() is not None:
                    tail = "\n".join(self._log.read_text(errors="replace").splitlines()[-20:])
                    raise InterlockError(f"A worker exited with {worker.returncode}:\n{tail}")

    def close(self) -> None:
        with self._lock:
            for pid in list(self._running):
                self._end(pid)

    def _spawn(self) -> None:
        with self._log.open("ab") as log:
            worker = subprocess.Popen(
                [sys.executable, "-m", "interlock", "worker", "app.py"],
                cwd=Path(__file__).parent,
                env=self._environ,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C is for the replay, which stops things in order
            )
        self._running[worker.pid] = worker

    def _end(self, pid: int) -> None:
        with self._running.pop(pid) as worker:
            worker.kill()
