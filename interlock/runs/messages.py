"""Users' messages. Each is stored once and taken once, at a recorded position."""

from typing import Any

from interlock.contracts.events import EventType, MessageStatus
from interlock.contracts.machine import ENDED
from interlock.contracts.payloads import MAX_JSON_BYTES
from interlock.journal.stores import message_rows
from interlock.journal.transaction import RunTransaction
from interlock.text import brief, dumps

CLOSE = ""  # the id of the close request, which no message can have


def refusal(run: RunTransaction, text: Any, has_files: bool = False) -> str | None:
    """Why the run cannot take this message, if it cannot. One with files is a list."""
    if not (has_files or (isinstance(text, str) and text.strip())):
        return 'a message must be {"id": ..., "text": ...}, with an id and some text'
    if len(dumps(text)) > MAX_JSON_BYTES:
        return f"the text is over the limit of {MAX_JSON_BYTES} bytes of JSON"
    if not run.state.config.conversational:
        return "its agent is not conversational"
    if run.state.phase in ENDED:
        return f"the run is {run.state.phase}"
    return "the conversation was closed" if message_rows.find(run, CLOSE) else None


def add(run: RunTransaction, id: str, text: Any, refusal: str | None = None) -> None:
    about = (
        MessageStatus(status="refused", why=refusal) if refusal else MessageStatus(status="queued")
    )
    message = {"close": True} if id == CLOSE else {"id": id, "text": brief(run.mask.words(text))}
    seq = run.record(EventType.MESSAGE, input=message, output=about)
    message_rows.add(
        run,
        id=id,
        seq=seq,
        closes=id == CLOSE,
        text=text,
        refusal=refusal,
        files_waiting=isinstance(text, list) or None,
    )


def close(run: RunTransaction) -> None:
    if (
        run.state.config.conversational
        and run.state.phase not in ENDED
        and not message_rows.find(run, CLOSE)
    ):
        add(run, CLOSE, None)


def refuse_the_rest(run: RunTransaction) -> None:
    why = "the run ended before it read the message"
    for id in message_rows.refuse_queued(run, why):
        run.record(
            EventType.MESSAGE, input={"id": id}, output=MessageStatus(status="refused", why=why)
        )
