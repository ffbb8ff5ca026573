"""`client.stats`."""

from interlock.client.connection import Connection


class Stats:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
