"""Starts the worker, the server and the four agents, each as a process of its own."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

HERE = Path(__file__).parent
INTERLOCK = [sys.executable, "-m", "interlock"]
AGENTS = {
    "OpenAI Agents SDK": [sys.executable, "with_openai_agents.py"],
    "LangGraph": [sys.executable, "with_langgraph.py"],
    "Pydantic AI": [sys.executable, "with_pydantic_ai.py"],
    # The `tsx` command would run the agent in a child, which a kill would miss.
    "MCP in TypeScript": ["node", "--import", "tsx", "with_mcp.ts"],
}
_NOT_INHERITED = ("INTERLOCK_", "TEMPORAL_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")
_PATIENCE = 120  # seconds


class Process:
    def __init__(self, name: str, command: list[str], settings: dict, folder: Path) -> None:
        self.name, self.command = name, command
        kept = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)}
        self._env = kept | {"no_proxy": "127.0.0.1"} | settings
        self._out, self._log = folder / f"{name}.out", folder / f"{name}.log"

    def start(self) -> Self:
        with self._out.open("w") as out, self._log.open("w") as log:
            self._running = subprocess.Popen(
                self.command, cwd=HERE, env=self._env, stdin=subprocess.PIPE, stdout=out, stderr=log
            )
        self._read = 0
        return self

    def kill(self) -> None:
        """Send SIGKILL, as `kill -9` does."""
        self._running.kill()
        self._running.communicate()

    def send(self, **message: object) -> None:
        self._running.stdin.write(json.dumps(message).encode() + b"\n")
        self._running.stdin.flush()

    def read(self) -> dict:
        self.until(lambda: self._out.read_text().count("\n") > self._read, "print a line")
        self._read += 1
        return json.loads(self._out.read_text().split("\n")[self._read - 1])

    def until(self, condition: Callable[[], object], what: str) -> None:
        give_up = time.monotonic() + _PATIENCE
        while True:
            hopeless = self._running.poll() is not None or time.monotonic() > give_up
            if condition():
                return
            if hopeless:
                output = self._out.read_text() + self._log.read_text()
                raise SystemExit(f"{self.name} did not {what}. Its output follows.\n{output}")
            time.sleep(0.05)

    def serving(self) -> Self:
        self.until(lambda: "Serving" in self._out.read_text() + self._log.read_text(), "start")
        return self


def start_all(
    exits: ExitStack, folder: Path, servers: dict[str, str], bank_url: str, model_url: str
) -> tuple[Process, Process, list[Process]]:
    """Return the worker, the server and the agents."""

    def start(name: str, command: list[str], settings: dict[str, str]) -> Process:
        process = Process(name, command, settings, folder).start()
        exits.callback(process.kill)
        return process

    worker = start(
        "The worker", [*INTERLOCK, "worker", "desk.py"], servers | {"BANK_URL": bank_url}
    )
    serve = [*INTERLOCK, "serve", "--json", f"--tokens={folder / 'tokens.toml'}"]
    grant = ["--add-token=agents", "--role=start", "--tenant=shop"]
    token = start("The command that adds a token", [*serve, *grant], {}).read()["token"]
    worker.serving()
    server = start("The server", [*serve, "--port=0"], servers)
    url = server.read()["url"].rstrip("/")
    server.command[-1] = f"--port={url.rpartition(':')[2]}"  # so that it comes back at that address
    # An agent knows nothing of Temporal, Postgres or the bank.
    settings = {"DESK_URL": url, "DESK_TOKEN": token}
    settings |= {"MODEL": "scripted", "OPENAI_BASE_URL": model_url, "OPENAI_API_KEY": "none"}
    return worker, server, [start(name, command, settings) for name, command in AGENTS.items()]
