"""Setting the demo up, playing it, and leaving nothing behind."""

import asyncio
import os
import signal
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from interlock.client import Client
from interlock.demo.ledger import Ledger
from interlock.demo.scenes import SCENES
from interlock.demo.screen import Screen, counted
from interlock.demo.take import Take
from interlock.demo.tickets import TOTALS
from interlock.demo.verdict import judge, print_count, standing
from interlock.demo.worker import Worker
from interlock.embedded import Stack
from interlock.errors import InterlockError

_STOPS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]
_WORKER_SECONDS = 90
_READING_SECONDS = 1.5


def run_demo(model: str | None, keep: bool, screen: Screen, listen: str | None) -> bool:
    """Return whether it passed. It takes over the process's environment and signals."""
    if model is not None:
        _check_model(model)
    screen.say(("Interlock demo: four orders to refund, each exactly once", "bold"))
    screen.paragraph(
        f"The model is {model}. What it does is up to it, so a scene may not come about."
        if model
        else "The model is scripted, so no API key is needed (--model NAME uses a real one)."
    )
    screen.paragraph("Starting a real Temporal, Postgres, worker and HTTP ledger...", "dim")

    _stop_as_on_ctrl_c()
    with ExitStack() as exits:
        try:
            folder = Path(
                exits.enter_context(tempfile.TemporaryDirectory(prefix="interlock-demo-"))
            )
            stack = exits.enter_context(Stack(folder))
            ledger = exits.enter_context(Ledger(TOTALS))
            ours = {"LEDGER_URL": ledger.url, "INTERLOCK_DEMO_MODEL": model or ""}
            ours["INTERLOCK_WORKER_LISTEN"] = listen or ""
            _isolate(folder, stack.environ | ours)
            worker = exits.enter_context(Worker(folder / "worker.log"))
            passed = asyncio.run(_play(ledger, worker, screen, scripted=model is None))
            if keep:
                with suppress(KeyboardInterrupt):
                    _linger(stack, screen)
            else:
                worker.stop()
            return passed
        finally:
            for number in _STOPS:  # a second Ctrl-C must not cut the cleaning short
                signal.signal(number, signal.SIG_IGN)


async def _play(ledger: Ledger, worker: Worker, screen: Screen, scripted: bool) -> bool:
    async with await Client.connect() as client:
        deadline = time.monotonic() + _WORKER_SECONDS
        while not await client.has_worker():
            worker.check()
            if time.monotonic() > deadline:
                raise InterlockError(f"The worker did not start within {_WORKER_SECONDS} s.")
            await asyncio.sleep(0.1)

        runs, missed = [], []
        for number, scene in enumerate(SCENES, 1):
            screen.heading(f"{number}. {scene.title}")
            screen.paragraph(scene.explanation)
            if sys.stdout.isatty():
                await asyncio.sleep(_READING_SECONDS)
            take = Take(f"ticket-{number}", client, ledger, worker, screen)
            seen = await scene.play(take)
            ledger.fault = None  # if the model never tripped it
            runs.append(take.info)
            if scripted and not seen:
                missed.append(scene.title)
            _print_outcome(screen, take, scene.point, seen)

    screen.heading("The ledger's own count")
    print_count(screen, ledger)
    passed, why = judge(ledger, runs, missed)
    screen.say()
    screen.paragraph(why, "bold green" if passed else "bold red")
    return passed


def _print_outcome(screen: Screen, take: Take, point: str, seen: bool) -> None:
    made = sum(each.refund is not None and not each.replayed for each in take.requests)
    style = "green" if seen else "yellow"
    screen.paragraph(f"{'Seen' if seen else 'Not seen'}: {point}.", style)
    screen.paragraph(
        f"The run {standing(take.info)}. The ledger received "
        f"{counted(len(take.requests), 'request')} and made {counted(made, 'refund')}.",
        style,
    )


def _linger(stack: Stack, screen: Screen) -> None:
    screen.heading("The servers are still up")
    screen.say(f"Temporal UI: {stack.ui_url}")
    screen.say("To read the journal from another terminal:")
    for name, value in stack.environ.items():
        screen.say(f"  export {name}={value}")
    screen.say("  interlock runs show ticket-4")
    screen.say("Ctrl-C stops the servers and deletes their data.")
    while True:
        time.sleep(1)


def _check_model(name: str) -> None:
    # Imported late: the model layer takes a second to load, and a script needs it only in workers.
    from interlock.agents.models.request import resolve
    from interlock.demo.refunds import refund_agent

    resolve(refund_agent(name), name)


def _isolate(folder: Path, ours: dict[str, str]) -> None:
    """Drop settings that are meant for the caller's own servers, here and for the worker."""
    for name in list(os.environ):
        if name.upper().startswith(("TEMPORAL_", "INTERLOCK_", "PG")):
            del os.environ[name]
    # Temporal's client would otherwise read the caller's default profile, with its key and TLS.
    profiles = folder / "temporal.toml"
    profiles.touch()
    os.environ.update(ours, TEMPORAL_CONFIG_FILE=str(profiles))
    # The worker that gets killed does not live for the usual minute.
    os.environ.setdefault("OTEL_METRIC_EXPORT_INTERVAL", "1000")


def _stop_as_on_ctrl_c() -> None:
    # Python's own handler, because asyncio.run then turns the signal into a clean cancellation.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in _STOPS[1:]:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda *_: signal.raise_signal(signal.SIGINT))
