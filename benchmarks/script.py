"""The scripted model. A run's prompt is its script, so every contender follows the same one."""

import asyncio
import base64
import json
import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

DONE = "Every result arrived."
USAGE = {"input_tokens": 100, "output_tokens": 10}

# What this process's model and tools have done. The harness checks it against what it asked for.
tally: Counter[str] = Counter()
spans: list[dict[str, tuple[float, float]]] = []  # of model requests by clock, if they are timed
gaps: list[float] = []  # seconds from a slow model's reply to its next request in that run
_replied: dict[str, float] = {}


@dataclass(frozen=True)
class Call:
    id: str
    tool: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Script:
    """Call `tool` once a step, then check the results and answer."""

    steps: int
    tool: str = "charge"
    size: int = 1024  # of a result
    delay: float = 0  # seconds that the model takes
    seed: str = ""

    @classmethod
    def parse(cls, prompt: Any) -> Self:
        return cls(**json.loads(prompt))

    @property
    def prompt(self) -> str:
        return json.dumps(asdict(self))

    def order(self, step: int) -> str:
        return f"{self.seed}/{step}/{self.size}"

    async def reply(self, step: int, results: Callable[[], Sequence[Any]]) -> Call | str:
        """Only the last reply reads the transcript, so the model's own cost does not grow."""
        tally["model"] += 1
        if self.delay:
            if step:
                gaps.append(time.perf_counter() - _replied[self.seed])
            await asyncio.sleep(self.delay)
            _replied[self.seed] = time.perf_counter()
        if step < self.steps:
            note = {"note": self.seed} if self.tool == "charge" else {}  # which can be grounded
            return Call(f"call_{step}", self.tool, {"order": self.order(step)} | note)
        expected = [result(self.order(each)) for each in range(self.steps)]
        return DONE if list(results()) == expected else "The transcript is wrong."


def result(order: str) -> str:
    """Text of the size that the order ends in. It is random, so that no store can compress it."""
    size = int(order.rpartition("/")[2])
    return base64.b64encode(random.Random(order).randbytes(size)).decode()[:size]
