"""The tutorial's program and commands give the output that it shows."""

import asyncio
import re
import shlex
import subprocess

from tests.support.pages import blocks
from tests.support.processes import Process, command
from tests.support.world import until


async def test_the_tutorial(world, tmp_path):
    (tmp_path / "supplier").mkdir()
    (tmp_path / "app.py").write_text(blocks("tutorial", "python")[0])
    where = {"env": world.env, "cwd": tmp_path}
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks("tutorial", "console")), re.M)
    assert len(steps) > 12

    with Process("-m", "interlock", "worker", "app.py", log=tmp_path / "log", **where) as worker:
        await asyncio.to_thread(worker.wait_for)
        await until(world.has_worker)
        for line, shown in steps:
            if "approvals" in line:
                [approval] = await until(world.approvals.list)
                line = line.replace(" ID", f" {approval.id}")
            program, *arguments = shlex.split(line)
            if program == "interlock":
                done = await asyncio.to_thread(command, *arguments, **where)
            else:
                done = subprocess.run(line, shell=True, capture_output=True, text=True, **where)
            said = done.stdout + done.stderr
            assert done.returncode == (3 if "is parked" in shown else 0), (line, said)
            assert [each for each in shown.splitlines() if each not in said] == [], (line, said)
    orders = sorted(file.read_text() for file in (tmp_path / "supplier").iterdir())
    assert orders == ["40 x BOLT-8\n", "500 x RIVET\n", "60 x NUT-8\n"]
