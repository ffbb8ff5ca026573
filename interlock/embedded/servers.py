"""Starting, watching and stopping the two servers. Runs in the supervisor."""

import json
import os
import shutil
import signal
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from interlock.embedded.folder import HOST, Folder
from interlock.embedded.locks import GRACE_SECONDS, evict, spawn, wait_until
from interlock.embedded.ports import listening
from interlock.errors import InterlockError

_START_SECONDS = 90
_NOBODY = 65534
# Built from nothing: PG* and TEMPORAL_* variables meant for other servers would reconfigure these.
_ENVIRON = {
    "PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath,
    "LC_ALL": "C",
    "TZ": "UTC",
}


class Server(ABC):
    name: str
    stop_signal: signal.Signals
    crash_signal: signal.Signals

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.plan = folder.load()
        self._process: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def launch(self) -> None:
        """Start the server without waiting for it."""

    @abstractmethod
    def _serving(self) -> bool: ...

    @property
    def alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def wait_ready(self) -> None:
        settled = wait_until(lambda: not self.alive or self._serving(), _START_SECONDS)
        if not (settled and self.alive):
            raise self._failure()

    def stop(self, *, crash: bool = False) -> None:
        if self._process:
            self._process.send_signal(self.crash_signal if crash else self.stop_signal)
            if not wait_until(lambda: not self.alive, GRACE_SECONDS):
                self._process.kill()
            self._process.wait()

    def _spawn(self, command: Sequence[str | Path], cwd: Path) -> subprocess.Popen[bytes]:
        lock, log = self.folder.lock(self.name), self.folder.log(self.name)
        if log.exists():
            log.replace(log.with_suffix(".previous.log"))
        with log.open("w") as output:
            self._process = spawn(
                lock,
                command,
                cwd=cwd,
                env=_ENVIRON,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
            )
        return self._process

    def _failure(self) -> InterlockError:
        return InterlockError(
            f"{self.name.title()} did not start. The end of {self.folder.log(self.name)}:\n"
            + self.folder.tail(self.name, 15)
        )


class Temporal(Server):
    name = "temporal"
    # Asked politely, it takes a second or more to leave, and all that it acknowledged is in SQLite.
    stop_signal = crash_signal = signal.SIGKILL

    def launch(self) -> None:
        # It creates its tables only in a new file, so a first start cut short must be undone.
        if self._unfinished.exists() or not (self.folder.temporal / "temporal.db").exists():
            self._unfinished.touch()
            for file in self.folder.temporal.glob("temporal.db*"):
                file.unlink()
        command = [
            *(self.plan.temporal_cli, "server", "start-dev"),
            f"--ip={HOST}",
            f"--port={self.plan.ports['temporal']}",
            f"--ui-port={self.plan.ports['ui']}",
            # Relative, because the name goes into a URI unescaped.
            "--db-filename=temporal.db",
            "--sqlite-pragma=journal_mode=WAL",
            *(
                f"--dynamic-config-value={key}={json.dumps(value)}"
                for key, value in self.plan.dynamic_config.items()
            ),
        ]
        self._spawn(command, self.folder.temporal)

    def wait_ready(self) -> None:
        super().wait_ready()
        self._unfinished.unlink(missing_ok=True)

    @property
    def _unfinished(self) -> Path:
        return self.folder.temporal / "unfinished"

    def _serving(self) -> bool:
        # The port opens before the server is usable. The banner that names it comes after.
        port = self.plan.ports["ui"]
        return f":{port}\n".encode() in self.folder.log(self.name).read_bytes() and listening(port)


class Postgres(Server):
    name = "postgres"
    stop_signal = signal.SIGINT
    crash_signal = signal.SIGQUIT

    def launch(self) -> None:
        lock = self.folder.lock(self.name)
        evict(lock)  # Backends outlive a killed postmaster for a moment.
        if self._postmaster()[:1] == [lock.read_text()]:
            # Ours, and gone. Postgres would refuse to start if another process now had that id.
            (self.folder.postgres / "postmaster.pid").unlink()
        if not self.folder.postgres.exists():
            self._initialise()
        command = [
            *self._program("postgres"),
            *("-D", str(self.folder.postgres)),
            f"--listen_addresses={HOST}",
            f"--port={self.plan.ports['postgres']}",
            "--unix_socket_directories=",
            "--max_connections=300",
        ]
        self._spawn(command, self.folder.path)

    def _serving(self) -> bool:
        lines = self._postmaster()
        return lines[:1] == [self.folder.lock(self.name).read_text()] and lines[7:8] == ["ready"]

    def _postmaster(self) -> list[str]:
        """The lines of postmaster.pid: the first is the process id, the eighth its status."""
        try:
            text = (self.folder.postgres / "postmaster.pid").read_text(errors="replace")
        except FileNotFoundError:
            return []
        return [line.strip() for line in text.splitlines()]

    def _initialise(self) -> None:
        # Made aside and renamed, so that an interrupted first start leaves no half-made cluster.
        draft = self.folder.postgres.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        if os.geteuid() == 0:
            os.chown(draft, _NOBODY, _NOBODY)
        self._run(
            "initdb",
            f"--pgdata={draft}",
            "--username=interlock",
            f"--pwfile={self.folder.password}",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
        )
        self._run(
            "postgres",
            *("--single", "-D", str(draft), "--exit_on_error=on", "postgres"),
            stdin=b"CREATE DATABASE interlock\n",
        )
        draft.rename(self.folder.postgres)

    def _run(self, program: str, *arguments: str, stdin: bytes = b"") -> None:
        process = self._spawn([*self._program(program), *arguments], self.folder.path)
        process.communicate(stdin, timeout=_START_SECONDS)
        if process.returncode:
            raise self._failure()

    def _program(self, name: str) -> list[str]:
        program = str(Path(self.plan.postgres_bin, name))
        if os.geteuid() != 0:
            return [program]
        # Postgres refuses root, yet its data and programs may lie under folders that only root
        # can enter. So it runs as nobody and keeps the one capability that opens them. The
        # narrower dac_read_search and user namespaces are both missing in a default container.
        # Without no_setuid_fixup, access(2) would ignore the capability.
        setpriv = shutil.which("setpriv", path=_ENVIRON["PATH"])
        if setpriv is None:
            raise InterlockError(
                "Postgres does not run as root. Run as an ordinary user or, on Linux, install "
                "setpriv (util-linux)."
            )
        return [
            *(setpriv, f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"),
            "--securebits=+no_setuid_fixup",
            "--inh-caps=+dac_override",
            "--ambient-caps=+dac_override",
            program,
        ]
