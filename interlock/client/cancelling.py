"""Asking a run to stop. The journal has who asked before Temporal is told."""

from contextlib import suppress

from interlock.client import undoing
from interlock.client.connection import RPC_TIMEOUT, Connection, NotInTemporal
from interlock.client.given import who
from interlock.client.waiting import admitted
from interlock.contracts.events import EventType, OperatorAction
from interlock.contracts.machine import ENDED
from interlock.errors import NoSuchRun, Refused, Unreachable
from interlock.journal.database import NoJournal
from interlock.journal.stores import cancel_rows
from interlock.journal.transaction import RunTransaction
from interlock.runs import undo
from interlock.text import clean


async def cancel(
    connection: Connection, run_id: str, and_undo: bool, by: str | None, why: str
) -> None:
    name = who(by, otherwise=None if and_undo else "unknown")

    def ask(run: RunTransaction) -> str | None:
        if run.state.phase in ENDED:
            hint = "Use `interlock runs undo`." * and_undo
            raise Refused(f"Run {run_id} has already ended as {run.state.phase}.", hint=hint)
        if cancel_rows.add(run, clean(name), clean(run.mask.scrub(why))):
            run.record(EventType.OPERATOR, output=OperatorAction(action="cancel", by=name, why=why))
        return undo.request(run, name, why) if and_undo else None

    if and_undo:
        await admitted(connection, run_id)
    undoer, recorded = None, False
    with suppress(NoSuchRun, NoJournal):  # it is still queued in Temporal
        undoer, recorded = await connection.journal.update(run_id, ask), True
    try:
        async with connection.temporal() as temporal:
            await temporal.get_workflow_handle(run_id).cancel(rpc_timeout=RPC_TIMEOUT)
    except NotInTemporal:
        if not undoer:
            raise NoSuchRun(run_id) from None
        await undoing.start(connection, undoer)  # it has ended meanwhile
    except (Refused, Unreachable) as error:
        if not recorded:
            raise
        raise Unreachable(
            f"{error} The request is recorded, and a worker will pass it on."
        ) from None
