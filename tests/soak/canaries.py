"""Roll a variant out at 10%: a worse one must stop itself, and an equal one must not."""

import argparse
import asyncio
import random
from functools import partial

from interlock import Agent, deny, tool
from interlock.contracts.rollouts import variant_for
from interlock.testing import ScriptedModel, call
from interlock.worker.rollouts import TESTED_AT
from tests.soak import command
from tests.soak.cluster import Cluster
from tests.support.audit import flaws, sql
from tests.support.world import until

MAX_TRIALS = 20
SHARE = {"b": 10}
# The chance that a run begins with a call that the guard denies.
USUAL, WORSE = 0.1, 0.7
_AT_ONCE = 24


@tool(effect="read", local=True)
async def look(cents: int) -> str:
    return "fine"


@look.guard
async def small(cents: int):
    return deny("Too much.") if cents > 100 else None


def _model(mistakes):
    def script(seed):
        dice = random.Random(seed)
        wrong = [call("look", cents=900)] * (dice.random() < mistakes)
        return [*wrong, *[call("look", cents=1)] * (dice.random() < 0.3), "Done."]

    return ScriptedModel(script)


agents = [
    each
    for kind, mistakes in (("worse", WORSE), ("equal", USUAL))
    for name in (f"{kind}-{n}" for n in range(MAX_TRIALS))
    for each in (
        Agent(name, model=_model(USUAL), tools=[look], local=True),
        Agent(name, model=_model(mistakes), variant="b"),
    )
]


async def trial(cluster, agent, seed, tests):
    """Give it traffic up to each test in turn. Return the variant's runs when it was stopped."""
    client, places, started = cluster.client, asyncio.Semaphore(_AT_ONCE), []

    async def run(id):
        async with places:
            await cluster.temporal.get_workflow_handle(
                await client.start(agent, id, id=id)
            ).result()

    def tested():
        query = "SELECT FROM rollouts WHERE agent = %s AND (tested ->> 'b')::int >= %s"
        return sql(cluster.database_url, query, agent, runs)

    await client.rollout(agent, SHARE, by="the trial")
    for runs in TESTED_AT[:tests]:
        first = len(started)
        while sum(bool(variant_for(agent, id, SHARE)) for id in started) < runs:
            started.append(f"{agent}-{seed}-{len(started)}")
        await asyncio.gather(*map(run, started[first:]))
        await until(tested, 120)
        if not (await client.rollouts(agent))[0].shares["b"]:
            return runs
    return None


async def canaries(trials, seed, tests, folder):
    async with Cluster.start(folder, app="tests.soak.canaries") as cluster:
        stopped = {}
        for kind in ("worse", "equal"):
            # Two at a time, so that the workers are busy while one waits for its test.
            for n in range(0, trials, 2):
                names = [f"{kind}-{each}" for each in range(n, min(n + 2, trials))]
                found = await asyncio.gather(*(trial(cluster, x, seed, tests) for x in names))
                stopped |= dict(zip(names, found, strict=True))
        [[runs]] = sql(cluster.database_url, "SELECT count(*) FROM workflow_runs")
        violations = [*cluster.errors(), *flaws(cluster.database_url)]
    worse = [at for name, at in stopped.items() if name.startswith("worse")]
    wrong = [name for name, at in stopped.items() if bool(at) != name.startswith("worse")]
    return {
        "seed": seed,
        "runs": runs,
        "worse variants stopped": {f"after {n} runs": worse.count(n) for n in TESTED_AT[:tests]},
        "equal variants stopped": sum(bool(stopped[f"equal-{n}"]) for n in range(trials)),
        "violations": violations + [f"{name}: stopped at {stopped[name]}" for name in wrong],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.soak.canaries", description=__doc__)
    parser.add_argument("--trials", type=int, default=MAX_TRIALS, choices=range(1, MAX_TRIALS + 1))
    parser.add_argument("--tests", type=int, default=2, help="how many of a rollout's to wait for")
    parser.add_argument("--seed", type=int, default=20)
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    command.main(partial(canaries, given.trials, given.seed, given.tests), 7200, given.json)
