"""Customers confirm, sign in and interrupt under faults, and some of them are then erased."""

import argparse
import asyncio
import random
from collections import Counter
from functools import partial

from tests.soak import command
from tests.soak.chaos import AIMED, Chaos
from tests.soak.cluster import Cluster
from tests.soak.customers import EMAIL, TOKEN, Customers, breaches
from tests.soak.operating import operate
from tests.soak.target import Target
from tests.support import audit
from tests.support.chats import histories_with, tables_with
from tests.support.collector import Collector
from tests.support.world import until

_LANES = [
    (["kill", "freeze", "kill" + AIMED, "freeze" + AIMED], 100),
    (["crash postgres", "crash temporal"], 150),
    (["reset open", "reset open" + AIMED], 25),
]
_ERASED = 6
_PATIENCE = 120


async def chats(runs, seed, lanes, folder):
    (tokens := folder / "tokens").mkdir()
    with Target(seed) as target, Collector() as collector:
        settings = {"LEDGER_URL": target.url, "TOKENS": str(tokens)}
        settings |= {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url}
        settings |= {"OTEL_EXPORTER_OTLP_LOGS_ENDPOINT": f"{collector.url}/v1/logs"}
        async with Cluster.start(folder, **settings) as cluster:
            customers = Customers(cluster.client, target, tokens, seed)
            chaos = Chaos(cluster, target, customers, seed)
            target.calm = not lanes
            async with asyncio.TaskGroup() as group:
                storm = group.create_task(chaos.rage(runs, lanes))
                await customers.work(lambda: len(customers.jobs) >= runs and storm.done())
            target.calm = True
            decisions = await _clear_up(cluster, target)
            await customers.read_back()
            all_chats, paid = [*customers.jobs.values()], {x["order_id"] for x in target.payments}
            found = [*breaches(all_chats, target.visits, target.payments)]
            found += [f"the audit has a flaw: {x}" for x in audit.flaws(cluster.database_url)]

            leaks = partial(_leaks, cluster, collector)
            await until(lambda: collector.spans and collector.logs)
            found += ["the logs were not searched"] * (not await leaks("Paying with [redacted]"))
            found += [f"a credential is in {place}" for place in await leaks(TOKEN)]
            erased = [chat for chat in all_chats if chat.id in paid][:_ERASED]
            found += await _erase(cluster.client, target, erased, leaks)
            found += cluster.errors()

    struck = Counter(fault.kind for fault in chaos.log)
    faults = {kind: struck[kind] for kinds, _ in lanes for kind in kinds}
    races = Counter(chat.id in paid for chat in all_chats if chat.plan == "race")
    return {
        "seed": seed,
        "chats": len(all_chats),
        "faults": faults | {"at the ledger": sum(bool(x.fault) for x in target.visits)},
        "operator": decisions,
        "payments": len(target.payments),
        "races in which the order was paid": races[True],
        "races in which it was not": races[False],
        "users erased": len(erased),
        "violations": found + [f"never injected: {kind}" for kind, n in faults.items() if not n],
    }


async def _clear_up(cluster, target):
    decisions, unended = Counter(), "SELECT 1 FROM workflow_runs WHERE ended_at IS NULL"
    async with asyncio.timeout(_PATIENCE):
        while await cluster.client.dlq.list() or audit.sql(cluster.database_url, unended):
            decisions.update(await operate(cluster.client, target))
            await asyncio.sleep(1)
    return decisions


async def _leaks(cluster, collector, text):
    places = tables_with(partial(audit.sql, cluster.database_url), text)
    places |= await histories_with(cluster.temporal, "interlock", text)
    places |= {log.name for log in cluster.folder.glob("worker-*.log") if text in log.read_text()}
    return places | {"telemetry" for body in collector.bodies if text.encode() in body}


async def _erase(client, target, chats, leaks):
    """Then another customer asks for each of their refunds again."""
    marks, sent = [f"{EMAIL}-{chat.id}!" for chat in chats], len(target.visits)
    found = [] if chats and await leaks(marks[0]) else ["there was nothing to erase"]
    await asyncio.gather(*(client.erase(principal=chat.id) for chat in chats))
    for mark in marks:
        found += [f"{mark} is still in {place}" for place in await leaks(mark)]
    found += [each.message for each in (await client.audit.verify()).findings]
    for chat in chats:
        again = await client.start("refunder", chat.input, principal={"id": "c", "tenant": "shop"})
        if "already_done" not in str((await client.wait(again)).output):
            found.append(f"{chat.id}: its refund was not refused after the erasure")
    return found + ["a refund was sent after an erasure"] * (len(target.visits) > sent)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.soak.chats", description=__doc__)
    parser.add_argument("--runs", type=int, default=300, help="at least this many")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--calm", action="store_true", help="inject no faults")
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    trial = partial(chats, given.runs, given.seed, [] if given.calm else _LANES)
    command.main(trial, 400 + 2 * given.runs, given.json)
