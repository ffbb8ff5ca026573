"""Reading the outcome of a run that has ended, for its workflow to return."""

from contextlib import suppress
from typing import Any

from temporalio.service import RPCError

from interlock.contracts.machine import ENDED, Failure
from interlock.contracts.payloads import Conclusion
from interlock.errors import NoSuchRun
from interlock.journal.checkpoint import JournalBehind
from interlock.journal.queries import views
from interlock.journal.queries.views import RunInfo
from interlock.journal.stores import message_rows
from interlock.journal.tables import Connection
from interlock.journal.transaction import RunTransaction
from interlock.runs import restore
from interlock.runtime import undo_runs
from interlock.runtime.shared import Runtime, run_id
from interlock.text import dumps

# Beside an output of a megabyte, it stays within the 2 MB of a Temporal payload.
_MAX_WRITES_BYTES = 200_000


async def conclude(runtime: Runtime, execution: str, refused_a_message: bool) -> Conclusion:
    def read(db: Connection) -> tuple[Conclusion, RunInfo | None]:
        try:
            run = RunTransaction.locked(db, run_id())
        except NoSuchRun:
            raise JournalBehind from None
        if run.state.phase not in ENDED:
            restore.end(run)
            run.save()
        if refused_a_message and run.row.execution != execution:
            message = f"Run {run.id} had ended, and cannot take the message. Start a new run."
            return Conclusion(failure=Failure(type="MessageRefused", message=message)), None
        info = views.run(db, run.id)
        if info.undoing:
            return Conclusion(undoing=True), info
        if info.failure:
            return Conclusion(result=_writes(info), failure=info.failure, head=run.head), info
        result = {
            "output": info.output,
            "steps": info.steps,
            "usage": {"input_tokens": info.input_tokens, "output_tokens": info.output_tokens},
            "audit_head": run.head,
        }
        if refused := message_rows.refused(db, run.id):
            result["refused_messages"] = refused
        return Conclusion(result=result | _writes(info), head=run.head), info

    runtime.histories.forget(run_id())
    conclusion, info = await runtime.journal.transact(read, retry_for=3)
    if info and info.undo and info.undoing:
        with suppress(RPCError):  # then a sweeper starts it
            await undo_runs.start_if_due(runtime.journal, runtime.client, info.undo)
    elif info and info.undo_of:
        await undo_runs.wake(runtime.journal, runtime.client, info.undo_of)
    return conclusion


def _writes(info: RunInfo) -> dict[str, Any]:
    listed: list[Any] = []
    found = {"writes": listed} | ({"dry_run": True} if info.dry_run else {})
    room = _MAX_WRITES_BYTES
    # Temporal's history outlives pruning, so it gets no arguments.
    for write in (each.model_dump(mode="json", exclude={"arguments"}) for each in info.writes):
        if (room := room - len(dumps(write).encode())) < 0:
            return found | {"writes_left_out": len(info.writes) - len(listed)}
        listed.append(write)
    return found
