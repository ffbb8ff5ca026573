"""What differs in a dry run, whose writes go nowhere, and in an evaluation on a recorded run.

Its writes pass the whole guardrail, and are then frozen as `SIMULATED`. From there on they count
as reads do, so nothing claims them, charges them or doubts them.
"""

import json
from dataclasses import replace
from typing import Any

from interlock.contracts.calls import SIMULATED, Call
from interlock.contracts.machine import RunConfig
from interlock.contracts.payloads import READ_TOOL, Fork
from interlock.core.attempts import AttemptError, AttemptStatus
from interlock.errors import NoSuchRun, Refused
from interlock.guardrails import feedback
from interlock.guardrails.decision import Verdict
from interlock.journal import run_rows
from interlock.journal.stores import attachment_rows, dry_rows
from interlock.journal.tables import AnyRow, Connection
from interlock.journal.transaction import RunTransaction
from interlock.runs import attachments, messages


def is_simulated(run: RunTransaction, call: Call) -> bool:
    """Then neither its tool's function nor a hook that asks the target may be called."""
    recorded = run.state.config.recorded_run and call.tool != READ_TOOL
    return call.effect == SIMULATED or bool(recorded)


def without_waiting(run: RunTransaction, verdict: Verdict) -> Verdict:
    """Allow a call for which a real run would wait, unless the record has a person's no to it."""
    if (holder := verdict.holder) and run.root in (holder.run_id, *dict(holder.ancestors or ())):
        return verdict  # another of its sub-agents is simulating this write, which takes no time
    asks = verdict.kind == "ask" and run.state.config.recorded_run
    if asks and (then := dry_rows.recorded_call(run, verdict.call)):
        if then.status == "denied":
            denial = feedback.refused(then.why or "", bool(then.declined))
            return replace(verdict, kind="deny", denial=denial)
        if then.status == "expired":
            return replace(verdict, kind="deny", denial=feedback.EXPIRED)
    return replace(verdict, kind="allow") if verdict.kind in ("ask", "hold", "blocked") else verdict


def recorded_outcome(run: RunTransaction, call: Call) -> str | AttemptError | None:
    """The result of the same call in the record, or its target's refusal."""
    then = dry_rows.recorded_call(run, call) if run.state.config.recorded_run else None
    if then and then.result is not None:
        return str(then.result)
    if then and then.ending in (AttemptStatus.REJECTED, AttemptStatus.CLIENT_ERROR):
        return AttemptError(AttemptStatus(then.ending), then.error)
    return None


def recorded(db: Connection, run_id: str) -> tuple[AnyRow, Any]:
    """A run that can be evaluated, and its input as its model got it. Raises Refused."""
    if (run := run_rows.find(db, run_id, shared=True)) is None:
        raise NoSuchRun(run_id)
    config = RunConfig.model_validate(run.context_snapshot.get("terms", {}))
    said = dry_rows.first_entry(db, run.id)
    for unfit, why in (
        (config.gateway or config.undo_of, "has no model"),
        (run.parent_id, "belongs to a sub-agent, which is evaluated with its parent"),
        (run.forked_from or run.dry_run, "is a fork or a dry run"),
        (said is None, "was pruned or erased"),
    ):
        if unfit:
            raise Refused(f"Run {run.id} cannot be evaluated, because it {why}.")
    return run, json.loads(said or "")


def take_recorded_files(run: RunTransaction, recorded_run: str) -> None:
    if attachment_rows.copy(run.lock(), Fork(run=recorded_run, step=10**9), to=run.id):
        attachments.take(run)


def hear_recorded_message(run: RunTransaction) -> RunConfig | None:
    """Queue what the user said next, or else the end. Return the configuration for that turn."""
    if (message := dry_rows.next_message(run)) is None:
        messages.close(run)
        return None
    messages.add(run, message.id, message.text)
    return run.state.config.model_copy(update={"recorded_at": message.created_at})
