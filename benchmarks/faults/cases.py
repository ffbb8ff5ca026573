"""Running the cases on one contender, and putting what was counted into words."""

import asyncio
from collections.abc import AsyncIterator, Collection
from typing import Any

from benchmarks import stores
from benchmarks.contenders.tools import API_KEY
from benchmarks.faults import gateway_calls
from benchmarks.faults.target import Scene, Target
from benchmarks.rig import Broken, Rig, Worker, new_id
from benchmarks.script import DONE, Script

CASES = {
    "none": "No fault",
    "lost-ack": "The ledger commits, and its answer is lost",
    "kill": "The worker is killed after the commit",
    "again": "The model asks for the same charge again",
    "reworded": "It asks again with another note",
    "order-key": "The same, with the order as the peers' key",
    "tool-504": "The ledger always answers 504",
    "model-504": "The model always answers 504",
    "rejection": "The tool returns a rejection as text, and the model insists",
    "huge": "A result of 3 MB",
    "surrogate": "A lone surrogate in a result",
    "secret": "An API key in the URL of an exception",
    "stored": "MB stored after 20 / 200 steps of 5 KB",
}
_PATIENCE = 900

Counts = dict[str, Any]


async def measure(
    rig: Rig, target: Target, contender: str, careful: bool, cases: Collection[str]
) -> dict[str, Counts]:
    counts: dict[str, Counts] = {}
    options = {"careful": careful, "target": target.url, "long": False}
    if faults := [case for case in cases if case not in ("order-key", "stored")]:
        async with rig.worker(contender, **options) as worker:
            if "kill" in faults:
                faults.remove("kill")
                counts["kill"] = await _kill(worker, _scene(target, "kill"))
            counts |= await _at_once(rig, worker, [_scene(target, fault) for fault in faults])
    if "order-key" in cases and careful:
        async with rig.worker(contender, key_per_order=True, **options) as worker:
            [counts["order-key"]] = (
                await _at_once(rig, worker, [_scene(target, "reworded")])
            ).values()
    if "stored" in cases:
        async with rig.worker(contender, careful=careful) as worker:
            counts["stored"] = {"runs": [await _stored(rig, worker, steps) for steps in (20, 200)]}
    return counts


def _scene(target: Target, fault: str) -> Scene:
    scene = Scene(f"{fault}-{new_id()}-{new_id()}", fault)
    target.scenes[scene.order] = scene
    return scene


async def _counts(worker: Worker, scene: Scene, outcome: dict[str, str]) -> Counts:
    ending = {None: "completes", "RunParked": "parks"}.get(outcome.get("error"), "fails")
    if ending == "completes" and outcome["output"] != DONE:
        raise Broken(f"{scene.order} ended with {outcome['output']!r}, which the model never said.")
    # Before the ledger's counts are read, because a gateway's call can outlast its caller.
    calls = await gateway_calls.at_rest(worker, scene, _PATIENCE)
    return calls | {
        "ending": "goes on" if scene.lifted else ending,
        "outcome": outcome,
        "charges": scene.charges,
        "ledger_requests": scene.ledger_requests,
        "model_requests": scene.model_requests,
        "shown_chars": sum(map(len, scene.shown)),
    }


async def _kill(worker: Worker, scene: Scene) -> Counts:
    worker.send({scene.order: scene.order})
    try:
        async with asyncio.timeout(_PATIENCE):
            while not scene.committed.is_set():
                await asyncio.sleep(0.05)
        await worker.kill()
    except TimeoutError:
        raise worker.broken("never reached the ledger") from None
    finally:
        scene.killed.set()
    await worker.start()
    [outcome] = (await worker.ask({scene.order: None}, _PATIENCE))["outcomes"]
    return await _counts(worker, scene, outcome)


async def _at_once(rig: Rig, worker: Worker, scenes: list[Scene]) -> dict[str, Counts]:
    answer = await worker.ask({scene.order: scene.order for scene in scenes}, _PATIENCE)
    counts = {}
    for scene, outcome in zip(scenes, answer["outcomes"], strict=True):
        found = counts[scene.fault] = await _counts(worker, scene, outcome)
        if scene.fault == "none" and (found["ending"], found["charges"]) != ("completes", 1):
            raise worker.broken(f"cannot make one charge without a fault: {found}")
        if scene.fault == "lost-ack" and found["ending"] == "fails":
            [outcome] = (await worker.ask({scene.order: None}, _PATIENCE))["outcomes"]
            found["resumed"] = await _counts(worker, scene, outcome)
        if scene.fault == "secret":
            found["found_in"] = await _leaks(rig, worker, scene)
    return counts


async def _leaks(rig: Rig, worker: Worker, scene: Scene) -> list[str]:
    events = [e async for history in _histories(rig, worker, scene.order) for e in history]
    places = {
        "Postgres": await asyncio.to_thread(stores.table_contents, worker.setup.database_url),
        "Temporal": b"".join(event.SerializeToString() for event in events),
        "the model's context": "".join(scene.shown).encode(),
    }
    if not any(stores.holds(stored, scene.order) for stored in places.values()):
        raise worker.broken("stores runs in a form that the search for the key cannot read")
    return [place for place, stored in places.items() if stores.holds(stored, API_KEY)]


async def _histories(rig: Rig, worker: Worker, run_id: str) -> AsyncIterator[stores.History]:
    for id in (run_id, *gateway_calls.phases(worker, run_id)):
        async for history in stores.histories(rig.temporal, id):
            yield history


async def _stored(rig: Rig, worker: Worker, steps: int) -> Counts:
    run_id, url = new_id(), worker.setup.database_url
    before = stores.table_bytes(url)
    answer = await worker.ask({run_id: Script(steps, size=5000, seed=run_id).prompt}, 4 * _PATIENCE)
    [outcome] = answer["outcomes"]
    if outcome.get("output", DONE) != DONE:
        raise worker.broken(f"ended with {outcome}")
    return {
        "outcome": outcome,
        "steps": answer["tally"].get("tool", 0),
        "postgres_bytes": stores.table_bytes(url) - before,
        "temporal_bytes": sum([stores.size(h) async for h in _histories(rig, worker, run_id)]),
    }


def in_words(case: str, counts: Counts) -> str:
    if case == "stored":
        return " / ".join(map(_megabytes, counts["runs"]))
    if case == "secret":
        return f"kept in {' and '.join(counts['found_in'])}" if counts["found_in"] else "not kept"
    if case in ("model-504", "rejection"):
        counted = _number(counts["model_requests"], "model request")
    elif case == "tool-504":
        counted = _number(counts["ledger_requests"], "request")
    else:
        counted = _number(counts["charges"], "charge")
    words = f"{counted}, {counts['ending']}"
    if case == "huge" and counts["ending"] == "completes":
        words += f"; the model gets {counts['shown_chars'] / 1000:,.0f} KB"
    if counts.get("parked_calls"):
        words += "; the call parks"
    if counts.get("told"):
        words += f"; the model is told `{counts['told']}`"
    if "resumed" in counts:
        words += f"; resumed: {in_words(case, counts['resumed'])}"
    return words


def _megabytes(run: Counts) -> str:
    if "error" in run["outcome"]:
        return f"fails after step {run['steps']}"
    return f"{(run['postgres_bytes'] + run['temporal_bytes']) / 1e6:.1f}"


def _number(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
