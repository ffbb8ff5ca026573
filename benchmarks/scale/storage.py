"""What a step leaves behind, and what it asks of the servers."""

from collections import Counter

from temporalio.api.enums.v1 import EventType

from benchmarks import stores
from benchmarks.rig import Rig
from benchmarks.scale import counters
from benchmarks.scale.findings import Finding
from benchmarks.script import Script


async def history(rig: Rig, contender: str, steps: int) -> list[Finding]:
    findings = []
    async with rig.worker(contender) as worker:
        for kb in (1, 100):
            [run_id] = (await worker.perform(Script(steps, worker.tool, kb * 1000)))["ids"]
            events = [e async for each in stores.histories(rig.temporal, run_id) for e in each]
            findings += [
                Finding(f"Events a step, results of {kb} KB", len(events) / steps, 15),
                Finding(f"KB a step, results of {kb} KB", stores.size(events) / steps / 1000, 3),
            ]
    return findings


async def journal(rig: Rig, contender: str, steps: int) -> list[Finding]:
    few, megabytes = max(steps // 10, 1), {}
    for count in (few, steps):
        async with rig.worker(contender) as worker:
            empty = stores.table_bytes(worker.setup.database_url)
            await worker.perform(Script(count, worker.tool, 5000))
            megabytes[count] = (stores.table_bytes(worker.setup.database_url) - empty) / 1e6
    return [
        Finding(f"MB after {few} steps of 5 KB", megabytes[few]),
        Finding(f"MB after {steps} steps of 5 KB", megabytes[steps], 4 * steps / 200),
        Finding("Ratio of the two", megabytes[steps] / megabytes[few], 1.1 * steps / few),
    ]


async def costs(rig: Rig, contender: str, steps: int) -> list[Finding]:
    async with rig.worker(contender) as worker:
        await worker.perform(Script(2, worker.tool))
        start, rested = await counters.totals(worker), await counters.totals(worker)
        [run_id] = (await worker.perform(Script(steps, worker.tool)))["ids"]
        idle, busy = (
            counters.since(start, rested),
            counters.since(rested, await counters.totals(worker)),
        )
    # A worker's upkeep goes on with or without the run.
    upkeep = busy.pop("seconds") / idle["seconds"]
    each_step = {f"Postgres: {name}": busy[name] - upkeep * idle[name] for name in busy}
    temporal = Counter()
    async for events in stores.histories(rig.temporal, run_id):
        temporal.update(_actions(events))
    each_step |= {f"Temporal: {name}": count for name, count in temporal.items()}
    return [Finding(f"{name} a step", total / steps) for name, total in each_step.items()]


def _actions(events: stores.History) -> dict[str, int]:
    types = Counter(event.event_type for event in events)
    markers = [
        event.marker_recorded_event_attributes.workflow_task_completed_event_id
        for event in events
        if event.marker_recorded_event_attributes.marker_name == "core_local_activity"
    ]
    activities = sum(event.activity_task_started_event_attributes.attempt for event in events)
    others = (
        EventType.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED,
        EventType.EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED,
        EventType.EVENT_TYPE_TIMER_STARTED,
    )
    return {
        "activities": activities,
        "local activities": len(markers),
        "workflow tasks": types[EventType.EVENT_TYPE_WORKFLOW_TASK_STARTED],
        # The local activities of one workflow task reach the server together, as one.
        "actions": activities + len(set(markers)) + sum(types[each] for each in others),
    }
