"""The whole of the values that events and letters keep only the beginning of.

The whole is in the tables that a run works from, where it is not masked. A cut value is replaced
only by the one stored value that, once masked, begins as it does. So a result that a retry has
overwritten stays cut.
"""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from interlock.contracts.calls import Call
from interlock.contracts.events import EventType
from interlock.core.attempts import FULL_MESSAGE
from interlock.journal import run_rows
from interlock.journal.stores import transcript_rows
from interlock.journal.tables import attempts, messages, runs, transcript
from interlock.journal.transaction import RunTransaction
from interlock.text import as_text, clean, dumps, unclip

# A value that the mask hides may lie across the cut, where it was not recognised.
_MARGIN = 200


def fill_in(db: Connection, run_id: str, events: list[dict[str, Any]]) -> None:
    """Give these events of one run their whole values, in place."""
    run = RunTransaction(db, run_rows.load(db, run_id, lock=False))
    for event in events:
        for name in ("input_payload", "output_payload"):
            if _is_cut(event[name]):
                event[name] = _restored(run, event[name], list(_stored(db, run, event)))


def of_letter(db: Connection, run_id: str, step: int, slot: int, shown: dict[str, Any]) -> Any:
    """A snapshot's call, with its whole arguments and result."""
    run = RunTransaction(db, run_rows.load(db, run_id, lock=False))
    values = list(_of_call(run, run.calls(step)[slot]))
    arguments, result = shown["arguments"], shown["result"]
    return shown | {
        "arguments": _restored(run, arguments, values),
        "result": _restored(run, result, [dumps(each) for each in values]),
    }


def _is_cut(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_is_cut, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and unclip(value) is not None


def _restored(run: RunTransaction, value: Any, stored: list[Any]) -> Any:
    if isinstance(value, dict):
        return {name: _restored(run, item, stored) for name, item in value.items()}
    if isinstance(value, list):
        return [_restored(run, item, stored) for item in value]
    if run.mask.is_partial or not (isinstance(value, str) and (cut := unclip(value))):
        return value
    kept, length = cut
    texts = {clean(as_text(each)): each for each in stored}
    found = [text for text in texts if len(text) == length and text.startswith(kept)]
    if not found and run.mask.stored:  # which may hide more by now
        start = run.mask.scrub(kept)
        start = start[: max(len(start) - _MARGIN, len(start) // 2)]
        found = [text for text in texts if text.startswith(start)]
    return clean(texts[found[0]]) if len(found) == 1 else value


def _stored(db: Connection, run: RunTransaction, event: dict[str, Any]) -> Iterator[Any]:
    """What this event may quote, masked."""
    mask, step = run.mask, event["step"]
    match event["event_type"]:
        case EventType.TRANSITION:
            given = _entry(db, run.id, 1)
            if isinstance(given, list) and run.state.attachments:  # its files stand beside it
                given = [mask.hide("input", given[0]), *given[1:]]
            yield mask.words(mask.hide("input", given))
        case EventType.MESSAGE:
            said = select(messages.c.text).filter_by(run_id=run.id, seq=event["seq"])
            yield mask.words(db.scalar(said))
        case EventType.MODEL_REPLY:
            reply = _entry(db, run.id, transcript_rows.reply_at(db, run.id, step)) or [{}]
            parts = (x for each in reply for x in each.get("parts", ()) if x["part_kind"] == "text")
            yield mask.words("".join(part["content"] for part in parts))
            yield from (mask.unchecked(call.tool, call.raw) for call in run.calls(step))
        case EventType.VERIFICATION if event["tool_name"] is None:
            yield mask.output(db.scalar(select(runs.c.output).filter_by(id=run.id)))
        case _:
            ended = _ended_at(db, run.id, event["created_at"])
            yield from (mask.scrub((error or {}).get(FULL_MESSAGE)) for error in ended.values())
            calls = [call for call in run.calls(step) if call.tool == event["tool_name"]]
            its_own = [
                call
                for call in calls
                if call.key in ended or run.masked_arguments(call) == event["input_payload"]
            ]
            for call in its_own or calls:
                yield from _of_call(run, call)


def _of_call(run: RunTransaction, call: Call) -> Iterator[Any]:
    yield run.masked_arguments(call)
    if call.result is not None:
        yield run.masked_result(call, json.loads(call.result))


def _entry(db: Connection, run_id: str, seq: int | None) -> Any:
    body = db.scalar(select(transcript.c.body).filter_by(run_id=run_id, seq=seq))
    return json.loads(body or "null")


def _ended_at(db: Connection, run_id: str, moment: datetime) -> dict[str, Any]:
    """The errors of the attempts that ended in one transaction, by key."""
    query = select(attempts.c.key, attempts.c.error).filter_by(run_id=run_id, ended_at=moment)
    return {row.key: row.error for row in db.execute(query)}
