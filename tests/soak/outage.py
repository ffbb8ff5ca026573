"""Take a target down under many runs: few requests, one alert, and no operator."""

import argparse
import asyncio
import base64
import os
import time
from bisect import bisect_left
from collections import Counter
from functools import partial

import standardwebhooks

from tests.soak import command
from tests.soak.cluster import Cluster
from tests.soak.workload import Job
from tests.support.audit import flaws, sql
from tests.support.http import Server
from tests.support.ledger import Ledger

_ARRIVALS = ("early", "held")
# Each run may have sent one request before anyone can know. This many more are allowed.
_SPARE_REQUESTS = 100
_PATIENCE = 120
_LINGER = 8  # seconds in which a second alert would show itself


class Receiver(Server):
    def __init__(self):
        self.secret = f"whsec_{base64.b64encode(os.urandom(32)).decode()}"
        self.heard = Counter()

    def handle(self, method, path, headers, body):
        try:
            kind = standardwebhooks.Webhook(self.secret).verify(body, dict(headers))["type"]
        except standardwebhooks.WebhookVerificationError:
            kind = "unsigned"
        self.heard[kind] += 1
        return 200, {}


class Down(Ledger):
    """Holds every request until `release`, and answers 503 to those that come before `up_at`."""

    up_at = float("inf")

    def __init__(self):
        super().__init__()
        self.fault = lambda _: 503 if time.monotonic() < self.up_at else None

    def handle(self, *request):
        answer = super().handle(*request)
        self._hold()
        return answer


async def outage(runs, down, arrival, folder):
    with Down() as ledger, Receiver() as receiver:
        async with Cluster.start(
            folder,
            LEDGER_URL=ledger.url,
            INTERLOCK_WEBHOOK_URL=receiver.url,
            INTERLOCK_WEBHOOK_SECRET=receiver.secret,
        ) as cluster:
            url = cluster.stack.database_url

            def fail_from_now():
                ledger.up_at = time.monotonic() + down
                ledger.release.set()

            def completed():
                return len(sql(url, "SELECT FROM workflow_runs WHERE phase = 'completed'"))

            if arrival == "early":
                fail_from_now()
            jobs = [Job(f"run-{n}", "pay", [f"order-{n}"]) for n in range(runs)]
            await asyncio.gather(*(cluster.client.start("patient", j.input, id=j.id) for j in jobs))
            if arrival == "held":
                if not await _until(lambda: len(ledger.requests) >= runs):
                    raise TimeoutError(f"Only {len(ledger.requests)} runs reached the target.")
                fail_from_now()

            await asyncio.sleep(ledger.up_at - time.monotonic())
            await _until(lambda: completed() == runs)
            recovery = time.monotonic() - ledger.up_at
            await _until(lambda: receiver.heard["dead_letters.cleared"], 30)
            await asyncio.sleep(_LINGER)
            finished, wrong = completed(), flaws(url)
            [[letters]] = sql(url, "SELECT count(*) FROM dead_letters")

    later = sorted(request.at for request in ledger.requests if request.at >= ledger.up_at)
    during = len(ledger.requests) - len(later)
    paid = Counter(payment["order_id"] for payment in ledger.payments)
    alerts, all_clears = (receiver.heard[f"dead_letters.{x}"] for x in ("opened", "cleared"))
    checks = {
        "too many requests during the outage": during > runs + _SPARE_REQUESTS,
        "not exactly one alert and one all-clear": (alerts, all_clears) != (1, 1),
        "a webhook's signature was wrong": receiver.heard["unsigned"],
        "not every run completed": finished != runs,
        "not one payment for each run": paid != Counter(job.orders[0] for job in jobs),
        f"the audit has flaws: {wrong}": wrong,
    }
    return {
        "requests during the outage": during,
        "alerts": alerts,
        "all-clears": all_clears,
        "dead letters": letters,
        "completed": finished,
        "payments": paid.total(),
        "seconds from recovery to last finish": round(recovery, 1),
        "most requests in a second after it": max(
            (bisect_left(later, at + 1) - n for n, at in enumerate(later)), default=0
        ),
    }, [f"{arrival}: {check}" for check, failed in checks.items() if failed]


async def _until(condition, seconds=_PATIENCE):
    give_up = time.monotonic() + seconds
    while not (met := await asyncio.to_thread(condition)) and time.monotonic() < give_up:
        await asyncio.sleep(0.5)
    return met


async def _each(runs, down, arrivals, folder):
    report, violations = {"runs": runs, "seconds down": down}, []
    for arrival in arrivals:
        report[arrival], found = await outage(runs, down, arrival, folder / arrival)
        violations += found
    return report | {"violations": violations}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.soak.outage", description=__doc__)
    parser.add_argument("--runs", type=int, default=200, help="under 10 never open the breaker")
    parser.add_argument("--down", type=float, default=60, help="seconds")
    parser.add_argument(
        "--arrival",
        choices=_ARRIVALS,
        help="early: the runs start as the outage does; held: the target holds a request of "
        "every run, then fails them together. Default: each in turn",
    )
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    arrivals = [given.arrival] if given.arrival else _ARRIVALS
    limit = len(arrivals) * (given.down + 4 * _PATIENCE)
    command.main(partial(_each, given.runs, given.down, arrivals), limit, given.json)
