"""Pause and resume many runs while they write: no write arrives between the two."""

import argparse
import asyncio
import time
from collections import Counter
from functools import partial

from tests.soak import command, records
from tests.soak.cluster import Cluster
from tests.soak.evidence import Evidence
from tests.soak.pausing import pause_for, writes_during_a_pause
from tests.soak.target import Target
from tests.soak.workload import Job
from tests.support.audit import flaws

_SCOPES = [{"writes": True}, {}, {"tool": "pay"}, {"tenant": ""}]
_WRITES = 10  # of each run, at most
_WRITE_TAKES = 0.5
_PAUSE_FOR = 3
_PATIENCE = 120


class Slow(Target):
    def handle(self, *request):
        answer = super().handle(*request)
        time.sleep(_WRITE_TAKES)
        return answer


async def pauses(runs, rounds, folder):
    jobs = [
        Job(f"run-{n}", "pay", [f"order-{n}-{i}" for i in range(min(rounds + 1, _WRITES))])
        for n in range(runs)
    ]
    with Slow(seed=0) as target:
        e = Evidence({job.id: job for job in jobs}, visits=target.visits, payments=target.payments)
        async with Cluster.start(folder, LEDGER_URL=target.url) as cluster:
            client = cluster.client
            try:
                # So that the first round, too, meets all of the runs.
                await client.pause(why="The runs are starting.", by="soak")
                await asyncio.gather(*(client.start("patient", j.input, id=j.id) for j in jobs))
                await client.resume(by="soak", per_second=runs)
                for n in range(rounds):
                    await _until_it_has(target, len(target.visits) + max(runs // 20, 1))
                    scope = _SCOPES[n % len(_SCOPES)]
                    e.pauses.append(await pause_for(client, _PAUSE_FOR, scope, _PATIENCE, runs))
                phases = Counter([(await client.wait(job.id)).phase for job in jobs])
            finally:
                records.save_evidence(folder / "witnessed", e)
            errors, wrong = cluster.errors(), flaws(cluster.database_url)

    arrived, once = list(writes_during_a_pause(e)), Counter(x for j in jobs for x in j.orders)
    checks = {
        "a round had no write under way": not all(pause.begun for pause in e.pauses),
        "a round held no run back": not all(pause.waiting for pause in e.pauses),
        "a write was still in flight after `pause`": any(pause.in_flight for pause in e.pauses),
        "not every run completed": phases["completed"] != runs,
        # Requests, because the ledger would hide a second one that has the same key.
        "not one request for each order": Counter(x.order_id for x in e.visits) != once,
        "not one payment for each order": Counter(x["order_id"] for x in e.payments) != once,
        f"the audit has flaws: {wrong}": wrong,
    }
    return {
        "runs": runs,
        "rounds": rounds,
        "fewest writes under way in a round": min(pause.begun for pause in e.pauses),
        "fewest runs held back in a round": min(pause.waiting for pause in e.pauses),
        "writes during a pause": len(arrived),
        "completed": phases["completed"],
        "payments": len(e.payments),
        "violations": [*arrived, *errors, *(check for check, failed in checks.items() if failed)],
    }


async def _until_it_has(target, requests):
    """If they never come, the round finds no write under way, and fails."""
    give_up = time.monotonic() + _PATIENCE
    while len(target.visits) < requests and time.monotonic() < give_up:
        await asyncio.sleep(0.01)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.soak.pauses", description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    limit = 2 * _PATIENCE + 20 * given.rounds + 2 * given.runs
    command.main(partial(pauses, given.runs, given.rounds), limit, given.json)
