"""Asking for a run's writes to be undone, and recording one that was reversed elsewhere.

An undo is a run of its own, with no model. So each undo hook's call has all that any write has: a
claim, a key, attempts and a dead letter.
"""

from collections.abc import Collection

from interlock.contracts import keys
from interlock.contracts.events import EventType, OperatorAction
from interlock.contracts.machine import Reason
from interlock.core.interruptions import Park
from interlock.errors import NotFound, Refused
from interlock.journal.queries import writes
from interlock.journal.queries.writes import UNSETTLED, WriteRow
from interlock.journal.stores import effect_rows, letter_rows, undo_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import effects, forks


def request(run: RunTransaction, by: str, why: str) -> str:
    """Return the id of the run that will do it, once this one has ended. Raises Refused."""
    if run.row.parent_id:
        raise Refused(f"Run {run.id} belongs to a sub-agent. Undo {run.root} instead.")
    if refusal := _refusal(run):
        raise refusal
    return _add(run, by, why)


def request_after_failure(run: RunTransaction) -> None:
    made = [] if _refusal(run) else writes.of_family(run.lock(), run.id)
    if any(write.stands or write.status in UNSETTLED for write in made):
        _add(run, "interlock", "The run failed, and its agent has undo_on_failure.")


def _refusal(run: RunTransaction) -> Refused | None:
    if run.state.config.undo_of:
        return Refused(
            f"Run {run.id} is itself an undo. To make its writes again, start a new run."
        )
    if run.row.dry_run:
        return Refused(f"Run {run.id} is a dry run, so it has made no write to undo.")
    if run.row.pruned_at:
        cause = f"Run {run.id} was pruned, so its undo hooks would lack their arguments."
    elif forks.lost_steps(run.lock(), run.id, run.row.context_snapshot):
        cause = (
            f"The journal has lost steps of run {run.id}, so it does not know all of its writes."
        )
    else:
        return None
    fix = "Reverse its writes at the target, and record each reversal."
    return Refused(f"{cause} {fix}", hint="Use `interlock runs reverse`.")


def _add(run: RunTransaction, by: str, why: str) -> str:
    if asked := undo_rows.open_for(run.lock(), run.id):
        return asked
    id = undo_rows.add(run)
    run.record(
        EventType.OPERATOR, input={"undo": id}, output=OperatorAction(action="undo", by=by, why=why)
    )
    return id


def find(made: list[WriteRow], run_id: str, key: str) -> WriteRow:
    """`key` may be cut to eight characters or more, as timelines print it."""
    named = [x for x in made if x.key.startswith(key) and not x.delegated]
    if len(key) >= 8 and len({write.key for write in named}) == 1:
        return named[0]
    hint = "`interlock runs show` lists them."
    raise NotFound(f"Run {run_id} has no write with that idempotency key.", hint=hint)


def mark_reversed(run: RunTransaction, key: str, by: str, why: str) -> None:
    """`run` is the one that made the write."""
    if run.state.config.undo_of:
        raise Refused(f"Run {run.id} is an undo. To make its writes again, start a new run.")
    standing = effect_rows.lock_standing(run.lock(), key)
    write = find(writes.of_family(run.lock(), run.id), run.id, key)
    if not standing:
        fix = " Its outcome must be known first." if write.status in UNSETTLED else ""
        raise Refused(f"That write of {write.tool} is {write.status}, not applied.{fix}")
    if undo := effect_rows.holder(run, keys.identity_of_undo(key)):
        raise Refused(
            f"Run {undo.run_id} has sent the undo of that write. Wait for its outcome, or resolve "
            "its dead letter.",
            hint="Use `interlock dlq resolve`.",
        )
    effects.take_back(run, run.root, key, by=None)
    about = OperatorAction(action="reverse", by=by, why=why)
    run.record(EventType.OPERATOR, tool=write.tool, input={"key": key}, output=about)


def check_undisputed(run: RunTransaction, writers: Collection[str]) -> None:
    """Raises Park while it is in doubt whether a write of one of these runs was applied."""
    if disputed := letter_rows.first_with_open(run.lock(), writers, Reason.CONFLICTING_OUTCOME):
        raise Park(
            Reason.BLOCKED,
            f"A target has reported conflicting outcomes for a write of run {disputed}. Check the "
            "target, record any reversal, close that run's alarm, and then retry this undo.",
        )
