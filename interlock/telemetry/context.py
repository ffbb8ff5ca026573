"""Where a run stands in its trace. Ids are derived, so every worker arrives at the same ones."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from opentelemetry import context, trace
from opentelemetry.context import Context

from interlock.contracts.machine import State
from interlock.core.attempts import Attempt
from interlock.journal.transaction import RunTransaction


def derive(size: int, *parts: object) -> int:
    return int.from_bytes(hashlib.sha256(ascii(parts).encode()).digest()[:size])


@dataclass(frozen=True)
class Trace:
    run_id: str
    id: int
    anchor: int  # the caller's span or, with no caller, the run's first
    sampled: bool

    @classmethod
    def parse(cls, run_id: str, traceparent: str | None) -> "Trace | None":
        if traceparent is None:
            return None
        _, id, anchor, flags = traceparent.split("-")
        return cls(run_id, int(id, 16), int(anchor, 16), flags == "01")

    @classmethod
    def of(cls, run: RunTransaction) -> "Trace | None":
        return cls.parse(run.id, run.row.traceparent)

    @property
    def traceparent(self) -> str:
        return f"00-{self.id:032x}-{self.anchor:016x}-{self.sampled:02x}"

    def span_id(self, *name: object) -> int:
        return derive(8, self.id, self.run_id, *name)

    def invocation(self, state: State) -> int:
        """The span of the run's work since its start, its last message or its last redrive."""
        return self.span_id("invocation", state.generation, state.step - state.turn_steps)

    def phase(self, position: int) -> int:
        return self.span_id("phase", position)

    def attempt(self, attempt: Attempt) -> int:
        return self.span_id("attempt", attempt.key, attempt.number)

    def context(self, span_id: int) -> Context:
        ids = trace.SpanContext(self.id, span_id, False, trace.TraceFlags(self.sampled))
        return trace.set_span_in_context(trace.NonRecordingSpan(ids))

    @contextmanager
    def current(self, span_id: int) -> Iterator[None]:
        """Let other code nest under a span that is made later, from the journal."""
        token = context.attach(self.context(span_id))
        try:
            yield
        finally:
            context.detach(token)


@contextmanager
def during_attempt(run: RunTransaction, attempt: Attempt | None) -> Iterator[None]:
    """For the time that a tool or a model is being called."""
    if attempt is None or (its := Trace.of(run)) is None:
        yield
    else:
        with its.current(its.attempt(attempt)):
            yield
