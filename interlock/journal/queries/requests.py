"""What users asked of a run whose audit could not take their words.

A request is recorded before the model has said which part of it is sensitive, and an event never
changes. So its event holds `[sensitive]`, and a reader is given the request from the tables that
pruning empties, less the values that are known by then.
"""

import json
import re
from typing import Any

from sqlalchemy import Connection, select

from interlock.contracts.events import EventType
from interlock.contracts.machine import WORKING, State
from interlock.contracts.payloads import OUTPUT_TOOL
from interlock.journal.rows import root_of
from interlock.journal.tables import calls, messages, runs, transcript
from interlock.masking.mask import HIDDEN, Mask
from interlock.text import as_text, brief, clean

_FIELDS: dict[str, str] = {EventType.TRANSITION: "input", EventType.MESSAGE: "text"}
_WITH_DIGITS = re.compile(r"\b(?=\w*\d)\w+(?:[ -](?=\w*\d)\w+)*", re.ASCII)
_ACCOUNT_DIGITS = 9  # a date has eight


def fill_in(db: Connection, run_id: str, events: list[dict[str, Any]], full: bool = False) -> None:
    """Give these events of one run their requests, in place."""
    withheld = [
        (event, field)
        for event in events
        if (field := _FIELDS.get(event["event_type"]))
        and event["input_payload"].get(field) == HIDDEN
    ]
    if not withheld:
        return
    run = db.execute(
        select(*runs.c["context_snapshot", "ancestors", "mask"]).where(runs.c.id == run_id)
    ).one()
    # In this order, so that the mask is no older than the state that lets a request be shown.
    given, taken = _answered(db, run_id, State.model_validate(run.context_snapshot))
    mask = Mask(run.mask)
    public = _learn(db, mask, root_of(run_id, run.ancestors))
    for event, field in withheld:
        request = mask.hide("input", given) if field == "input" else taken.get(event["seq"])
        if request is not None:
            shown = _scrubbed(mask, request, public)
            event["input_payload"][field] = (
                clean(shown) if full and not mask.is_partial else brief(shown)
            )


def _answered(db: Connection, run_id: str, state: State) -> tuple[Any, dict[int, str]]:
    """The input, and the messages by their events, once the model has had its turn at them."""
    first = select(transcript.c.body).filter_by(run_id=run_id, seq=1)
    query = (
        select(messages.c.seq, messages.c.text)
        .where(messages.c.run_id == run_id, ~messages.c.closes)
        .where(messages.c.taken_at_position <= state.position)
        .order_by(messages.c.seq)
    )
    taken = {row.seq: row.text for row in db.execute(query)}
    if state.phase in WORKING or not state.turn_steps:
        if not taken:
            return None, {}
        taken.popitem()
    return json.loads(db.scalar(first) or "null"), taken


def _learn(db: Connection, mask: Mask, root: str) -> str:
    """Add the values of a run and all its sub-agents. Return the arguments that events show."""
    public, ids = [], [root]
    while ids:
        for id, stored in db.execute(select(runs.c.id, runs.c.mask).where(runs.c.id.in_(ids))):
            own = Mask(stored)
            made = select(*calls.c["tool", "raw", "arguments"]).where(calls.c.run_id == id)
            # From the calls again, because 0.1.0 stored no short values.
            for tool, raw, arguments in db.execute(made.where(calls.c.tool != OUTPUT_TOOL)).all():
                own.learn(tool, raw)
                if arguments is not None:
                    public.append(as_text(own.hide(f"arguments of {tool}", json.loads(arguments))))
                else:
                    own.suspect(tool, raw)
                    public.append(as_text(own.unchecked(tool, raw)))
            mask.adopt(own.stored)
        ids = list(db.scalars(select(runs.c.id).where(runs.c.parent_id.in_(ids))))
    return " ".join(public)


def _scrubbed(mask: Mask, request: Any, public: str) -> Any:
    """Also less what looks like an account's number, which the model may not have used yet."""

    def unless_public(found: re.Match[str]) -> str:
        long = sum(map(str.isdigit, found[0])) >= _ACCOUNT_DIGITS
        return HIDDEN if long and found[0] not in public else found[0]

    text = as_text(request)
    shown = _WITH_DIGITS.sub(unless_public, mask.scrub(text))
    return request if shown == text else shown
