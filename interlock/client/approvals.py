"""`client.approvals`: one inbox across runs."""

from functools import partial
from typing import Any

from interlock.client.connection import Connection
from interlock.client.given import as_json, who
from interlock.core.errors import Invalid
from interlock.core.payloads import Signal
from interlock.journal import approvals, moves, views
from interlock.journal.run import Run
from interlock.journal.views import Approval


class Approvals:
    """A decision raises Refused, and changes nothing, if it comes second or too late."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._journal = connection.journal

    async def show(self, id: str, *, tenant: str | None = None) -> Approval:
        query = partial(views.list_approvals, id=id, tenant=tenant)
        for found in await self._journal.transact(query):
            return found
        raise approvals.NoSuchApproval(id)

    async def approve(
        self,
        id: str,
        *,
        arguments: dict[str, Any] | None = None,
        by: str | None = None,
        why: str = "",
    ) -> None:
        """Let the call go on, with any `arguments` changed. It passes the guardrails again."""
        if not isinstance(arguments, dict | None):
            raise Invalid("The arguments must be a JSON object.")
        await self._decide(id, True, who(by), why, as_json(arguments or {}, "arguments"))

    async def deny(self, id: str, *, by: str | None = None, why: str = "") -> None:
        """Stop the call for the rest of its run. The model is told `why`."""
        await self._decide(id, False, who(by), why, {})

    async def _decide(
        self, id: str, approve: bool, by: str, why: str, changes: dict[str, Any]
    ) -> None:
        def decide(run: Run) -> None:
            approvals.decide(run, id, approve, by, why, changes)
            if moves.follow_approval(run):
                run.set(wake_at=run.now)

        run_id = await self._journal.transact(partial(approvals.run_of, id=id))
        await self._journal.update(run_id, decide)
        await self._connection.nudge(run_id, Signal.WAKE)

    # Last, because from here on `list` means this method.
    async def list(
        self,
        *,
        agent: str | None = None,
        run_id: str | None = None,
        tenant: str | None = None,
        after: str | None = None,
        limit: int | None = None,
    ) -> list[Approval]:
        """Those that wait, oldest first. `after` is the last id of the page before."""
        query = partial(views.list_approvals, agent=agent, run_id=run_id, tenant=tenant)
        return await self._journal.transact(partial(query, after=after, limit=limit))
