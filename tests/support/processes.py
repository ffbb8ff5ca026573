"""Real worker processes and real commands."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]


def environment(**settings):
    """The caller's environment, less anything that could point at other servers."""
    ours = ("TEMPORAL_", "INTERLOCK_", "OPENAI_", "ANTHROPIC_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return kept | {"PYTHONPATH": str(ROOT)} | settings


def command(*arguments, env, cwd=ROOT):
    return subprocess.run(
        [sys.executable, "-m", "interlock", *map(str, arguments)],
        env=env,
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=90,
    )


class Process(subprocess.Popen):
    """A Python process that logs to a file, and is killed when its block ends."""

    def __init__(self, *arguments, env, log, cwd=ROOT):
        self.log = log
        with log.open("w") as file:
            super().__init__(
                [sys.executable, *map(str, arguments)], env=env, cwd=cwd, stdout=file, stderr=file
            )

    def __exit__(self, *_):
        self.kill()
        self.wait()

    def wait_for(self, text="Serving"):
        give_up = time.monotonic() + 60
        while text not in self.log.read_text():
            assert self.poll() is None and time.monotonic() < give_up, self.log.read_text()
            time.sleep(0.05)
        return self
