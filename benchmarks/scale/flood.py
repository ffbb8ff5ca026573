"""One tenant starts many slow runs, and another makes one payment. This is the worker's app too."""

import asyncio
import time
from contextlib import AsyncExitStack
from functools import partial

from benchmarks import commands, stores
from benchmarks.rig import Rig, new_id
from benchmarks.scale.findings import Finding
from interlock import Agent, Client, tool
from interlock.journal.scratch import scratch_database
from interlock.testing import ScriptedModel, call

_READ_SECONDS = 10
_AT_ONCE = 50


@tool(effect="read")
async def report(number: int) -> str:
    await asyncio.sleep(_READ_SECONDS)
    return f"report {number}"


@tool
def pay() -> str:
    return "paid"


_READS = [call("report", number=number) for number in range(3)]

agents = [
    Agent("reports", model=ScriptedModel([*_READS, "done"]), tools=[report]),
    Agent("payments", model=ScriptedModel([call("pay"), "done"]), tools=[pay]),
]


async def flood(rig: Rig, _: str, runs: int) -> list[Finding]:
    with scratch_database(rig.stack.database_url) as url:
        async with (
            commands.command(rig, url, "worker", __file__) as worker,
            await Client.connect(rig.temporal, database_url=url, task_queue="interlock") as client,
            AsyncExitStack() as exits,
        ):
            log = asyncio.create_task(worker.stderr.read())  # or it would block on a full pipe
            exits.push_async_callback(_stop, log)
            await _payment(client)
            alone = await _payment(client)
            began, ids = time.monotonic(), [new_id() for _ in range(runs)]
            start = partial(client.start, "reports", "go", principal={"tenant": "loud"})
            for at in range(0, runs, _AT_ONCE):
                await asyncio.gather(*(start(id=id) for id in ids[at : at + _AT_ONCE]))
            await asyncio.sleep(2 * _READ_SECONDS)  # until the flood has every slot
            beside = await _payment(client)
            completed = [(await client.wait(id)).phase for id in ids].count("completed")
            seconds = time.monotonic() - began
        lost = "SELECT count(*) FROM interlock.attempts WHERE ending = 'lost'"
        return [
            Finding("Seconds for another tenant's payment, alone", alone),
            Finding("Seconds for it behind the flood", beside, 4 * _READ_SECONDS),
            Finding("Attempts taken for lost", stores.one_row(url, lost)[0], 0),
            Finding("Runs of the flood that did not complete", runs - completed, 0),
            Finding("Seconds for the flood", seconds),
        ]


async def _stop(task: asyncio.Task[bytes]) -> None:
    task.cancel()
    await asyncio.wait([task])


async def _payment(client: Client) -> float:
    began = time.monotonic()
    await client.run("payments", "go", principal={"tenant": "quiet"})
    return time.monotonic() - began
