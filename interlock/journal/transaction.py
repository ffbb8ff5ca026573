"""One run inside one transaction.

Its changes are gathered, and saved at the end if its row is still as it was. So most transactions
are one statement and hold no lock between round trips. Only `lock`, `read`, `save` and the
first use of a step's calls can cost a statement. A look-up that nearly always has the same answer,
such as whether a write is claimed, is made with `assume` and checked by that statement.
"""

import uuid
from collections import defaultdict
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple, TypeVar, cast

from pydantic import ValidationError
from sqlalchemy import Connection, Select, bindparam, func, select
from sqlalchemy.dialects.postgresql import insert

from interlock.contracts import chain, stored
from interlock.contracts.arguments import as_the_tool_gets
from interlock.contracts.calls import Call, answer_body
from interlock.contracts.events import AuditEvent, EventType
from interlock.contracts.machine import WORKING, Payload, State
from interlock.contracts.payloads import Principal
from interlock.contracts.transcript import Entry, Proposal, Role, VerifiedResult
from interlock.core.attempts import Attempt
from interlock.errors import TooNew
from interlock.journal import run_rows
from interlock.journal.rows import RunRow, copied, root_of
from interlock.journal.tables import AnyRow, calls, events, runs
from interlock.masking.mask import Mask
from interlock.text import clean, dumps
from interlock.values.display import revealed

P = TypeVar("P", bound=Payload)

# The fields of an event that may quote a sensitive value.
_PROSE = ("message", "fields", "shadow", "why")

# An older worker stores no time with a call.
_PROPOSED_AT = func.coalesce(
    calls.c.proposed_at,
    select(func.max(events.c.created_at))
    .where(events.c.run_id == calls.c.run_id, events.c.step == calls.c.step)
    .where(events.c.event_type == EventType.MODEL_REPLY.value)
    .scalar_subquery(),
)
CALL_COLUMNS = [_PROPOSED_AT if f.name == "proposed_at" else calls.c[f.name] for f in fields(Call)]
_CALLS = (
    select(*CALL_COLUMNS)
    .where(calls.c.run_id == bindparam("run"), calls.c.step == bindparam("at"))
    .order_by(calls.c.slot)
)


class CachedRun(NamedTuple):
    """A run as a transaction left it. Whoever changes any of this also changes the row."""

    row: RunRow
    state: State
    calls: dict[int, list[Call]]
    attempts: dict[str, list[Attempt]]
    tail: list[tuple[Entry, VerifiedResult | None]]  # what that transaction added to the transcript


