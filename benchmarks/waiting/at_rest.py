"""What a worker holds and does while many runs are on hold or wait for a result."""

import asyncio
import time
from collections import Counter
from statistics import mean

import psycopg

from benchmarks import report
from benchmarks.rig import Rig, new_id
from benchmarks.waiting import statements, workers
from benchmarks.waiting.results import Table
from benchmarks.waiting.workers import Served
from interlock import InterlockError

_AT_ONCE = 50
_SAMPLE = 10  # of each kind
_LONG_HOLD = str(20 * 86400)
_GRACE = 30  # seconds by which the short holds outlast the measurement
_SLOTS = {
    "Activity": "Activity slots in use",
    "LocalActivity": "Local activity slots in use",
    "Workflow": "Workflow task slots in use",
}
_CONNECTIONS = """
    SELECT count(*), count(xact_start) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = %s
"""
_WAITING = """
    SELECT id, context_snapshot -> 'waiting' ->> 'kind' FROM interlock.workflow_runs
    WHERE id = ANY(%s) AND ended_at IS NULL AND context_snapshot -> 'waiting' ->> 'kind' IS NOT NULL
"""


async def measure(rig: Rig, runs: int, seconds: int) -> list[Table]:
    inputs = {new_id(): _LONG_HOLD if n % 2 else "pending" for n in range(runs)}
    pending, held = [*inputs][::2], [*inputs][1::2]
    # Only its timer ends a hold, so those that are to end in time begin last.
    due = held[-_SAMPLE:]
    for id in due:
        del inputs[id]
    inputs |= dict.fromkeys(due, str(seconds + _GRACE))
    settled = pending[:: -(-len(pending) // _SAMPLE)]

    async with workers.served(rig) as served:
        with psycopg.connect(served.worker.database_url, autocommit=True) as db:
            await _fresh_run(served)
            fresh_before, idle = await _fresh_run(served), await _rest(rig, served, db, seconds)
            served.target.requests.clear()

            began = time.monotonic()
            starting = asyncio.create_task(_start(served, db, inputs))
            busy = await _watch(rig, served, db, starting)
            starting.result()
            started_in = time.monotonic() - began
            if not all(busy[f"{name}, most"] for name in _SLOTS.values()):
                report.progress("Some slots were never seen in use. Try more runs.")

            waiting = await _rest(rig, served, db, seconds)
            kinds = dict(db.execute(_WAITING, [[*inputs]]).fetchall())
        query = f"TaskQueue = '{served.worker.task_queue}' AND WorkflowType = 'AgentRun'"
        running = await rig.temporal.count_workflows(f"{query} AND ExecutionStatus = 'Running'")
        written = Counter(served.target.writes)

        fresh = await _fresh_run(served)
        for id in settled:
            await served.client.calls.complete("transfer", id, id)
        answers = await asyncio.gather(*(_answer(served, id) for id in (*settled, *due)))
        finally_written = Counter(served.target.writes)

    expected = dict.fromkeys(pending, "result") | dict.fromkeys(held, "hold")
    columns = {"No runs": idle, "While they start": busy, f"{runs:,} waiting": waiting}
    figures = {
        "Seconds to start them all": started_in,
        "Seconds for a fresh run, with none waiting": fresh_before,
        "Seconds for a fresh run, with all waiting": fresh,
        "Pending runs that were then given their result": len(settled),
        "Holds that then came due": len(due),
    }
    faults = {
        "Of those, runs that did not complete with one write": sum(
            answer != id or finally_written[id] != 1
            for id, answer in zip((*settled, *due), answers, strict=True)
        ),
        "Runs that were not waiting in the journal": len(expected.items() - kinds.items()),
        "Runs that were not open in Temporal": max(runs - running.count, 0),
        "Pending runs without exactly one write": sum(written[id] != 1 for id in pending),
        "Writes during a hold": sum(written[id] for id in held),
    }
    title = f"{len(held):,} runs on hold and {len(pending):,} pending"
    return [Table.of("One worker", columns), Table.checked(title, figures, faults)]


async def _start(served: Served, db: psycopg.Connection, inputs: dict[str, str]) -> None:
    """A few at a time, since a backlog only slows the servers. Return once they all wait."""
    queue, moving = [*inputs][::-1], set()

    async def some_wait() -> set[str]:
        while not (found := {id for id, _ in db.execute(_WAITING, [[*moving]])}):
            await asyncio.sleep(0.2)
        return found

    while queue or moving:
        batch = [queue.pop() for _ in range(min(_AT_ONCE - len(moving), len(queue)))]
        await asyncio.gather(*(served.client.start("payer", inputs[id], id=id) for id in batch))
        moving.update(batch)
        if (started := len(inputs) - len(queue)) % 500 < len(batch) < started:
            report.progress(f"{started:,} of {len(inputs):,} runs have started")
        await asyncio.sleep(0.2)
        moving -= await served.worker.within(f"run {min(moving)} to wait", some_wait())


async def _fresh_run(served: Served) -> float:
    began, id = time.monotonic(), new_id()
    answer = await served.worker.within("a fresh run", served.client.run("payer", "0", id=id))
    if answer != id or served.target.writes.count(id) != 1:
        raise served.worker.broken(f"A fresh run answered {answer!r}.")
    return time.monotonic() - began


async def _answer(served: Served, run_id: str) -> str | None:
    try:
        return await asyncio.wait_for(served.client.result(run_id), workers.PATIENCE)
    except (InterlockError, TimeoutError):
        return None


async def _rest(rig: Rig, served: Served, db: psycopg.Connection, seconds: int) -> dict[str, float]:
    await asyncio.sleep(6)  # the statistics count the last events within five
    with statements.logged(rig) as sent:
        found = await _watch(rig, served, db, asyncio.create_task(asyncio.sleep(seconds)))
    return found | {"SQL statements a second": len(sent) / seconds}


async def _watch(
    rig: Rig, served: Served, db: psycopg.Connection, task: asyncio.Task[None]
) -> dict[str, float]:
    """Take samples until the task is done."""
    worker, samples = served.worker, []
    began, before = time.monotonic(), rig.cpu_seconds(worker)
    while not task.done():
        slots = await served.used_slots()
        if not slots:
            raise worker.broken("Temporal's SDK reports no slots.")
        connections, open_ = db.execute(_CONNECTIONS, [workers.APPLICATION]).fetchone()
        samples.append(
            {f"{name}, most": slots[kind] for kind, name in _SLOTS.items()}
            | {"Threads, most": worker.process.num_threads()}
            | {"Postgres connections, most": connections, "Open transactions, mean": open_}
            | {"Memory in MB, most": worker.process.memory_info().rss / 1e6}
        )
        await asyncio.wait([task], timeout=0.47)  # out of step with the worker's own periods
    seconds, after = time.monotonic() - began, rig.cpu_seconds(worker)
    return {
        name: (mean if name.endswith("mean") else max)(each[name] for each in samples)
        for name in samples[0]
    } | {f"CPU ms a second: {n.title()}": 1000 * (after[n] - before[n]) / seconds for n in after}
