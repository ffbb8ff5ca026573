"""Real worker processes and real commands."""

import multiprocessing
import os
import runpy
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    ["pytest", "interlock.cli", "interlock.client", "interlock.worker.plugin"]
)


def environment(**settings):
    """The caller's environment, less anything that could point at other servers."""
    ours = ("TEMPORAL_", "INTERLOCK_", "OPENAI_", "ANTHROPIC_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return kept | {"PYTHONPATH": str(ROOT)} | settings


def command(*arguments, env, cwd=ROOT, program="interlock"):
    """Run `interlock` or a script, in a process forked from one that has done the slow imports."""
    words = [program, *map(str, arguments)]
    with TemporaryDirectory() as folder:
        files = Path(folder, "out"), Path(folder, "err")
        process = forked(words, env, cwd, files)
        process.join(90)
        process.kill()
        process.join()
        return subprocess.CompletedProcess(words, process.exitcode, *(f.read_text() for f in files))


def forked(words, env, cwd, files):
    """Start `interlock` or a script, with its output and its errors going to two files."""
    process = _FORKS.Process(target=_become, args=(words, env, cwd, files))
    process.start()
    return process


def _become(words, env, cwd, files):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for number, file in enumerate(files, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = words
    if words[0] == "interlock":
        runpy.run_module("interlock", run_name="__main__")
    else:
        sys.path.insert(0, str(cwd))
        runpy.run_path(words[0], run_name="__main__")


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
