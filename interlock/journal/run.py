"""One run inside one transaction.

Its changes are gathered, and saved at the end if its row is still as it was. So most transactions
are one statement and hold no lock between round trips. Work that needs other SQL uses `Run.db`,
which takes the row's lock.
"""

import json
import uuid
from collections import defaultdict
from contextlib import suppress
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError
from sqlalchemy import Connection, Select, bindparam, select
from sqlalchemy.dialects.postgresql import insert

from interlock.core import chain
from interlock.core.attempts import Attempt
from interlock.core.errors import TooNew
from interlock.core.machine import WORKING, State
from interlock.core.payloads import Principal
from interlock.core.sensitive import Mask
from interlock.core.text import clean, dumps
from interlock.core.transcript import Entry, Fact, Proposal, Role
from interlock.journal import store
from interlock.journal.calls import Call, answer_body
from interlock.journal.events import EventType
from interlock.journal.tables import AnyRow, calls, events, runs

R = TypeVar("R", Call, Attempt)

# The fields of an event that may quote a sensitive value.
_PROSE = ("message", "fields", "shadow", "why")
# The fields of a call that are sent only when they change.
_LARGE = ("raw", "arguments", "result")
_SETTABLE = {*store.SAVED, "output"}

_CALLS = (
    select(*(calls.c[field.name] for field in fields(Call)))
    .where(calls.c.run_id == bindparam("run"), calls.c.step == bindparam("at"))
    .order_by(calls.c.slot)
)


class Image(NamedTuple):
    """A run as a transaction left it. Whoever changes any of this also changes the row."""

    row: Any
    state: State
    calls: dict[int, list[Call]]
    attempts: dict[str, list[Attempt]]
    tail: list[tuple[Entry, Fact | None]]  # what that transaction added to the transcript


