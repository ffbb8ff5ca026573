"""One run inside one transaction. Its row lock puts every change to the run in order."""

import json
import uuid
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, NamedTuple, TypeVar, cast

from sqlalchemy import ClauseElement, Connection, bindparam, func, literal_column, select
from sqlalchemy.dialects.postgresql import insert

from interlock.core import chain
from interlock.core.attempts import Attempt
from interlock.core.breaker import RECOVERY
from interlock.core.errors import Refused
from interlock.core.machine import WORKING, State
from interlock.core.payloads import Principal
from interlock.core.policy import Effect
from interlock.core.sensitive import Mask
from interlock.core.text import clean, dumps
from interlock.core.transcript import Entry, Fact, Proposal, Role
from interlock.core.verdicts import Charge
from interlock.journal import bundles
from interlock.journal.bundles import COMMIT, Statement
from interlock.journal.tables import breakers, calls, events, runs, transcript


class EventType(StrEnum):
    TRANSITION = auto()
    MESSAGE = auto()
    MODEL_ATTEMPT = auto()
    MODEL_REPLY = auto()
    MODEL_ERROR = auto()
    COMPACTION = auto()
    VERDICT = auto()
    APPROVAL = auto()
    TOOL_ATTEMPT = auto()
    TOOL_RESULT = auto()
    TOOL_ERROR = auto()
    LATE_OUTCOME = auto()
    RECONCILIATION = auto()
    VERIFICATION = auto()
    DEAD_LETTER = auto()
    OPERATOR = auto()
    FORK = auto()


@dataclass
class Call:
    step: int
    slot: int  # its position in the reply
    tool: str
    raw: str  # the arguments as the model wrote them
    provider_id: str | None
    # Frozen by the guardrail, and never changed once the call has been attempted.
    arguments: str | None = None  # canonical JSON
    digest: str | None = None  # of those that the model chose
    key: str | None = None
    identity: str | None = None
    effect: Effect | None = None
    charges: list[Charge] | None = None

    result: str | None = None  # exact JSON
    result_at: datetime | None = None
    repeat_of: str | None = None  # the key of the write whose result this is
    edited: bool = False
    verified: bool = False
    answered: bool = False  # the transcript has its one answer
    hearsay: bool = False  # its result grounds nothing

    @property
    def writes(self) -> bool:
        return self.effect not in (None, "read")

    def rewrite(self, arguments: dict[str, Any]) -> None:
        """Make it a new call in the same place, for the guardrail to check and give its own key."""
        fresh = Call(self.step, self.slot, self.tool, dumps(arguments), self.provider_id)
        vars(self).update(vars(fresh), edited=True)


R = TypeVar("R", Call, Attempt)


class NoSuchRun(Refused):
    def __init__(self, run_id: str) -> None:
        super().__init__(f"There is no run {run_id!r} in the journal. See `interlock runs list`.")


# The fields of an event that may quote a sensitive value.
_PROSE = ("message", "fields", "shadow", "why")

# A worker that stalls inside a transaction must not keep its locks.
STALL_LIMIT = func.set_config("idle_in_transaction_session_timeout", "8s", True)

_LOCK = (
    select(
        *(column for column in runs.c if column.name not in ("input", "output")),
        func.clock_timestamp().label("now"),
        STALL_LIMIT,
    )
    .where(runs.c.id == bindparam("id"))
    .with_for_update(key_share=True)
)
# Only a dependency that has failed has a row.
_TROUBLED = select(breakers.c.name).where(
    breakers.c.opened_at.is_not(None)
    | (breakers.c.failing != literal_column("'[]'"))
    | (breakers.c.closed_at > func.now() - RECOVERY)
)
_ADD_CALL, _ADD_ENTRY, _ADD_EVENT = calls.insert(), transcript.insert(), events.insert()
_UPDATE = runs.update().where(runs.c.id == bindparam("run"))
_CALLS = (
    select(*(calls.c[field.name] for field in fields(Call)))
    .where(calls.c.run_id == bindparam("run"), calls.c.step == bindparam("at"))
    .order_by(calls.c.slot)
)
_UPDATE_CALL = calls.update().where(
    calls.c.run_id == bindparam("run"),
    calls.c.step == bindparam("at"),
    calls.c.slot == bindparam("place"),
)


class Image(NamedTuple):
    """A run as a transaction left it."""

    row: Any
    calls: dict[int, list[Call]]
    attempts: dict[str, list[Attempt]]
    said: list[tuple[Entry, Fact | None]]  # the end of its transcript


class NeedsTheJournal(Exception):
    """An image does not hold what was asked of it."""


