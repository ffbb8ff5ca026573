"""Sub-agents. A child's run is one attempt at its parent's call, and no worker holds it."""

import json
from collections.abc import Collection

from interlock.contracts.calls import key_of
from interlock.contracts.dry_runs import CEILING_REACHED, UNRECORDED_READ, WOULD_PARK
from interlock.contracts.keys import child_id
from interlock.contracts.machine import State
from interlock.contracts.transcript import STOPPED
from interlock.core.attempts import AttemptError, AttemptStatus
from interlock.journal import run_rows
from interlock.journal.queries import writes
from interlock.journal.stores import attempt_rows, effect_rows, transcript_rows, undo_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import attempts, effects, open_attempts, results
from interlock.runs.open_attempts import OpenAttempt
from interlock.text import dumps

_UNSTARTED = AttemptError(
    AttemptStatus.UNAVAILABLE,
    {"message": "The sub-agent's Temporal workflow closed before its run began."},
)


def running(run: RunTransaction) -> dict[str, OpenAttempt]:
    """The sub-agents' runs that this one waits for, by id."""
    return {
        child_id(run.id, each.call.step, each.attempt.key, each.attempt.number): each
        for each in open_attempts.of(run)
    }


def collect(run: RunTransaction, closed: Collection[str] | None = None) -> bool:
    """End the attempts whose children have ended. Return whether there were any.

    `closed` names workflows that have closed; None says that none will be started any more.
    """
    if not (children := running(run)):
        return False
    at_work = undo_rows.at_work_among(run.lock(), children)
    for id, found in children.items():
        if id not in at_work and (closed is None or id in closed):
            # For good: admission looks at this attempt under the same lock.
            open_attempts.end(run, found, _UNSTARTED)
        elif at_work.get(id) is False:
            open_attempts.end(run, found, _outcome(run, id))
    return len(running(run)) < len(children)


def settle_after_end(run: RunTransaction, slot: int) -> None:
    """Take an ended run's call out of doubt, once its sub-agent's writes are out of it."""
    call = run.calls()[slot]
    if not attempts.in_doubt(run, call) or undo_rows.waiting_on(run.lock(), run.id):
        return
    last = attempt_rows.load(run, key_of(call))[-1]
    child = child_id(run.id, call.step, last.key, last.number)
    at_work = undo_rows.at_work_among(run.lock(), [child]).get(child)
    made = effect_rows.of_run(run.lock(), child)
    if at_work or any(write.status != "applied" for write in made):
        return
    outcome = _outcome(run, child) if made else None
    if isinstance(outcome, str):
        call.result, call.result_at = outcome, run.now
    else:
        attempts.clear(run, key_of(call))
    effects.settle(run, call)
    results.release(run, call)


def _outcome(run: RunTransaction, id: str) -> str | AttemptError:
    child = run_rows.find(run.lock(), id)
    assert child is not None  # it is pruned only together with its parent
    state = State.model_validate(child.context_snapshot)
    run.mask.adopt(child.mask)
    if state.failure and state.failure.type in (WOULD_PARK, UNRECORDED_READ, CEILING_REACHED):
        # A real parent would go on waiting, so its model must not be told anything.
        return AttemptError(AttemptStatus.BROKEN, {"message": f"Run {id}: {state.failure.message}"})
    if state.failure:
        return _stopped(run, id, state.failure.type)
    return transcript_rows.typed_output(run.lock(), id, state.step) or dumps(child.output)


def _stopped(run: RunTransaction, child: str, how: str) -> str | AttemptError:
    """The parent's model is told that nothing happened only if the child's claims say so."""
    claims, family = effect_rows.of_run(run.lock(), child), writes.of_family(run.lock(), child)
    # A dry run has no claims, so its simulated writes stand for them.
    applied = [
        {"tool": x.tool, "arguments": json.loads(x.claimed) if x.claimed else x.arguments}
        for x in family
        if (x.stands or x.status == "simulated") and not x.delegated
    ]
    if not (claims or applied):
        message = f"{STOPPED} ({how}). It changed nothing."
        return AttemptError(AttemptStatus.REJECTED, {"message": message})
    if any(claim.status != "applied" for claim in claims):
        return AttemptError(
            AttemptStatus.BROKEN, {"message": f"Run {child} ended with a write of unknown outcome."}
        )
    return dumps({"note": f"{STOPPED} ({how}) after these writes.", "writes": applied})
