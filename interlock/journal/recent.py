"""Runs as this process last committed them. Mostly it is also the next to touch them."""

import time
from collections import OrderedDict

from interlock.core.machine import WORKING
from interlock.journal.run import Image, Run

_KEEP = 60
_MAX_RUNS = 2000
# Looking at an image is like having read the run at the moment of that commit.
_FRESH = 1


class Recent:
    def __init__(self) -> None:
        self._images: OrderedDict[str, tuple[float, Image]] = OrderedDict()

    def keep(self, run: Run) -> None:
        now, images = time.monotonic(), self._images
        images.pop(run.id, None)
        while images and (len(images) >= _MAX_RUNS or next(iter(images.values()))[0] < now - _KEEP):
            images.popitem(last=False)
        if run.state.phase in WORKING:
            images[run.id] = now, run.image()

    def take(self, run_id: str) -> Image | None:
        """For a transaction, which checks it against the locked row."""
        return self._images.pop(run_id, (0, None))[1]

    def fresh(self, run_id: str) -> Image | None:
        at, image = self._images.get(run_id, (0, None))
        return image if time.monotonic() - at < _FRESH else None
