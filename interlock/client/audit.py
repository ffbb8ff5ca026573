"""`client.audit`."""

from interlock.client.connection import Connection


class Audit:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
