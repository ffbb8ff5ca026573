"""One very long run, many runs at once, and many runs that wait."""

import asyncio
from itertools import pairwise
from statistics import mean

from temporalio.api.enums.v1 import EventType

from benchmarks import report, stores
from benchmarks.rig import Rig, Worker, new_id
from benchmarks.scale import counters
from benchmarks.scale.findings import Finding
from benchmarks.script import DONE, Script
from interlock import Client

# Temporal warns of a history past these, and ends it at five times as much.
_HISTORY_EVENTS, _HISTORY_MB = 10_240, 10
_CROWD_STEPS = 5
_BATCH = 50


async def long(rig: Rig, contender: str, steps: int) -> list[Finding]:
    async with rig.worker(contender, timed=True) as worker:
        await worker.perform(Script(5, worker.tool))
        answer = await worker.perform(Script(steps, worker.tool, size=16))
        if len(answer["spans"]) != steps + 1:
            raise worker.broken("no longer asks the model through `interlock.agents.model.ask`")
    sizes = [(len(h), stores.size(h)) async for h in stores.histories(rig.temporal, *answer["ids"])]
    findings = [
        Finding("Seconds", answer["seconds"]),
        Finding("Executions", len(sizes)),
        Finding("Events in the longest", max(events for events, _ in sizes), _HISTORY_EVENTS),
        Finding("MB in the largest", max(size for _, size in sizes) / 1e6, _HISTORY_MB),
    ]
    tenth = max(steps // 10, 1)
    for clock, title in (("wall", "ms"), ("cpu", "worker's CPU ms")):
        spans = [span[clock] for span in answer["spans"]]
        between = [1000 * (next_[0] - last[1]) for last, next_ in pairwise(spans)]
        first, last = mean(between[:tenth]), mean(between[-tenth:])
        findings += [
            Finding(f"Own {title} a step, first {tenth:,}", first),
            Finding(f"Own {title} a step, last {tenth:,}", last),
            Finding("Ratio of the two", last / first, 1.5),
        ]
    asking = [1000 * (end - start) for start, end in (span["wall"] for span in answer["spans"])]
    return [
        *findings,
        Finding(f"Model request's ms, first {tenth:,}", mean(asking[:tenth])),
        Finding(f"Model request's ms, last {tenth:,}", mean(asking[-tenth:])),
    ]


async def crowd(rig: Rig, contender: str, runs: int) -> list[Finding]:
    ids = [new_id() for _ in range(runs)]
    async with rig.worker(contender) as worker:
        prompts = {id: Script(_CROWD_STEPS, worker.tool, delay=2, seed=id).prompt for id in ids}
        asked, peak = asyncio.create_task(worker.ask(prompts, 300 + 5 * runs)), 0.0
        while not asked.done():
            peak = max(peak, worker.megabytes)
            await asyncio.wait([asked], timeout=0.25)
        answer = asked.result()
    events = [e for id in ids async for each in stores.histories(rig.temporal, id) for e in each]
    timeouts = sum(e.event_type == EventType.EVENT_TYPE_WORKFLOW_TASK_TIMED_OUT for e in events)
    failures = sum(e.event_type == EventType.EVENT_TYPE_WORKFLOW_TASK_FAILED for e in events)
    tally, steps = answer["tally"], runs * _CROWD_STEPS
    return [
        Finding("Runs that did not complete", runs - answer["outcomes"].count({"output": DONE}), 0),
        Finding("Workflow task timeouts", timeouts, 0),
        Finding("Workflow task failures", failures),
        Finding("Model calls made twice", max(tally.get("model", 0) - steps - runs, 0)),
        Finding("Tool calls made twice", max(tally.get("tool", 0) - steps, 0)),
        Finding("Worker's peak MB", peak, 500),
        Finding(f"Seconds, for {_CROWD_STEPS} steps each", answer["seconds"]),
    ]


async def waiting(rig: Rig, contender: str, runs: int) -> list[Finding]:
    """Compare a fifth of the runs with all of them. At 5,000, a fifth fills the worker's cache."""
    ids, few = [new_id() for _ in range(runs)], max(runs // 5, 1)
    async with rig.worker(contender) as worker:
        where = {"database_url": worker.setup.database_url, "task_queue": worker.setup.task_queue}
        async with await Client.connect(rig.temporal, **where) as client:
            await _converse(client, worker, ids[:few])
            before = await _at_rest(rig, worker, ids[0])
            await _converse(client, worker, ids[few:])
            after = await _at_rest(rig, worker, ids[0])
            await client.send(ids[0], "Are you still there?")
            answered = (
                await client.result(ids[0]) == DONE and (await client.show(ids[0])).steps == 2
            )
    # With some slack for noise, far below the fivefold growth of anything done for each run.
    most = {
        "Postgres transactions a second": 1.5 * before["Postgres transactions a second"],
        "Postgres rows read a second": 1.5 * before["Postgres rows read a second"] + 50,
        "History events that a waiting run gains": 0,
        "Worker's MB": 1.25 * before["Worker's MB"],
    }
    findings = []
    for name in before:
        findings += [
            Finding(f"{name}, {few:,} waiting", before[name]),
            Finding(f"{name}, {runs:,} waiting", after[name], most.get(name)),
        ]
    return [*findings, Finding("Messages to the oldest run left unanswered", int(not answered), 0)]


async def _converse(client: Client, worker: Worker, ids: list[str]) -> None:
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        replies = await asyncio.gather(
            *(client.run("chat", Script(0).prompt, id=id) for id in batch)
        )
        if set(replies) != {DONE}:
            raise worker.broken(f"replied {set(replies)}")
        if start and not start % (10 * _BATCH):
            report.progress(f"{start:,} of {len(ids):,} more runs wait")


async def _at_rest(rig: Rig, worker: Worker, run_id: str) -> dict[str, float]:
    handle = rig.temporal.get_workflow_handle(run_id)
    before = await counters.totals(worker)
    cpu, events = rig.cpu_seconds(worker), (await handle.describe()).history_length
    await asyncio.sleep(counters.FLUSH_SECONDS)
    rest = counters.since(before, await counters.totals(worker))
    used = counters.since(cpu, rig.cpu_seconds(worker))
    return {
        "Postgres transactions a second": rest["transactions"] / rest["seconds"],
        "Postgres rows read a second": rest["rows read"] / rest["seconds"],
        "History events that a waiting run gains": (await handle.describe()).history_length
        - events,
        "Worker's CPU ms a second": 1000 * used["worker"] / rest["seconds"],
        "Worker's MB": worker.megabytes,
    }
