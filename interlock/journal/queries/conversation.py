"""Reading a run as its user saw it. Its statements must agree, so use `Journal.snapshot`."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, Text, func, literal_column, select

from interlock.contracts.attachments import references, without_references
from interlock.contracts.conversation import (
    CallPart,
    ChatMessage,
    FilePart,
    Part,
    TextPart,
    TurnStatus,
    reply_id,
)
from interlock.contracts.machine import ENDED, Phase, State
from interlock.contracts.payloads import OUTPUT_TOOL, READ_TOOL
from interlock.contracts.transcript import Role
from interlock.errors import NoSuchRun, NotFound
from interlock.journal.queries import chat_calls
from interlock.journal.stores import chunks, registry
from interlock.journal.tables import AnyRow, messages, runs, transcript
from interlock.masking.mask import HIDDEN
from interlock.text import as_text, clean

_ROOT = runs.c.ancestors[0][0].astext
_OPEN_BELOW = runs.c.parent_id.is_not(None) & runs.c.ended_at.is_(None)


class _Turn(NamedTuple):
    id: str  # of the user's message
    seq: int | None  # its place in the transcript, or None while it waits
    until: int | None = None  # the place of the next one


def read(db: Connection, run_id: str, masked: bool) -> list[ChatMessage]:
    view = _View(db, run_id)
    found = view.messages()
    return [_withheld(each, view.has_mask) for each in found] if masked else found


def reply(db: Connection, run_id: str, message_id: str | None) -> tuple[str, ChatMessage]:
    """To this message, or else to the latest. The message's id comes with it."""
    view = _View(db, run_id)
    for turn in reversed(view.turns):
        if message_id in (None, turn.id):
            return turn.id, view.replies([turn])[0]
    if message_id is None or not view.has_refused(message_id):
        named = "" if message_id is None else f" with the id {message_id!r}"
        raise NotFound(f"Run {run_id} has no message of a user's{named}.")
    failed = ChatMessage(id=reply_id(message_id), role="assistant", parts=[], status="failed")
    return message_id, failed


def versions(db: Connection, run_ids: Collection[str]) -> dict[str, frozenset[str]]:
    """What changes whenever one of these runs, or one of its sub-agents, does."""
    version = literal_column("xmin::text", Text)
    own = select(runs.c.id, version).where(runs.c.id.in_(run_ids))
    below = select(_ROOT, version).where(_OPEN_BELOW, _ROOT.in_(run_ids))
    found = defaultdict[str, set[str]](set)
    for id, each in db.execute(own.union_all(below)):
        found[id].add(each)
    return {id: frozenset(each) for id, each in found.items()}


