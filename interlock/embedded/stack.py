"""Joining and leaving a folder's stack."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import Literal, Self

from interlock.embedded import ports, programs
from interlock.embedded.folder import HOST, SERVERS, Folder, Plan
from interlock.embedded.locks import GRACE_SECONDS, evict, held, locked, spawn, wait_until
from interlock.errors import InterlockError

_DYNAMIC_CONFIG = {
    "matching.enableFairness": True,
    # Together the others cut a step's latency by about 40%.
    "history.transferProcessorMaxPollRPS": 1000,
    "system.enableActivityEagerExecution": True,
    # By default no timer or retry fires in under a second, to allow for clocks of other hosts.
    "history.timerProcessorMaxTimeShift": "20ms",
    # A history is deleted only after these, so by default an erasure takes up to a minute.
    "history.transferProcessorUpdateAckInterval": "2s",
    "history.visibilityProcessorUpdateAckInterval": "2s",
}
# A backstop only: the supervisor gives up on a server sooner, and says why.
_PATIENCE_SECONDS = 300


class Stack:
    """A real Temporal and a real Postgres on this machine. Use it in a `with` block.

    Any number of processes may open the same folder. The first one starts the servers, and they
    stop when the last one has closed the stack or died. The options take effect when the servers
    start.

    Args:
        folder: Where the servers keep their state.
        default_ports: Whether Temporal and its UI use the ports 7233 and 8233, if those are free.
        dynamic_config: Values for Temporal's dynamic configuration.
        ports: The ports to use, under the keys `temporal`, `ui` and `postgres`.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        default_ports: bool = False,
        dynamic_config: Mapping[str, object] = MappingProxyType({}),
        ports: Mapping[str, int] = MappingProxyType({}),
    ) -> None:
        self._folder = Folder(Path(folder).resolve())
        self._default_ports = default_ports
        self._dynamic_config: dict[str, object] = json.loads(json.dumps(dict(dynamic_config)))
        self._ports = dict(ports)
        self._membership = ExitStack()
        self._joined: Plan | None = None

    @property
    def temporal_address(self) -> str:
        """Temporal's host and port."""
        return f"{HOST}:{self._plan.ports['temporal']}"

    @property
    def database_url(self) -> str:
        """The URL of the Postgres database, with its password."""
        port = self._plan.ports["postgres"]
        password = self._folder.password.read_text().strip()
        return f"postgresql://interlock:{password}@{HOST}:{port}/interlock"

    @property
    def ui_url(self) -> str:
        """The URL of Temporal's web UI."""
        return f"http://{HOST}:{self._plan.ports['ui']}"

    @property
    def temporal_cli(self) -> Path:
        """The path of the `temporal` program."""
        return Path(self._plan.temporal_cli)

    @property
    def environ(self) -> dict[str, str]:
        """The environment variables that point a worker or a command at this stack."""
        return {
            "TEMPORAL_ADDRESS": self.temporal_address,
            "INTERLOCK_DATABASE_URL": self.database_url,
        }

    def open(self) -> Self:
        """Join the stack, and start its servers if they are not running."""
        if sys.platform == "win32":
            raise InterlockError(
                "The embedded stack runs on Linux and macOS. On Windows use WSL, or start "
                "docker-compose.yml and set TEMPORAL_ADDRESS and INTERLOCK_DATABASE_URL."
            )
        if self._joined:
            return self
        try:
            self._folder.create()
            with locked(self._folder.gate):
                self._folder.prepare()
                try:
                    self._joined = self._join()
                except BaseException:
                    self._leave()
                    raise
        except OSError as error:
            raise InterlockError(
                f"Cannot open the embedded stack in {self._folder.path}: {error}. That folder and "
                "the cache (INTERLOCK_CACHE_DIR) must be writable by this user."
            ) from error
        return self

    def close(self) -> None:
        """Leave the stack. If this was its last user, return once the servers have stopped."""
        joined, self._joined = self._joined, None
        with self._membership:
            # If the folder was deleted, the supervisor stops by itself.
            if joined and self._folder.gate.exists():
                with locked(self._folder.gate):
                    self._leave()

    def __enter__(self) -> Self:
        return self.open()

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def outage(self, server: Literal["postgres", "temporal"]) -> Iterator[None]:
        """Crash a server for the length of a `with` block. It then restarts with its data."""
        if server not in SERVERS or not self._joined:
            raise InterlockError('An outage needs an open stack, and "postgres" or "temporal".')
        folder = self._folder
        try:
            with locked(folder.outage(server)):
                self._await(
                    lambda: not (folder.ready(server).exists() or held(folder.lock(server)))
                )
                yield
        finally:
            self._await(folder.ready(server).exists)

    @property
    def _plan(self) -> Plan:
        if self._joined is None:
            raise InterlockError("The stack is not open. Use `with Stack(folder) as stack:`.")
        return self._joined

    def _join(self) -> Plan:
        self._membership.enter_context(locked(self._folder.users, shared=True))
        supervisor, ready = self._folder.lock("supervisor"), self._folder.ready("supervisor")
        # One that is there but not ready is either starting or on its way out.
        wait_until(lambda: ready.exists() or not held(supervisor), _PATIENCE_SECONDS)
        if not held(supervisor):
            self._start()
        self._await(ready.exists)
        plan = self._folder.load()
        if not self._dynamic_config.items() <= plan.dynamic_config.items():
            raise InterlockError(
                f"The stack in {self._folder.path} is already running with another "
                "dynamic_config. Close it first, or use another folder."
            )
        if not self._ports.items() <= plan.ports.items():
            raise InterlockError(
                f"The stack in {self._folder.path} is already running on other ports. Stop what "
                "uses it first, or leave the ports out."
            )
        return plan

    def _leave(self) -> None:
        self._membership.close()
        if not held(self._folder.users, shared=True):
            self._stop()

    def _start(self) -> None:
        folder = self._folder
        self._stop()  # A killed supervisor leaves its servers on the ports that we want back.
        with ThreadPoolExecutor() as threads:  # the first use downloads both
            temporal = threads.submit(programs.temporal_cli)
            postgres = threads.submit(programs.postgres_bin, folder.postgres_major())
        folder.save(
            Plan(
                temporal_cli=str(temporal.result()),
                postgres_bin=str(postgres.result()),
                ports=ports.choose(
                    folder.kept_ports(), defaults=self._default_ports, **self._ports
                ),
                dynamic_config=_DYNAMIC_CONFIG | self._dynamic_config,
            )
        )
        with folder.log("supervisor").open("w") as log:
            supervisor = spawn(
                folder.lock("supervisor"),
                [sys.executable, "-m", "interlock.embedded.supervisor", folder.path],
                # From here it imports this copy of the package, and none of the user's modules.
                cwd=Path(__file__).parents[2],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        # It may end long before this process does, and would linger as a zombie.
        threading.Thread(target=supervisor.wait, daemon=True).start()

    def _stop(self) -> None:
        evict(self._folder.lock("supervisor"), grace=3 * GRACE_SECONDS)
        for process in ("supervisor", *SERVERS):
            evict(self._folder.lock(process))
            self._folder.ready(process).unlink(missing_ok=True)

    def _await(self, condition: Callable[[], bool]) -> None:
        supervisor = self._folder.lock("supervisor")
        settled = wait_until(lambda: condition() or not held(supervisor), _PATIENCE_SECONDS)
        if not (settled and held(supervisor)):
            raise InterlockError(
                self._folder.tail("supervisor", 30)
                or f"The supervisor of {self._folder.path} is stuck or was killed. Open the "
                "stack again."
            )
