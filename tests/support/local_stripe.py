"""localstripe on loopback, behind a proxy that adds faults and Stripe's idempotency keys.

localstripe refunds a charge as often and by as much as it is asked to, and ignores the key.
"""

import re
import socket
import threading
from collections import Counter, defaultdict
from contextlib import contextmanager
from enum import StrEnum, auto
from urllib.parse import parse_qsl

import httpx2

from tests.support.http import DROP, Server
from tests.support.processes import Process, environment

API_KEY = "sk_test_interlock"
CARD = {"number": "4242424242424242", "exp_month": 12, "exp_year": 2099, "cvc": "123"}


class Fault(StrEnum):
    RATE_LIMIT = auto()  # 429, and nothing is done
    LOST_REQUEST = auto()
    LOST_REPLY = auto()
    HELD_REPLY = auto()  # the refund is made, and its reply waits for `release`
    STORED_500 = auto()  # the refund is made, and its key gets a 500 from then on


class Proxy(Server):
    def __init__(self, localstripe):
        self._localstripe = localstripe
        self._lock, self._released = threading.Lock(), threading.Event()
        self._by_key = {}
        self.unkeyed = set()  # charges whose refunds reach localstripe whatever their key
        self.faults = defaultdict(list)  # for the next refund requests of each charge
        self.read_faults = []
        self.struck = Counter()  # on refunds
        self.requests = Counter()  # for a refund, by charge
        self.holding = 0

    @property
    def env(self):
        return {"STRIPE_API_KEY": API_KEY, "STRIPE_API_BASE": self.url, "no_proxy": "127.0.0.1"}

    def customer(self):
        card = self._create("tokens", card=CARD)
        return self._create("customers", source=card)

    def charge(self, customer, cents):
        return self._create("charges", customer=customer, amount=cents, currency="usd")

    def refunds(self, charge):
        """localstripe's own record: the cents of each refund, by its id."""
        found = self._localstripe.get("/v1/refunds", params={"charge": charge, "limit": 100})
        return {each["id"]: each["amount"] for each in found.raise_for_status().json()["data"]}

    def release(self):
        """Cut the connections whose replies are held."""
        with self._lock:
            self._released.set()
            self._released, self.holding = threading.Event(), 0

    def handle(self, method, path, headers, body):
        charge = dict(parse_qsl(body.decode())).get("charge")
        with self._lock:
            self.requests.update([charge] if charge else [])
            planned = self.faults[charge] if charge else self.read_faults
            fault = planned.pop(0) if planned else None
            self.struck.update([fault] if fault and charge else [])
            if fault is Fault.RATE_LIMIT:
                return 429, _error("invalid_request_error", "Too many requests.", code="rate_limit")
            if fault is Fault.LOST_REQUEST:
                return DROP
            key = None if charge in self.unkeyed else headers["Idempotency-Key"]
            if key in self._by_key:
                first, reply = self._by_key[key]
                if body != first:
                    reply = 400, _error("idempotency_error", "The key was used for other values.")
            else:
                passed = {name: headers.get(name, "") for name in ("Authorization", "Content-Type")}
                response = self._localstripe.request(method, path, content=body, headers=passed)
                reply = response.status_code, response.json()
                if fault is Fault.STORED_500:
                    reply = 500, _error("api_error", "It failed."), {"Stripe-Should-Retry": "false"}
                if key:
                    self._by_key[key] = body, reply
            released = self._released
            self.holding += fault is Fault.HELD_REPLY
        if fault is Fault.HELD_REPLY:
            released.wait()
        return DROP if fault in (Fault.HELD_REPLY, Fault.LOST_REPLY) else reply

    def _create(self, kind, **fields):
        return self._localstripe.post(f"/v1/{kind}", json=fields).raise_for_status().json()["id"]


def _error(type, message, **more):
    return {"error": {"type": type, "message": message, **more}}


@contextmanager
def local_stripe(folder):
    log = folder / "localstripe.log"
    with Process("-m", __name__, env=environment(), log=log, cwd=folder) as process:
        process.wait_for("Running on")
        url = re.search(r"http://[\d.:]+", log.read_text())[0]
        with (
            httpx2.Client(base_url=url, auth=(API_KEY, ""), trust_env=False, timeout=60) as http,
            Proxy(http) as proxy,
        ):
            yield proxy


if __name__ == "__main__":
    # localstripe's own command listens on every address, and shares one file in /tmp.
    import pickle
    import random
    from functools import partial
    from pathlib import Path

    from aiohttp import web
    from localstripe.resources import Store
    from localstripe.server import app

    random.seed(0)  # the same ids, and so the same prompts, each time
    Store.dump_to_disk = lambda store: Path("localstripe.pickle").write_bytes(pickle.dumps(store))
    web.run_app(app, sock=socket.create_server(("127.0.0.1", 0)), print=partial(print, flush=True))
