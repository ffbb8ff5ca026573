"""Keeping a call alive when Temporal is too busy to hear its heartbeats.

Temporal then times the activity out and hands it out again. So a worker also tells Postgres which
runs it is busy with: the first attempt goes on, and the second waits for it.
"""

import asyncio
import time
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import TypeVar

from temporalio import activity
from temporalio.client import WorkflowExecutionStatus
from temporalio.service import RPCError

from interlock.errors import Unreachable
from interlock.journal.stores import leases
from interlock.runtime.shared import Runtime, run_id

T = TypeVar("T")

_RENEW = 1.5  # seconds; an activity that is quicker never gets a lease
_POLL = 0.25


class Leases:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._name = uuid.uuid4().hex
        self._running: dict[object, tuple[str, float]] = {}  # the run, and since when
        self._renewing = False

    async def hold(self, work: Callable[[], Awaitable[T]]) -> T:
        """Run an activity's work, once no earlier attempt of it is alive."""
        info, transact = activity.info(), self._runtime.journal.transact
        if info.is_local:
            return await work()
        held = partial(leases.held, run_id=run_id())
        this = info.workflow_run_id, info.activity_id
        while (info.attempt > 1 and await transact(held, 3)) or this in self._running:
            await asyncio.sleep(_POLL)
        task = asyncio.ensure_future(work())
        self._running[this] = run_id(), time.monotonic()
        if not self._renewing:
            self._renewing = True
            self._runtime.in_background(self._renew())
        try:
            return await self._outlast_a_timeout(task)
        finally:
            del self._running[this]

    async def _outlast_a_timeout(self, task: "asyncio.Future[T]") -> T:
        try:
            try:
                await asyncio.wait([task])
            except asyncio.CancelledError:
                if not await self._only_timed_out():
                    raise
                await asyncio.wait([task])
        except asyncio.CancelledError:
            task.cancel()
        return await task  # a write ignores the cancel, and reports its true outcome

    async def _only_timed_out(self) -> bool:
        why, info = activity.cancellation_details(), activity.info()
        if not (why and (why.timed_out or why.not_found)):
            return False
        # Temporal says "not found" after a reset and a terminate too.
        handle = self._runtime.client.get_workflow_handle(run_id(), run_id=info.workflow_run_id)
        try:
            described = await handle.describe(rpc_timeout=timedelta(seconds=10))
        except RPCError:
            return True
        cancelled = described.raw_description.workflow_extended_info.cancel_requested
        return described.status is WorkflowExecutionStatus.RUNNING and not cancelled

    async def _renew(self) -> None:
        transact, told, told_at = self._runtime.journal.transact, set[str](), 0.0
        try:
            while self._running or told:
                await asyncio.sleep(_POLL)
                now = time.monotonic()
                slow = {id for id, began in self._running.values() if now - began > _RENEW}
                # One that has ended goes at once, because its next attempt may be waiting.
                if told != slow or (slow and now - told_at > _RENEW):
                    change = partial(leases.renew, run_ids=[*slow]) if slow else leases.release
                    told, told_at = slow, now
                    with suppress(Unreachable):  # then it expires
                        await transact(partial(change, worker=self._name))
        finally:
            self._renewing = False