class Run:
    def __init__(self, db: Connection | None, row: Any, state: State | None = None) -> None:
        self._db = db
        self.locked = False
        self._estimated = False
        self.row = row  # as it was before this transaction
        self.id: str = row.id
        self.now: datetime = row.now  # the database's clock, which all workers share
        try:
            self.state = state or State.read(row.context_snapshot)
            self.principal = Principal.read(row.principal)
        except ValidationError:
            raise TooNew(row.id) from None
        self.mask = Mask(row.mask)
        self.attempts: dict[str, list[Attempt]] = {}  # by key, as far as they are known
        self.tail: list[tuple[Entry, Fact | None]] = []
        self.events: list[dict[str, Any]] = []  # recorded in this transaction
        self.news: list[dict[str, Any]] = []  # once saved: those, after any that clients wrote
        self._changes: dict[str, Any] = {}
        self._staged: dict[str, dict[Any, dict[str, Any]]] = defaultdict(dict)
        self._entries: list[tuple[Entry, int, Call | None]] = []
        self._calls: dict[int, list[Call]] = {}
        self._stored: dict[tuple[int, int], dict[str, Any]] = {}

    @classmethod
    def of_image(cls, db: Connection | None, image: Image) -> "Run":
        run = cls(db, image.row, image.state)
        run.tail, run._estimated = image.tail, True
        run.attempts = {key: [*map(_copy, tried)] for key, tried in image.attempts.items()}
        for step, known in image.calls.items():
            run._hold(step, [*map(_copy, known)])
        return run

    @classmethod
    def lock(cls, db: Connection, run_id: str) -> "Run":
        """In a transaction that has begun."""
        run = cls(db, store.load(db, run_id, lock=True))
        run.locked = True
        return run

    @classmethod
    def create(cls, db: Connection, run_id: str, **columns: Any) -> "Run":
        """Lock the run, first adding it if it is new."""
        db.execute(insert(runs).on_conflict_do_nothing(), {"id": run_id, **columns})
        return cls.lock(db, run_id)

    @property
    def db(self) -> Connection:
        """The connection, with the run locked and whatever was staged written."""
        if not self.locked:
            store.begin(self._connection)
        if self._staged or not self.locked:
            self._write({})
            self.locked = True
        return self._connection

    @property
    def _connection(self) -> Connection:
        if self._db is None:
            raise store.Stale
        return self._db

    def need_the_true_time(self) -> None:
        """An image's `now` may lag, which would cut short a wait that is counted from it."""
        if self._estimated:
            raise store.Stale

    def read(self, query: Select[Any], **parameters: Any) -> list[AnyRow]:
        """With no lock. It is for rows that change only with the run's, or that no lock holds."""
        return list((self.db if self._staged else self._connection).execute(query, parameters))

    def stage(self, kind: str, key: Any, row: dict[str, Any]) -> None:
        """Have `interlock.save` write a row, in place of any staged under the same key."""
        self._staged[kind][key] = row | {"run_id": self.id}
        self.set(updated_at=self.now)

    @property
    def changed(self) -> bool:
        calls = (call for step in self._calls.values() for call in step)
        edited = any(vars(call) != self._stored.get((call.step, call.slot)) for call in calls)
        return edited or bool(self._changes or self._entries) or self.mask.stored != self.row.mask

    def set(self, **columns: Any) -> None:
        if unsaved := columns.keys() - _SETTABLE:
            raise KeyError(f"interlock.save does not write {unsaved}")
        self._changes |= columns

    def get(self, column: str) -> Any:
        return self._changes.get(column, getattr(self.row, column))

    @property
    def head(self) -> str:
        return f"{self.get('events')}:{self.get('head')}"

    @property
    def root(self) -> str:
        """The run that a sub-agent works for, or else this one."""
        id: str = self.row.ancestors[0][0] if self.row.ancestors else self.id
        return id

    @property
    def worked(self) -> float:
        """Seconds that the run has spent in working phases."""
        busy = self.get("phase") in WORKING
        seconds: float = (
            self.get("worked") + busy * (self.now - self.get("phase_at")).total_seconds()
        )
        return seconds

    def shown(self, call: Call) -> Any:
        """A call's arguments, for people to read."""
        if call.arguments is None:
            return self.mask.words(call.raw)
        return self.mask.hide(f"arguments of {call.tool}", json.loads(call.arguments))

    def learn(self, call: Call) -> None:
        """Note a new call's sensitive values, before any validator or rule can quote them."""
        if self.mask.stored:
            with suppress(ValueError, RecursionError):
                self.mask.hide(f"arguments of {call.tool}", json.loads(call.raw))

    def shown_result(self, call: Call, result: Any) -> Any:
        return self.mask.hide(f"result of {call.tool}", result)

    def record(
        self,
        type: EventType,
        *,
        tool: str | None = None,
        input: Any = None,
        output: Any = None,
        since: datetime | None = None,
        verified: bool = False,
    ) -> int:
        """Add an audit event, and return its number in the run."""
        seq: int = self.get("events") + 1
        if isinstance(output, dict):
            output = {k: self.mask.scrub(v) if k in _PROSE else v for k, v in output.items()}
        # The column ends at 24 days, and a conversation may wait longer.
        took = since and min(max(round((self.now - since).total_seconds() * 1000), 0), 2**31 - 1)
        self.events.append(
            {
                "id": uuid.uuid4().hex,
                "run_id": self.id,
                "seq": seq,
                "step": self.state.step + type.startswith("model_"),  # the reply makes the step
                "event_type": type.value,
                "tool_name": tool,
                "input_payload": clean(input),
                "output_payload": clean(output),
                "execution_duration_ms": took,
                "verified": verified,
                "created_at": self.now,
            }
        )
        head = self.events[-1]["hash"] = chain.link(self.get("head"), self.events[-1])
        self.set(events=seq, head=head, updated_at=self.now)
        return seq

    def say(self, role: Role, body: str, call: Call | None = None) -> None:
        self._entries.append(
            (Entry(role, call.slot if call else None, body), self.state.step, call)
        )

    def answer(self, call: Call, content: Any) -> None:
        """Give the model the one result of a call."""
        call.answered = True
        if call.provider_id is None:
            self.say(Role.FEEDBACK, dumps(clean(content)), call)
        else:
            body = answer_body(call.tool, call.provider_id, dumps(clean(content)))
            self.say(Role.TOOL, body, call)

    def propose(self, proposals: list[Proposal]) -> list[Call]:
        """Add the calls of the next step."""
        step = self.state.step + 1
        self._calls[step] = [Call(step, slot, *each) for slot, each in enumerate(proposals)]
        for call in self._calls[step]:
            self.learn(call)
        return self._calls[step]

    def calls(self, step: int | None = None) -> list[Call]:
        """The calls of a step, by slot. Changes to them are saved."""
        step = self.state.step if step is None else step
        if step not in self._calls:
            self._hold(step, [Call(*row) for row in self.read(_CALLS, run=self.id, at=step)])
        return self._calls[step]

    def _hold(self, step: int, stored: list[Call]) -> None:
        self._calls[step] = stored
        self._stored |= {(step, call.slot): dict(vars(call)) for call in stored}

    def open_calls(self) -> list[Call]:
        return [call for call in self.calls() if not call.answered] if self.state.calls else []

    def save(self) -> None:
        """Outside a transaction this commits. Raises Stale, unless the run is locked."""
        self._gather_news()
        for call in (call for step in self._calls.values() for call in step):
            place, values = (call.step, call.slot), vars(call)
            if (was := self._stored.get(place)) is None:
                self.stage("new_calls", place, store.stored(calls, values))
            elif values != was:
                sent = {k: v for k, v in values.items() if k not in _LARGE or v != was[k]}
                self.stage("calls", place, store.stored(calls, sent))
        for seq, (entry, step, answered) in enumerate(self._entries, self.row.entries + 1):
            row = {"seq": seq, "step": answered.step if answered else step, "slot": entry.slot}
            body = None if answered and _just_the_result(entry, answered) else entry.body
            self.stage("transcript", seq, row | {"role": entry.role, "body": body})
            self.set(entries=seq)
        if self.mask.stored != self.row.mask:
            self.set(mask=self.mask.stored)
        rest: dict[str, Any] = {"events": self.events} if self.events else {}
        if self._changes:
            unchanged = {name: getattr(self.row, name) for name in store.SAVED}
            rest["run"] = store.stored(runs, unchanged | self._changes)
        self._saved = self._write(rest)
        self._connection.info["saved"].append(self)

    def _write(self, rest: dict[str, Any]) -> store.Saved:
        staged = {kind: [*rows.values()] for kind, rows in self._staged.items()}
        self._staged.clear()
        return store.save(self._connection, self.row, staged | rest, self.locked)

    def _gather_news(self) -> None:
        first = self.row.unobserved
        if not self._connection.info.get("observed"):
            if self.events and first is None:
                self.set(unobserved=self.events[0]["seq"])
        elif first is not None:
            earlier = select(events).where(events.c.run_id == self.id, events.c.seq >= first)
            self.news += [row._asdict() for row in self.db.execute(earlier.order_by(events.c.seq))]
            self.set(unobserved=None)
        self.news += self.events

    def image(self) -> Image:
        """Call it after the commit."""
        step, row = self.state.step, self.row
        changes = {name: value for name, value in self._changes.items() if name != "output"}
        tail = [
            (entry, call.fact(seq) if call and call.verified else None)
            for seq, (entry, _, call) in enumerate(self._entries, row.entries + 1)
        ]
        # After a reply, the next model call cannot have been attempted.
        attempts = self.attempts if step == row.step_count else {model_key(self): []}
        return Image(
            row._replace(**changes, version=self._saved.version, now=self._saved.at),
            self.state,
            {step: [*map(_copy, self._calls[step])]} if step in self._calls else {},
            {key: [*map(_copy, tried)] for key, tried in attempts.items()},
            tail,
        )


def model_key(run: Run) -> str:
    """What the attempts at the run's next model call are filed under."""
    return f"model:{run.state.step + 1}"


def _just_the_result(entry: Entry, call: Call) -> bool:
    """Then the result is not stored a second time. It never changes once it is verified."""
    plain = call.verified and answer_body(call.tool, call.provider_id or "", call.result or "")
    return entry.body == plain


def _copy(record: R) -> R:
    return type(record)(**vars(record))
