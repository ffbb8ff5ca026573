"""What became of the calls that a contender made through a gateway. Each is a run of its own."""

import asyncio
import json
import time
from typing import Any

import psycopg

from benchmarks.faults.target import Scene
from benchmarks.rig import Worker
from interlock.contracts.machine import ENDED, Phase

CONTENDER = "langgraph-gateway"
_PHASES = """
    SELECT asked.run_id, run.context_snapshot ->> 'phase'
    FROM interlock.gateway_calls asked
    JOIN interlock.sessions session ON session.id = asked.session_id
    LEFT JOIN interlock.workflow_runs run ON run.id = asked.run_id
    WHERE session.name = %s
"""


def phases(worker: Worker, thread: str) -> dict[str, str | None]:
    """By the id of each call's run. A contender with no gateway has none."""
    if worker.setup.contender != CONTENDER:
        return {}
    with psycopg.connect(worker.setup.database_url) as db:
        return dict(db.execute(_PHASES, [thread]).fetchall())


async def at_rest(worker: Worker, scene: Scene, patience: float) -> dict[str, Any]:
    """Wait until each call of the scene has ended or parked."""
    give_up = time.monotonic() + patience
    while found := [*phases(worker, scene.order).values()]:
        if {*found} <= {*ENDED, Phase.DEAD_LETTERED}:
            return {"parked_calls": found.count(Phase.DEAD_LETTERED), "told": told(scene)}
        if time.monotonic() > give_up:
            raise worker.broken(f"left calls of {scene.order} in the phases {found}")
        await asyncio.sleep(0.5)
    return {}


def told(scene: Scene) -> str | None:
    """The status of the last answer that the model read, unless that answer was a result."""
    try:
        return json.loads(scene.shown[-1])["status"]
    except (LookupError, TypeError, ValueError):
        return None
