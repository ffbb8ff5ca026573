"""Which requests fail, and how: drawn from the seed before the replay starts."""

import math
import random
import threading
from collections import Counter, defaultdict
from collections.abc import Sequence

from recording import WRITES, Conversation

# A conversation's id and the number of a reply; for a tool call, also its number in that reply.
Site = tuple[str, int] | tuple[str, int, int]

# The share of model replies, tool calls or successful writes that meets each fault.
SHARES = {
    "model_504": ("replies", 0.03),
    "model_429": ("replies", 0.03),
    "backend_504": ("calls", 0.05),
    "backend_429": ("calls", 0.05),
    "lost_acknowledgements": ("writes", 0.2),
    "worker_kills": ("writes", 0.05),
}


class Faults:
    """Tied to sites and not to requests, so that timing does not change what a seed means."""

    def __init__(self, conversations: Sequence[Conversation] = (), seed: int = 0) -> None:
        sites: dict[str, list[Site]] = defaultdict(list)
        for conversation in conversations:
            for step, reply in enumerate(conversation.replies):
                sites["replies"].append((conversation.id, step))
                for slot, call in enumerate(reply.calls):
                    sites["calls"].append((conversation.id, step, slot))
                    if call.succeeded and call.tool in WRITES:
                        sites["writes"].append((conversation.id, step, slot))
        dice = random.Random(seed)
        self._planned: dict[Site, list[str]] = defaultdict(list)
        for fault, (kind, share) in SHARES.items():
            for site in dice.sample(sites[kind], math.ceil(share * len(sites[kind]))):
                self._planned[site].append(fault)
        self._lock = threading.Lock()
        self.injected = Counter(dict.fromkeys(SHARES, 0))

    def take(self, site: Site) -> str | None:
        """The fault for this request, if one is left. Each strikes once."""
        with self._lock:
            return self._planned[site].pop(0) if self._planned[site] else None

    def count(self, fault: str) -> None:
        with self._lock:
            self.injected[fault] += 1
