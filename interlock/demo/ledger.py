"""A small HTTP ledger that keeps its own count, and fails on request.

It recognises an Idempotency-Key and nothing else: under a new key it pays any order again, in any
amount. So whatever keeps an order to one refund is not in here.
"""

import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum, auto
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, Self


class Fault(Enum):
    HANG_UP = auto()  # commit the next refund, then close the connection without a reply
    STALL = auto()  # commit the next refund, then say nothing for as long as the caller waits
    OUTAGE = auto()  # answer every request for a refund with 503


@dataclass(frozen=True)
class Refund:
    refund_id: str
    order_id: str
    cents: int


@dataclass(frozen=True)
class Request:
    order_id: str
    key: str
    refund: Refund | None
    replayed: bool
    fault: Fault | None
    at: datetime = field(default_factory=lambda: datetime.now(UTC))


# Not http.server's own class, which asks DNS for this host's name and can wait long for it.
class Ledger(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, totals: Mapping[str, int]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.totals = totals
        self.fault: Fault | None = None
        self.requests: list[Request] = []
        self.refunds: list[Refund] = []
        self._by_key: dict[str, Refund] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def receive(self, key: str, order_id: str, cents: int) -> Request:
        with self._lock:
            if self.fault is Fault.OUTAGE:
                request = Request(order_id, key, None, False, self.fault)
            else:
                if not (replayed := key in self._by_key):
                    self._by_key[key] = Refund(f"re_{len(self.refunds) + 1}", order_id, cents)
                    self.refunds.append(self._by_key[key])
                request = Request(order_id, key, self._by_key[key], replayed, self.fault)
                self.fault = None
            self.requests.append(request)
        return request


class _Handler(BaseHTTPRequestHandler):
    server: Ledger

    def handle(self) -> None:
        with suppress(ConnectionError):  # callers get killed
            super().handle()

    def do_GET(self) -> None:
        ledger = self.server
        pages = {f"/refunds/{each.refund_id}": vars(each) for each in ledger.refunds}
        pages |= {f"/orders/{id_}": {"total_cents": cents} for id_, cents in ledger.totals.items()}
        self._reply(200 if self.path in pages else 404, pages.get(self.path, {}))

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = self.server.receive(self.headers["Idempotency-Key"], **body)
        if request.refund is None:
            self._reply(503, {})
        elif request.fault is Fault.STALL:
            self.rfile.read()
        elif request.fault is not Fault.HANG_UP:
            self._reply(200, vars(request.refund))

    def _reply(self, status: int, body: dict[str, Any]) -> None:
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_: Any) -> None:
        pass
