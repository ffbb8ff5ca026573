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

from interlock import Attachment, Client, InterlockPlugin
from interlock.embedded import Stack
from interlock.embedded.folder import Folder
from tests.support.ledger import Ledger
from tests.support.processes import ROOT
from tests.support.world import until

RELEASES = Path(__file__).with_name("releases")
NEWER = "newer"  # the task queue of the runs that 0.1.0 could not have


def worker(release, temporal, stack, ledger):
    agents = runpy.run_path(release / "app.py")["agents"](ledger.url)
    plugin = InterlockPlugin(agents, database_url=stack.database_url)
    return Worker(temporal, task_queue="interlock", plugins=[plugin], build_id="recorder")


def newer_worker(release, temporal, stack, ledger, signed_in):
    agents = runpy.run_path(release / "app.py")["newer_agents"](ledger.url, signed_in)
    plugin = InterlockPlugin(agents, database_url=stack.database_url)
    return Worker(temporal, task_queue=NEWER, plugins=[plugin], build_id="recorder")


async def leave_newer_runs(release, stack, ledger):
    """In each kind of wait that release 0.2.0 added."""
    temporal = await Temporal.connect(stack.temporal_address, identity="recorder")
    connecting = Client.connect(temporal, database_url=stack.database_url, task_queue=NEWER)
    async with await connecting as client, newer_worker(release, temporal, stack, ledger, False):

        async def leave(name, input, agent="sender", **options):
            options = {"id": f"{NEWER}-{name}", "principal": {"id": "u7"}} | options
            await client.wait(await client.start(agent, input, **options), include_waiting=True)

        async def is_waiting(id):
            return any(run.waiting for run in await client.runs(prefix=id))

        await client.pause(tenant="paused", why="A drill", by="recorder")
        await leave("dry", "large-0", dry_run=True)
        await leave("pause", "paused-1", principal={"id": "u7", "tenant": "paused"})
        await leave("result", "slow-1")
        await leave("write", "slow-1")
        await leave("authorization", "plain-1", principal={"id": "signed-out"})
        await leave("confirmation", "unsure-1")
        await leave("votes", "large-3")
        [approval] = await client.approvals.list(run_id=f"{NEWER}-votes")
        await client.approvals.approve(approval.id, by="first")
        await leave("cancelled", "slow-2")
        await client.cancel(f"{NEWER}-cancelled", undo=True, by="recorder")
        await until(lambda: is_waiting(f"{NEWER}-cancelled/undo"))
        await client.start("team", "go", id=f"{NEWER}-team", principal={"id": "u7"})
        await client.rollout("talker", {"b": 100}, by="recorder")
        await leave("variant", ["Hi", Attachment(b"Sent.", "text/plain")], "talker")
        answer = await client.call("desk", "send", {"order_id": "large-4"}, session="s", wait=3)
        assert answer.feedback.error == "approval"
        await leave("hold", "held-1")
        await asyncio.sleep(5)  # for the workflows to reach their timers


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
        with (
            Stack(path) as stack,
            patch("socket.gethostname", lambda: "recorder"),
            patch("getpass.getuser", lambda: "recorder"),
        ):
            asyncio.run(leave_runs(release, stack, ledger))
            asyncio.run(leave_newer_runs(release, stack, ledger))
            (release / "journal.sql").write_text(dump_journal(stack, folder))
        with closing(sqlite3.connect(folder.temporal / "temporal.db")) as db:
            db.execute("VACUUM INTO ?", [str(copy := folder.path / "copy.db")])
        (release / "temporal.db.xz").write_bytes(lzma.compress(copy.read_bytes()))


if __name__ == "__main__":
    main()
