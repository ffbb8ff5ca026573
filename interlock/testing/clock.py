"""Skipping time for the runs of one served journal."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from temporalio.client import Client as Temporal
from temporalio.client import (
    Interceptor,
    OutboundInterceptor,
    StartWorkflowInput,
    WorkflowExecutionStatus,
    WorkflowHandle,
)
from temporalio.service import RPCError, RPCStatusCode

from interlock.client import Client
from interlock.contracts.machine import ENDED
from interlock.contracts.payloads import Signal
from interlock.errors import InterlockError
from interlock.journal import scratch_clock
from interlock.journal.database import Journal
from interlock.journal.queries.views import RunInfo

_PATIENCE = 120


class Started(Interceptor):
    """The ids of the workflows that a client has started, which the journal may not have yet."""

    def __init__(self) -> None:
        self.ids: set[str] = set()

    def intercept_client(self, next: OutboundInterceptor) -> OutboundInterceptor:
        ids = self.ids

        class Noting(OutboundInterceptor):
            async def start_workflow(self, input: StartWorkflowInput) -> WorkflowHandle[Any, Any]:
                ids.add(input.id)
                return await super().start_workflow(input)

        return Noting(next)


@dataclass(frozen=True)
class Clock:
    client: Client
    temporal: Temporal
    journal: Journal
    started: Started

    async def now(self) -> datetime:
        return await self.journal.transact(scratch_clock.now)

    async def skip(self, duration: timedelta) -> None:
        # Only between activities: an attempt in flight would seem to have timed out.
        runs = await self.until_idle()
        await self.journal.transact(partial(scratch_clock.skip, duration=duration))
        for run in runs:
            await self.temporal.get_workflow_handle(run.id).signal(Signal.WAKE)
        await self.until_idle()

    async def until_idle(self) -> list[RunInfo]:
        """Wait until no workflow has anything to do, and return the runs that are open."""
        try:
            async with asyncio.timeout(_PATIENCE):
                # Twice alike, because one run may have set off another in the meantime.
                before = None
                while (found := await self._idle()) is None or found != before:
                    before = found
                    await asyncio.sleep(0.03)
        except TimeoutError:
            raise InterlockError(
                f"A run was still at work after {_PATIENCE} s, so time cannot be skipped. "
                "Let its tool or its model return first."
            ) from None
        return [run for run in await self.client.runs(limit=10_000) if run.phase not in ENDED]

    async def _idle(self) -> dict[str, int] | None:
        """The length of each workflow's history, or None if one of them is at work."""
        ids = {run.id for run in await self.client.runs(limit=10_000)} | self.started.ids
        lengths, children, running = {}, set(), set()
        for id in ids:
            try:
                described = await self.temporal.get_workflow_handle(id).describe()
            except RPCError as error:
                if error.status != RPCStatusCode.NOT_FOUND:
                    raise
                continue
            raw, lengths[id] = described.raw_description, described.history_length
            if described.status is WorkflowExecutionStatus.RUNNING:
                if raw.pending_activities or raw.HasField("pending_workflow_task"):
                    return None
                running.add(id)
                children |= {child.workflow_id for child in raw.pending_children}
        return lengths if children <= running else None
