"""A worker's copy of transcripts. They only grow, so each step reads just what is new."""

import json
from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlalchemy import and_, bindparam, func, select

from interlock.core.transcript import Entry, Fact, Role
from interlock.journal.run import Call, Run
from interlock.journal.tables import calls, runs, transcript

_MAX_CHARS = 64_000_000
_OVERHEAD = 300  # of an entry in memory, roughly

_TAIL = (
    select(
        transcript.c.role,
        transcript.c.slot,
        transcript.c.body,
        calls.c.tool,
        calls.c.arguments,
        calls.c.result,
        func.coalesce(calls.c.repeat_of, calls.c.key),
        calls.c.result_at,
        calls.c.digest,
        transcript.c.seq,
    )
    .outerjoin_from(
        transcript,
        calls,
        and_(
            *(calls.c[n] == transcript.c[n] for n in ("run_id", "step", "slot")), calls.c.verified
        ),
    )
    .where(transcript.c.run_id == bindparam("run"), transcript.c.seq > bindparam("known"))
    .order_by(transcript.c.seq)
)


@dataclass(frozen=True)
class Memory:
    input: Any
    transcript: tuple[Entry, ...] = ()
    facts: tuple[Fact, ...] = ()
    chars: int = 0

    @cached_property
    def said(self) -> list[Any]:
        """The validated input, and then the user's messages."""
        return [json.loads(entry.body) for entry in self.transcript if entry.role == Role.USER]

    @property
    def evidence(self) -> tuple[list[Any], tuple[Fact, ...]]:
        return [self.input, *self.said], self.facts

    def is_news(self, call: Call) -> bool:
        """False if the same call had the same result the last time, since the user last spoke."""
        for fact in reversed(self.facts):
            if (fact.tool, fact.digest) == (call.tool, call.digest):
                since = self.transcript[fact.seq :]
                return fact.result != call.result or any(e.role == Role.USER for e in since)
        return True

    def until(self, entries: int) -> "Memory":
        """As it was when the transcript had so many entries."""
        facts = tuple(fact for fact in self.facts if fact.seq <= entries)
        return Memory(self.input, self.transcript[:entries], facts)


class Memories:
    def __init__(self) -> None:
        self._runs: OrderedDict[str, Memory] = OrderedDict()
        self._chars = 0

    def of(self, run: Run) -> Memory:
        """What the run had said and learnt when it was locked."""
        memory = self._runs.get(run.id)
        if memory is None or len(memory.transcript) > run.row.entries:
            memory = Memory(run.db.scalar(select(runs.c.input).where(runs.c.id == run.id)))
        if len(memory.transcript) < run.row.entries:
            rows = run.db.execute(_TAIL, {"run": run.id, "known": len(memory.transcript)}).all()
            memory = Memory(
                memory.input,
                (*memory.transcript, *(Entry(Role(row.role), row.slot, row.body) for row in rows)),
                (*memory.facts, *(Fact._make(row[3:]) for row in rows if row.tool)),
                memory.chars + sum(len(r.body) + len(r.result or "") + _OVERHEAD for r in rows),
            )
        self.forget(run.id)
        self._runs[run.id] = memory
        self._chars += memory.chars
        while self._chars > _MAX_CHARS and len(self._runs) > 1:
            self.forget(next(iter(self._runs)))
        return memory

    def forget(self, run_id: str) -> None:
        if memory := self._runs.pop(run_id, None):
            self._chars -= memory.chars
