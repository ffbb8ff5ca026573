"""Runs as this process last committed them. Mostly it is also the next to touch them."""

import time
from collections import OrderedDict
from datetime import timedelta

from interlock.contracts.machine import WORKING, State
from interlock.journal.rows import copied
from interlock.journal.transaction import CachedRun, RunTransaction

_KEEP = 60
_MAX_RUNS = 2000


class RunCache:
    def __init__(self) -> None:
        self._runs: OrderedDict[str, tuple[float, CachedRun]] = OrderedDict()

    def keep(self, run: RunTransaction) -> None:
        now, kept = time.monotonic(), self._runs
        self.forget(run.id)
        while kept and (len(kept) >= _MAX_RUNS or next(iter(kept.values()))[0] < now - _KEEP):
            kept.popitem(last=False)
        if run.state.phase in WORKING:
            kept[run.id] = now, run.cached()

    def get(self, run_id: str, within: float = _KEEP) -> CachedRun | None:
        """With its clock moved on by the time since."""
        at, cached = self._runs.get(run_id, (0, None))
        if cached is None or (age := time.monotonic() - at) > within:
            return None
        return cached._replace(row=copied(cached.row, now=cached.row.now + timedelta(seconds=age)))

    def state(self, run_id: str) -> State | None:
        kept = self._runs.get(run_id)
        return kept[1].state if kept else None

    def forget(self, run_id: str) -> None:
        self._runs.pop(run_id, None)
