"""A worker's copy of transcripts. They only grow, so each step reads just what is new."""

import json
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import and_, bindparam, func, select

from interlock.core.transcript import Entry, Fact, Role
from interlock.journal.run import Call, Run
from interlock.journal.tables import calls, runs, transcript

_MAX_CHARS = 64_000_000
_OVERHEAD = 1200  # of an entry in memory, roughly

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
    said: tuple[Any, ...] = ()  # the validated input, and then the user's messages
    chars: int = 0

    def after(self, more: Sequence[tuple[Entry, Fact | None]]) -> "Memory":
        entries = tuple(entry for entry, _ in more)
        facts = tuple(fact for _, fact in more if fact)
        said = tuple(json.loads(entry.body) for entry in entries if entry.role == Role.USER)
        # An entry is held twice: as text, and as the model layer has parsed it.
        chars = sum(2 * len(e.body) + _OVERHEAD for e in entries) + sum(
            len(f.result) for f in facts
        )
        return Memory(
            self.input,
            self.transcript + entries,
            self.facts + facts,
            self.said + said,
            self.chars + chars,
        )

    @property
    def evidence(self) -> tuple[list[Any], tuple[Fact, ...]]:
        return [self.input, *self.said], self.facts

    def is_news(self, call: Call) -> bool:
        """False if the same call had the same result the last time, since the user last spoke."""
        for fact in reversed(self.facts):
            if fact.digest == call.digest and fact.tool == call.tool:
                since = self.transcript[fact.seq :]
                return fact.result != call.result or any(e.role == Role.USER for e in since)
        return True

    def until(self, entries: int) -> "Memory":
        """As it was when the transcript had so many entries."""
        facts = tuple(fact for fact in self.facts if fact.seq <= entries)
        transcript = self.transcript[:entries]
        messages = sum(entry.role == Role.USER for entry in transcript)
        return Memory(self.input, transcript, facts, self.said[:messages])


class Memories:
    def __init__(self) -> None:
        self._runs: OrderedDict[str, Memory] = OrderedDict()
        self._chars = 0

    def of(self, run: Run) -> Memory:
        """What the run had said and learnt when it was locked."""
        memory = self._runs.get(run.id)
        if memory is None or len(memory.transcript) > run.row.entries:
            memory = Memory(run.db.scalar(select(runs.c.input).where(runs.c.id == run.id)))
        missing = run.row.entries - len(memory.transcript)
        if missing > len(run.said):
            rows = run.db.execute(_TAIL, {"run": run.id, "known": len(memory.transcript)})
            memory = memory.after(
                [
                    (Entry(Role(r.role), r.slot, r.body), Fact._make(r[3:]) if r.tool else None)
                    for r in rows
                ]
            )
        elif missing:
            memory = memory.after(run.said[-missing:])
        self.forget(run.id)
        self._runs[run.id] = memory
        self._chars += memory.chars
        while self._chars > _MAX_CHARS and len(self._runs) > 1:
            self.forget(next(iter(self._runs)))
        return memory

    def forget(self, run_id: str) -> None:
        if memory := self._runs.pop(run_id, None):
            self._chars -= memory.chars
