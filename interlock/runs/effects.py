"""Claims: every write that was applied or may have been holds one, under its identity.

A claim is committed before the write is sent, and goes only when it is certain that nothing was
applied.
"""

from interlock.contracts.calls import Call, UndoTarget, key_of
from interlock.contracts.keys import child_id, encode, identity_after
from interlock.contracts.machine import ENDED
from interlock.contracts.verdicts import Claim
from interlock.core.attempts import AttemptStatus, accepted, backoff_left, doubtful
from interlock.journal.queries import writes
from interlock.journal.queries.writes import UNSETTLED, WriteRow
from interlock.journal.stores import attempt_rows, charges, effect_rows, session_rows
from interlock.journal.transaction import RunTransaction


def latest_holder(run: RunTransaction, identity: str | None) -> Claim | None:
    """The last of the identical writes that were approved one after another."""
    found = effect_rows.holder(run, identity)
    may_have_asked = run.row.asked or run.state.config.gateway
    while (
        found and may_have_asked and (later := effect_rows.holder(run, identity_after(found.key)))
    ):
        found = later
    return found


def holder_after_undone(run: RunTransaction, call: Call) -> Claim | None:
    """A session can have one of its identical writes undone, while a later one stands."""
    undone = session_rows.undone(run, call) if run.state.config.gateway and call.identity else []
    return next(filter(None, (latest_holder(run, identity_after(key)) for key in undone)), None)


def child_that_wrote(run: RunTransaction, call: Call) -> str | None:
    """A run of this call's sub-agent that holds a claim, or is still open."""
    tried = attempt_rows.load(run, key_of(call))
    ids = [child_id(run.id, call.step, each.key, each.number) for each in tried]
    return effect_rows.first_that_may_write(run.lock(), ids)


def claim(run: RunTransaction, call: Call, near: str | None = None) -> bool:
    """Record the intent to send a write. False if another call holds its identity or `near`."""
    row = {
        "run_id": run.id,
        **{name: getattr(call, name) for name in ("key", "identity", "step", "slot", "tool")},
        "near_identity": near,
        "effect": call.effect,
        "arguments": encode(run.masked_arguments(call)),
        "status": "in_flight",
        "created_at": run.now,
        "updated_at": run.now,
    }
    if not (run.holds_lock or attempt_rows.load(run, key_of(call))):
        run.stage("claims", call.key, row)  # if it is taken, this is all done again under the lock
    elif not effect_rows.add(run, row):
        charges.date(run, call, False)
        return effect_rows.reopen(run, key_of(call))
    charges.add(run, call)
    return True


def settle(run: RunTransaction, call: Call) -> None:
    """Bring the claim in line with the attempts, and release it if nothing can have landed."""
    if not call.writes:
        return
    tried = attempt_rows.load(run, key_of(call))
    succeeded = any(each.ending is AttemptStatus.OK and not each.cleared for each in tried)
    if call.has_result or succeeded:
        _mark(run, call, "applied")
        if run.state.config.undo_of:
            take_back(run, run.state.config.undo_of, UndoTarget.of(call).key, by=call.key)
    elif doubts := doubtful(tried):
        promised = accepted(tried)
        awaited = promised and backoff_left(promised, run.now) and run.state.phase not in ENDED
        in_flight = awaited or not all(attempt.ending for attempt in doubts)
        _mark(run, call, "in_flight" if in_flight else "unknown")
    else:
        effect_rows.remove(run, key_of(call))


def _mark(run: RunTransaction, call: Call, status: str) -> None:
    charges.date(run, call, status == "applied")
    run.stage("marks", call.key, {"key": call.key, "status": status, "updated_at": run.now})


def take_back(run: RunTransaction, family: str, key: str, by: str | None) -> None:
    """Free a write's identity, and those of the sub-agent calls that stood for it alone."""
    _mark_undone(run, key, by)
    free_delegations(run, writes.of_family(run.lock(), family), by, above=key)


def free_delegations(
    run: RunTransaction, made: list[WriteRow], by: str | None, above: str | None = None
) -> None:
    """Free the identities of the sub-agent calls that have no write left.

    With `above`, only of those that led to the write with that key.
    """
    for call in (each for each in made if each.delegated and each.stands):
        numbers = attempt_rows.numbers(run.lock(), call.run_id, call.key)
        children = {child_id(call.run_id, call.step, call.key, each) for each in numbers}
        below = [each for each in made if not each.delegated and children & each.lineage]
        left = any(each.stands or each.status in UNSETTLED for each in below)
        if not left and (above is None or any(each.key == above for each in below)):
            _mark_undone(run, call.key, by)


def _mark_undone(run: RunTransaction, key: str, by: str | None) -> None:
    effect_rows.mark_undone(run, [key], by)
    session_rows.retract(run.lock(), key)
