"""What telemetry needs to know and one transaction's events do not say."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, Integer, Text, column, func, select, values
from sqlalchemy.dialects.postgresql import JSONB

from interlock.contracts.events import EventType
from interlock.contracts.machine import Phase
from interlock.journal.tables import AnyRow, dead_letters, events, runs, unsent_spans

PAGE = 256


class Step(NamedTuple):
    run_id: str
    agent: str
    number: int
    seq: int  # of the event that ended it


def unobserved(db: Connection, task_queue: str) -> list[str]:
    """Runs with events that a client wrote and no worker has seen."""
    query = select(runs.c.id).where(runs.c.unobserved.is_not(None), runs.c.task_queue == task_queue)
    return list(db.scalars(query.limit(PAGE)))


def trace_of(db: Connection, run_id: str) -> AnyRow | None:
    query = select(runs.c.traceparent, runs.c.context_snapshot).where(runs.c.id == run_id)
    return db.execute(query).first()


def claim_spans(db: Connection, task_queue: str, lease: timedelta) -> list[AnyRow]:
    """If they are not marked as sent within the lease, another worker gets them."""
    due = (
        select(unsent_spans.c.id)
        .join(runs, runs.c.id == unsent_spans.c.run_id)
        .where(unsent_spans.c.due_at <= func.now(), runs.c.task_queue == task_queue)
        .limit(PAGE)
        .with_for_update(of=unsent_spans, skip_locked=True)
    )
    if not (ids := db.scalars(due).all()):
        return []
    db.execute(
        unsent_spans.update().where(unsent_spans.c.id.in_(ids)).values(due_at=func.now() + lease)
    )
    at_rest = (Phase.PENDING, Phase.AWAITING_INPUT, Phase.DEAD_LETTERED)
    began = (
        select(events.c.created_at)
        .where(events.c.run_id == runs.c.id, events.c.seq <= unsent_spans.c.seq)
        .where(events.c.event_type == EventType.TRANSITION.value)
        .where(events.c.input_payload["from"].astext.in_(at_rest))
        .order_by(events.c.seq.desc())
        .limit(1)
    )
    began_at = func.coalesce(began.scalar_subquery(), runs.c.created_at).label("began_at")
    query = select(unsent_spans, began_at, runs.c.traceparent, runs.c.agent_version, runs.c.model)
    return list(
        db.execute(query.where(runs.c.id == unsent_spans.c.run_id, unsent_spans.c.id.in_(ids)))
    )


def spans_sent(db: Connection, ids: Sequence[int]) -> None:
    db.execute(unsent_spans.delete().where(unsent_spans.c.id.in_(ids)))


def yields(db: Connection, steps: Sequence[Step]) -> list[AnyRow]:
    """The agent, tokens and transitions of each step, which several workers may have shared."""
    texts = column("run_id", Text), column("agent", Text)
    step = values(*texts, column("number", Integer), column("seq", Integer), name="wanted").data(
        list(steps)
    )
    earlier = events.alias()
    floor = (
        select(earlier.c.seq)
        .where(earlier.c.run_id == step.c.run_id, earlier.c.seq < step.c.seq)
        .where(earlier.c.step < step.c.number - 1)
        .order_by(earlier.c.seq.desc())
        .limit(1)
    )
    usage, move = events.c.output_payload, events.c.input_payload
    tokens = func.sum(usage["input_tokens"].as_integer() + usage["output_tokens"].as_integer())
    moved = events.c.event_type == EventType.TRANSITION.value
    query = (
        select(
            step.c.agent,
            func.coalesce(tokens.filter(events.c.event_type == EventType.MODEL_REPLY.value), 0),
            func.jsonb_agg(move, type_=JSONB).filter(moved),
        )
        .where(events.c.run_id == step.c.run_id, events.c.step == step.c.number)
        .where(events.c.seq.between(func.coalesce(floor.scalar_subquery(), 0), step.c.seq))
        .group_by(*step.c)
    )
    return list(db.execute(query))


def backlog(db: Connection, task_queue: str) -> list[AnyRow]:
    """For each agent and reason: how many letters are open, and the age of the oldest."""
    age = func.now() - func.min(dead_letters.c.created_at)
    query = (
        select(runs.c.workflow_name, dead_letters.c.reason, func.count(), age)
        .join(runs, runs.c.id == dead_letters.c.run_id)
        .where(dead_letters.c.resolved_at.is_(None), runs.c.task_queue == task_queue)
        .group_by(runs.c.workflow_name, dead_letters.c.reason)
    )
    return list(db.execute(query))
