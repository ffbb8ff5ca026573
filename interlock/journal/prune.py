"""Removing what old runs said and did, and keeping what stops anything from happening twice.

A pruned run keeps its row as a tombstone, so nothing that refers to a run is left dangling.
"""

import json
from datetime import datetime, timedelta
from itertools import accumulate
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, exists, func, select

from interlock.contracts import stored
from interlock.journal.stores import attachment_rows, session_rows, undo_rows
from interlock.journal.tables import (
    approvals,
    attempts,
    budgets,
    calls,
    charges,
    chunks,
    dead_letters,
    effects,
    events,
    gateway_calls,
    messages,
    pending_calls,
    runs,
    sessions,
    transcript,
)
from interlock.masking.mask import Mask
from interlock.values.display import revealed

# For one transaction. A longer run goes alone, and whole.
BATCH_RUNS = 100
_BATCH_EVENTS = 10_000
# A daily budget's row is made on its day, which is over everywhere by then.
_DAY_IS_OVER = timedelta(days=2)

_KEPT_EVENTS = runs.c.events - runs.c.pruned_events
_ROOT = runs.alias("root")
_ROOT_ID = func.coalesce(runs.c.ancestors[0][0].astext, runs.c.id)
_SETTLED = (
    runs.c.ended_at.is_not(None)
    # An undo needs the arguments and results of the whole family.
    & ~exists().where(_ROOT.c.id == _ROOT_ID, _ROOT.c.ended_at.is_(None))
    & ~undo_rows.is_open_for(_ROOT_ID)
    & ~undo_rows.is_open_for(runs.c.id)
    & ~exists().where(dead_letters.c.run_id == runs.c.id, dead_letters.c.resolved_at.is_(None))
    & ~exists().where(effects.c.run_id == runs.c.id, effects.c.status != "applied")
)


class Pruned(BaseModel):
    """What was pruned, or would be in a dry run."""

    before: datetime  # runs whose last event is earlier than this are old
    runs: int
    events: int
    # How many old runs were kept, because they are open, have an open dead letter or an unresolved
    # write, or belong to a gateway's session that is in use.
    spared: int


def survey(db: Connection, older_than: timedelta) -> Pruned:
    """What pruning would do now."""
    before = db.execute(select(func.now())).scalar_one() - older_than
    size = func.coalesce(func.sum(_KEPT_EVENTS), 0)
    old = db.execute(select(func.count()).where(_old(before))).scalar_one()
    due, held = db.execute(select(func.count(), size).where(_due(before))).one()
    return Pruned(before=before, runs=due, events=held, spared=max(old - due, 0))


def batch(db: Connection, before: datetime, after: str) -> tuple[str | None, int, int]:
    """Prune the next runs by id. Return the last id looked at, if any, and the runs and events."""
    due = select(runs.c.id, _KEPT_EVENTS).where(_due(before)).order_by(runs.c.id)
    found = db.execute(due.where(runs.c.id > after).limit(BATCH_RUNS)).all()
    if not found:
        return None, 0, 0
    fitting = sum(total <= _BATCH_EVENTS for total in accumulate(size for _, size in found))
    taken = [id for id, _ in found[: fitting or 1]]

    # Every lock before any change, and in one order, so that no deadlock is possible.
    locked = select(runs.c.id).where(runs.c.id.in_(taken)).order_by(runs.c.id)
    db.execute(locked.with_for_update(key_share=True))
    # Asked again: a late outcome may have opened a dead letter while we waited for a lock.
    ids = list(db.scalars(due.where(runs.c.id.in_(taken))))
    return taken[-1], len(ids), _empty(db, ids)


def old_days(db: Connection, before: datetime) -> None:
    """Remove the daily budgets of past days, the messages of old sessions, and what no run took."""
    session_rows.forget_unused(db, before)
    attachment_rows.remove_unused(db)
    unmatched = pending_calls.c.run_id.is_(None) & (pending_calls.c.created_at < before)
    db.execute(pending_calls.delete().where(unmatched))
    past = budgets.c.created_at < func.least(before, func.now() - _DAY_IS_OVER)
    db.execute(budgets.delete().where(budgets.c.run_id.is_(None), past))