class _View:
    def __init__(self, db: Connection, run_id: str) -> None:
        query = select(*runs.c["context_snapshot", "mask"]).where(runs.c.id == clean(run_id))
        if (run := db.execute(query).first()) is None:
            raise NoSuchRun(run_id)
        self._db, self._id, self.has_mask = db, run_id, run.mask is not None
        self._state = State.model_validate(run.context_snapshot)
        self._ordered = registry.argument_order(db)
        self.turns = self._turns()

    def _turns(self) -> list[_Turn]:
        said = select(transcript.c.seq).filter_by(run_id=self._id, role=Role.USER.value)
        places = list(self._db.scalars(said.order_by(transcript.c.seq)))
        sent = select(*messages.c["id", "taken_at_position"]).filter_by(
            run_id=self._id, closes=False, refusal=None
        )
        rows = self._db.execute(sent.order_by(messages.c.seq)).all()
        # From the end, since an input and the turns that a fork inherits may have no row.
        taken = [row.id for row in rows if row.taken_at_position is not None]
        named = dict(zip(reversed(places), reversed(taken), strict=False))
        return [
            _Turn(named.get(seq, f"message-{seq}"), seq, until)
            for seq, until in zip(places, [*places[1:], None], strict=False)
        ] + [_Turn(row.id, None) for row in rows if row.taken_at_position is None]

    def has_refused(self, id: str) -> bool:
        query = select(messages.c.refusal).filter_by(run_id=self._id, id=clean(id))
        return self._db.scalar(query) is not None

    def messages(self) -> list[ChatMessage]:
        said = select(*transcript.c["seq", "body"]).filter_by(run_id=self._id, role=Role.USER.value)
        waiting = select(*messages.c["id", "text"]).filter_by(
            run_id=self._id, taken_at_position=None
        )
        texts = {seq: json.loads(body) for seq, body in self._db.execute(said)}
        texts |= {id: clean(text) for id, text in self._db.execute(waiting)}
        found = []
        for turn, answer in zip(self.turns, self.replies(self.turns), strict=True):
            parts = _said(texts[turn.seq or turn.id])
            found += [ChatMessage(id=turn.id, role="user", parts=parts), answer]
        return found

    def replies(self, turns: list[_Turn]) -> list[ChatMessage]:
        query = select(*transcript.c["seq", "step", "body"]).filter_by(
            run_id=self._id, role=Role.MODEL.value
        )
        first = turns[0].seq if turns else None
        written = self._db.execute(query.where(transcript.c.seq > first)).all() if first else []
        # A reply's entry has the number of the step before it.
        steps = {row.step + 1: row for row in sorted(written, key=lambda row: row.seq)}
        own, below = defaultdict[int, list[AnyRow]](list), defaultdict[int, list[AnyRow]](list)
        if steps:
            for row in chat_calls.of_steps(self._db, self._id, min(steps), max(steps)):
                own[row.step].append(row)
            for step, row in chat_calls.of_sub_agents(self._db, self._id):
                below[step].append(row)
        replies = []
        for turn in turns:
            parts: list[Part] = []
            mine = [step for step, row in steps.items() if _has(turn, row.seq)]
            for step in mine:
                parts += self._parts(step, steps[step].body, own[step])
                parts += [chat_calls.part(row, step, self._ordered) for row in below[step]]
            if turn.seq and turn.until is None and self._state.phase is Phase.REASONING:
                parts += _text(chunks.unfinished(self._db, self._id), self._state.step + 1)
            status = self._status(turn, parts, any(_is_accepted(own[step]) for step in mine))
            replies.append(
                ChatMessage(id=reply_id(turn.id), role="assistant", parts=parts, status=status)
            )
        return replies

    def _parts(self, step: int, body: str, made: list[AnyRow]) -> Iterator[Part]:
        if not made or chat_calls.told(made[0]).get("error") == "truncated":  # it was not used
            return
        if _is_accepted(made):
            yield from _text(clean(made[0].raw), step)
            return
        [response] = json.loads(body)
        text = "".join(x["content"] for x in response["parts"] if x["part_kind"] == "text")
        is_answer = len(made) == 1 and made[0].tool == OUTPUT_TOOL
        if not is_answer or (self._state.config.stream and not made[0].answered):
            yield from _text(text, step)
        first_open = next((row for row in made if not row.answered), None)
        for row in made:
            has_its_turn = row.answered or row.key or row is first_open or chat_calls.asks_user(row)
            if has_its_turn and row.tool not in (OUTPUT_TOOL, READ_TOOL):
                yield chat_calls.part(row, step, self._ordered)

    def _status(self, turn: _Turn, parts: list[Part], answered: bool) -> TurnStatus:
        state = self._state
        if answered:
            return "done"
        if turn.until or (turn.seq and state.phase in (Phase.AWAITING_INPUT, Phase.COMPLETED)):
            return "interrupted"
        if state.phase in ENDED:
            return "failed"
        if any(isinstance(part, CallPart) and part.confirmation for part in parts):
            return "confirm"
        parked = select(func.count()).where(
            _OPEN_BELOW, self._id == _ROOT, runs.c.phase == Phase.DEAD_LETTERED.value
        )
        at_work = state.phase is Phase.EXECUTING
        return "parked" if state.reason or (at_work and self._db.scalar(parked)) else "working"


def _has(turn: _Turn, seq: int) -> bool:
    return turn.seq is not None and turn.seq < seq and (turn.until is None or seq < turn.until)


def _is_accepted(made: list[AnyRow]) -> bool:
    """Whether these calls, all those of a reply, are an output that has passed validation."""
    output = len(made) == 1 and made[0].tool == OUTPUT_TOOL
    return output and made[0].answered and not chat_calls.told(made[0])


def _text(text: str, step: int = 0) -> list[Part]:
    return [TextPart(text=text, step=step)] if text else []


def _said(message: Any) -> list[Part]:
    words = without_references(message)
    pieces = words if isinstance(words, list) and all(type(x) is str for x in words) else [words]
    files = [FilePart(file=info) for info in references(message)]
    return [*_text("\n\n".join(map(as_text, pieces))), *files]


def _withheld(message: ChatMessage, has_mask: bool) -> ChatMessage:
    """For anyone but its user. Free text may hold a sensitive value in any words."""
    for part in message.parts:
        if isinstance(part, CallPart):
            part.sign_in_url = None
        if isinstance(part, CallPart) and has_mask:
            part.arguments, part.result = HIDDEN, None if part.result is None else HIDDEN
        elif isinstance(part, TextPart) and has_mask:
            part.text = HIDDEN
    message.parts = [x for x in message.parts if not (has_mask and isinstance(x, FilePart))]
    return message
