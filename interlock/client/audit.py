"""`client.audit`: checking, exporting and pruning the audit trail."""

from collections.abc import AsyncIterator
from datetime import datetime
from functools import partial
from typing import Any

from interlock.audit.recovery import Recovered, recover_all
from interlock.audit.verify import AuditReport, Verifier
from interlock.client.connection import Connection
from interlock.client.given import as_period
from interlock.core.policy import Duration
from interlock.errors import Invalid
from interlock.journal import prune
from interlock.journal.prune import Pruned
from interlock.journal.queries import audit, views
from interlock.journal.stores import registry, tallies
from interlock.journal.stores.registry import AgentVersion
from interlock.text import clean


class Audit:
    """Checks, exports and prunes the audit trail, which is the journal's events."""

    def __init__(self, connection: Connection, task_queue: str) -> None:
        self._connection = connection
        self._journal = connection.journal
        self._task_queue = task_queue

    async def verify(
        self, run_id: str | None = None, *, retention: Duration | None = None
    ) -> AuditReport:
        """Check the events of one run, or of every run, against their hashes and Temporal.

        If the report has no `findings`, nothing wrong was found. With `retention`, it is also a
        finding if a run was pruned sooner than that after its end.
        """
        period = None if retention is None else as_period(retention, "retention")
        queues = await self._journal.transact(audit.task_queues) | {self._task_queue}
        async with self._connection.temporal() as temporal:
            verifier = Verifier(self._journal, temporal, queues, period)
            return await (verifier.all() if run_id is None else verifier.one(clean(run_id)))

    async def recover(self) -> list[Recovered]:
        """After a restore of the journal, stop the runs of which it has lost steps.

        It also restores the record of their `once_per` writes. It leaves other runs alone, and is
        safe to call again.
        """
        queues = await self._journal.transact(audit.task_queues) | {self._task_queue}
        async with self._connection.temporal() as temporal:
            return await recover_all(self._journal, temporal, queues)

    async def versions(self, agent: str | None = None) -> list[AgentVersion]:
        """List the agent versions that events name, with each one's model, tools and guards."""
        return await self._journal.transact(partial(registry.versions, agent=agent))

    async def export(
        self,
        *,
        run_id: str | None = None,
        agent: str | None = None,
        tenant: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> AsyncIterator[dict[str, Any]]:
        """Yield events as JSON objects, by run and then in order.

        The period includes `since` and does not include `until`. Both need a time zone.
        """
        if any(moment and not moment.tzinfo for moment in (since, until)):
            raise Invalid("`since` and `until` need a time zone, such as tzinfo=UTC.")
        if since and until and since >= until:
            raise Invalid("The period is empty: it must begin before it ends.")
        if run_id is not None:
            await self._journal.transact(partial(views.run, run_id=run_id))
        read = partial(
            audit.selected, selection=audit.Selection(run_id, agent, tenant, since, until)
        )
        after, retry_for = ("", 0), 0
        while page := await self._journal.transact(partial(read, after=after), retry_for):
            for row in page:
                yield audit.exported(row)
            after, retry_for = (page[-1].run_id, page[-1].seq), 30

    async def prune(self, older_than: Duration, *, dry_run: bool = False) -> Pruned:
        """Delete the events and transcripts of ended runs whose last event is older than this.

        This cannot be undone. With `dry_run`, it only counts. If it is interrupted, call it again.
        """
        period = as_period(older_than, "older_than")
        due = await self._journal.transact(partial(prune.survey, older_than=period))
        if dry_run:
            return due
        await tallies.catch_up(self._journal)  # statistics are counted from the events
        done = due.model_copy(update={"runs": 0, "events": 0})
        after: str | None = ""
        while after is not None:
            step = partial(prune.batch, before=due.before, after=after)
            after, runs, events = await self._journal.transact(step)
            done.runs += runs
            done.events += events
        await self._journal.transact(partial(prune.old_days, before=due.before))
        return done
