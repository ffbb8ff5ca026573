"""Checking the journal's events against their hashes, and against Temporal's histories."""

import asyncio
from collections.abc import Collection
from datetime import timedelta
from functools import partial

from pydantic import BaseModel
from temporalio.client import Client as Temporal

from interlock.audit import anchors
from interlock.audit.anchors import Anchors
from interlock.audit.findings import Finding, Kind, Walk
from interlock.contracts.payloads import Principal, Start
from interlock.errors import NoSuchRun
from interlock.journal.database import Journal
from interlock.journal.queries import audit
from interlock.journal.tables import AnyRow

_RUNS = 50  # to one listing
_AT_ONCE = 5
_PATIENCE = 30


class AuditReport(BaseModel):
    """The result of checking the audit trail."""

    findings: list[Finding] = []
    runs: int = 0  # how many runs were checked
    events: int = 0  # how many events were checked
    pruned: int = 0  # how many runs were pruned, so that their events could not be checked
    erased: int = 0  # how many runs were erased, which left only the event that says so
    # How many other runs Temporal has no history of. They were checked only against the journal's
    # own hashes.
    forgotten: int = 0
    # How many events of the remaining runs came after the last hash that Temporal recorded.
    unwitnessed: int = 0


class Verifier:
    def __init__(
        self,
        journal: Journal,
        temporal: Temporal,
        task_queues: Collection[str],
        retention: timedelta | None,
    ) -> None:
        self._read = partial(journal.transact, retry_for=_PATIENCE)
        self._temporal = temporal
        self._task_queues = task_queues
        self._retention = retention
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._report = AuditReport()

    async def one(self, run_id: str) -> AuditReport:
        await self._check_all([run_id])
        if not self._report.runs:
            raise NoSuchRun(run_id)
        return self._report

    async def all(self) -> AuditReport:
        after = ""
        while ids := await self._read(partial(audit.run_ids, after=after, limit=_RUNS)):
            await self._check_all(ids)
            after = ids[-1]

        listed, absent = set[str](), set[str]()
        async for run_id, _ in anchors.executions(self._temporal, self._task_queues):
            listed.add(run_id)
            if len(listed) == audit.PAGE:
                absent |= await self._read(partial(audit.absent, ids=listed))
                listed = set()
        # Starts that were refused or still wait, and runs that were removed.
        ids = sorted(absent | await self._read(partial(audit.absent, ids=listed)))
        for at in range(0, len(ids), _RUNS):
            await self._check_all(ids[at : at + _RUNS])
        self._report.findings.sort(key=lambda finding: finding.run_id)
        return self._report

    async def _check_all(self, run_ids: list[str]) -> None:
        listed: dict[str, list[str]] = {}
        async for id, execution in anchors.executions(self._temporal, self._task_queues, run_ids):
            listed.setdefault(id, []).append(execution)
        checks = (self._check(id, listed.get(id, [])) for id in run_ids)
        for error in await asyncio.gather(*checks, return_exceptions=True):
            if error:
                raise error

    async def _check(self, run_id: str, listed: list[str]) -> None:
        async with self._turns:
            # Temporal first: a head gets there after its commit, so the journal then has it too.
            anchored = await anchors.read(self._temporal, run_id, listed)
            summary = partial(audit.summary, run_id=run_id)
            while run := await self._read(summary):
                findings, events = await self._walk(run_id, run, anchored)
                again = await self._read(summary) if findings else run
                if again and again.pruned_events == run.pruned_events:  # or it was pruned meanwhile
                    self._count(run, anchored, events)
                    self._report.findings += findings + self._of_row(run_id, run, anchored)
                    return
            if anchored.heads:
                message = (
                    f"The run is not in the journal. Temporal saw {max(anchored.heads)} events."
                )
                self._report.runs += 1
                self._report.findings.append(
                    Finding(run_id=run_id, kind="removed", message=message)
                )

    async def _walk(self, run_id: str, run: AnyRow, anchored: Anchors) -> tuple[list[Finding], int]:
        own = {run.events: {run.head, *anchored.heads.get(run.events, ())}}
        walk = Walk(anchored.heads | own, run.pruned_events, run.pruned_head)
        after, events = 0, 0
        while after < run.last:
            page = await self._read(partial(audit.links, run_id=run_id, after=after, last=run.last))
            for row in page:
                walk.step(row.seq, row.hash, audit.event_of(row))
            after, events = page[-1].seq if page else run.last, events + len(page)
        return walk.finish(run_id, run.events), events

    def _of_row(self, run_id: str, run: AnyRow, anchored: Anchors) -> list[Finding]:
        found: dict[Kind, str] = {}
        for start in anchored.starts:
            if not _started_by(run, start):
                who = start.principal or Principal()
                found["misattributed"] = (
                    f"Its agent or principal was changed. Temporal has the agent {start.agent} "
                    f"and the principal {who.model_dump_json()}."
                )
        if run.pruned_events and run.ended_at is None:
            found["premature"] = "It was pruned although it has not ended."
        elif run.pruned_events and self._retention is not None and not run.erased_at:
            ended_at = max(run.ended_at, anchored.moved_at or run.ended_at)
            if run.now - ended_at < self._retention:
                found["premature"] = (
                    f"It was pruned within the retention period: it ended {ended_at:%Y-%m-%d}."
                )
        return [Finding(run_id=run_id, kind=kind, message=text) for kind, text in found.items()]

    def _count(self, run: AnyRow, anchored: Anchors, events: int) -> None:
        report = self._report
        report.runs += 1
        report.events += events
        if run.erased_at:
            report.erased += 1
        elif run.pruned_events:
            report.pruned += 1
        elif not anchored.remembered:
            report.forgotten += 1
        else:
            report.unwitnessed += max(run.last - max(anchored.heads, default=0), 0)


def _started_by(run: AnyRow, start: Start) -> bool:
    """An id may be used again with the same scopes in another order."""
    if start.fork or start.parent or start.undo:  # Temporal was not told their principal
        return bool(run.workflow_name == start.agent)
    who = start.principal or Principal()
    try:
        kept = Principal.model_validate(run.principal)
    except ValueError:
        return False
    same = (kept.id, kept.tenant, set(kept.scopes)) == (who.id, who.tenant, set(who.scopes))
    return same and run.workflow_name == start.agent
