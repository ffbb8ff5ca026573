"""A payments target that keeps its own count. Tests judge by it, not by the journal."""

import json
import threading
import time
from collections import deque
from typing import NamedTuple

from tests.support.http import DROP, Server


class Request(NamedTuple):
    key: str | None
    body: dict
    at: float


class Ledger(Server):
    """POST /pay applies a payment, once for each Idempotency-Key. GET /find/ORDER looks one up.

    Each payment request takes the next of `faults`, or else `fault(body)`:
    a status or (status, headers): refuse; "lose": apply, then drop the connection;
    "drop": drop it first; "hold": apply, then wait for `release`; "delay": wait, then apply.
    """

    def __init__(self):
        self.requests = []
        self.payments = []
        self.faults = deque()
        self.fault = lambda body: None
        self.holding = threading.Event()
        self.release = threading.Event()
        self._receipts = {}
        self._lock = threading.Lock()

    def __exit__(self, *_):
        self.release.set()
        super().__exit__()

    def reset(self):
        for kept in (self.requests, self.payments, self._receipts):
            kept.clear()

    @property
    def keys(self):
        return [request.key for request in self.requests]

    def handle(self, method, path, headers, body):
        if method == "GET":
            order = path.partition("?")[0].rpartition("/")[2]
            found = [n for n, paid in enumerate(self.payments, 1) if paid["order_id"] == order]
            return 200, {"number": found[0]} if found else None
        request = Request(headers.get("idempotency-key"), json.loads(body), time.monotonic())
        with self._lock:
            self.requests.append(request)
            fault = self.faults.popleft() if self.faults else self.fault(request.body)
        if isinstance(fault, int | tuple):
            status, *more = (fault,) if isinstance(fault, int) else fault
            return status, {"error": "the ledger's private words"}, *more
        if fault == "drop":
            return DROP
        if fault == "delay":
            self._hold()
        receipt = self._apply(request)
        if fault == "hold":
            self._hold()
        return DROP if fault == "lose" else (200, receipt)

    def _apply(self, request):
        with self._lock:
            if request.key is None or request.key not in self._receipts:
                self.payments.append(request.body)
                self._receipts[request.key] = {"number": len(self.payments)}
            return self._receipts[request.key]

    def _hold(self):
        self.holding.set()
        self.release.wait(120)
