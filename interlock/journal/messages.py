"""Users' messages. Each is stored once and taken once, at a recorded position."""

from typing import Any

from sqlalchemy import Connection, select

from interlock.core.machine import ENDED
from interlock.core.payloads import MAX_JSON_BYTES
from interlock.core.text import brief, dumps
from interlock.journal.events import EventType
from interlock.journal.run import Run
from interlock.journal.tables import AnyRow, messages

CLOSE = ""  # the id of the close request, which no message can have

QUEUED = messages.c.refusal.is_(None) & messages.c.taken_at_position.is_(None)


def refusal(run: Run, text: Any) -> str | None:
    """Why the run cannot take this message, if it cannot."""
    if not isinstance(text, str) or not text.strip():
        return 'a message is {"id": ..., "text": ...}, with an id and some text'
    if len(dumps(text)) > MAX_JSON_BYTES:
        return f"the text is over the limit of {MAX_JSON_BYTES} bytes of JSON"
    if not run.state.terms.conversational:
        return "its agent is not conversational"
    if run.state.phase in ENDED:
        return f"the run is {run.state.phase}"
    return "the conversation was closed" if find(run, CLOSE) else None


def find(run: Run, id: str) -> AnyRow | None:
    query = select(messages).where(messages.c.run_id == run.id, messages.c.id == id)
    return run.db.execute(query).first()


def add(run: Run, id: str, text: Any, refusal: str | None = None) -> None:
    about = {"status": "refused", "why": refusal} if refusal else {"status": "queued"}
    message = {"close": True} if id == CLOSE else {"id": id, "text": brief(run.mask.words(text))}
    seq = run.record(EventType.MESSAGE, input=message, output=about)
    row = {"id": id, "seq": seq, "closes": id == CLOSE, "text": text, "refusal": refusal}
    run.db.execute(messages.insert(), {"run_id": run.id, **row})


def close(run: Run) -> None:
    if run.state.terms.conversational and run.state.phase not in ENDED and not find(run, CLOSE):
        add(run, CLOSE, None)


def take(run: Run) -> AnyRow | None:
    """Consume the oldest message that waits."""
    mine = messages.c.run_id == run.id
    message = run.db.execute(
        select(messages).where(mine, QUEUED).order_by(messages.c.seq).limit(1)
    ).first()
    if message:
        taken = messages.update().where(mine, messages.c.id == message.id)
        run.db.execute(taken.values(taken_at_position=run.state.position))
    return message


def refuse_the_rest(run: Run) -> None:
    why = "the run ended before it could take it"
    waiting = messages.update().where(messages.c.run_id == run.id, QUEUED, ~messages.c.closes)
    for id in run.db.scalars(waiting.values(refusal=why).returning(messages.c.id)):
        run.record(EventType.MESSAGE, input={"id": id}, output={"status": "refused", "why": why})


def refused(db: Connection, run_id: str) -> list[str]:
    query = select(messages.c.id).filter_by(run_id=run_id).where(messages.c.refusal.is_not(None))
    return list(db.scalars(query.order_by(messages.c.seq).limit(100)))
