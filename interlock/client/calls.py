"""`client.calls`: the calls whose results come later."""

from functools import partial
from typing import Any

from interlock.client.attachments import uploaded_result
from interlock.client.connection import Connection
from interlock.client.given import who
from interlock.contracts.pending import Delivered, Delivery
from interlock.journal.queries.pending import PendingCall, list_calls
from interlock.runtime import deliveries
from interlock.text import dumps


class Calls:
    """The pending calls of all runs, whose tools have returned `Pending`.

    `complete` and `reject` are safe to repeat, and may come before the tool has returned. Both
    raise `NotFound` if no call has the reference and no call of that tool is in flight. `tenant` is
    that of the call's run.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def complete(
        self,
        tool: str,
        reference: str | int,
        result: Any,
        *,
        tenant: str = "",
        by: str | None = None,
    ) -> Delivered:
        """Give a pending call its result.

        It raises `Refused` if the result does not pass the tool's return type and `verify` hook.
        """
        text = dumps(await uploaded_result(self._connection, result))
        return await self._deliver(deliveries.checked(tool, reference, tenant, who(by), text))

    async def reject(
        self,
        tool: str,
        reference: str | int,
        message: str,
        *,
        tenant: str = "",
        by: str | None = None,
    ) -> Delivered:
        """State that the request has failed for good, with no effect.

        The model is shown the message.
        """
        delivery = deliveries.checked(tool, reference, tenant, who(by), None, message)
        return await self._deliver(delivery)

    async def _deliver(self, delivery: Delivery) -> Delivered:
        delivered = await deliveries.deliver(self._connection.journal, delivery)
        if delivered.run_id and delivered.status != "repeated":
            await self._connection.wake(delivered.run_id)
        return delivered

    async def list(
        self,
        *,
        run_id: str | None = None,
        tool: str | None = None,
        tenant: str | None = None,
        after: int | None = None,
        limit: int | None = None,
    ) -> list[PendingCall]:
        """List pending calls, and results that match no call yet, oldest first.

        For the next page, give the last id as `after`.
        """
        query = partial(list_calls, run_id=run_id, tool=tool, tenant=tenant)
        return await self._connection.journal.transact(partial(query, after=after, limit=limit))
