"""What an undo run does in place of asking a model: find the next write to take back."""

from interlock.agents.agent import Agent
from interlock.agents.undoing import undo_name
from interlock.contracts.calls import UndoTarget
from interlock.contracts.machine import Outcome, Reason, Trigger, Waiting
from interlock.contracts.payloads import ActivityResult, ExpectedPosition
from interlock.contracts.transcript import Proposal
from interlock.core.interruptions import Park
from interlock.journal import run_rows
from interlock.journal.queries import writes
from interlock.journal.queries.writes import UNSETTLED, WriteRow
from interlock.journal.transaction import RunTransaction
from interlock.runs import effects, transitions, undo, waits
from interlock.runtime.shared import Runtime
from interlock.text import dumps


async def plan_undo(runtime: Runtime, expected: ExpectedPosition) -> ActivityResult:
    return await runtime.update_at(expected, lambda run: _plan(run, runtime.agent(run)))


def _plan(run: RunTransaction, agent: Agent) -> ActivityResult:
    run.require_exact_time()
    source = run.state.config.undo_of
    # In this order: a run that has ended starts no further write.
    busy = writes.still_at_work(run.lock(), source, besides=run.id)
    made = writes.of_family(run.lock(), source)
    own = [write for write in made if not write.delegated]
    if unsettled := next((write for write in own if write.status in UNSETTLED), None):
        why = f"a write of {unsettled.tool} by run {unsettled.run_id} is {unsettled.status}"
        return _wait(run, why, patient=unsettled.status == "pending")
    if busy:
        return _wait(run, f"run {busy} is still at work")
    undo.check_undisputed(run, {write.run_id for write in own})
    for write in reversed(_not_yet_tried(run, own)):
        name = undo_name(agent.name, write.agent, write.tool)
        if write.stands and write.has_call and name in agent.tools:
            return _propose(run, name, write)
    effects.free_delegations(run, made, by=run.row.idempotency_key)
    undone = sum(write.status == "undone" for write in own)
    run.set(output={"undone": undone, "standing": sum(write.stands for write in own)})
    return transitions.advance(run, Outcome(trigger=Trigger.FINISHED))


def _not_yet_tried(run: RunTransaction, made: list[WriteRow]) -> list[WriteRow]:
    """Those older than the last step's, whose undo an operator may have skipped."""
    keys = [write.key for write in made]
    last = UndoTarget.of(run.calls()[0]).key if run.state.step else None
    return made[: keys.index(last)] if last in keys else made


def _wait(run: RunTransaction, why: str, patient: bool = False) -> ActivityResult:
    waiting = Waiting(kind="write", why=why)
    waited = (run.now - run.loaded.phase_at).total_seconds()
    if run.state.waiting == waiting and waited > run.state.config.parked_for and not patient:
        raise Park(
            Reason.BLOCKED, f"The undo cannot go on while {why}. Resolve that, then retry the undo."
        )
    return waits.begin(run, waiting, waits.next_look(run))


def _propose(run: RunTransaction, name: str, write: WriteRow) -> ActivityResult:
    if writer := run_rows.find(run.lock(), write.run_id):
        run.mask.adopt(writer.mask)  # the hook's errors may quote the write's values
    target = UndoTarget(write.run_id, write.step, write.slot, write.key)
    raw = dumps(target._asdict() | {"arguments": write.arguments})
    calls = run.propose([Proposal(name, raw, write.key)])
    return transitions.advance(run, Outcome(trigger=Trigger.PROPOSED), calls=calls)