class Run:
    def __init__(self, db: Connection | None, row: Any, image: Image | None = None) -> None:
        self._db = db
        self._writes: list[Statement] = []
        self.troubled: set[str] = set()  # dependencies whose breakers are not at rest
        self.row = row  # as it was when the lock was taken
        self.id: str = row.id
        self.now: datetime = row.now  # the database's clock, which all workers share
        self.state = State.model_validate(row.context_snapshot)
        self.principal = Principal.model_validate(row.principal)
        self.mask = Mask(row.mask)
        self.attempts: dict[str, list[Attempt]] = {}  # by key, as far as they were loaded
        self._changes: dict[str, Any] = {}
        self.events: list[dict[str, Any]] = []  # recorded in this transaction
        self.news: list[dict[str, Any]] = []  # once flushed: those, after any that clients wrote
        self._entries: list[tuple[Entry, int, Call | None]] = []
        self._calls: dict[int, list[Call]] = {}
        self._stored: dict[tuple[int, int], dict[str, Any]] = {}
        self.said: list[tuple[Entry, Fact | None]] = []  # what the transaction before added
        # Whoever changes a run's calls or attempts also changes updated_at, under the lock.
        if image and (image.row.updated_at, image.row.head) == (row.updated_at, row.head):
            self.said = image.said
            self.attempts = {key: [*map(_copy, tried)] for key, tried in image.attempts.items()}
            for step, known in image.calls.items():
                self._hold(step, [*map(_copy, known)])

    @classmethod
    def lock(
        cls, db: Connection, run_id: str, image: Image | None = None, *first: Statement
    ) -> "Run":
        rows, troubled = bundles.send(db, *first, (_LOCK, {"id": clean(run_id)}), (_TROUBLED, {}))
        if not rows:
            raise NoSuchRun(run_id)
        run = cls(db, rows[0], image)
        run.troubled = {row.name for row in troubled}
        return run

    @classmethod
    def create(cls, db: Connection, run_id: str, **columns: Any) -> "Run":
        """Lock the run, first adding it if it is new."""
        db.execute(insert(runs).values(id=run_id, **columns).on_conflict_do_nothing())
        return cls.lock(db, run_id)

    @property
    def db(self) -> Connection:
        """The connection, once it has been sent every `write` so far."""
        if self._writes:
            self.send()
        return self._connection

    @property
    def _connection(self) -> Connection:
        if self._db is None:
            raise NeedsTheJournal
        return self._db

    def write(self, statement: ClauseElement, parameters: dict[str, Any]) -> None:
        """Make a change whose result is not needed, with the next round trip."""
        self._writes.append((statement, parameters))
        self.set(updated_at=self.now)

    def read(self, query: ClauseElement, **parameters: Any) -> list[Any]:
        return self.send((query, parameters))[0]

    def send(self, *statements: Statement) -> list[list[Any]]:
        writes, self._writes = self._writes, []
        return bundles.send(self._connection, *writes, *statements)

    @property
    def changed(self) -> bool:
        calls = (call for step in self._calls.values() for call in step)
        edited = any(vars(call) != self._stored.get((call.step, call.slot)) for call in calls)
        return edited or bool(self._changes or self._entries) or self.mask.stored != self.row.mask

    def set(self, **columns: Any) -> None:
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
        elapsed = (self.now - since).total_seconds() if since else None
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
                # The column ends at 24 days, and a conversation may wait longer.
                "execution_duration_ms": elapsed and min(max(round(elapsed * 1000), 0), 2**31 - 1),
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
            body = {"tool": call.tool, "id": call.provider_id, "content": clean(content)}
            self.say(Role.TOOL, dumps(body), call)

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
        self._connection.info.get("flushed", []).append(self)

    def flush(self, commit: bool = False) -> None:
        self._gather_news()
        for call in (call for step in self._calls.values() for call in step):
            stored = self._stored.get((call.step, call.slot))
            if stored is None:
                self.write(_ADD_CALL, {"run_id": self.id, **vars(call)})
            elif changed := {k: v for k, v in vars(call).items() if v != stored[k]}:
                where = {"run": self.id, "at": call.step, "place": call.slot}
                self.write(_UPDATE_CALL, changed | where)
        for seq, (entry, step, answered) in enumerate(self._entries, self.row.entries + 1):
            place = {"run_id": self.id, "seq": seq, "step": answered.step if answered else step}
            self.write(
                _ADD_ENTRY, place | {"role": entry.role, "slot": entry.slot, "body": entry.body}
            )
            self.set(entries=seq)
        for event in self.events:
            self.write(_ADD_EVENT, event)
        if self.mask.stored != self.row.mask:
            self.set(mask=self.mask.stored)
        if self._changes:
            self._writes.append((_UPDATE, self._changes | {"run": self.id}))
        if commit or self._writes:
            self.send(*[COMMIT] * commit)

    def image(self) -> Image:
        """Call it after the commit."""
        step, row = self.state.step, self.row
        said = [
            (entry, _fact(call, seq) if call and call.verified else None)
            for seq, (entry, _, call) in enumerate(self._entries, row.entries + 1)
        ]
        attempts = self.attempts if step == row.step_count else {}
        return Image(
            row._replace(**{k: v for k, v in self._changes.items() if k in row._fields}),
            {step: [*map(_copy, self._calls[step])]} if step in self._calls else {},
            {key: [*map(_copy, tried)] for key, tried in attempts.items()},
            said,
        )


def _copy(record: R) -> R:
    return type(record)(**vars(record))


def _fact(call: Call, seq: int) -> Fact:
    source = call.repeat_of or call.key
    return Fact._make(
        (
            call.tool,
            call.arguments,
            call.result,
            source,
            call.result_at,
            call.digest,
            seq,
            call.hearsay,
        )
    )


def key_of(call: Call) -> str:
    """The key of a call that has passed the guardrail."""
    return cast(str, call.key)
