"""Following a page as its reader would, in an empty folder and on real servers.

| A block of | Is |
|---|---|
| Any language, with `title="app.py"` | Saved as that file. `title="app.py, continued"` adds to it |
| `console` | Run. Each `$ command` must print every line below it, where `...` is any text |
| `python` | Run as a script, in which `client` is connected and `await` works |
| `text` with `title="Output"` | What the `python` block before it must have printed |

A command must exit with 0, unless it ends in `# exits with N`. One that only looks is repeated
until it prints what the page shows. One that ends in `&` is left running, as are `interlock dev`,
`worker` and `serve`. `APPROVAL_ID` stands for the approval that waits.
"""

import asyncio
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from tests.support.ports import free_port
from tests.support.processes import command, forked
from tests.support.world import until

CONSOLE = "127.0.0.1:8234"
_OWN_PORT = re.compile(r"(?<=--port )8000|(?<=127\.0\.0\.1:)8000")  # of the reader's web app
_PATIENCE = int(os.environ.get("DOCS_PATIENCE", 45))  # seconds; lower it while you write a page
_LOOKS = re.compile(
    r"(cat|ls|grep|psql|curl(?!.* (-d|-X|--json|--data\S*) ))\b"
    r"|interlock (\w+ )?(list|show|outcome|messages|status|stats|pauses|doctor|verify)\b"
)
_SCRIPT = """
import ast, asyncio
from interlock import Client

async def main():
    async with await Client.connect() as client:
        code = compile({source!r}, "example", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        if awaiting := eval(code, {{"__name__": "__main__", "client": client}}):
            await awaiting

asyncio.run(main())
"""


def is_run(block):
    return not block.note and bool(block.title or block.language in ("console", "python"))


def missing(shown, printed):
    """Tables are compared without their padding."""

    def pattern(line):
        return ".*".join(re.escape(" ".join(part.split())) for part in line.split("..."))

    lines = "\n".join(" ".join(line.split()) for line in printed.splitlines())
    return [line for line in shown.splitlines() if not re.search(pattern(line), lines)]


class Reader:
    def __init__(self, world, stack, folder):
        self._world, self._folder = world, folder
        programs = [Path(sys.executable).parent, stack.temporal_cli.parent, os.environ["PATH"]]
        self._env = world.env | {"PATH": os.pathsep.join(map(str, programs))}
        self._servers, self._others, self._printed = {}, [], ""
        self._port, self._own_port = free_port(), free_port()

    async def follow(self, blocks):
        self._needs_console = any(CONSOLE in block.text for block in blocks)
        try:
            for block in filter(is_run, blocks):
                text = block.text.replace(CONSOLE, f"127.0.0.1:{self._port}")
                await self._do(block._replace(text=_OWN_PORT.sub(str(self._own_port), text)))
        finally:
            for process in self._servers.values():
                process.kill()
                process.join()
            for process in self._others:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()

    async def _do(self, block):
        if block.title == "Output":
            assert missing(block.text, self._printed) == [], self._printed
        elif block.title:
            name, more, _ = block.title.partition(", continued")
            (file := self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(f"{file.read_text()}\n\n{block.text}" if more else block.text)
        elif block.language == "python":
            (self._folder / "_example.py").write_text(_SCRIPT.format(source=block.text))
            status, self._printed = await self._run("python _example.py")
            assert status == 0, f"{block.text}\n{self._printed}"
        else:
            steps = re.split(r"^\$ ", block.text.replace("\\\n", " "), flags=re.MULTILINE)
            assert steps[0] == "", "a console block begins with `$ `"
            for step in steps[1:]:
                await self._step(*step.split("\n", 1))

    async def _step(self, line, shown):
        expected = int((re.findall(r"# exits with (\d+)", line) or [0])[0])
        line = re.sub(r"\s+# .*", "", line)
        if "approvals list" in line or "APPROVAL_ID" in line:
            waiting = self._world.approvals.list
            found = await until(waiting) if "APPROVAL_ID" in line else await waiting()
            line, shown = (
                x.replace("APPROVAL_ID", found[0].id if found else "...") for x in (line, shown)
            )
        if re.match(r"interlock (dev|worker|serve(?!.*--add-token))\b", line):
            return await self._serve(*shlex.split(line.removesuffix("&"))[1:])
        if line.endswith("&"):
            return await self._leave_running(line[:-1], shown)
        if line.startswith("export "):
            _, printed = await self._run(f"{line}; env -0")
            self._env = dict(each.split("=", 1) for each in printed.split("\0") if each)
            return None
        give_up = time.monotonic() + _PATIENCE * bool(_LOOKS.match(line))
        while True:
            status, printed = await self._run(line)
            if (status, missing(shown, printed)) == (expected, []):
                return None
            assert time.monotonic() < give_up, (
                f"$ {line}\nexited with {status}, lacks {missing(shown, printed)}, and printed:\n"
                f"{printed}\n{self._logs()}"
            )
            await asyncio.sleep(0.3)

    async def _run(self, line):
        where = {"env": self._env, "cwd": self._folder}
        plain = not re.search(r"[|<>;&$*]", re.sub(r"'[^']*'|\"[^\"$]*\"", "", line))
        if plain and re.match(r"interlock |python \S+\.py\b", line):
            program, *arguments = shlex.split(line.removeprefix("python "))
            done = await asyncio.to_thread(command, *arguments, program=program, **where)
        else:
            shell = ["bash", "-o", "pipefail", "-c", line]
            options = {"capture_output": True, "text": True, "timeout": 180}
            done = await asyncio.to_thread(subprocess.run, shell, **options, **where)
        return done.returncode, done.stdout + done.stderr

    async def _serve(self, name, *arguments):
        """The servers are the test's own, so `dev` is a worker and, if need be, the console."""
        if name == "dev":
            await self._serve("worker", *arguments)
            return await self._serve("serve") if self._needs_console else None
        if earlier := self._servers.get(name):
            earlier.terminate()
            await asyncio.to_thread(earlier.join)
        (log := self._folder / f".{name}.log").write_text("")
        (out := self._folder / f".{name}.out.log").write_text("")
        words = ["interlock", name, *arguments, *[f"--port={self._port}"] * (name == "serve")]
        process = self._servers[name] = forked(words, self._env, self._folder, (out, log))
        ready = "Serving" if name == "worker" else str(self._port)
        await until(lambda: ready in log.read_text() + out.read_text() or not process.is_alive())
        assert process.is_alive(), log.read_text()
        return await until(self._world.has_worker) if name == "worker" else None

    async def _leave_running(self, line, shown):
        log = self._folder / f".{len(self._others)}.log"
        where = {"env": self._env | {"PYTHONUNBUFFERED": "1"}, "cwd": self._folder}
        with log.open("w") as file:
            output = {"stdout": file, "stderr": file, "start_new_session": True}
            self._others.append(
                process := subprocess.Popen(["bash", "-c", line], **where, **output)
            )
        await until(lambda: not missing(shown, log.read_text()) or process.poll() is not None)
        assert missing(shown, log.read_text()) == [], log.read_text()

    def _logs(self):
        return "".join(file.read_text()[-2000:] for file in self._folder.glob(".*.log"))
