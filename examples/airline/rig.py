"""One replay: start the servers and workers, play the customers' side, and count."""

import asyncio
import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import outside
from agent import build_agent
from backend import Backend
from endpoint import Endpoint
from faults import Faults
from recording import CONVERSATIONS, COPY, Conversation
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from rules import GROUNDED, enforce
from workers import Workers

from interlock import Client, RunFailed, RunParked
from interlock.client import Change
from interlock.embedded import Stack

WORKERS = 2
REPEAT = "(repeat)"  # the rule that Interlock names when it asks about a write that is made again


@dataclass(frozen=True)
class Rig:
    stack: Stack
    endpoint: Endpoint
    backend: Backend
    workers: Workers
    faults: Faults
    environ: dict[str, str]  # what a command needs to work on this replay
    gateway: bool
    guarded: bool


@contextmanager
def start(
    conversations: list[Conversation],
    faults: Faults,
    save: Path | None,
    *,
    gateway: bool,
    guarded: bool,
) -> Iterator[Rig]:
    _forget_other_servers()
    with ExitStack() as exits:
        folder = save or Path(exits.enter_context(tempfile.TemporaryDirectory(prefix="airline-")))
        stack = exits.enter_context(Stack(folder / ".interlock"))
        os.environ.update(stack.environ)
        workers = Workers(folder / "workers.log")
        backend = exits.enter_context(Backend(conversations, faults, workers.kill))
        endpoint = exits.enter_context(Endpoint(conversations, faults, backend.advance, guarded))
        (copy := folder / COPY).write_bytes(CONVERSATIONS.dump_json(conversations))
        exits.callback(workers.close)
        environ = {
            "AIRLINE_CONVERSATIONS": str(copy),
            "AIRLINE_MODEL_URL": endpoint.url,
            "AIRLINE_BACKEND_URL": backend.url,
            "AIRLINE_GATEWAY": "yes" if gateway else "",
            "AIRLINE_GUARDED": "yes" if guarded else "",
        }
        workers.start(WORKERS, environ)
        yield Rig(
            stack, endpoint, backend, workers, faults, stack.environ | environ, gateway, guarded
        )


async def play(rig: Rig, conversations: Sequence[Conversation], concurrency: int) -> dict[str, Any]:
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    progress = Progress(*columns, console=Console(stderr=True))
    bar = progress.add_task("Conversations", total=len(conversations))
    seats = asyncio.Semaphore(concurrency)
    decided = Counter[str]()

    async def take_turn(client: Client, conversation: Conversation) -> tuple[str, str]:
        decide = partial(_decide, client, decided)
        async with seats:
            if not conversation.replies:
                outcome = "empty", ""
            elif rig.gateway:
                outcome = await outside.converse(
                    client, conversation, rig.backend, decide, rig.guarded
                )
            else:
                outcome = await _converse(client, conversation, decide)
        progress.advance(bar)
        return outcome

    began = time.monotonic()
    async with await Client.connect() as client:
        while rig.gateway and not await client.has_worker():  # which makes the sessions' tables
            rig.workers.check()
            await asyncio.sleep(0.2)
        tasks = [asyncio.create_task(take_turn(client, each)) for each in conversations]
        try:
            with progress:
                while not all(task.done() for task in tasks):
                    done, _ = await asyncio.wait(tasks, timeout=0.5)
                    for task in done:
                        task.result()
                    rig.workers.check()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    outcomes = {each.id: task.result() for each, task in zip(conversations, tasks, strict=True)}
    counts = Counter(outcome for outcome, _ in outcomes.values())
    refusals = rig.endpoint.refusals + rig.backend.refusals
    return {
        "conversations": len(conversations),
        **{outcome: counts[outcome] for outcome in ("completed", "parked", "failed", "empty")},
        "writes": rig.backend.writes,
        "duplicate_writes": rig.backend.duplicate_writes,
        "approved_repeats": decided["approved"],
        "denied_approvals": decided["denied"],
        "refused_requests": len(refusals),
        "faults": dict(rig.faults.injected),
        "unfinished": {id: f"{outcome}: {why}" for id, (outcome, why) in outcomes.items() if why},
        "refusals": refusals,
        "applied": rig.backend.log,
        "seconds": round(time.monotonic() - began, 1),
    }


async def backtest(conversations: Sequence[Conversation]) -> list[Change]:
    """The verdicts in this replay's journal that the rules would change."""
    agent = enforce(build_agent(conversations, grounded=GROUNDED))
    async with await Client.connect() as client:
        return (await client.backtest([agent], limit=len(conversations))).changes


async def _decide(client: Client, decided: Counter[str], run_id: str) -> None:
    """Approve a write that is made again, as it ran in the recording. Deny what a rule asks."""
    for approval in await client.approvals.list(run_id=run_id):
        if {reason["rule"] for reason in approval.reasons} == {REPEAT}:
            await client.approvals.approve(approval.id, by="replay")
            decided["approved"] += 1
        else:
            await client.approvals.deny(approval.id, by="replay", why="The policy is not met.")
            decided["denied"] += 1


async def _converse(
    client: Client, conversation: Conversation, decide: outside.Decide
) -> tuple[str, str]:
    """Return how the conversation ended, and why if it did not finish."""
    id, (first, *rest) = conversation.id, conversation.prompts

    async def answer() -> None:
        while (await client.wait(id)).phase == "awaiting_approval":
            await decide(id)
        await client.result(id)

    try:
        await client.start("airline", first, id=id)
        await answer()
        for text in rest:
            await client.send(id, text)
            await answer()
        await client.close(id)
        await client.result(id)
    except RunParked as parked:
        return "parked", parked.reason
    except RunFailed as failed:
        return "failed", str(failed)
    return "completed", ""


def _forget_other_servers() -> None:
    """Nothing of a replay may reach the caller's own Temporal, journal, webhook or proxy."""
    for name in list(os.environ):
        # That one only says where the servers' programs are kept.
        if name.startswith(("TEMPORAL_", "INTERLOCK_")) and name != "INTERLOCK_CACHE_DIR":
            del os.environ[name]
    os.environ["TEMPORAL_CONFIG_FILE"] = os.devnull
    for name in ("no_proxy", "NO_PROXY"):
        os.environ[name] = f"{os.environ.get(name, '')},127.0.0.1".lstrip(",")
