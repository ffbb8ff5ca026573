"""Run agents under every kind of fault, and judge them by a ledger that keeps its own count."""

import argparse
import asyncio
import random
import time
from collections import Counter
from functools import partial

from tests.soak import cases, command, records
from tests.soak.callers import Callers
from tests.soak.chaos import KINDS, Chaos
from tests.soak.cluster import Cluster
from tests.soak.evidence import gather, mismatches, witnessed
from tests.soak.judge import CHECKS, PENDING, judge, left_after_the_operator, untrue_dead_letters
from tests.soak.operating import operate
from tests.soak.owners import Owners
from tests.soak.target import Target
from tests.soak.users import Users
from tests.soak.webhooks import Webhooks
from tests.soak.workload import LEDGER_FAULTS

_QUIET_WITHIN = 120
_OPERATOR_ROUNDS = 3
_DROPPED_COMMITS = 0.02


async def soak(runs, seed, pooled, folder):
    rng = random.Random(seed)

    def drop(sent):
        audited = b'"event_type"' in sent
        return audited and not target.calm and rng.random() < _DROPPED_COMMITS

    with Target(seed) as target:
        starting = Cluster.start(folder, drop, pooled, replicated=True, LEDGER_URL=target.url)
        async with starting as cluster, asyncio.TaskGroup() as background:
            webhooks = Webhooks(cluster, target, seed)
            owners = Owners(cluster, webhooks)
            users = Users(cluster.client, target, owners, seed)
            callers = Callers(cluster.client, target, users, seed)
            chaos = Chaos(cluster, target, users, seed)
            witness = partial(witnessed, target, users, callers, owners, webhooks, chaos)
            look = partial(_when_quiet, (owners, callers), partial(gather, cluster, chaos, witness))
            serving = background.create_task(webhooks.serve())
            try:
                await _storm(runs, users, callers, chaos)
                target.calm = True
                report, last = await _verdict(runs, cluster, target, look, folder)
            finally:  # also if the soak itself breaks, or runs out of time
                records.save_evidence(folder / "witnessed", witness())
            serving.cancel()
            if report["violations"]:
                await records.save_journal(folder, cluster, last, report["violations"])
    return {"seed": seed} | report


async def _storm(runs, users, callers, chaos):
    def enough():
        # More runs than were asked for, if need be: every fault must meet some in flight.
        return len(users.jobs) >= runs and storm.done()

    async with asyncio.TaskGroup() as group:
        supervisor = group.create_task(chaos.supervise())
        storm = group.create_task(chaos.rage(runs))
        calling = group.create_task(callers.work(enough))
        await users.work(enough)
        await calling
        supervisor.cancel()


async def _verdict(runs, cluster, target, look, folder):
    """Judge, let the operator clear up, and judge again. Return the report and its evidence."""
    before = after = await look()
    records.save_evidence(folder / "after-the-faults", before)
    found = {"after the faults": judge(before)}
    report = {
        "runs": len(before.jobs),
        "faults": _faults(before, sum(proxy.dropped for proxy in cluster.proxies)),
        "after the faults": _tally(before),
        "operator": Counter(),
    }
    # The operator trusts the dead letters, and could not act on false ones.
    if not found["after the faults"]["untrue_dead_letters"]:
        # A run that was retried may have waited too long behind a rival that was, too.
        for _ in range(_OPERATOR_ROUNDS):
            report["operator"].update(await operate(cluster.client, target))
            after = await look()
            if not after.letters or any(untrue_dead_letters(after)):
                break
        after.mismatches = await mismatches(cluster.client, after)
        records.save_evidence(folder / "after-the-operator", after)
        found["after the operator"] = judge(after, [*CHECKS, left_after_the_operator])
        report["after the operator"] = _tally(after)

    report["cases"], report["checks"] = cases.count(after), Counter()
    report["violations"] = [f"never injected: {k}" for k, n in report["faults"].items() if not n]
    report["violations"] += cases.never_met(report["cases"], runs)
    for when, verdict in found.items():
        for check, breaches in verdict.items():
            report["checks"][check] += len(breaches)
            report["violations"] += [f"{when}, {check}: {breach}" for breach in breaches]
    return report, after


async def _when_quiet(people, look):
    give_up, previous = time.monotonic() + _QUIET_WITHIN, None
    while True:
        for each in people:
            await each.catch_up()
        evidence = await look()
        still = evidence == previous and all(visit.over for visit in evidence.visits)
        if (still and not any(judge(evidence, PENDING).values())) or time.monotonic() > give_up:
            return evidence
        previous = evidence
        await asyncio.sleep(1)


def _faults(evidence, dropped):
    struck = Counter(fault.kind for fault in evidence.faults)
    met = Counter(visit.fault for visit in evidence.visits if visit.role in ("pay", "undo"))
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
        if run.id in evidence.jobs
    )
    if unadmitted := len(evidence.jobs) - fates.total():
        fates["never admitted"] = unadmitted
    counts = {
        "sub-agents' runs": sum(bool(run.parent) for run in evidence.runs),
        "undo runs": sum(bool(run.undo_of) for run in evidence.runs),
        "gateway sessions": len(evidence.conversations),
        "gateway calls": len(evidence.sessions),
        "gateway payments": sum(paid["run"] in evidence.sessions for paid in evidence.payments),
        "ledger requests": len(evidence.visits),
        "webhooks": len(evidence.webhooks),
        "payments": len(evidence.payments),
        "undos": len(evidence.undos),
    }
    return dict(sorted(fates.items())) | counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="at least this many")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--pgbouncer", action="store_true", help="put it before Postgres")
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    command.main(
        partial(soak, given.runs, given.seed, given.pgbouncer), 780 + 2 * given.runs, given.json
    )
