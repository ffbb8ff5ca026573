"""Checking one run's events against their hashes, and against heads that were kept elsewhere."""

from collections.abc import Collection, Mapping
from typing import Any, Literal

from pydantic import BaseModel

from interlock.contracts.chain import link

Kind = Literal["changed", "missing", "added", "rewritten", "removed", "misattributed", "premature"]

# A run that is wrong all through must not fill the memory or the screen.
_MOST_SPANS = 10

_WORDS: dict[Kind, str] = {
    "changed": "edited or moved: the content does not match the hash",
    "missing": "missing",
    "added": "added: the run's own count of events is lower",
    "rewritten": "rewritten, in part or whole: the last hash is not the one that was recorded",
}


class Finding(BaseModel):
    """Something wrong in the audit trail of a run."""

    run_id: str
    kind: Kind
    first: int | None = None  # the `seq` of the first event that it is about
    last: int | None = None  # the `seq` of the last one
    message: str


class Walk:
    """Is given a run's events in order, and keeps none of them.

    `heads` maps an event's number to every hash that was recorded for it. The walk begins after
    event `seq`, whose hash was `previous`: that is the start of the run unless it was pruned.
    """

    def __init__(self, heads: Mapping[int, Collection[str]], seq: int, previous: str) -> None:
        self._heads = heads
        self._spans: list[tuple[Kind, int, int]] = []
        self._seq, self._previous = seq, previous
        self._agreed = 0  # the last event whose hash is the recorded one
        self._diverged = False
        self._compare()

    def step(self, seq: int, hash: str, event: Mapping[str, Any] | None) -> None:
        """`event` is None for a row that cannot even be read as one."""
        if seq > self._seq + 1:  # with no hash before it, this one cannot be checked
            self._note("missing", self._seq + 1, seq - 1)
        elif event is None or link(self._previous, event) != hash:
            self._note("changed", seq, seq)
        self._seq, self._previous = seq, hash
        self._compare()

    def finish(self, run_id: str, counted: int) -> list[Finding]:
        """`counted` is how many events the run's own row says that it has had."""
        if (expected := max([counted, *self._heads])) > self._seq:
            self._note("missing", self._seq + 1, expected)
        elif expected < self._seq:
            self._note("added", expected + 1, self._seq)
        return [
            Finding(
                run_id=run_id,
                kind=kind,
                first=first,
                last=last,
                message=(f"Event {last} is" if first == last else f"Events {first} to {last} are")
                + f" {_WORDS[kind]}.",
            )
            for kind, first, last in self._spans
        ]

    def _compare(self) -> None:
        recorded = self._heads.get(self._seq)
        if not recorded or self._diverged:  # every hash after a rewritten one differs too
            return
        if all(each == self._previous for each in recorded):
            self._agreed = self._seq
        elif not self._spans or self._spans[-1][2] < self._seq:
            self._diverged = True
            self._note("rewritten", self._agreed + 1, self._seq)

    def _note(self, kind: Kind, first: int, last: int) -> None:
        if self._spans and (self._spans[-1][0], self._spans[-1][2] + 1) == (kind, first):
            self._spans[-1] = (kind, self._spans[-1][1], last)
        elif len(self._spans) < _MOST_SPANS:
            self._spans.append((kind, first, last))