def _old(before: datetime) -> Any:
    return (runs.c.updated_at < before) & (_KEPT_EVENTS > 0)


def _due(before: datetime) -> Any:
    """A gateway's call stays while its session is in use, whose rules need its result."""
    in_use = exists().where(
        gateway_calls.c.run_id == runs.c.id,
        sessions.c.id == gateway_calls.c.session_id,
        session_rows.in_use(before),
    )
    return _old(before) & _SETTLED & ~in_use


def _empty(db: Connection, ids: list[str]) -> int:
    db.execute(select(func.set_config("interlock.pruning", "on", True)))
    removed = db.execute(events.delete().where(events.c.run_id.in_(ids))).rowcount
    for table in (transcript, chunks, attempts, approvals, dead_letters, budgets, pending_calls):
        db.execute(table.delete().where(table.c.run_id.in_(ids)))
    # Their ids stay, so that a message that is delivered again is still known.
    db.execute(messages.update().where(messages.c.run_id.in_(ids)).values(text=None))
    session_rows.note_pruned(db, ids)
    _keep_claims(db, ids)
    _forget_unkept(db, ids)
    attachment_rows.release(db, ids)
    masked = select(runs.c.id, runs.c.mask, runs.c.output).where(runs.c.mask.is_not(None))
    for id, mask, output in db.execute(masked.where(runs.c.id.in_(ids))).all():
        _forget_sensitive(db, id, mask, output)
    db.execute(
        runs.update()
        .where(runs.c.id.in_(ids))
        .values(
            input=None,
            unobserved=None,
            pruned_at=func.now(),
            pruned_events=runs.c.events,
            pruned_head=runs.c.head,
        )
    )
    return removed


def _keep_claims(db: Connection, ids: list[str]) -> None:
    """Cut writes down to what a later call is judged by: identity, digest, result and charges."""
    mine = effects.c.run_id.in_(ids)
    # Charges of a tenant or a principal stay even past their window, which a deploy may lengthen.
    of_a_run = charges.c.scope.startswith('["run"')
    db.execute(charges.delete().where(of_a_run, charges.c.key == effects.c.key, mine))
    charged = exists().where(charges.c.key == effects.c.key)
    db.execute(effects.delete().where(mine, effects.c.identity.is_(None), ~charged))
    db.execute(effects.update().where(mine).values(arguments=None))

    holds = exists().where(effects.c.key == calls.c.key, effects.c.identity.is_not(None))
    db.execute(calls.delete().where(calls.c.run_id.in_(ids), ~holds))
    bare = {"raw": "{}", "arguments": None, "charges": None}
    db.execute(calls.update().where(calls.c.run_id.in_(ids)).values(bare))


def _forget_sensitive(db: Connection, run_id: str, marks: dict[str, Any], output: Any) -> None:
    mask = Mask(marks)
    mine = calls.c.run_id == run_id
    results = select(calls.c.key, calls.c.tool, calls.c.result).where(calls.c.result.is_not(None))
    for key, tool, text in db.execute(results.where(mine)).all():
        result = json.loads(text)
        forms = [
            stored.shown(result),
            *([revealed(result["exact"])] if stored.is_wrapped(result) else []),
        ]
        # A masked result is not what the tool gave. With none, a repeat is told `already_done`.
        if any(mask.hide(f"result of {tool}", form) != form for form in forms):
            db.execute(calls.delete().where(mine, calls.c.key == key))
    shown = mask.output(output)
    forgotten: dict[str, Any] = {"paths": marks["paths"], "values": []}
    db.execute(runs.update().where(runs.c.id == run_id).values(output=shown, mask=forgotten))


def _forget_unkept(db: Connection, ids: list[str]) -> None:
    """Results with a file, or with a `SecretStr`, of which no mask knows if no type declares it."""
    wrapped = calls.c.run_id.in_(ids) & calls.c.result.startswith(stored.OPENING, autoescape=True)
    for key, text in db.execute(select(calls.c.key, calls.c.result).where(wrapped)).all():
        form = stored.unpack(json.loads(text)["exact"])
        if stored.holds_a_secret(form) or stored.attachments_of(text):
            db.execute(calls.delete().where(wrapped, calls.c.key == key))
