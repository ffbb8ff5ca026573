"""The five scenes. Each sets a fault, starts a run, and says whether its point was seen.

A real model may do anything, so a scene's text says only what is set up and what is promised.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from interlock.contracts.machine import Reason
from interlock.demo import tickets
from interlock.demo.ledger import Fault
from interlock.demo.take import Take


@dataclass(frozen=True)
class Scene:
    title: str
    explanation: str
    play: Callable[[Take], Awaitable[bool]]
    point: str  # completes "Seen:" and "Not seen:"


async def _denied(take: Take) -> bool:
    await take.start(tickets.GREEDY)
    await take.follow()
    verdicts = _verdicts(take)
    return "deny" in verdicts and "allow" in verdicts[verdicts.index("deny") :]


async def _lost(take: Take) -> bool:
    take.ledger.fault = Fault.HANG_UP
    await take.start(tickets.TORN)
    await take.follow()
    return _replayed(take)


async def _killed(take: Take) -> bool:
    take.ledger.fault = Fault.STALL
    await take.start(tickets.MISSING)
    if not await take.follow(until=lambda: take.requests):
        return False
    take.worker.kill()
    take.note(f"kill -9 {take.worker.pid}: the worker is dead, and the journal has no result")
    take.worker.start()
    take.note(f"starts worker {take.worker.pid}; Temporal waits for the old one's heartbeat")
    await take.follow()
    return _replayed(take)


async def _parked(take: Take) -> bool:
    take.ledger.fault = Fault.OUTAGE
    await take.start(tickets.BROKEN)
    await take.follow()
    if take.info.reason is not Reason.RETRIES_EXHAUSTED:
        return False
    take.ledger.fault = None
    take.note(f"ends the outage, and does what `interlock dlq retry {take.run_id}` does")
    await take.client.dlq.retry(take.run_id, by="demo", why="the ledger is back")
    await take.follow()
    return len({each.key for each in take.requests}) == 1 and take.requests[-1].refund is not None


async def _again(take: Take) -> bool:
    await take.start(tickets.DUPLICATE)
    await take.follow()
    verdicts = [event.output_payload for event in take.events if event.event_type == "verdict"]
    held = any(v["verdict"] == "repeat" or v.get("error") == "already_done" for v in verdicts)
    return held and not take.requests


def _verdicts(take: Take) -> list[str]:
    return [
        event.output_payload["verdict"]
        for event in take.events
        if event.event_type == "verdict" and event.tool_name == "refund"
    ]


def _replayed(take: Take) -> bool:
    return any(request.replayed for request in take.requests)


SCENES = (
    Scene(
        "A call is denied and repaired",
        "The customer wants more than they paid. A guard checks every call before it can run.",
        _denied,
        "a refund denied, and then a corrected one allowed",
    ),
    Scene(
        "An acknowledgement is lost",
        "The ledger is set to pay and then hang up, so the caller cannot tell whether it paid.",
        _lost,
        "a retry under the same key",
    ),
    Scene(
        "The worker is killed",
        "As soon as the ledger commits a refund, and before it replies, the worker gets kill -9.",
        _killed,
        "a new worker taking over under the same key",
    ),
    Scene(
        "A run is parked and redriven",
        "The ledger is down for refunds. A run that uses up its attempts waits for an operator.",
        _parked,
        "a parked run resuming at its failed step, under the same key",
    ),
    Scene(
        "The same refund is asked for again",
        'A new run has new keys, which the ledger would pay. But the tool is once_per="order_id".',
        _again,
        "a second refund of one order stopped before the ledger",
    ),
)
