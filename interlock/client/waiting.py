"""Waiting for a run."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from temporalio.client import WorkflowExecutionStatus, WorkflowFailureError

from interlock.client.connection import RPC_TIMEOUT, Connection, NotInTemporal
from interlock.contracts.machine import ENDED, Phase
from interlock.errors import InterlockError, NoSuchRun, RunFailed
from interlock.journal.database import NoJournal
from interlock.journal.queries import views
from interlock.journal.queries.views import RunInfo
from interlock.journal.tables import Connection as Database
from interlock.text import clean


async def admitted(connection: Connection, run_id: str) -> None:
    """Wait until a worker has put the run in the journal. Raises RunFailed if it refuses."""
    closed: InterlockError | None = None
    async for _ in polls():
        with suppress(NoJournal):
            if await connection.journal.transact(partial(views.fingerprint, run_id=clean(run_id))):
                return
        if closed:
            raise closed
        closed = await refusal(connection, run_id)


async def refusal(connection: Connection, run_id: str) -> InterlockError | None:
    """Why a run that is not in the journal never will be. None while its workflow is open."""
    try:
        async with connection.temporal() as temporal:
            handle = temporal.get_workflow_handle(run_id)
            status = (await handle.describe(rpc_timeout=RPC_TIMEOUT)).status
            if status is WorkflowExecutionStatus.RUNNING:
                return None
            await handle.result()
    except NotInTemporal:
        pass
    except WorkflowFailureError as error:
        type_ = getattr(error.cause, "type", None) or type(error.cause).__name__
        return RunFailed(run_id, str(type_), str(getattr(error.cause, "message", "")))
    return NoSuchRun(run_id)


async def at_rest(
    connection: Connection, run_id: str, *phases: Phase, include_waiting: bool = False
) -> RunInfo:
    """Wait until the run has ended, has answered every message, or is in one of these phases.

    A run whose writes are being undone is at rest once that undo is.
    """

    def rests(info: RunInfo) -> bool:
        idle = info.phase is Phase.AWAITING_INPUT and not info.messages_waiting
        waits = include_waiting and info.waiting is not None
        return idle or waits or info.phase in ENDED or info.phase in phases

    def look(db: Database) -> RunInfo | None:
        if not rests(views.run(db, run_id, with_writes=False)):
            return None
        info = views.run(db, run_id)
        if not (info.undo and info.undoing):
            return info if rests(info) else None
        with suppress(NoSuchRun):
            undo = views.run(db, info.undo, with_writes=False)
            needs_a_person = undo.waiting and any(each.status == "unknown" for each in info.writes)
            if undo.phase not in ENDED and (rests(undo) or needs_a_person):
                return info
        return None

    await admitted(connection, run_id)
    ticks = polls()
    while True:
        await anext(ticks)
        if info := await connection.journal.snapshot(look, retry_for=30):
            return info


async def polls(pause: float = 0.02, growth: float = 1.3) -> AsyncIterator[None]:
    while True:
        yield
        await asyncio.sleep(pause)
        pause = min(pause * growth, 0.5)