class RunTransaction:
    def __init__(self, db: Connection | None, row: RunRow, state: State | None = None) -> None:
        self._db = db
        self.holds_lock = False
        self._estimated = False
        self.loaded = row  # as it was before this transaction
        self.row = copied(row)  # with the changes that `set` has made
        self.id: str = row.id
        self.now: datetime = row.now  # the database's clock, which all workers share
        self.state = state or understood(State, row, row.context_snapshot)
        self.principal = understood(Principal, row, row.principal)
        self.mask = Mask(row.mask)
        self.attempts: dict[str, list[Attempt]] = {}  # by key, as far as they are known
        self.tail: list[tuple[Entry, VerifiedResult | None]] = []
        self.events: list[AuditEvent] = []  # recorded in this transaction
        self.news: list[AuditEvent] = []  # once saved: those, after any that clients wrote
        self.hashes: dict[int, str | None] = {}  # of earlier events, as far as they are known
        self._changes: dict[str, Any] = {}
        self._assumed: dict[str, list[Any]] = defaultdict(list)
        self._as_of_one_statement = False
        self._staged: dict[str, dict[Any, dict[str, Any]]] = defaultdict(dict)
        self._entries: list[tuple[Entry, int, Call | None]] = []
        self._calls: dict[int, list[Call]] = {}
        self._stored: dict[tuple[int, int], dict[str, Any]] = {}

    @classmethod
    def from_cache(cls, db: Connection | None, cached: CachedRun) -> "RunTransaction":
        run = cls(db, cached.row, cached.state)
        run.tail, run._estimated = cached.tail, True
        run.attempts = {key: [*map(copied, tried)] for key, tried in cached.attempts.items()}
        for step, known in cached.calls.items():
            run._hold(step, [*map(copied, known)])
        return run

    @classmethod
    def just_loaded(cls, db: Connection, loaded: CachedRun) -> "RunTransaction":
        run = cls.from_cache(db, loaded)
        run._estimated, run._as_of_one_statement = False, True
        return run

    @classmethod
    def locked(cls, db: Connection, run_id: str) -> "RunTransaction":
        """In a transaction that has begun."""
        run = cls(db, run_rows.load(db, run_id, lock=True))
        run.holds_lock = True
        return run

    @classmethod
    def create(cls, db: Connection, run_id: str, **columns: Any) -> "RunTransaction":
        """Lock the run, first adding it if it is new."""
        db.execute(insert(runs).on_conflict_do_nothing(), {"id": run_id, **columns})
        return cls.locked(db, run_id)

    def lock(self) -> Connection:
        """Lock the run and write whatever was staged. Return the connection, for other SQL."""
        if not self.holds_lock:
            run_rows.begin(self._connection)
        if self._staged or not self.holds_lock:
            self._write({})
            self.holds_lock = True
        return self._connection

    @property
    def _connection(self) -> Connection:
        if self._db is None:
            raise run_rows.WriteConflict
        self._as_of_one_statement = False
        return self._db

    def require_exact_time(self) -> None:
        """A cached run's `now` may lag, which would cut short a wait that is counted from it."""
        if self._estimated:
            raise run_rows.WriteConflict

    def read(self, query: Select[Any], **parameters: Any) -> list[AnyRow]:
        """With no lock. It is for rows that change only with the run's, or that no lock holds."""
        return list((self.lock() if self._staged else self._connection).execute(query, parameters))

    def assume(self, kind: str, *facts: Any) -> bool:
        """Leave these for `interlock.still_true` to check. If False, look them up instead.

        Should one be wrong, nothing is saved, and the transaction is run again under the lock.
        """
        if self.holds_lock or "claims" in self._staged:  # the check would not see its own
            return False
        self._assumed[kind] += facts
        return True

    def stage(self, kind: str, key: Any, row: dict[str, Any]) -> None:
        """Have `interlock.save` write a row, in place of any staged under the same key."""
        self._staged[kind][key] = row | {"run_id": self.id}
        self.set(updated_at=self.now)

    @property
    def changed(self) -> bool:
        calls = (call for step in self._calls.values() for call in step)
        edited = any(vars(call) != self._stored.get((call.step, call.slot)) for call in calls)
        gathered = self._changes or self._entries or self._assumed
        return edited or bool(gathered) or self.mask.stored != self.loaded.mask

    def set(self, **columns: Any) -> None:
        """Only columns that `interlock.save` writes."""
        self._changes |= columns
        vars(self.row).update(columns)

    def note(self, **fields: Any) -> None:
        """Change fields of the state that no transition sets."""
        self.state = self.state.model_copy(update=fields)
        self.set(context_snapshot=self.state.wire())

    @property
    def head(self) -> str:
        return f"{self.row.events}:{self.row.head}"

    @property
    def root(self) -> str:
        return root_of(self.id, self.row.ancestors)

    @property
    def scope(self) -> str:
        """What a quota for each run is counted in."""
        return self.state.config.session or self.root

    @property
    def worked(self) -> float:
        """Seconds that the run has spent in working phases."""
        busy = self.row.phase in WORKING and "waiting" not in self.row.context_snapshot
        seconds: float = self.row.worked + busy * (self.now - self.row.phase_at).total_seconds()
        return seconds

    def masked_arguments(self, call: Call) -> Any:
        """A call's arguments, for people to read."""
        if call.arguments is None:
            return self.mask.unchecked(call.tool, call.raw)
        return self.mask.hide(f"arguments of {call.tool}", as_the_tool_gets(call.arguments))

    def learn_sensitive(self, call: Call) -> None:
        """Note a new call's sensitive values, before any validator or rule can quote them."""
        self.mask.learn(call.tool, call.raw)

    def masked_result(self, call: Call, result: Any) -> Any:
        """A stored result, for people to read."""
        place = f"result of {call.tool}"
        if self.mask.stored and stored.is_wrapped(result):
            self.mask.hide(place, revealed(result["exact"]))  # so that the mask knows its values
        return self.mask.hide(place, stored.shown(result))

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
        seq: int = self.row.events + 1
        if isinstance(output, dict):
            output = {k: self.mask.scrub(v) if k in _PROSE else v for k, v in output.items()}
        # The column ends at 24 days, and a conversation may wait longer.
        took = since and min(max(round((self.now - since).total_seconds() * 1000), 0), 2**31 - 1)
        event = {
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
        head = event["hash"] = chain.link(self.row.head, event)
        self.events.append(cast(AuditEvent, event))
        self.set(events=seq, head=head, updated_at=self.now)
        return seq

    def add_entry(self, role: Role, body: str, call: Call | None = None) -> None:
        self._entries.append(
            (Entry(role, call.slot if call else None, body), self.state.step, call)
        )

    def answer(self, call: Call, content: Any) -> None:
        """Give the model the one result of a call."""
        call.answered = True
        if call.provider_id is None:
            self.add_entry(Role.FEEDBACK, dumps(clean(content)), call)
        else:
            body = answer_body(call.tool, call.provider_id, dumps(clean(content)))
            self.add_entry(Role.TOOL, body, call)

    def propose(self, proposals: list[Proposal]) -> list[Call]:
        """Add the calls of the next step."""
        step = self.state.step + 1
        self._calls[step] = [Call(step, slot, *each) for slot, each in enumerate(proposals)]
        for call in self._calls[step]:
            call.proposed_at = self.now
            self.learn_sensitive(call)
        return self._calls[step]

    def calls(self, step: int | None = None) -> list[Call]:
        """The calls of a step, by slot. Changes to them are saved."""
        step = self.state.step if step is None else step
        if step not in self._calls:
            self._hold(step, [Call(*row) for row in self.read(_CALLS, run=self.id, at=step)])
        return self._calls[step]

    def _hold(self, step: int, known: list[Call]) -> None:
        self._calls[step] = known
        self._stored |= {(step, call.slot): dict(vars(call)) for call in known}

    def known_calls(self) -> list[Call]:
        """Those of the current step, if no statement is needed for them."""
        return self._calls.get(self.state.step, [])

    def open_calls(self) -> list[Call]:
        return [call for call in self.calls() if not call.answered] if self.state.calls else []

    def save(self, unless_unchanged: bool = False) -> None:
        """Outside a transaction this commits. Raises WriteConflict, unless the run is locked."""
        self._gather_news()
        if unless_unchanged and self._as_of_one_statement and not self.changed:
            self._saved = run_rows.Saved(self.row.version, self.now)
        else:
            self._saved = self._write(self._gathered())
        self._connection.info["saved"].append(self)

    def _gathered(self) -> dict[str, Any]:
        for call in (call for step in self._calls.values() for call in step):
            place, values = (call.step, call.slot), vars(call)
            if (was := self._stored.get(place)) is None:
                self.stage("new_calls", place, run_rows.stored(calls, values))
            elif values != was:
                sent = {k: v for k, v in values.items() if k in ("step", "slot") or v != was[k]}
                self.stage("calls", place, run_rows.stored(calls, sent))
        for seq, (entry, step, answered) in enumerate(self._entries, self.loaded.entries + 1):
            row = {"seq": seq, "step": answered.step if answered else step, "slot": entry.slot}
            body = None if answered and _just_the_result(entry, answered) else entry.body
            self.stage("transcript", seq, row | {"role": entry.role, "body": body})
            self.set(entries=seq)
        if self.mask.stored != self.loaded.mask:
            self.set(mask=self.mask.stored)
        rest: dict[str, Any] = {"events": self.events} if self.events else {}
        if self._changes:
            rest["run"] = run_rows.stored(runs, self._changes)
        return rest

    def _write(self, rest: dict[str, Any]) -> run_rows.Saved:
        staged = {kind: [*rows.values()] for kind, rows in self._staged.items()}
        self._staged.clear()
        assumed = None if self.holds_lock else self._assumed
        return run_rows.save(self._connection, self.loaded, staged | rest, assumed)

    def _gather_news(self) -> None:
        first = self.loaded.unobserved
        if not (self._db and self._db.info.get("observed")):
            if self.events and first is None:
                self.set(unobserved=self.events[0]["seq"])
        elif first is not None:
            earlier = select(events).where(events.c.run_id == self.id, events.c.seq >= first)
            self.news += [
                cast(AuditEvent, row._asdict())
                for row in self.lock().execute(earlier.order_by(events.c.seq))
            ]
            self.set(unobserved=None)
        self.news += self.events

    def cached(self) -> CachedRun:
        """Call it after the commit."""
        step, row = self.state.step, self.loaded
        tail = [
            (entry, call.verified_result(seq) if call and call.verified else None)
            for seq, (entry, _, call) in enumerate(self._entries, row.entries + 1)
        ]
        attempts = self.attempts
        if step != row.step_count:  # after a reply, the next model call cannot have been attempted
            keys = attempts.keys() & {call.key for call in self.known_calls()}
            attempts = {model_key(self): []} | {key: attempts[key] for key in keys}
        return CachedRun(
            copied(self.row, version=self._saved.version, now=self._saved.at),
            self.state,
            {step: [*map(copied, self._calls[step])]} if step in self._calls else {},
            {key: [*map(copied, tried)] for key, tried in attempts.items()},
            tail,
        )


def understood(payload: type[P], row: RunRow, stored: Any) -> P:
    try:
        return payload.read(stored)
    except ValidationError:
        raise TooNew(row.id) from None


def model_key(run: RunTransaction) -> str:
    """What the attempts at the run's next model call are filed under."""
    return f"model:{run.state.step + 1}"


def _just_the_result(entry: Entry, call: Call) -> bool:
    """Then the result is not stored a second time. It never changes once it is verified."""
    plain = call.verified and answer_body(call.tool, call.provider_id or "", call.result or "")
    return entry.body == plain
