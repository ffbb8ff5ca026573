"""What is written about a run of which the journal has lost steps."""

from collections.abc import Mapping
from typing import Any

from interlock.contracts import keys
from interlock.contracts.calls import key_of
from interlock.contracts.machine import ENDED, Outcome, Phase, Reason, RunConfig, Trigger
from interlock.core.interruptions import DeadLetterDetails
from interlock.core.policy import Limits, seconds
from interlock.journal.stores import effect_rows, registry
from interlock.journal.tables import Connection
from interlock.journal.transaction import RunTransaction, model_key
from interlock.runs import approvals, attempts, dead_letters, effects, sessions, transitions

_LOST = (
    "The journal lacks steps that this run or its sub-agent has taken: it was restored from a "
    "backup, or a failover lost commits. Writes may have been applied that the journal does not "
    "show."
)


def add_missing(
    db: Connection, run_id: str, parent_id: str | None, **columns: Any
) -> RunTransaction:
    """Lock the run. If the journal has no row for it, add one that has no transcript."""
    if parent_id:
        parent = RunTransaction.locked(db, parent_id)
        ancestors = [*(parent.row.ancestors or ()), [parent.id, parent.row.workflow_name]]
        columns |= {"parent_id": parent.id, "ancestors": ancestors}
        columns |= {"principal": parent.row.principal, "dry_run": parent.row.dry_run}
    key = keys.run_key(registry.installation_id(db), run_id)
    run = RunTransaction.create(db, run_id, idempotency_key=key, **columns)
    if run.state.phase is Phase.PENDING:
        parked_for = seconds(Limits().parked_for)
        config = RunConfig(agent=run.row.workflow_name, max_steps=1, parked_for=parked_for)
        config = config.model_copy(update={"dry_run": bool(run.row.dry_run)})
        transitions.advance(run, Outcome(trigger=Trigger.STARTED, config=config))
    return run


def park(run: RunTransaction) -> None:
    """For good: the machine refuses to resume it."""
    if run.state.phase in ENDED or run.state.reason is Reason.JOURNAL_BEHIND:
        return
    attempts.mark_lost(run, model_key(run))
    for call in run.open_calls():
        if call.key and attempts.mark_lost(run, key_of(call)):
            effects.settle(run, call)
    approvals.withdraw(run)
    if letter := dead_letters.holding(run):
        dead_letters.close(run, letter, {"action": "superseded", "by": "interlock", "why": _LOST})
    advice = "Check the targets, then abort the run."
    transitions.park(run, Reason.JOURNAL_BEHIND, DeadLetterDetails(f"{_LOST} {advice}"))
    run.set(wake_at=run.now)


def end(run: RunTransaction) -> None:
    """For a run whose workflow has come to its end, so that there is nothing left to park."""
    if run.state.phase not in ENDED:
        sessions.note_lost_steps(run)
        transitions.stop(run, "JournalBehind", f"{_LOST} Temporal's history shows how it ended.")


def claim_again(run: RunTransaction, writes: Mapping[str, str]) -> None:
    """Put back the `once_per` claims of applied writes, given as identity and tool."""
    for identity, tool in writes.items():
        claim = {"key": f"restored:{identity}", "identity": identity, "run_id": run.id}
        what = {"step": 0, "slot": 0, "tool": tool, "effect": "write", "status": "applied"}
        when = {"created_at": run.now, "updated_at": run.now}
        effect_rows.add(run, claim | what | when)
