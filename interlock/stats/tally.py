"""What each event adds to the statistics. A run can be counted in any number of instalments."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from interlock.contracts.events import Move
from interlock.contracts.machine import ENDED, Phase, Trigger
from interlock.contracts.payloads import safe_name
from interlock.stats.drift import Sample

UNKNOWN_TOOL = "(unknown)"  # a model can invent any number of names

_ARRIVALS = {
    Phase.COMPLETED: "completed",
    Phase.FAILED: "failed",
    Phase.CANCELLED: "failed",
    Phase.DEAD_LETTERED: "parked",
}

# A tool, or None for the agent; what is counted; and an amount or one observation.
Count = tuple[str | None, str, float]


def news(move: Move) -> int:
    """New results and answers. The tokens of a step that brings any are productive."""
    return move.get("changed", 0) + (move["trigger"] in (Trigger.REPLIED, Trigger.FINISHED))


class Event(Protocol):
    """An event's columns, and the few fields of its payloads that are counted."""

    event_type: str
    tool_name: str | None
    execution_duration_ms: int | None
    verified: bool
    created_at: datetime
    move: Move  # a transition's input
    to: str | None
    tokens: int | None
    cost: float | None
    verdict: str | None
    slot: str | None
    error: str | None
    waited: str | None  # it ends an attempt that was pending
    action: str | None  # an operator's
    edited: str | None  # an approver changed the call


@dataclass
class Tally:
    """What has to be remembered of a run between instalments."""

    undecided: int = 0  # tokens of a step that has changed nothing so far
    judged: list[str] = field(default_factory=list)  # a call is judged again after each wait
    sample: Sample = field(default_factory=Sample)
    # When it first ended or parked. What follows depends on operators, so the sample stops there.
    sampled_at: datetime | None = None

    def count(self, event: Event) -> Iterator[Count]:
        sample = Sample() if self.sampled_at else self.sample
        tool, ms = event.tool_name, event.execution_duration_ms or 0
        if event.tokens is not None:
            yield None, "tokens", event.tokens
            yield (None, "unpriced", 1) if event.cost is None else (None, "cost", event.cost)
        match event.event_type:
            case "transition":
                yield from self._transition(event, ms)
            case "model_reply":
                yield None, "steps", 1
                yield None, "model_ms", ms
                yield self._decide("idle_tokens")
                self.undecided, self.judged = event.tokens or 0, []
                sample.steps += 1
                sample.tokens += self.undecided
            case "late_outcome" if event.tokens:  # a reply that was paid for and never used
                yield None, "idle_tokens", event.tokens
            case "verdict" if event.verdict not in ("ask", "hold"):
                yield from self._verdict(event, sample)
            case "operator" | "approval" if event.edited or event.action == "edit":
                self.judged = []  # it is a new call
            case "tool_result" | "tool_error":
                if not event.waited:
                    yield tool, "latency_ms", ms
                yield tool, "errors", event.event_type == "tool_error"
            case "verification":
                sample.checks += 1
                sample.verified += event.verified
                for each in {None, tool}:
                    yield each, "checks", 1
                    yield each, "verified", event.verified

    def _transition(self, event: Event, ms: int) -> Iterator[Count]:
        left = event.move["from"]
        if left == Phase.PENDING:
            yield None, "started", 1
        elif "waited" not in event.move:
            yield None, left, ms / 1000
        if news(event.move):
            yield self._decide("productive_tokens")
        if event.to in ENDED:
            yield self._decide("idle_tokens")
        if event.to in _ARRIVALS:
            yield None, _ARRIVALS[Phase(event.to)], 1
            self.sampled_at = self.sampled_at or event.created_at

    def _verdict(self, event: Event, sample: Sample) -> Iterator[Count]:
        denied = event.verdict == "deny"
        if (key := f"{event.slot}:{denied}") in self.judged:
            return
        self.judged.append(key)
        tool = UNKNOWN_TOOL if event.error == "unknown_tool" else safe_name(event.tool_name or "")
        sample.tools[tool] = sample.tools.get(tool, 0) + 1
        sample.denials += denied
        for each in (None, tool):
            yield each, "tool_calls", 1
            yield each, "denials", denied

    def _decide(self, kind: str) -> Count:
        tokens, self.undecided = self.undecided, 0
        return None, kind, tokens
