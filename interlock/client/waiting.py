"""Waiting for a run."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from temporalio.client import WorkflowExecutionStatus, WorkflowFailureError

from interlock.client.connection import RPC_TIMEOUT, Connection, NotInTemporal
from interlock.core.errors import InterlockError, NoSuchRun, RunFailed
from interlock.core.machine import ENDED, Phase
from interlock.core.text import clean
from interlock.journal import views
from interlock.journal.database import NoJournal
from interlock.journal.views import RunInfo


async def admitted(connection: Connection, run_id: str) -> None:
    """Wait until a worker has put the run in the journal. Raises RunFailed if it refuses."""
    closed: InterlockError | None = None
    async for _ in _polls():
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


async def at_rest(connection: Connection, run_id: str, *phases: Phase) -> RunInfo:
    """Wait until the run has ended, has answered every message, or is in one of these phases."""
    await admitted(connection, run_id)
    async for _ in _polls():
        info = await connection.journal.transact(partial(views.run, run_id=run_id), patience=30)
        idle = info.phase is Phase.AWAITING_INPUT and not info.messages_waiting
        if idle or info.phase in ENDED or info.phase in phases:
            break
    return info


async def _polls() -> AsyncIterator[None]:
    pause = 0.02
    while True:
        yield
        await asyncio.sleep(pause)
        pause = min(pause * 1.3, 0.5)
