"""`python -m tests.record_release`: save both servers' data, with a run in each waiting phase.

It goes beside the `app.py` in tests/releases/VERSION, and tests/worker/test_releases.py resumes it.
"""

import asyncio
import lzma
import re
import runpy
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from temporalio.client import Client as Temporal
from temporalio.worker import Worker

from interlock import Client, InterlockPlugin
from interlock.embedded import Stack
from interlock.embedded.folder import Folder
from tests.support.ledger import Ledger
from tests.support.processes import ROOT
from tests.support.world import until

RELEASES = Path(__file__).with_name("releases")


def worker(release, temporal, stack, ledger):
    agents = runpy.run_path(release / "app.py")["agents"](ledger.url)
    plugin = InterlockPlugin(agents, database_url=stack.database_url)
    return Worker(temporal, task_queue="interlock", plugins=[plugin], build_id="recorder")


async def leave_runs(release, stack, ledger):
    temporal = await Temporal.connect(stack.temporal_address, identity="recorder")
    async with await Client.connect(temporal, database_url=stack.database_url) as client:
        async with worker(release, temporal, stack, ledger):
            await client.run("payer", "pay small-1", id="completed")
            await client.run("chat", "Hi", id="awaiting-input")
            ledger.faults += ["lose", "lose"]
            for id, text in {
                "exhausted": "pay small-2",
                "unknown": "wire small-3",
                "awaiting-approval": "pay large-1",
            }.items():
                await client.wait(await client.start("payer", text, id=id))
            await client.start("manager", "go", id="awaiting-a-child")
            await until(lambda: asks(client))
            await asyncio.sleep(5)  # for the workflows to reach their timers
        await client.start("payer", "pay small-4", id="pending")


async def asks(client):
    return len(await client.approvals.list()) == 2


def dump_journal(stack, folder):
    program = Path(folder.load().postgres_bin, "pg_dump")
    options = ["--schema=interlock", "--inserts", "--no-owner", "--no-privileges"]
    dump = subprocess.check_output([program, *options, stack.database_url], text=True)
    # Tracebacks hold paths, and some versions of pg_dump write what others cannot read.
    for path in (sysconfig.get_path("stdlib"), sys.prefix, str(ROOT)):
        dump = dump.replace(path, "")
    dump = re.sub(r"^(--|\\|SET transaction_timeout).*\n", "", dump, flags=re.MULTILINE)
    return re.sub(r"\n\n+", "\n", dump)


def main():
    release = RELEASES / version("interlock")
    if (release / "journal.sql").exists():
        sys.exit(f"{release} is recorded already. What a release stored is never replaced.")
    with TemporaryDirectory() as path, Ledger() as ledger:
        folder = Folder(Path(path))
        with Stack(path) as stack, patch("socket.gethostname", lambda: "recorder"):
            asyncio.run(leave_runs(release, stack, ledger))
            (release / "journal.sql").write_text(dump_journal(stack, folder))
        with closing(sqlite3.connect(folder.temporal / "temporal.db")) as db:
            db.execute("VACUUM INTO ?", [str(copy := folder.path / "copy.db")])
        (release / "temporal.db.xz").write_bytes(lzma.compress(copy.read_bytes()))


if __name__ == "__main__":
    main()
