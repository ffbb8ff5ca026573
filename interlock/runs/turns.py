"""The writes of a session take turns, so that no two are guarded against the same facts.

A write's rules run while no other is at work, and count only if none was sent meanwhile. It then
becomes the session's `writer`, and only the writer may be sent. One that waits gives up its turn,
and is guarded again afterwards. If it may have been applied, it still holds up a write whose rules
ask for its result, and no other.
"""

import json

from interlock.contracts.machine import Waiting
from interlock.contracts.payloads import ActivityResult
from interlock.contracts.verdicts import GAP, Question
from interlock.guardrails.rules import RuleResults
from interlock.journal.stores import session_rows
from interlock.journal.stores.gateway_call_rows import other_writes
from interlock.journal.tables import AnyRow
from interlock.journal.transaction import RunTransaction
from interlock.runs import sessions

_GAPS = {
    "pruned": "Earlier calls of this session have been pruned",
    "restored": "A restore of the journal has lost calls of this session",
}


def wait_or_count(run: RunTransaction) -> ActivityResult | int:
    """Before a write's rules run. The count is of the changes that would make them stale."""
    changes = session_rows.changes(run)  # first, so that a write which begins now is in one of them
    return _wait(run) if any(other.at_work for other in other_writes(run)) else changes


def take(run: RunTransaction, changes: int, rules: RuleResults) -> ActivityResult | Waiting | None:
    """For a write that its rules allow. None says that it has the turn."""
    session, others = sessions.lock(run), other_writes(run)
    if any(other.at_work for other in others):
        return _wait(run)
    if session.changes != changes:
        return ActivityResult(wait=0)
    for other in others:
        if _is_unsettled(other) and _was_asked_for(other, rules):
            why = f"its rules need the result of {other.tool} in run {other.run_id}"
            return Waiting(kind="write", why=why, key=other.key)
    session_rows.update(run.lock(), session.id, writer=run.id, writer_due=True)
    return None


def is_lost(run: RunTransaction) -> bool:
    """The session stays locked, so that no other write is allowed before this one is on record."""
    return sessions.lock(run).writer != run.id


def use(run: RunTransaction, sent: bool) -> None:
    """The writer's attempt has begun, or it has to wait."""
    session_rows.note_attempt(run.lock(), run.state.config.session, sent)


def is_unsettled(run: RunTransaction, key: str) -> bool:
    others = other_writes(run) if run.state.config.gateway else []
    return any(other.key == key and _is_unsettled(other) for other in others)


def questions(run: RunTransaction, rules: RuleResults) -> list[Question]:
    """One for each reason why the session may have made writes that the rules could not see."""
    if not run.state.config.gateway:
        return []
    gaps = [_GAPS[gap]] if (gap := sessions.lock(run).gap) else []
    gaps += [
        f"The result of {other.tool} in run {other.run_id} of this session was never verified"
        for other in (other_writes(run) if rules.asked_for else ())
        if other.claim and not _is_unsettled(other) and _was_asked_for(other, rules)
    ]
    blind = "so the rules have judged this write without knowing all that was done."
    return [Question(rule=GAP, message=f"{each}, {blind}", not_by_requester=False) for each in gaps]


def _wait(run: RunTransaction) -> ActivityResult:
    waited = (run.now - run.loaded.phase_at).total_seconds()
    return ActivityResult(wait=min(max(waited / 4, 0.05), 2), why="another write has the turn")


def _is_unsettled(other: AnyRow) -> bool:
    return bool(other.claim and not (other.ended_at and other.claim == "applied"))


def _was_asked_for(other: AnyRow, rules: RuleResults) -> bool:
    arguments = json.loads(other.arguments or "{}").items()
    return any(tool == other.tool and given.items() <= arguments for tool, given in rules.asked_for)
