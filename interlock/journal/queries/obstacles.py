"""What keeps open runs from moving: dependencies that are down, and agents with no worker."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, func, select

from interlock.contracts.machine import WORKING, Phase
from interlock.journal.queries.views import REAL, TENANT, matching
from interlock.journal.stores import registry
from interlock.journal.tables import AnyRow, breakers, dead_letters, runs


class Outage(BaseModel):
    """A target or a model that is down, so that its breaker holds calls back."""

    dependency: str  # `target:NAME` or `model:NAME`, which is also the cause of its dead letters
    tenant: str | None  # the tenant, if it fails only for one
    since: datetime
    waiting: int  # how many runs wait for it
    parked: int  # how many runs have parked because of it


class Unserved(BaseModel):
    """An agent that has runs to move and no worker."""

    agent: str
    task_queue: str
    waiting: int  # how many runs wait for a worker


_DOWN = select(breakers).where(breakers.c.opened_at.is_not(None)).order_by(breakers.c.opened_at)
_AT_WORK = (
    runs.c.ended_at.is_(None)
    & REAL
    & runs.c.phase.in_(WORKING)
    & runs.c.context_snapshot["waiting"].is_(None)
)


def outages(db: Connection, agent: str | None, tenant: str | None) -> list[Outage]:
    """Oldest first. One that holds up no run is left out, since no call has tested it lately."""
    if not (found := db.execute(_DOWN).all()):
        return []
    mine = matching({runs.c.workflow_name: agent, TENANT: tenant})
    only = [row.name for row in found]
    waiting = Counter(_waiting(db, found, mine).values())
    letters = (
        select(dead_letters.c.cause, func.count())
        .join(runs, runs.c.id == dead_letters.c.run_id)
        .where(dead_letters.c.resolved_at.is_(None), dead_letters.c.cause.in_(only), *mine)
    )
    parked = Counter({row[0]: row[1] for row in db.execute(letters.group_by(dead_letters.c.cause))})
    return [
        Outage(
            dependency=row.name,
            tenant=row.tenant,
            since=row.opened_at,
            waiting=waiting[row.name],
            parked=parked[row.name],
        )
        for row in found
        if (waiting[row.name] or parked[row.name])
        and (tenant is None or row.tenant in (None, tenant))
    ]


def unserved(db: Connection, tenant: str | None) -> list[Unserved]:
    live, by = registry.live(db), (runs.c.task_queue, runs.c.workflow_name)
    query = select(*by, func.count()).where(_AT_WORK, *matching({TENANT: tenant}))
    return [
        Unserved(agent=agent, task_queue=queue, waiting=waiting)
        for queue, agent, waiting in db.execute(query.group_by(*by).order_by(*by))
        if (queue, agent) not in live
    ]


def of_runs(db: Connection, ids: Collection[str]) -> dict[str, str | None]:
    """For those that cannot move: the dependency that is down, or None if they lack a worker."""
    these, live = runs.c.id.in_(ids), registry.live(db)
    down = db.execute(_DOWN).all()
    found: dict[str, str | None] = {**_waiting(db, down, [these])} if down else {}
    query = select(runs.c.id, runs.c.task_queue, runs.c.workflow_name).where(these)
    query = query.where(runs.c.recorded_run.is_(None))  # an evaluation's worker does not register
    return found | {
        id: None for id, queue, agent in db.execute(query) if (queue, agent) not in live
    }


def _waiting(db: Connection, down: Sequence[AnyRow], which: list[Any]) -> dict[str, str]:
    """The dependency that each run waits for, of those that need one that is down."""
    targets, found = registry.targets(db), {}
    batch = runs.c.context_snapshot["batch"]["tools"]
    at_work = select(runs.c.id, runs.c.workflow_name, runs.c.phase, runs.c.model, batch, TENANT)
    for id, agent, phase, model, tools, tenant in db.execute(at_work.where(_AT_WORK, *which)):
        needed = {targets.get((agent, tool), f"target:{tool}") for tool in tools or ()}
        needed |= {f"{name}@{tenant or ''}" for name in needed}
        needed |= {f"model:{model}"} if phase == Phase.REASONING else set()
        if met := [x.name for x in down if x.name in needed and x.tenant in (None, tenant)]:
            found[id] = met[0]
    return found
