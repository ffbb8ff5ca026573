"""Queries of the sweeper and of the dead-letter queue."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    Connection,
    Select,
    Text,
    bindparam,
    exists,
    func,
    select,
)
from sqlalchemy.dialects.postgresql import ARRAY, aggregate_order_by

from interlock.contracts.machine import Reason
from interlock.contracts.payloads import Cause, Survey
from interlock.journal.clauses import among, same_call
from interlock.journal.stores.dry_rows import ABANDONED
from interlock.journal.stores.gateway_call_rows import UNADMITTED
from interlock.journal.tables import (
    AnyRow,
    breakers,
    calls,
    cancels,
    dead_letters,
    effects,
    installation,
    paused_runs,
    runs,
    undos,
)

_OPEN = dead_letters.c.resolved_at.is_(None)
_LETTERS = dead_letters.join(runs, runs.c.id == dead_letters.c.run_id)
_RECHECK = timedelta(hours=1)
# Runs park for a while before enough calls have failed to open the breaker.
_ONSET = timedelta(minutes=5)

_OF_THE_QUEUE = runs.c.task_queue == bindparam("task_queue")
_AT_WORK = runs.c.ended_at.is_(None)
_ANY_LETTER = exists().where(_OPEN)
_DUE = select(
    exists().where(runs.c.wake_at.is_not(None), _OF_THE_QUEUE).label("asleep"),
    exists(paused_runs.select()).label("paused"),
    (_ANY_LETTER | exists().where(breakers.c.opened_at.is_not(None))).label("causes"),
    _ANY_LETTER.label("letters"),
    exists().where(_AT_WORK).label("open"),
    (
        exists(cancels.select())
        | exists().where(_AT_WORK, runs.c.parent_id.is_not(None), _OF_THE_QUEUE)
    ).label("stopping"),
    exists().where(~undos.c.admitted).label("undos"),
    exists().where(UNADMITTED).label("calls"),
    exists().where(ABANDONED).label("evaluations"),
)


def due(db: Connection, task_queue: str) -> set[str]:
    """The kinds of rows that there are any of, so that a sweeper at rest costs one statement."""
    found = db.execute(_DUE, {"task_queue": task_queue}).one()
    return {kind for kind, any_rows in found._asdict().items() if any_rows}


def survey(db: Connection, task_queue: str) -> dict[str, Survey]:
    """The open letters and breakers of each agent that has any."""
    examples = func.array_agg(aggregate_order_by(runs.c.id, dead_letters.c.id), type_=ARRAY(Text))
    causes: dict[str, dict[str, Cause]] = {}
    for agent, name, count, ids in db.execute(
        select(runs.c.workflow_name, dead_letters.c.cause, func.count(), examples[1:3])
        .select_from(_LETTERS)
        .where(_OPEN, runs.c.task_queue == task_queue)
        .group_by(runs.c.workflow_name, dead_letters.c.cause)
        .order_by(dead_letters.c.cause)
    ):
        causes.setdefault(agent, {})[name] = Cause(name=name, parked=count, runs=ids)
    for agent, name in db.execute(
        select(breakers.c.agent, breakers.c.name).where(
            breakers.c.task_queue == task_queue, breakers.c.opened_at.is_not(None)
        )
    ):
        cause = causes.setdefault(agent, {}).get(name, Cause(name=name))
        causes[agent][name] = cause.model_copy(update={"outage": True})
    ready = set(db.scalars(_recovered(task_queue, runs.c.workflow_name).distinct()))
    return {
        agent: Survey(causes=tuple(found.values())[:100], redrivable=agent in ready)
        for agent, found in causes.items()
    }


def redrivable(db: Connection, task_queue: str, agent: str, limit: int) -> list[AnyRow]:
    query = _recovered(task_queue, dead_letters.c.id, dead_letters.c.run_id)
    mine = query.where(runs.c.workflow_name == agent)
    return list(db.execute(mine.order_by(dead_letters.c.id).limit(limit)))


def _recovered(task_queue: str, *columns: Any) -> Select[Any]:
    """Letters written during an outage that has ended."""
    return (
        select(*columns)
        .select_from(_LETTERS.join(breakers, breakers.c.name == dead_letters.c.cause))
        .where(_OPEN, dead_letters.c.automatic, runs.c.task_queue == task_queue)
        .where(breakers.c.opened_at.is_(None))
        .where(
            dead_letters.c.created_at.between(breakers.c.began_at - _ONSET, breakers.c.closed_at)
        )
    )


def asleep(db: Connection, task_queue: str) -> list[AnyRow]:
    """Runs that moved in the journal, and whose workflow has not shown that it noticed."""
    due = runs.c.wake_at < func.now() - timedelta(seconds=1)
    query = select(runs.c.id, runs.c.wake_at).where(due, runs.c.task_queue == task_queue)
    return list(db.execute(query.order_by(runs.c.wake_at).limit(200)))


def woken(db: Connection, run_id: str, wake_at: datetime) -> None:
    db.execute(
        runs.update().where(runs.c.id == run_id, runs.c.wake_at == wake_at).values(wake_at=None)
    )


def take_turn(db: Connection, period: timedelta) -> AnyRow | None:
    """Lets one worker in each period look for closed workflows, from `swept_to` to `sweep_at`."""
    turn = installation.update().where(installation.c.sweep_at <= func.now() - period)
    return db.execute(turn.values(sweep_at=func.now()).returning(installation)).first()


def swept(db: Connection, to: datetime) -> None:
    db.execute(installation.update().values(swept_to=to))


def suspects(db: Connection, namespace_id: str, closed: Collection[str]) -> set[str]:
    """Open runs among `closed`, and a few unchecked for long, in case a listing missed them."""
    open_ = select(runs.c.id).where(runs.c.ended_at.is_(None), runs.c.namespace_id == namespace_id)
    old = open_.where(runs.c.checked_at < func.now() - _RECHECK).order_by(runs.c.checked_at)
    listed = open_.where(among(runs.c.id, closed))
    return {*db.scalars(listed), *db.scalars(old.limit(10))}


def orphans(db: Connection, task_queue: str) -> list[str]:
    """Open runs whose parent has ended. Temporal forgets a child when it resets its parent."""
    parent = runs.alias()
    query = select(runs.c.id).join(parent, parent.c.id == runs.c.parent_id)
    open_ = query.where(runs.c.ended_at.is_(None), runs.c.task_queue == task_queue)
    # Said outright, so that Postgres reads the index of children and not every run that waits.
    children = open_.where(runs.c.parent_id.is_not(None), parent.c.ended_at.is_not(None))
    return list(db.scalars(children.limit(100)))


def ended_before_their_children(db: Connection, task_queue: str) -> list[AnyRow]:
    """Letters of ended runs about a sub-agent's call, where no child is open or in doubt."""
    child = runs.alias()
    in_doubt = exists().where(effects.c.run_id == child.c.id, effects.c.status != "applied")
    unsettled = exists().where(
        child.c.parent_id == runs.c.id, child.c.ended_at.is_(None) | in_doubt
    )
    query = (
        select(dead_letters.c.run_id, dead_letters.c.slot)
        .select_from(_LETTERS.join(calls, same_call(calls, dead_letters)))
        .where(_OPEN, dead_letters.c.reason == Reason.OUTCOME_UNKNOWN.value, calls.c.hearsay)
        .where(runs.c.ended_at.is_not(None), runs.c.task_queue == task_queue, ~unsettled)
    )
    return list(db.execute(query.limit(100)))
