"""Approvals. Each is bound to one call, its arguments and the reasons that were asked.

A decision is one transaction under the run's lock, so of two at once the second finds it made.
It never runs anything: the run goes back through the guardrail, which reads it.
"""

import hashlib
import json
import secrets
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, select

from interlock.core.errors import NotFound, Refused
from interlock.core.text import clean
from interlock.core.verdicts import Question
from interlock.journal.calls import Call
from interlock.journal.events import EventType
from interlock.journal.run import Run
from interlock.journal.tables import AnyRow, approvals


class NoSuchApproval(NotFound):
    def __init__(self, id: str) -> None:
        super().__init__(f"There is no approval {id!r}. See `interlock approvals list`.")


def of(run: Run, **columns: Any) -> list[AnyRow]:
    """Those with these values, oldest first."""
    if not run.get("asked"):
        return []
    mine = select(approvals).filter_by(run_id=run.id, **columns)
    return list(run.db.execute(mine.order_by(approvals.c.created_at, approvals.c.slot)))


def pending(run: Run) -> list[AnyRow]:
    return of(run, status="pending")


def latest(run: Run, call: Call) -> AnyRow | None:
    """For this very call, as it is written now."""
    found = of(run, **_at(call), binding=_binding(call))
    return found[-1] if found else None


def denial(run: Run, call: Call) -> AnyRow | None:
    """A person's no to this call, or to the same one earlier in the run."""
    denied = of(run, status="denied", tool=call.tool)
    found = [x for x in denied if x.digest == call.digest or x.binding == _binding(call)]
    return found[-1] if found else None


def covers(run: Run, approval: AnyRow, questions: list[Question]) -> bool:
    asked = all(question in approval.reasons for question in questions)
    return asked and bool(run.now < approval.expires_at)


def request(run: Run, call: Call, questions: list[Question], ttl: float) -> str:
    withdraw(run, call)
    id = secrets.token_hex(8)
    run.db.execute(
        approvals.insert().values(
            id=id,
            run_id=run.id,
            step=call.step,
            slot=call.slot,
            tool=call.tool,
            arguments=clean(run.shown(call)),
            binding=_binding(call),
            digest=call.digest,
            reasons=questions,
            status="pending",
            created_at=run.now,
            expires_at=run.now + timedelta(seconds=ttl),
        )
    )
    run.set(asked=True)
    return id


def decide(run: Run, id: str, approve: bool, by: str, why: str, changes: dict[str, Any]) -> None:
    [approval] = of(run, id=id)
    if approval.status != "pending":
        raise Refused(
            f"Approval {id} was already decided: {approval.status} by {approval.decided_by} "
            f"at {approval.decided_at:%Y-%m-%d %H:%M:%S %Z}."
        )
    if run.now >= approval.expires_at:
        raise Refused(f"Approval {id} expired at {approval.expires_at:%Y-%m-%d %H:%M:%S %Z}.")
    if not approve:
        _close(run, approval, "denied", by, why)
        return
    own = by.strip().casefold() == run.principal.id.strip().casefold()
    if own and any(reason["not_by_requester"] for reason in approval.reasons):
        raise Refused(f"{by} requested this call and may not approve it. Someone else must.")
    # From now, so that an approval given at the last moment can still be used.
    columns = {"expires_at": run.now + (approval.expires_at - approval.created_at)}
    if changes:
        call = run.calls(approval.step)[approval.slot]
        if call.result is not None:
            raise Refused(
                f"The call of {call.tool} was applied, so an edit would be a second write."
            )
        edited = json.loads(call.raw) | changes
        call.rewrite(edited)
        shown = clean(run.mask.hide(f"arguments of {call.tool}", edited))
        columns |= {"binding": _binding(call), "digest": None, "arguments": shown, "edited": True}
    _close(run, approval, "approved", by, why, **columns)


def expire(run: Run) -> None:
    for approval in pending(run):
        if run.now >= approval.expires_at:
            _close(run, approval, "expired")


def withdraw(run: Run, call: Call | None = None) -> None:
    """Take out of the inbox what no longer needs an answer: one call's, or all."""
    for approval in of(run, status="pending", **(_at(call) if call else {})):
        _close(run, approval, "withdrawn")


def stamp(run: Run, id: str, column: str) -> None:
    """Set `used_at` or `notified_at`."""
    run.db.execute(approvals.update().where(approvals.c.id == id).values({column: run.now}))


def run_of(db: Connection, id: str) -> str:
    run_id: str | None = db.scalar(select(approvals.c.run_id).where(approvals.c.id == clean(id)))
    if run_id is None:
        raise NoSuchApproval(id)
    return run_id


def _close(
    run: Run, approval: AnyRow, status: str, by: str = "interlock", why: str = "", **columns: Any
) -> None:
    by, why = clean([by, run.mask.scrub(why)])
    run.db.execute(
        approvals.update()
        .where(approvals.c.id == approval.id)
        .values(status=status, decided_by=by, why=why, decided_at=run.now, **columns)
    )
    about = {"approval": approval.id, "status": status, "by": by, "why": why}
    run.record(
        EventType.APPROVAL,
        tool=approval.tool,
        input=columns.get("arguments", approval.arguments),
        output=about | ({"edited": True} if "edited" in columns else {}),
        since=approval.created_at,
    )


def _at(call: Call) -> dict[str, int]:
    return {"step": call.step, "slot": call.slot}


def _binding(call: Call) -> str:
    return hashlib.sha256(ascii([call.tool, call.raw]).encode()).hexdigest()
