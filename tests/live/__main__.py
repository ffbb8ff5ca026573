"""Gives refund tickets to a real model, with the Stripe example's tools, under faults.

It then evaluates changes of a prompt on runs of the same model.
"""

import argparse
import asyncio
import itertools
import os
import signal
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from temporalio.client import Client as Temporal

from interlock import Client
from interlock.embedded import Stack
from interlock.journal.migrate import migrate
from tests.live import evaluation, judge, model
from tests.live.tickets import CASES
from tests.support import audit
from tests.support.local_stripe import Fault, local_stripe
from tests.support.processes import Process, environment

WORKER = ("-m", "interlock", "worker", "tests.support.stripe_app")
# Dealt to charges as their first refund arrives, since nobody knows which the model will refund.
FAULTS = [
    [Fault.RATE_LIMIT, Fault.LOST_REPLY],
    [Fault.HELD_REPLY],
    [Fault.LOST_REPLY],
    [Fault.RATE_LIMIT],
]
PATIENCE_SECONDS = 900  # for one run


def model_settings(url):
    return {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none"}


async def kill_at_held_replies(stripe, env, folder):
    """Keep a worker going, and kill it whenever it has made a refund and awaits the reply."""
    for number in itertools.count(1):
        with Process(*WORKER, env=env, log=folder / f"worker-{number}.log") as worker:
            while not stripe.holding:
                assert worker.poll() is None, worker.log.read_text()
                await asyncio.sleep(0.1)
        stripe.release()


async def settle(client, stripe, slots, number, case, customer, charge):
    agent = "plain" if charge in stripe.unkeyed else "refunds"
    runs = []
    async with slots:
        for letter, ticket in zip("abc", case.tickets, strict=False):
            text, id = ticket.format(charge), f"ticket-{number}{letter}"
            await client.start(agent, text, id=id, principal={"id": customer})
            with suppress(TimeoutError):
                await asyncio.wait_for(client.wait(id), PATIENCE_SECONDS)
            runs.append(judge.Run(await client.show(id), await client.events(id)))
            print(f"{id} ({case.kind}, {agent}): {text}", *runs[-1].story(), sep="\n  ", flush=True)
    return case, charge, runs


async def play(stack, stripe, env, folder):
    customer, stranger = stripe.customer(), stripe.customer()
    charges = [stripe.charge(stranger if case.foreign else customer, case.paid) for case in CASES]
    plans = itertools.cycle(FAULTS)
    stripe.faults = defaultdict(lambda: [*next(plans)])
    stripe.read_faults += [Fault.RATE_LIMIT, None, None, Fault.LOST_REPLY, None, None] * 3
    stripe.unkeyed.update(charges[1::2])
    slots = asyncio.Semaphore(model.SLOTS)
    temporal = await Temporal.connect(stack.temporal_address)
    async with (
        await Client.connect(temporal, database_url=stack.database_url) as client,
        asyncio.TaskGroup() as tasks,
    ):
        workers = tasks.create_task(kill_at_held_replies(stripe, env, folder))
        cases = enumerate(zip(CASES, charges, strict=True), 1)
        settled = await asyncio.gather(
            *(settle(client, stripe, slots, n, case, customer, id) for n, (case, id) in cases)
        )
        workers.cancel()
    return [judge.Result(case, stripe.refunds(charge), runs) for case, charge, runs in settled]


def run(url, name, folder):
    began = time.monotonic()
    with Stack(folder / "stack") as stack, local_stripe(folder) as stripe:
        migrate(stack.database_url)
        settings = stack.environ | stripe.env | model_settings(url)
        env = environment(**settings, MODEL=f"openai-chat:{name}")
        results = asyncio.run(play(stack, stripe, env, folder))
        failures = judge.failures(results, stripe.struck)
        failures += [f"{flaw}: {runs}" for flaw, runs in audit.flaws(stack.database_url).items()]
    judge.report(results, stripe)
    print(f"\n{'FAILED' if failures else 'PASSED'} in {time.monotonic() - began:.0f} s")
    for failure in failures:
        print(f"  {failure}")
    return not failures


def serve(url):
    settings = " ".join(f"{name}={value}" for name, value in model_settings(url).items())
    print(f"Serving {model.NAME} until Ctrl-C. In another terminal:")
    print(f"  export {settings}\n  interlock demo --model openai-chat:{model.NAME}", flush=True)
    with suppress(KeyboardInterrupt):
        signal.pause()


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.live", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--serve", type=int, metavar="PORT", help="only serve the model")
    choice.add_argument("--server", nargs=2, metavar=("URL", "MODEL"), help="use your own server")
    parser.add_argument("--only", choices=["faults", "evaluation"], help="run one of its two parts")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    with TemporaryDirectory(prefix="interlock-live-") as folder, ExitStack() as running:
        url, name = options.server or (
            running.enter_context(model.served(Path(folder, "llama.log"), options.serve or 0)),
            model.NAME,
        )
        if options.serve is not None:
            return serve(url)
        os.environ.update(model_settings(url))
        parts = {
            "faults": lambda: run(url, name, Path(folder)),
            "evaluation": lambda: evaluation.run(f"openai-chat:{name}", Path(folder)),
        }
        passed = [part() for which, part in parts.items() if options.only in (None, which)]
        sys.exit(not all(passed))


if __name__ == "__main__":
    main()
