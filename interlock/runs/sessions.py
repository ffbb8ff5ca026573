"""What a gateway's call takes from its session when it begins, and leaves there when it ends.

A session is to these calls what a run is to a model's: it has their facts, the sensitive values
that they have shown, and the count of their refusals.
"""

from typing import Any

from interlock.contracts.calls import Call
from interlock.contracts.machine import REPLY, Reason
from interlock.contracts.payloads import safe_name
from interlock.contracts.transcript import Proposal
from interlock.core.interruptions import DeadLetterDetails
from interlock.journal.rows import GatewayCallRow, SessionRow
from interlock.journal.stores import effect_rows, gateway_call_rows, session_rows
from interlock.journal.transaction import RunTransaction
from interlock.masking.mask import Mask
from interlock.runs import dead_letters
from interlock.text import brief


def lock(run: RunTransaction) -> SessionRow:
    return session_rows.lock(run.lock(), run.state.config.session)


def take_up(run: RunTransaction, asked: GatewayCallRow) -> tuple[list[Call], Any]:
    """Make it the one call of a new run. Also return it as people may see it."""
    gateway_call_rows.update(run.lock(), run.id, arguments=None)
    session = session_rows.lock(run.lock(), asked.session_id)
    run.mask.adopt(session.mask)
    [call] = run.propose([Proposal(asked.tool, asked.arguments or "", run.id)])
    if (mask := _with_values(session, run)) != session.mask:
        session_rows.update(run.lock(), session.id, mask=mask)
    arguments = brief(run.masked_arguments(call), 16_000)
    return [call], {"tool": call.tool, "arguments": arguments, "session": session.name}


def has(run: RunTransaction, other_run: str) -> bool:
    """Whether both are calls of one session."""
    theirs = run.state.config.gateway and gateway_call_rows.find(run.lock(), other_run)
    return bool(theirs and theirs.session_id == run.state.config.session)


def end(run: RunTransaction, refusal: str | None) -> None:
    """For a run that has just ended. `refusal` is the code with which its call was refused."""
    db, [call] = run.lock(), run.calls()
    session = lock(run)
    columns: dict[str, Any] = {"used_at": run.now, "mask": _with_values(session, run)}
    columns["changes"] = session.changes + call.writes
    wrote = not call.verified and bool(call.repeat_of or effect_rows.of_run(db, run.id))
    if call.verified:
        source = (call.repeat_of or call.key) if call.writes else None
        columns["entries"] = seq = session_rows.add_entry(db, session, run_id=run.id, source=source)
        columns["last_write"] = seq if call.writes and not call.repeat_of else session.last_write
        columns["refusals"] = {
            tool: count
            for tool, count in session.refusals.items()
            if tool not in (call.tool, REPLY)
        }
    ending: dict[str, Any] = {"status": "done" if call.verified or wrote else "refused"}
    if refusal:
        name = REPLY if refusal == "unknown_tool" else safe_name(call.tool)
        count, limit = session.refusals.get(name, 0) + 1, run.state.config.max_refusals
        columns["refusals"] = session.refusals | {name: count}
        ending |= {"error": refusal, "refusals": count, "attempts_left": max(limit - count, 0)}
        if count == limit:
            _alarm(run, call, refusal)
    if not run.state.failure:
        run.set(output=ending)  # Temporal's history gets it, so it has no content
    session_rows.update(db, session.id, **columns)
    gateway_call_rows.update(db, run.id, settled=not wrote)


def unsettle(run: RunTransaction) -> None:
    """Its write may have landed after all, though its call has ended."""
    if run.state.config.gateway and run.row.ended_at:
        session = lock(run)
        session_rows.update(run.lock(), session.id, changes=session.changes + 1)
        gateway_call_rows.update(run.lock(), run.id, settled=False)


def note_lost_steps(run: RunTransaction) -> None:
    if call := gateway_call_rows.find(run.lock(), run.id):
        session_rows.note_restore(run.lock(), call.owner, run.now)


def _with_values(session: SessionRow, run: RunTransaction) -> dict[str, Any] | None:
    mask = Mask(session.mask)
    mask.adopt(run.mask.stored)
    return mask.for_a_child()


def _alarm(run: RunTransaction, call: Call, refusal: str) -> None:
    detail = (
        f"The agent that calls the gateway was refused {run.state.config.max_refusals} times in a "
        f"row ({refusal}), which is the limit in Limits.max_repairs. It has been told to stop. "
        "Look at the agent and at the rule, then close this alarm."
    )
    dead_letters.write(run, Reason.REPEATED_REFUSAL, DeadLetterDetails(detail, call))
