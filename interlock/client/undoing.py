"""Asking for an undo, and recording a reversal."""

from contextlib import suppress
from functools import partial

from interlock.client.connection import Connection
from interlock.contracts.machine import ENDED
from interlock.errors import InterlockError, Refused
from interlock.journal.queries import views, writes
from interlock.journal.transaction import RunTransaction
from interlock.runs import undo
from interlock.runtime import undo_runs


async def request(connection: Connection, run_id: str, by: str, why: str) -> str:
    def ask(run: RunTransaction) -> str:
        if run.state.phase not in ENDED:
            raise Refused(
                f"Run {run.id} has not ended, and may still write. Cancel it first.",
                hint="Use `interlock runs cancel --undo`.",
            )
        return undo.request(run, by, why)

    id = await connection.journal.update(run_id, ask)
    await start(connection, id)
    return id


async def start(connection: Connection, undoer: str) -> None:
    with suppress(InterlockError):  # then a sweeper starts it
        async with connection.temporal() as temporal:
            await undo_runs.start_if_due(connection.journal, temporal, undoer)


async def mark_reversed(connection: Connection, run_id: str, key: str, by: str, why: str) -> None:
    journal = connection.journal
    await journal.transact(partial(views.run, run_id=run_id, with_writes=False))  # or NoSuchRun
    write = undo.find(await journal.transact(partial(writes.of_family, run_id=run_id)), run_id, key)
    await journal.update(write.run_id, partial(undo.mark_reversed, key=write.key, by=by, why=why))
