"""A place in the feed of all runs' events.

Transactions commit out of order, so "everything up to number n" would skip one that commits late.
A cursor therefore also lists the earlier transactions whose events may still be to come.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from interlock.errors import Invalid

_FORMAT = re.compile(r"[0-9]{1,10}-[0-9]{1,18}(-[0-9]{1,18}\.[0-9]{1,9}){0,5000}")


@dataclass(frozen=True)
class Cursor:
    since: int  # Unix time; what is still to come was not committed then
    unread: int  # the first transaction of those that have not been looked at
    open: Mapping[int, int] = field(default_factory=dict)  # earlier ones -> the last seq read

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        if not _FORMAT.fullmatch(text):
            raise Invalid("That is not a cursor of this feed. Use one that an update carried.")
        since, unread, *rest = text.split("-")
        pairs = (each.split(".") for each in rest)
        return cls(int(since), int(unread), {int(xid): int(seq) for xid, seq in pairs})

    def __str__(self) -> str:
        rest = (f"-{xid}.{seq}" for xid, seq in sorted(self.open.items()))
        return f"{self.since}-{self.unread}{''.join(rest)}"

    def has_read(self, xid: int, seq: int) -> bool:
        return xid < self.unread and seq <= self.open.get(xid, seq)

    def past(self, xid: int, seq: int, unfinished: Collection[int]) -> "Cursor":
        """After reading an event, and every earlier transaction but the `unfinished`."""
        unread = max(self.unread, xid + 1)
        left = {each: self.open.get(each, 0) for each in unfinished if each < unread}
        return Cursor(self.since, unread, left | {xid: seq})
