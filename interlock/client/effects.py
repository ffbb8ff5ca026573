"""`client.effects`: finding writes across runs."""

from collections.abc import Sequence
from functools import partial

from interlock.client.connection import Connection
from interlock.errors import Invalid
from interlock.journal.queries import effects
from interlock.journal.queries.effects import RecordedWrite

_MAX_VALUES, _MAX_CHARS = 10, 1000


class Effects:
    """The writes of all runs."""

    def __init__(self, connection: Connection) -> None:
        self._journal = connection.journal

    async def list(
        self,
        *,
        tool: str | None = None,
        key: str | int | Sequence[str | int] = (),
        agent: str | None = None,
        tenant: str | None = None,
        after: str | None = None,
        limit: int = 50,
    ) -> list[RecordedWrite]:
        """List the writes that were applied or may have been, newest first.

        `key` is a business key, such as an order's id, or the values of one that has several. For
        the next page, give the last write's idempotency key as `after`.
        """
        values = [str(each) for each in (key if isinstance(key, list | tuple) else [key])]
        if len(values) > _MAX_VALUES or any(len(each) > _MAX_CHARS for each in values):
            raise Invalid(
                f"A business key can have at most {_MAX_VALUES} values of {_MAX_CHARS} characters "
                "each."
            )
        query = partial(effects.search, tool=tool, key=values, agent=agent, tenant=tenant)
        return await self._journal.transact(partial(query, after=after, limit=limit))
