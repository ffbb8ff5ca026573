"""Removing all that a run or a principal has said and done.

An erased run keeps its row, so that its id never runs again, and `kept_claims.py` keeps what stops
a second payment. No other digest stays, because one could confirm a guess at what it was made of.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel
from sqlalchemy import (
    ColumnElement,
    Connection,
    Table,
    Text,
    and_,
    exists,
    func,
    or_,
    select,
)

from interlock.contracts import keys
from interlock.contracts.events import EventType, OperatorAction
from interlock.contracts.machine import Failure, State
from interlock.contracts.payloads import Principal
from interlock.errors import Invalid, NoSuchRun, Refused
from interlock.journal import kept_claims, run_rows, tables
from interlock.journal.clauses import among
from interlock.journal.queries.views import REQUESTER, TENANT, matching
from interlock.journal.stores import attachment_rows, session_rows, undo_rows
from interlock.journal.stores.tallies import run_tallies
from interlock.journal.tables import (
    AnyRow,
    breakers,
    dead_letters,
    effects,
    gateway_calls,
    runs,
    session_entries,
    sessions,
    undos,
    uploads,
)
from interlock.journal.transaction import RunTransaction

_CONTENT = (
    *(tables.events, tables.transcript, tables.chunks, tables.messages, tables.calls),
    *(tables.attempts, tables.approvals, dead_letters, tables.budgets, tables.holds, undos),
    *(tables.pending_calls, tables.reviews, tables.cancels, tables.paused_runs),
    *(tables.unfinished_phases, tables.unsent_spans),
)
_RANDOM = func.gen_random_uuid().cast(Text)
_NAMED = 5  # runs, in a refusal


@dataclass(frozen=True)
class Subject:
    """A run, or else a principal."""

    run_id: str | None
    principal: str | None
    tenant: str | None


class Erased(BaseModel):
    """What was erased, or would be in a dry run."""

    runs: list[str]  # their ids, with those of sub-agents, forks, evaluations and undos
    events: int
    messages: int  # those of users
    attachments: int
    dead_letters: int
    sessions: int  # of gateways
    charges: int  # towards the principal's own quotas
    claims_kept: int  # how many `once_per` writes keep their identity, to prevent a repeat


def with_tenant(db: Connection, subject: Subject) -> Subject:
    """Raises Invalid if that is ambiguous, since one id may be two people in two tenants."""
    if subject.principal is None or subject.tenant is not None:
        return subject
    ran = select(func.coalesce(TENANT, "")).where(*matching({REQUESTER: subject.principal}))
    uploaded = select(uploads.c.tenant).where(uploads.c.principal == subject.principal)
    spoke = select(sessions.c.tenant).where(sessions.c.principal == subject.principal)
    scope, theirs = tables.charges.c.scope, "," + keys.encode([subject.principal])[1:]
    charged = select(scope).where(
        scope.startswith('["principal"'), scope.endswith(theirs, autoescape=True)
    )
    tenants = sorted(
        {*db.scalars(ran.union(uploaded, spoke))} | {json.loads(x)[1] for x in db.scalars(charged)}
    )
    if len(tenants) > 1:
        raise Invalid(
            f"Several tenants have a principal with that id: {', '.join(map(repr, tenants[:10]))}. "
            "Name the tenant."
        )
    return Subject(None, subject.principal, tenants[0] if tenants else "")


def survey(db: Connection, subject: Subject) -> Erased:
    """Raises Refused if any of it cannot be erased now."""
    found = _select(db, subject)
    ids, theirs = [row.id for row in found], _sessions(db, subject)
    _check(db, ids, theirs)

    def count(table: Table, *where: Any) -> int:
        return db.scalar(select(func.count()).where(among(table.c.run_id, ids), *where)) or 0

    said = select(func.count()).where(
        among(session_entries.c.session_id, theirs), session_entries.c.body.is_not(None)
    )
    unused = select(func.count()).where(_uploaded_by(subject), ~_is_attached(ids))
    return Erased(
        runs=ids,
        events=count(tables.events),
        messages=count(tables.transcript, tables.transcript.c.role == "user")
        + count(tables.messages, tables.messages.c.taken_at_position.is_(None))
        + (db.scalar(said) or 0),
        attachments=count(tables.attachments) + (db.scalar(unused) or 0),
        dead_letters=count(dead_letters),
        sessions=len(theirs),
        charges=db.scalar(select(func.count()).where(_charged_to(subject))) or 0,
        claims_kept=kept_claims.count(db, among(effects.c.run_id, ids)),
    )


def begin(db: Connection, subject: Subject, action: OperatorAction) -> Erased:
    """Record who is about to delete the histories, in case nothing more comes of it."""
    found = _select(db, subject, lock=True)
    due = survey(db, subject)
    _record(db, found, action)
    return due


def finish(db: Connection, subject: Subject, due: Erased, action: OperatorAction) -> bool:
    """False, with nothing changed, if there are runs now that `due` does not have."""
    found = _select(db, subject, lock=True)
    # Asked again under the locks, which a fork or an undo that is just beginning holds too.
    ids, theirs = [row.id for row in _select(db, subject)], _sessions(db, subject)
    if not {*ids} <= {*due.runs}:
        return False
    _check(db, ids, theirs)
    _empty_sessions(db, ids, theirs)
    db.execute(tables.charges.delete().where(_charged_to(subject)))
    kept_claims.reduce(db, among(effects.c.run_id, ids))
    _forget_failures(db, ids)
    db.execute(select(func.set_config("interlock.pruning", "on", True)))
    for table in _CONTENT:
        db.execute(table.delete().where(among(table.c.run_id, ids)))
    unused = set(
        db.scalars(uploads.delete().where(_uploaded_by(subject)).returning(uploads.c.digest))
    )
    attachment_rows.release(db, ids)
    attachment_rows.remove_unused(db, tables.files.c.digest.in_(unused))
    # The id of a sub-agent's run is a digest of its task.
    gone = [row.id for row in found if not _stays(row)]
    db.execute(run_tallies.delete().where(among(run_tallies.c.run_id, gone)))
    db.execute(runs.delete().where(among(runs.c.id, gone)))
    for row in filter(_stays, found):
        _blank(db, row)
    _record(db, found, action)
    return True


def _select(db: Connection, subject: Subject, lock: bool = False) -> Sequence[AnyRow]:
    if subject.run_id is not None:
        _check_run(db, subject.run_id, subject.tenant)
        chosen = or_(
            runs.c.id == subject.run_id,
            runs.c.forked_from.contains([subject.run_id]),
            runs.c.recorded_run == subject.run_id,
        )
    else:
        chosen = and_(
            *matching({REQUESTER: subject.principal, func.coalesce(TENANT, ""): subject.tenant})
        )
    family = select(run_rows.with_descendants(chosen & runs.c.erased_at.is_(None)).c.id)
    ids = list(db.scalars(family.union(select(undos.c.id).where(undos.c.run_id.in_(family)))))
    query = select(*runs.c["id", "parent_id", "principal", "context_snapshot"])
    query = query.where(among(runs.c.id, ids)).order_by(runs.c.id.collate("C"))
    return db.execute(query.with_for_update() if lock else query).all()


def _check_run(db: Connection, run_id: str, tenant: str | None) -> None:
    run = run_rows.find(db, run_id)
    if run is None or tenant not in (None, run.principal.get("tenant", "")):
        raise NoSuchRun(run_id)
    undone = State.model_validate(run.context_snapshot).config.undo_of
    if whole := (run.forked_from or [None])[0] or (run.ancestors or [[None]])[0][0] or undone:
        raise Refused(
            f"Run {run_id} is a fork, a sub-agent or an undo of run {whole}, and shares its "
            "content and its writes. Erase that run, which covers this one."
        )


def _check(db: Connection, ids: list[str], theirs: list[str]) -> None:
    def runs_that(condition: ColumnElement[bool]) -> Any:
        return select(runs.c.id).where(among(runs.c.id, ids), condition).order_by(runs.c.id)

    starting = gateway_calls.c.arguments.is_not(None) & among(gateway_calls.c.session_id, theirs)
    open_ = runs_that(runs.c.ended_at.is_(None) | undo_rows.is_open_for(runs.c.id))
    doubted = runs_that(
        exists().where(effects.c.run_id == runs.c.id, effects.c.status != "applied")
        | exists().where(dead_letters.c.run_id == runs.c.id, dead_letters.c.resolved_at.is_(None))
    )
    for query, problem, hint in (
        (open_, "are open or being undone", "End each with `interlock runs cancel`."),
        (select(gateway_calls.c.run_id).where(starting), "wait for a worker", "Start one."),
        (doubted, "have a write in doubt or an alarm", "Settle each, with `interlock dlq`."),
    ):
        if found := list(db.scalars(query)):
            more = f" and {len(found) - _NAMED} more" * (len(found) > _NAMED)
            named = ", ".join(found[:_NAMED]) + more
            raise Refused(f"Nothing was erased, because these runs {problem}: {named}.", hint=hint)


def _sessions(db: Connection, subject: Subject) -> list[str]:
    if subject.principal is None:
        return []
    theirs = select(sessions.c.id).filter_by(principal=subject.principal, tenant=subject.tenant)
    return list(db.scalars(theirs.order_by(sessions.c.id)))


def _empty_sessions(db: Connection, ids: list[str], theirs: list[str]) -> None:
    """A session stays with a gap, so that a person is asked before it makes a write again."""
    session_rows.note_pruned(db, ids)
    entries, its_calls = session_entries.c, among(gateway_calls.c.run_id, ids)
    db.execute(session_entries.update().where(among(entries.run_id, ids)).values(source=None))
    said = among(entries.session_id, theirs) & entries.message_id.is_not(None)
    unsaid = {"body": None, "digest": None, "message_id": _RANDOM, "token": func.gen_random_uuid()}
    db.execute(session_entries.update().where(said).values(unsaid))
    unknown = dict.fromkeys(["name", "mask", "principal", "tenant"])
    db.execute(sessions.update().where(among(sessions.c.id, theirs)).values(unknown))
    # `told` stays: a caller who was told to ask again must come back to this session and its gap.
    nobody = {"principal": {}, "caller": _RANDOM, "digest": _RANDOM}
    db.execute(gateway_calls.update().where(its_calls).values(nobody))


def _forget_failures(db: Connection, ids: list[str]) -> None:
    """A breaker knows the calls that have lately failed by their run and their key."""
    noted = select(*breakers.c["name", "failing"]).where(breakers.c.failing != [])
    for name, failing in db.execute(noted.order_by(breakers.c.name).with_for_update()).all():
        others = [
            f"erased {place}" if call.rpartition(" ")[0] in ids else call
            for place, call in enumerate(failing)
        ]
        db.execute(breakers.update().where(breakers.c.name == name).values(failing=others))


def _stays(run: AnyRow) -> bool:
    return not (run.parent_id or State.model_validate(run.context_snapshot).config.undo_of)


def _blank(db: Connection, run: AnyRow) -> None:
    state = State.model_validate(run.context_snapshot)
    failure = state.failure and Failure(type=state.failure.type, message="The run was erased.")
    config = state.config.model_copy(update={"session_name": None})
    db.execute(
        runs.update()
        .where(runs.c.id == run.id)
        .values(dict.fromkeys(["input", "output", "mask", "started_by", "unobserved"]))
        .values(
            context_snapshot=state.model_copy(update={"failure": failure, "config": config}).wire(),
            principal=Principal(tenant=run.principal.get("tenant", "")).model_dump(mode="json"),
            fingerprint=_RANDOM,
            erased_at=func.now(),
            pruned_at=func.now(),
            pruned_events=runs.c.events,
            pruned_head=runs.c.head,  # it confirms nothing without the events' random ids
        )
    )


def _record(db: Connection, found: Sequence[AnyRow], action: OperatorAction) -> None:
    for row in filter(_stays, found):
        run = RunTransaction.locked(db, row.id)
        run.record(EventType.OPERATOR, output=action)
        run.save()


def _charged_to(subject: Subject) -> ColumnElement[bool]:
    return tables.charges.c.scope == keys.encode(["principal", subject.tenant, subject.principal])


def _uploaded_by(subject: Subject) -> ColumnElement[bool]:
    return (uploads.c.principal == subject.principal) & (uploads.c.tenant == subject.tenant)


def _is_attached(ids: list[str]) -> ColumnElement[bool]:
    held = tables.attachments.c
    return exists().where(held.digest == uploads.c.digest, among(held.run_id, ids))
