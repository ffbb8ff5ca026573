"""How long a new process takes, the interpreter's own start included."""

import subprocess
import sys
import time
from statistics import median

from benchmarks.rig import ENVIRON, Broken, Rig
from benchmarks.scale.findings import Finding
from interlock.journal.migrate import migrate

_BASE = "import pydantic_ai"
_DRIVERS = "import temporalio.client, psycopg"
_COMMANDS = {
    _BASE: ["-c", _BASE],
    "import interlock": ["-c", "import interlock"],
    "interlock --help": ["-m", "interlock", "--help"],
    _DRIVERS: ["-c", _DRIVERS],
    "interlock runs list": ["-m", "interlock", "runs", "list"],
}
_TARGETS = [
    ("import interlock", _BASE, 0.25),
    ("interlock --help", _BASE, 0.25),
    ("interlock runs list", _DRIVERS, 1.5),
]


async def startup(rig: Rig, _: str, rounds: int) -> list[Finding]:
    migrate(rig.stack.database_url)
    await rig.settle()
    # The first round is thrown away: it may compile bytecode.
    taken = [{name: _seconds(rig, name) for name in _COMMANDS} for _ in range(rounds + 1)][1:]
    ms = {name: 1000 * median(each[name] for each in taken) for name in _COMMANDS}
    return [Finding(f"`{name}`, ms", ms[name]) for name in ms] + [
        Finding(f"`{name}` to `{base}`", ms[name] / ms[base], most) for name, base, most in _TARGETS
    ]


def _seconds(rig: Rig, name: str) -> float:
    command, began = [sys.executable, *_COMMANDS[name]], time.perf_counter()
    environ = ENVIRON | rig.stack.environ
    done = subprocess.run(command, env=environ, cwd=rig.folder, capture_output=True, text=True)
    if done.returncode:
        raise Broken(f"`{name}` failed:\n{done.stderr}")
    return time.perf_counter() - began
