"""The demo's worker: `interlock worker`, in a process that can be killed."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Self

from interlock.errors import InterlockError


class Worker:
    def __init__(self, log: Path) -> None:
        self._log = log

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def pid(self) -> int:
        return self._process.pid

    def start(self) -> None:
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "interlock", "worker", "interlock.demo.app"],
                # From here it imports this copy of the package, and none of the user's modules.
                cwd=Path(__file__).parents[2],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def stop(self) -> None:
        """Let it send the last of its telemetry."""
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(10)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def check(self) -> None:
        if (status := self._process.poll()) is not None:
            tail = self._log.read_text(errors="replace").splitlines()[-15:]
            raise InterlockError("\n".join([f"The worker exited with status {status}.", *tail]))
