"""Time how long a run takes to finish after its worker is killed in an idempotent write."""

import time

from tests.soak import command
from tests.soak.cluster import Cluster
from tests.soak.workload import Job
from tests.support.ledger import Ledger
from tests.support.world import until

_ROUNDS = 5
_TARGET = 15


async def recovery(folder):
    took = []
    with Ledger() as ledger:
        async with Cluster.start(folder, LEDGER_URL=ledger.url) as cluster:
            for n in range(_ROUNDS):
                ledger.faults.append("hold")
                job = Job(f"run-{n}", "pay", [f"order-{n}"])
                await cluster.client.start("patient", job.input, id=job.id)
                await until(ledger.holding.is_set)
                ledger.holding.clear()
                # Every worker, so that the time includes the start of a new one.
                while cluster.workers:
                    cluster.workers.popitem()[1].kill()
                killed = time.monotonic()
                await cluster.hire()
                await cluster.temporal.get_workflow_handle(job.id).result()
                took.append(round(time.monotonic() - killed, 1))
    checks = {
        f"a run took over {_TARGET} s": max(took) > _TARGET,
        "not one payment for each run": len(ledger.payments) != _ROUNDS,
    }
    return {
        "seconds from kill to result": sorted(took),
        "payments": len(ledger.payments),
        "violations": [check for check, failed in checks.items() if failed],
    }


if __name__ == "__main__":
    command.main(recovery, 300, as_json=False)
