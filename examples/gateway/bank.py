"""A stand-in for a bank. It counts what it receives, and can lose or hold back a reply."""

from collections import Counter
from dataclasses import dataclass
from threading import Event, Lock

from .loopback import Server

CHARGE = 4200  # cents, for every order


@dataclass(frozen=True)
class Payment:
    receipt: str
    order: str
    account: str
    cents: int


class Bank(Server):
    """It knows a repeat only by its key, so it would refund one order any number of times."""

    def __init__(self, port: int = 0) -> None:
        super().__init__(port)
        self.requests = Counter[str]()  # by order
        self.loses_first_reply = False
        self._payments: dict[str, Payment] = {}  # by key
        self._lock, self._replying = Lock(), Event()
        self.release()

    def hold(self) -> None:
        """Go on paying, but send no reply until `release`."""
        self._replying.clear()

    def release(self) -> None:
        self._replying.set()

    def paid(self, order: str) -> list[Payment]:
        with self._lock:
            return [each for each in self._payments.values() if each.order == order]

    def answer(self, path, headers, body):
        if path != "/refunds":
            return {"cents": CHARGE}
        with self._lock:
            new = Payment(f"R-{len(self._payments) + 1}", **body)
            payment = self._payments.setdefault(headers["Idempotency-Key"], new)
            self.requests[new.order] += 1
            first = self.requests[new.order] == 1
        if first and self.loses_first_reply:
            return None
        self._replying.wait()
        return {"receipt": payment.receipt}


if __name__ == "__main__":
    Bank(8400).serve_forever()
