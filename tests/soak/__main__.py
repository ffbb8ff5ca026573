"""Run agents under every kind of fault, and judge them by a ledger that keeps its own count."""

import argparse
import asyncio
import random
import time
from collections import Counter
from functools import partial

from tests.soak import command
from tests.soak.chaos import KINDS, Chaos
from tests.soak.cluster import Cluster
from tests.soak.evidence import gather
from tests.soak.judge import CHECKS, PENDING, judge, left_after_the_operator
from tests.soak.target import Target
from tests.soak.users import Users, operate
from tests.soak.workload import LEDGER_FAULTS

_QUIET_WITHIN = 120
_DROPPED_COMMITS = 0.02


async def soak(runs, seed, pooled, folder):
    rng = random.Random(seed)

    def drop(sent):
        audited = b'"event_type"' in sent
        return audited and not target.calm and rng.random() < _DROPPED_COMMITS

    with Target(seed) as target:
        async with Cluster.start(folder, drop, pooled, LEDGER_URL=target.url) as cluster:
            users = Users(cluster.client, target, seed)
            chaos = Chaos(cluster, target, users, seed)
            async with asyncio.TaskGroup() as group:
                storm = group.create_task(chaos.rage(runs))
                # More runs than were asked for, if need be: every fault must meet some in flight.
                group.create_task(users.work(lambda: len(users.jobs) >= runs and storm.done()))
            target.calm = True

            look = partial(_when_quiet, partial(gather, cluster, target, users.jobs, chaos.log))
            before = await look()
            (folder / "faults.log").write_text("\n".join(map(str, chaos.log + before.visits)))
            found = {"after the faults": judge(before)}
            report = {
                "seed": seed,
                "runs": len(users.jobs),
                "faults": _faults(before, cluster.proxy.dropped),
                "after the faults": _tally(before),
            }
            # The operator trusts the dead letters, and could not act on false ones.
            if not found["after the faults"]["untrue_dead_letters"]:
                report["operator"] = Counter(await operate(cluster.client, target))
                after = await look()
                # A run that was retried may have waited too long behind a rival that was, too.
                if after.letters and all(each.reason == "blocked" for each in after.letters):
                    report["operator"].update(await operate(cluster.client, target))
                    after = await look()
                found["after the operator"] = judge(after, [*CHECKS, left_after_the_operator])
                report["after the operator"] = _tally(after)

    report["checks"] = Counter()
    report["violations"] = [f"never injected: {k}" for k, n in report["faults"].items() if not n]
    for when, verdict in found.items():
        for check, cases in verdict.items():
            report["checks"][check] += len(cases)
            report["violations"] += [f"{when}, {check}: {case}" for case in cases]
    return report


async def _when_quiet(look):
    give_up, previous = time.monotonic() + _QUIET_WITHIN, None
    while True:
        evidence = await look()
        still = evidence == previous and all(visit.over for visit in evidence.visits)
        if (still and not any(judge(evidence, PENDING).values())) or time.monotonic() > give_up:
            return evidence
        previous = evidence
        await asyncio.sleep(1)


def _faults(evidence, dropped):
    struck = Counter(fault.kind for fault in evidence.faults)
    met = Counter(visit.fault for visit in evidence.visits if visit.role == "pay")
    return (
        {kind: struck[kind] for kind in KINDS}
        | {"commit unacknowledged": dropped}
        | {f"ledger: {fault}": met[fault] for fault in LEDGER_FAULTS}
    )


def _tally(evidence):
    reasons = {letter.run_id: letter.reason for letter in evidence.letters}
    fates = Counter(
        f"parked: {reasons.get(run.id)}"
        if run.phase == "dead_lettered"
        else run.phase + (f": {run.failure}" if run.failure else "")
        for run in evidence.runs
    )
    if unadmitted := len(evidence.jobs) - len(evidence.runs):
        fates["never admitted"] = unadmitted
    counts = {"ledger requests": len(evidence.visits), "payments": len(evidence.payments)}
    return dict(sorted(fates.items())) | counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="at least this many")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--pgbouncer", action="store_true", help="put it before Postgres")
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    command.main(
        partial(soak, given.runs, given.seed, given.pgbouncer), 600 + 1.5 * given.runs, given.json
    )
