"""A worker's copy of the files that its runs hold, so that a step does not read them again."""

import time
from collections import OrderedDict
from collections.abc import Sequence

from interlock.contracts.attachments import Attachment, AttachmentInfo
from interlock.journal.stores import attachment_rows
from interlock.journal.transaction import RunTransaction

_MAX_BYTES = 256 * 2**20
_KEEP = 120  # seconds since a file was last used


class FileCache:
    def __init__(self) -> None:
        self._files: OrderedDict[AttachmentInfo, tuple[float, Attachment]] = OrderedDict()
        self._bytes = 0

    def open(self, run: RunTransaction, held: Sequence[AttachmentInfo]) -> list[Attachment]:
        found = {info: self._files[info][1] for info in held if info in self._files}
        opened = [found.get(info) or attachment_rows.load_for(run, info) for info in held]
        now = time.monotonic()
        for file in opened:
            self._forget(file.info)
            self._files[file.info] = now, file
            self._bytes += file.info.size
        while self._files:
            oldest, (used, _) = next(iter(self._files.items()))
            if self._bytes <= _MAX_BYTES and used > now - _KEEP:
                break
            self._forget(oldest)
        return opened

    def _forget(self, info: AttachmentInfo) -> None:
        if self._files.pop(info, None):
            self._bytes -= info.size
