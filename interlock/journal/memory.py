"""A worker's copy of transcripts. They only grow, so each step reads just what is new."""

import json
import time
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import and_, bindparam, func, select

from interlock.core import compaction
from interlock.core.log import Log
from interlock.core.transcript import READ_ON, Entry, Fact, Role
from interlock.journal.calls import Call, answer_body
from interlock.journal.run import Run
from interlock.journal.tables import AnyRow, calls, runs, transcript

_MAX_CHARS = 64_000_000
_KEEP = 120  # seconds since a run was last worked on
_OVERHEAD = 1200  # of an entry in memory, roughly

_ORIGIN = select(*runs.c["input", "parent_id", "entries"]).where(runs.c.id == bindparam("run"))
_TAIL = (
    select(
        transcript.c.role,
        transcript.c.slot,
        transcript.c.body,
        calls.c.provider_id,
        calls.c.tool,
        calls.c.arguments,
        calls.c.result,
        func.coalesce(calls.c.repeat_of, calls.c.key),
        calls.c.result_at,
        calls.c.digest,
        transcript.c.seq,
        calls.c.hearsay,
    )
    .outerjoin_from(
        transcript,
        calls,
        and_(
            *(calls.c[n] == transcript.c[n] for n in ("run_id", "step", "slot")), calls.c.verified
        ),
    )
    .where(transcript.c.run_id == bindparam("run"))
    .where(transcript.c.seq > bindparam("known"), transcript.c.seq <= bindparam("upto"))
    .order_by(transcript.c.seq)
)


@dataclass(frozen=True)
class Memory:
    input: Any
    transcript: Log[Entry] = field(default_factory=Log)
    facts: Log[Fact] = field(default_factory=Log)
    digests: set[str] = field(default_factory=set)  # of the facts, and perhaps of later ones
    messages: tuple[Any, ...] = ()  # the validated input, and then the user's messages
    summary: Entry | None = None  # the latest
    excerpted: bool = False  # some result was too long to be shown whole
    parent: "Memory | None" = None  # of a sub-agent, whose own input is a model's words
    chars: int = 0

    def after(self, more: Sequence[tuple[Entry, Fact | None]]) -> "Memory":
        entries = tuple(entry for entry, _ in more)
        facts = tuple(fact for _, fact in more if fact)
        self.digests.update(fact.digest for fact in facts)
        # An entry is held twice: as text, and as the model layer has parsed it.
        chars = sum(2 * len(entry.body) + _OVERHEAD for entry in entries)
        return replace(
            self,
            transcript=self.transcript.plus(entries),
            facts=self.facts.plus(facts),
            messages=self.messages
            + tuple(json.loads(e.body) for e in entries if e.role == Role.USER),
            summary=next((e for e in reversed(entries) if e.role == Role.SUMMARY), self.summary),
            excerpted=self.excerpted or any(READ_ON in entry.body for entry in entries),
            chars=self.chars + chars + sum(len(fact.result) for fact in facts),
        )

    @property
    def said(self) -> tuple[Any, ...]:
        return self.parent.said if self.parent else self.messages

    @property
    def window(self) -> Sequence[Entry]:
        return compaction.window(self.transcript, self.summary)

    @property
    def evidence(self) -> tuple[list[Any], Sequence[Fact]]:
        if self.parent is None:
            return [self.input, *self.said], self.facts
        said, facts = self.parent.evidence
        return said, [*facts, *self.facts]

    def is_news(self, call: Call) -> bool:
        """False if the same call had the same result the last time, since the user last spoke."""
        for fact in reversed(self.facts) if call.digest in self.digests else ():
            if fact.digest == call.digest and fact.tool == call.tool:
                since = self.transcript[fact.seq :]
                return fact.result != call.result or any(e.role == Role.USER for e in since)
        return True

    def until(self, entries: int) -> "Memory":
        """As it was when the transcript had so many entries."""
        facts = Log([fact for fact in self.facts if fact.seq <= entries])
        transcript = Log(self.transcript[:entries])
        messages = sum(entry.role == Role.USER for entry in transcript)
        return replace(self, transcript=transcript, facts=facts, messages=self.messages[:messages])


class Memories:
    def __init__(self) -> None:
        self._runs: OrderedDict[str, tuple[float, Memory]] = OrderedDict()
        self._chars = 0

    def of(self, run: Run) -> Memory:
        """What the run had said and learnt before this transaction."""
        _, memory = self._runs.get(run.id, (0, None))
        if memory is None or len(memory.transcript) > run.row.entries:
            memory = _recall(run, run.id)
        missing = run.row.entries - len(memory.transcript)
        if missing > len(run.tail):
            memory = _catch_up(run, run.id, memory, run.row.entries)
        elif missing:
            memory = memory.after(run.tail[-missing:])
        self.forget(run.id)
        now = time.monotonic()
        self._runs[run.id] = now, memory
        self._chars += memory.chars
        while len(self._runs) > 1:
            oldest, (used, _) = next(iter(self._runs.items()))
            if self._chars <= _MAX_CHARS and used > now - _KEEP:
                break
            self.forget(oldest)
        return memory

    def forget(self, run_id: str) -> None:
        if kept := self._runs.pop(run_id, None):
            self._chars -= kept[1].chars


def _recall(run: Run, of: str) -> Memory:
    """`of` is the run's id, or an ancestor's."""
    [(input, parent_id, entries)] = run.read(_ORIGIN, run=of)
    parent = None if parent_id is None else _recall(run, parent_id)
    empty = Memory(input, parent=parent, chars=parent.chars if parent else 0)
    return _catch_up(run, of, empty, run.row.entries if of == run.id else entries)


def _catch_up(run: Run, of: str, memory: Memory, upto: int) -> Memory:
    rows = run.read(_TAIL, run=of, known=len(memory.transcript), upto=upto)
    return memory.after([(_entry(row), Fact._make(row[4:]) if row.tool else None) for row in rows])


def _entry(row: AnyRow) -> Entry:
    body = row.body or answer_body(row.tool, row.provider_id, row.result)
    return Entry(Role(row.role), row.slot, body)
