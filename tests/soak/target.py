"""The soak's ledger: it misbehaves by plan, and remembers what it did with every request."""

import json
import random
import threading
import time
from collections import defaultdict, deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from tests.soak.neighbours import PREFIX
from tests.soak.workload import LATE
from tests.support.http import DROP, Server

HOLD = 3  # seconds; under the tools' timeout
_POLL_EVERY = 1


@dataclass
class Visit:
    order_id: str
    run: str  # for an undo, the run that made the payment
    call: str
    attempt: int
    pid: int
    role: str = "pay"  # or "undo", "read" or "reconcile"
    due: float = 0  # the end of its hold
    webhook: str | None = None  # the tool to tell, if the result comes later
    tenant: str = ""  # of that webhook
    scan: str = ""  # the digest of its run's attachment
    token: str = ""  # its user's credential
    reference: str = ""  # of the transfer that a hook asks about
    number: int | None = None  # of the payment to undo
    fault: str | None = None
    found: bool = False
    over: bool = False
    at: float = field(default_factory=time.time)


@dataclass
class Transfer:
    """A payment that was accepted, and is made or rejected later."""

    reference: str
    order_id: str
    run: str
    call: str
    tool: str
    tenant: str
    news: str  # as in `processes`
    outcome: dict | None = None  # a receipt, or why it was rejected
    at: float = field(default_factory=time.time)

    @property
    def promise(self):
        every = _POLL_EVERY if "polled" in self.news else None
        return {"reference": self.reference, "poll_every": every}


class Target(Server):
    """It applies a write once for each Idempotency-Key, and checks nothing else.

    So a payment that is sent twice is made twice, and so is an undo, even of no payment.
    """

    def __init__(self, seed):
        self.visits = []
        self.payments = []
        self.undos = []
        self.transfers = []
        self.plans = {}  # (order, role) -> the faults of its next requests, or its next "news"
        self.accepted = deque()  # for `Webhooks`: a transfer, its news, and an event to set
        self.calm = False
        self._rng = random.Random(seed)
        self._traps = defaultdict(deque)
        self._by_key = {}
        self._lock = threading.Lock()

    def trap(self, role):
        """Hold the next healthy write. The future gets its visit, and when the hold will end."""
        self._traps[role].append(future := Future())
        return future

    def receipt(self, **wanted):
        """Of the first payment or undo that matches."""
        for name, made in (("number", self.payments), ("undo", self.undos)):
            for number, each in enumerate(made, 1):
                if wanted.items() <= each.items():
                    return {"order_id": each["order_id"], name: number}
        return None

    def settle(self, transfer):
        with self._lock:
            if transfer.outcome is None:
                rejected = "rejected" in transfer.news
                transfer.outcome = {"rejected": "No funds."} if rejected else self._pay(transfer)

    def handle(self, method, path, headers, body):
        if method == "GET":
            query = dict(parse_qsl(urlsplit(path).query))
            visit = Visit(**query | {name: int(query[name]) for name in ("attempt", "pid")})
        elif len(body) < int(headers.get("content-length", 1)):
            return DROP  # the sender was killed between its headers and its body
        else:
            visit = Visit(**json.loads(body))
        if visit.run.startswith(PREFIX):
            return 401, {}
        self.visits.append(visit)
        try:
            if method == "GET":
                return self._find(visit, by_call=path.startswith("/status"))
            return self._write(visit, headers.get("idempotency-key"))
        finally:
            visit.over = True

    def _find(self, visit, by_call):
        if not self.calm and self._rng.random() < 0.08:
            visit.fault = self._rng.choice(["503", "429", "drop"])
            return _refusal(visit.fault)
        for each in reversed(self.transfers):
            if each.call == visit.call and visit.reference in ("", each.reference):
                visit.found = each.outcome is not None
                return 200, each.outcome or each.promise
        wanted = {"call": visit.call} if by_call else {"order_id": visit.order_id}
        receipt = self.receipt(**wanted)
        visit.found = receipt is not None
        return 200, {"paid": visit.found} if visit.role == "read" else receipt

    def _write(self, visit, key):
        with self._lock:
            fault = visit.fault = self._planned(visit.order_id, visit.role)
            trap = None if fault else self._next_trap(visit.role)
        if fault in ("402", "429", "503", "drop"):
            return _refusal(fault)
        before, after = LATE if fault == "late" else 0, 0
        if trap:
            before, after = self._rng.choice([(HOLD, 0), (0, HOLD)])
            trap.set_result((visit, time.monotonic() + HOLD))
        time.sleep(before)
        with self._lock:
            if fresh := key is None or key not in self._by_key:
                apply = self._undo if visit.role == "undo" else self._pay
                self._by_key[key] = (self._accept if visit.webhook else apply)(visit)
            answer = self._by_key[key]
        if isinstance(answer, Transfer):
            # An operator's retry is told again, so that the soak need not wait out `pending_for`.
            if fresh or self.calm:
                news, told = answer.news if fresh else "on time", threading.Event()
                self.accepted.append((answer, news, told))
                told.wait(HOLD if "early" in news and not trap else 0)
            answer = answer.promise
        time.sleep(after)
        return {"lose": DROP, "502 after paying": (502, {})}.get(fault, (200, answer))

    def _planned(self, order, role):
        planned = None if self.calm else self.plans.get((order, role))
        return planned.pop(0) if planned else None

    def _next_trap(self, role):
        while self._traps[role]:
            if (trap := self._traps[role].popleft()).set_running_or_notify_cancel():
                return trap
        return None

    def _pay(self, request):
        self.payments.append(_entry(request))
        return {"order_id": request.order_id, "number": len(self.payments)}

    def _undo(self, visit):
        self.undos.append(_entry(visit) | {"number": visit.number})
        return {"order_id": visit.order_id, "undo": len(self.undos)}

    def _accept(self, visit):
        news = self._planned(visit.order_id, "news") or "on time"
        reference = f"transfer-{len(self.transfers) + 1}"
        made = Transfer(
            reference, visit.order_id, visit.run, visit.call, visit.webhook, visit.tenant, news
        )
        self.transfers.append(made)
        return made


def _entry(request):
    return {name: getattr(request, name) for name in ("order_id", "run", "call")} | {
        "at": time.time()
    }


def _refusal(fault):
    return DROP if fault == "drop" else (int(fault), {})
