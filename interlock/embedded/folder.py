"""The state folder: what lies where, and the settings that outlive a stack."""

import json
import os
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from interlock.errors import InterlockError

FORMAT = 1
HOST = "127.0.0.1"
SERVERS = ("temporal", "postgres")


@dataclass(frozen=True)
class Plan:
    """How the stack runs, or last ran."""

    ports: dict[str, int]
    temporal_cli: str
    postgres_bin: str
    dynamic_config: dict[str, object]


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.postgres = path / "postgres"
        self.temporal = path / "temporal"
        self.password = path / "password"
        # Held to join, leave, start or stop the stack, so that those never overlap.
        self.gate = path / "run" / "gate.lock"
        # Shared by everyone who has the stack open.
        self.users = path / "run" / "users.lock"
        self._plan = path / "stack.json"
        self._format = path / "format"

    def lock(self, process: str) -> Path:
        """Held while the process lives, and contains its id."""
        return self.path / "run" / f"{process}.pid"

    def ready(self, process: str) -> Path:
        """Exists once the process has started up."""
        return self.path / "run" / f"{process}.ready"

    def outage(self, server: str) -> Path:
        """Held by whoever wants the server down."""
        return self.path / "run" / f"{server}.outage"

    def log(self, process: str) -> Path:
        return self.path / "logs" / f"{process}.log"

    def tail(self, process: str, lines: int) -> str:
        return "\n".join(self.log(process).read_text(errors="replace").splitlines()[-lines:])

    def create(self) -> None:
        for path in (self.path, self.gate.parent, self.path / "logs", self.temporal):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Under sudo, root would leave files here that the owner could no longer open.
        if self.gate.parent.stat().st_uid != os.geteuid():
            raise InterlockError(
                f"{self.path} belongs to another user. Run as that user, or use another folder."
            )

    def prepare(self) -> None:
        """Write what a new folder lacks, and refuse one that this version cannot read."""
        for path, text in (
            (self._format, str(FORMAT)),
            (self.path / ".gitignore", "*"),
            (self.password, secrets.token_hex(24)),
        ):
            if not path.exists():
                _write(path, text)
        if (found := self._format.read_text().strip()) != str(FORMAT):
            raise InterlockError(
                f"{self.path} has format {found}, and this Interlock reads format {FORMAT}. "
                "Use the version that made it, or delete the folder to start afresh."
            )

    def postgres_major(self) -> int | None:
        """The only major version that can open the data, if there is any yet."""
        version = self.postgres / "PG_VERSION"
        return int(version.read_text()) if version.exists() else None

    def kept_ports(self) -> dict[str, int]:
        return self.load().ports if self._plan.exists() else {}

    def load(self) -> Plan:
        return Plan(**json.loads(self._plan.read_text()))

    def save(self, plan: Plan) -> None:
        _write(self._plan, json.dumps(asdict(plan), indent=2))


def _write(path: Path, text: str) -> None:
    """Write all or nothing, for the owner's eyes only."""
    draft = path.with_name(f"{path.name}.new")
    draft.touch(mode=0o600)
    with draft.open("w") as file:
        print(text, file=file, flush=True)
        os.fsync(file)
    draft.replace(path)
