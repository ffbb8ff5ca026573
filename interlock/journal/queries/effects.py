"""Finding writes across runs, in the ledger."""

import json
import re
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    and_,
    exists,
    select,
    tuple_,
)

from interlock.contracts.keys import encode, identity_across_runs
from interlock.journal.clauses import among
from interlock.journal.queries.views import TENANT, matching, place
from interlock.journal.queries.writes import Write, status_of
from interlock.journal.stores import registry
from interlock.journal.tables import calls, effects, runs
from interlock.text import brief, clean


class RecordedWrite(Write):
    """A write that was applied, or may have been. Its arguments are `None` once it is pruned."""

    agent: str
    tenant: str
    created_at: datetime


_WRITES = (
    select(
        *effects.c["run_id", "step", "tool", "key", "arguments", "created_at"],
        status_of(effects.c).label("status"),
        runs.c.workflow_name.label("agent"),
        TENANT.label("tenant"),
    )
    .join_from(effects, runs, runs.c.id == effects.c.run_id)
    # A call of a sub-agent only stands for that agent's own writes.
    .where(
        ~exists().where(
            calls.c.run_id == effects.c.run_id, calls.c.key == effects.c.key, calls.c.hearsay
        )
    )
)
_ORDER = (effects.c.created_at, effects.c.key)


def search(
    db: Connection,
    *,
    tool: str | None,
    key: Sequence[str],
    agent: str | None,
    tenant: str | None,
    after: str | None,
    limit: int,
) -> list[RecordedWrite]:
    """Newest first. `key` is the values of a business key."""
    visible = _WRITES.where(*matching({TENANT: tenant}))
    query = visible.where(*matching({effects.c.tool: tool, runs.c.workflow_name: agent}))
    if values := [clean(each).strip() for each in key]:
        # An identity finds a write whose arguments are sensitive or pruned.
        known = db.execute(query.with_only_columns(TENANT, effects.c.tool).distinct())
        identities = [identity_across_runs(whose or "", name, values) for whose, name in known]
        by_identity = among(effects.c.identity, identities)
        query = query.where(by_identity | and_(*map(_has_value, values)))
    if after is not None:
        last = visible.with_only_columns(*_ORDER).where(effects.c.key == clean(after))
        query = query.where(tuple_(*_ORDER) < place(db, last))
    return _listed(db, query.order_by(*(column.desc() for column in _ORDER)).limit(limit))


def of_runs(db: Connection, ids: Collection[str]) -> list[RecordedWrite]:
    """Oldest first."""
    return _listed(db, _WRITES.where(among(runs.c.id, ids)).order_by(*_ORDER))


def _has_value(value: str) -> ColumnElement[bool]:
    """In arguments as `encode` writes them: as text in any case, or as a number."""
    spellings = [encode(value), *re.findall(r"\A-?[0-9]+(?:\.[0-9]+)?\Z", value)]
    return effects.c.arguments.regexp_match(
        rf"[:,\[]({'|'.join(map(re.escape, spellings))})[,\]}}]", flags="i"
    )


def _listed(db: Connection, query: Select[*tuple[Any, ...]]) -> list[RecordedWrite]:
    ordered, found = registry.argument_order(db), []
    for row in db.execute(query).all():
        arguments = brief(ordered(row.agent, row.tool, json.loads(row.arguments or "null")))
        shown = {"arguments": arguments, "tenant": row.tenant or ""}
        found.append(RecordedWrite(**row._asdict() | shown))
    return found
