"""The soak's ledger: it misbehaves by plan, and remembers what it did with every request."""

import json
import random
import time
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from tests.soak.workload import LATE
from tests.support.http import DROP
from tests.support.ledger import Ledger, Request

HOLD = 3  # seconds; under the tools' timeout


@dataclass
class Visit:
    order_id: str
    run: str
    call: str
    attempt: int
    pid: int
    role: str = "pay"  # or "read", or "reconcile"
    fault: str | None = None
    found: bool = False
    over: bool = False


class Target(Ledger):
    def __init__(self, seed):
        super().__init__()
        self.visits = []
        self.troubles = {}  # order -> the faults of its next payment requests
        self.calm = False
        self._rng = random.Random(seed)
        self._traps = deque()

    def trap(self):
        """Hold the next healthy write. The future gets its visit, and when the hold will end."""
        self._traps.append(future := Future())
        return future

    def receipt(self, **wanted):
        for number, paid in enumerate(self.payments, 1):
            if wanted.items() <= paid.items():
                return {"order_id": paid["order_id"], "number": number}
        return None

    def handle(self, method, path, headers, body):
        if method == "GET":
            query = dict(parse_qsl(urlsplit(path).query))
            visit = Visit(**query | {name: int(query[name]) for name in ("attempt", "pid")})
        elif len(body) < int(headers.get("content-length", 1)):
            return DROP  # the sender was killed between its headers and its body
        else:
            visit = Visit(**json.loads(body))
        self.visits.append(visit)
        try:
            if method == "GET":
                return self._find(visit)
            request = Request(headers.get("idempotency-key"), json.loads(body), time.monotonic())
            return self._pay(visit, request)
        finally:
            visit.over = True

    def _find(self, visit):
        if not self.calm and self._rng.random() < 0.08:
            visit.fault = self._rng.choice(["503", "429", "drop"])
            return _refusal(visit.fault)
        receipt = self.receipt(order_id=visit.order_id)
        visit.found = receipt is not None
        return 200, {"paid": visit.found} if visit.role == "read" else receipt

    def _pay(self, visit, request):
        with self._lock:
            planned = None if self.calm else self.troubles.get(visit.order_id)
            fault = visit.fault = planned.pop(0) if planned else None
            trap = self._traps.popleft() if self._traps and not fault else None
        if fault in ("402", "429", "503", "drop"):
            return _refusal(fault)
        before, after = LATE if fault == "late" else 0, 0
        if trap and trap.set_running_or_notify_cancel():
            before, after = self._rng.choice([(HOLD, 0), (0, HOLD)])
            trap.set_result((visit, time.monotonic() + HOLD))
        time.sleep(before)
        receipt = {"order_id": visit.order_id, **self._apply(request)}
        time.sleep(after)
        return {"lose": DROP, "502 after paying": (502, {})}.get(fault, (200, receipt))


def _refusal(fault):
    return DROP if fault == "drop" else (int(fault), {})
