"""One run inside one transaction. Its row lock puts every change to the run in order."""

import json
import uuid
from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, cast

from sqlalchemy import Connection, bindparam, func, select
from sqlalchemy.dialects.postgresql import insert

from interlock.core import chain
from interlock.core.attempts import Attempt
from interlock.core.errors import Refused
from interlock.core.machine import WORKING, State
from interlock.core.payloads import Principal
from interlock.core.policy import Effect
from interlock.core.sensitive import Mask
from interlock.core.text import clean, dumps
from interlock.core.transcript import Proposal, Role
from interlock.core.verdicts import Charge
from interlock.journal.tables import AnyRow, calls, events, runs, transcript


class EventType(StrEnum):
    TRANSITION = auto()
    MESSAGE = auto()
    MODEL_ATTEMPT = auto()
    MODEL_REPLY = auto()
    MODEL_ERROR = auto()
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

    @property
    def writes(self) -> bool:
        return self.effect not in (None, "read")

    def rewrite(self, arguments: dict[str, Any]) -> None:
        """Make it a new call in the same place, for the guardrail to check and give its own key."""
        fresh = Call(self.step, self.slot, self.tool, dumps(arguments), self.provider_id)
        vars(self).update(vars(fresh), edited=True)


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


class Run:
    def __init__(self, db: Connection, row: AnyRow) -> None:
        self.db = db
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
        self._entries: list[dict[str, Any]] = []
        self._calls: dict[int, list[Call]] = {}
        self._stored: dict[tuple[int, int], dict[str, Any]] = {}

    @classmethod
    def lock(cls, db: Connection, run_id: str) -> "Run":
        row = db.execute(_LOCK, {"id": clean(run_id)}).first()
        if row is None:
            raise NoSuchRun(run_id)
        return cls(db, row)

    @classmethod
    def create(cls, db: Connection, run_id: str, **columns: Any) -> "Run":
        """Lock the run, first adding it if it is new."""
        db.execute(insert(runs).values(id=run_id, **columns).on_conflict_do_nothing())
        return cls.lock(db, run_id)

    def set(self, **columns: Any) -> None:
        self._changes |= columns

    def get(self, column: str) -> Any:
        return self._changes.get(column, getattr(self.row, column))

    @property
    def head(self) -> str:
        return f"{self.get('events')}:{self.get('head')}"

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
        place = f"arguments of {call.tool}"
        if self.mask.stored:
            self.mask.hide(place, json.loads(call.raw))  # to learn the model's own spelling
        return self.mask.hide(place, json.loads(call.arguments))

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
            {
                "run_id": self.id,
                "seq": self.row.entries + len(self._entries) + 1,
                "role": role.value,
                "step": call.step if call else self.state.step,
                "slot": call.slot if call else None,
                "body": body,
            }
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
        return self._calls[step]

    def calls(self, step: int | None = None) -> list[Call]:
        """The calls of a step, by slot. Changes to them are saved."""
        step = self.state.step if step is None else step
        if step not in self._calls:
            rows = self.db.execute(_CALLS, {"run": self.id, "at": step})
            self._calls[step] = [Call(*row) for row in rows]
            self._stored |= {(step, call.slot): dict(vars(call)) for call in self._calls[step]}
        return self._calls[step]

    def open_calls(self) -> list[Call]:
        return [call for call in self.calls() if not call.answered] if self.state.calls else []

    def _gather_news(self) -> None:
        first = self.row.unobserved
        if not self.db.info.get("observed"):
            if self.events and first is None:
                self.set(unobserved=self.events[0]["seq"])
        elif first is not None:
            earlier = select(events).where(events.c.run_id == self.id, events.c.seq >= first)
            self.news += [row._asdict() for row in self.db.execute(earlier.order_by(events.c.seq))]
            self.set(unobserved=None)
        self.news += self.events
        self.db.info.get("flushed", []).append(self)

    def flush(self) -> None:
        self._gather_news()
        for call in (call for step in self._calls.values() for call in step):
            stored = self._stored.get((call.step, call.slot))
            if stored is None:
                self.db.execute(calls.insert(), {"run_id": self.id, **vars(call)})
            elif changed := {k: v for k, v in vars(call).items() if v != stored[k]}:
                where = {"run": self.id, "at": call.step, "place": call.slot}
                self.db.execute(_UPDATE_CALL, changed | where)
        if self._entries:
            self.db.execute(transcript.insert(), self._entries)
            self.set(entries=self._entries[-1]["seq"])
        if self.events:
            self.db.execute(events.insert(), self.events)
        if self.mask.stored != self.row.mask:
            self.set(mask=self.mask.stored)
        if self._changes:
            self.db.execute(_UPDATE, self._changes | {"run": self.id})


def key_of(call: Call) -> str:
    """The key of a call that has passed the guardrail."""
    return cast(str, call.key)
