"""After a restore: finding the runs that Temporal knows to be ahead of the journal."""

from collections.abc import Collection, Iterable

from pydantic import BaseModel
from temporalio.client import Client as Temporal

from interlock.audit import anchors
from interlock.audit.lost_steps import stop_run
from interlock.errors import NoSuchRun
from interlock.journal import checkpoint
from interlock.journal.database import Journal
from interlock.journal.transaction import RunTransaction
from interlock.runs import restore


class Recovered(BaseModel):
    """A run of which the journal has lost steps."""

    run_id: str
    phase: str  # its phase now, in which it is parked or has ended
    claims: int  # how many `once_per` writes it applied, all of which the journal knows again


async def recover_all(
    journal: Journal, temporal: Temporal, task_queues: Collection[str]
) -> list[Recovered]:
    listed: dict[str, list[str]] = {}
    async for run_id, execution in anchors.executions(temporal, task_queues):
        listed.setdefault(run_id, []).append(execution)
    found = [await recover(journal, temporal, id, listed[id]) for id in sorted(listed)]
    return [each for each in found if each]


async def recover(
    journal: Journal, temporal: Temporal, run_id: str, executions: Iterable[str] = ()
) -> Recovered | None:
    # Temporal first: a head gets there after its commit, so a sound journal then has it too.
    anchored = await anchors.read(temporal, run_id, executions)
    if not anchored.heads:
        return None
    last = max(anchored.heads)

    def sound(run: RunTransaction) -> bool:
        return all(checkpoint.has_event(run, f"{last}:{hash}") for hash in anchored.heads[last])

    def claim(run: RunTransaction) -> Recovered:
        restore.claim_again(run, anchored.claims)
        return Recovered(run_id=run_id, phase=run.state.phase, claims=len(anchored.claims))

    try:
        if await journal.transact(
            lambda db: sound(RunTransaction.locked(db, run_id)), retry_for=30
        ):
            return None
    except NoSuchRun:
        pass
    await stop_run(journal, temporal, run_id)
    return await journal.update(run_id, claim, retry_for=30)
