"""Runs as this process last committed them. Mostly it is also the next to touch them."""

import time
from collections import OrderedDict
from datetime import timedelta

from interlock.core.machine import WORKING
from interlock.journal.run import Image, Run

_KEEP = 60
_MAX_RUNS = 2000


class Recent:
    def __init__(self) -> None:
        self._images: OrderedDict[str, tuple[float, Image]] = OrderedDict()

    def keep(self, run: Run) -> None:
        now, images = time.monotonic(), self._images
        self.forget(run.id)
        while images and (len(images) >= _MAX_RUNS or next(iter(images.values()))[0] < now - _KEEP):
            images.popitem(last=False)
        if run.state.phase in WORKING:
            images[run.id] = now, run.image()

    def get(self, run_id: str, within: float = _KEEP) -> Image | None:
        """With its clock moved on by the time since."""
        at, image = self._images.get(run_id, (0, None))
        if image is None or (age := time.monotonic() - at) > within:
            return None
        return image._replace(row=image.row._replace(now=image.row.now + timedelta(seconds=age)))

    def forget(self, run_id: str) -> None:
        self._images.pop(run_id, None)
