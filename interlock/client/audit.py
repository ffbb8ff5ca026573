"""`client.audit`: checking, exporting and pruning the audit trail."""

from collections.abc import AsyncIterator
from datetime import datetime
from functools import partial
from typing import Any

from interlock.client.connection import Connection
from interlock.client.given import as_period
from interlock.client.verify import AuditReport, Verifier
from interlock.core.errors import Invalid
from interlock.core.policy import Duration
from interlock.core.text import clean
from interlock.journal import audit, prune, tallies, views
from interlock.journal.prune import Pruned


class Audit:
    def __init__(self, connection: Connection, task_queue: str) -> None:
        self._connection = connection
        self._journal = connection.journal
        self._task_queue = task_queue

    async def verify(
        self, run_id: str | None = None, *, retention: Duration | None = None
    ) -> AuditReport:
        """Check one run's events, or every run's. With no `findings`, nothing was seen amiss.

        With `retention`, a run that was pruned sooner than that after its end is a finding.
        """
        period = None if retention is None else as_period(retention, "retention")
        queues = await self._journal.transact(audit.task_queues) | {self._task_queue}
        async with self._connection.temporal() as temporal:
            verifier = Verifier(self._journal, temporal, queues, period)
            return await (verifier.all() if run_id is None else verifier.one(clean(run_id)))

    async def export(
        self,
        *,
        run_id: str | None = None,
        agent: str | None = None,
        tenant: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> AsyncIterator[dict[str, Any]]:
        """Events as JSON objects, by run and then in order, from `since` to just before `until`."""
        if any(moment and not moment.tzinfo for moment in (since, until)):
            raise Invalid("`since` and `until` need a time zone, such as tzinfo=UTC.")
        if since and until and since >= until:
            raise Invalid("The period is empty: it must begin before it ends.")
        if run_id is not None:
            await self._journal.transact(partial(views.run, run_id=run_id))
        read = partial(
            audit.selected, selection=audit.Selection(run_id, agent, tenant, since, until)
        )
        after, patience = ("", 0), 0
        while page := await self._journal.transact(partial(read, after=after), patience):
            for row in page:
                yield audit.exported(row)
            after, patience = (page[-1].run_id, page[-1].seq), 30

    async def prune(self, older_than: Duration, *, dry_run: bool = False) -> Pruned:
        """Empty the ended runs whose last event is older than this. It cannot be undone.

        Each batch commits by itself, so after an interruption it is enough to call this again.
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
