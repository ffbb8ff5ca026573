"""A worker's telemetry: what follows each commit, and what is done in the background."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from functools import partial

from interlock.agents import hooks
from interlock.agents.agent import Agent
from interlock.contracts.events import AuditEvent
from interlock.contracts.machine import WORKING
from interlock.errors import NoSuchRun, Unreachable
from interlock.journal.database import Journal
from interlock.journal.queries import telemetry
from interlock.journal.transaction import RunTransaction
from interlock.telemetry import providers
from interlock.telemetry.context import Trace
from interlock.telemetry.interceptor import Interceptor
from interlock.telemetry.logs import log_events
from interlock.telemetry.metrics import Metrics

_PERIOD = 2
_GATHER = 0.25  # so that a busy worker sends many runs' spans at once
_FLUSH_LIMIT = 20
_LEASE = timedelta(seconds=30)
_SHUTDOWN_WAIT = 3  # the longest that a dead collector holds up a shutdown

log = logging.getLogger("interlock")


class Observer:
    def __init__(
        self, journal: Journal, agents: Mapping[str, Agent], task_queue: str, traced: Interceptor
    ) -> None:
        self._journal, self._agents, self._task_queue = journal, agents, task_queue
        self._traced = traced
        signals = providers.set_up()
        self._logger = signals.logger
        self._metrics = signals.meter and Metrics(signals.meter, agents, task_queue)
        self._spans = None
        if signals.tracer:
            from interlock.telemetry.spans import Spans  # imports the SDK

            self._spans = Spans(signals.tracer, agents)
            traced.tracing = journal, self._spans
        self._rested, self._stopping = asyncio.Event(), asyncio.Event()

    def __call__(self, run: RunTransaction, events: list[AuditEvent]) -> None:
        try:
            if self._metrics and not run.row.dry_run:
                self._metrics.observe(run, events)
            if self._spans:
                self._traced.remember(run.id, trace := Trace.of(run), run.state)
                if trace and trace.sampled:
                    self._spans.observe(trace, run, events)
                    if run.state.phase not in WORKING:
                        self._rested.set()
            log_events(run, events, self._agents, self._logger)
        except Exception:
            log.exception("Telemetry failed. The run goes on.")

    @asynccontextmanager
    async def attached(self) -> AsyncIterator[None]:
        # Even with telemetry off: or the journal would save up every event for a later observer.
        self._journal.observer = self
        # Apart, because sending can be held up by the collector.
        loops = [asyncio.create_task(self._repeat(self._look, self._stopping))]
        if self._spans:
            loops.append(asyncio.create_task(self._repeat(self._send, self._rested)))
        try:
            yield
        finally:
            self._stopping.set()
            self._rested.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(_SHUTDOWN_WAIT):
                    await asyncio.gather(self._flush_after(loops[0]), *loops[1:])
            if self._metrics:
                self._metrics.close()

    async def _flush_after(self, loop: "asyncio.Task[None]") -> None:
        await loop
        flushing = (hooks.call(flush, _SHUTDOWN_WAIT) for flush in providers.flushes())
        await asyncio.gather(*flushing, return_exceptions=True)

    async def _repeat(self, chore: Callable[[], Awaitable[None]], early: asyncio.Event) -> None:
        """The last time is after the worker has stopped."""
        while True:
            last = self._stopping.is_set()
            try:
                await chore()
            except Unreachable:
                pass  # the sweeper says so
            except Exception:
                log.exception("Telemetry failed. Runs go on.")
            if last:
                return
            if not self._stopping.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(early.wait(), _PERIOD)

    async def _look(self) -> None:
        journal = self._journal
        # After an abort, for one, no worker writes to the run again.
        for run_id in await journal.read(
            partial(telemetry.unobserved, task_queue=self._task_queue)
        ):
            with suppress(NoSuchRun):
                await journal.update(run_id, lambda _: None)
        if self._metrics:
            await self._metrics.count_steps(journal)
            await self._metrics.measure_backlog(journal)

    async def _send(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), _GATHER)
        self._rested.clear()
        claim = partial(telemetry.claim_spans, task_queue=self._task_queue, lease=_LEASE)
        while self._spans and (rows := await self._journal.transact(claim)):
            for row in rows:
                self._spans.invocation(row)
            # In a thread that is not waited for. What the collector does not take is given up.
            with suppress(TimeoutError):
                await hooks.call(providers.flush_spans, _FLUSH_LIMIT)
            sent = partial(telemetry.spans_sent, ids=[row.id for row in rows])
            await self._journal.transact(sent, retry_for=_PERIOD)
            if len(rows) < telemetry.PAGE:
                break
