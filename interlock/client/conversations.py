"""Sending messages to a conversation, interrupting it and closing it."""

import time
import uuid
from typing import Any, NamedTuple

from pydantic import ValidationError

from interlock.client.connection import Connection
from interlock.client.given import as_message
from interlock.client.waiting import admitted, polls
from interlock.contracts.payloads import Message, Signal
from interlock.errors import IdInUse, Invalid, Refused
from interlock.journal.queries import writes
from interlock.journal.queries.views import RunInfo, SubAgentRun
from interlock.journal.queries.writes import UNSETTLED, Write
from interlock.journal.stores import message_rows
from interlock.journal.tables import Connection as Database
from interlock.journal.transaction import RunTransaction
from interlock.runs import attachments, interrupts, messages
from interlock.text import clean, in_words, problems

WRITES_END_IN = 5  # seconds


class _Interrupted(NamedTuple):
    runs: list[str]  # to wake
    begun: list[Write]


async def send(
    connection: Connection, run_id: str, text: Any, id: str | None, interrupt: bool
) -> None:
    said, files = as_message(text)
    try:
        message = Message(id=uuid.uuid4().hex if id is None else id, text=said)
    except ValidationError as error:
        raise Invalid(f"The message is invalid. {in_words(problems(error))}.") from None

    def store(run: RunTransaction) -> _Interrupted:
        known = message_rows.find(run, message.id)
        if known and known.text != said:
            raise IdInUse(f"The id {message.id} belongs to another message. Use a new id.")
        why = known.refusal if known else messages.refusal(run, said, bool(files))
        if files and not (known or why):
            why = attachments.add(run, files)
        if why:
            raise Refused(f"Run {run_id} cannot take the message: {why}.")
        if not known:
            messages.add(run, message.id, said)
            run.set(wake_at=run.now)
        return _found(run, interrupts.interrupt(run) if interrupt and not known else [])

    await admitted(connection, run_id)
    done = await connection.journal.update(run_id, store)
    await connection.nudge(run_id, Signal.MESSAGE, {"id": message.id, "text": said})
    if interrupt:
        await _see_out(connection, run_id, done._replace(runs=done.runs[1:]), WRITES_END_IN)


async def interrupt(connection: Connection, run_id: str, by: str, wait: float) -> list[Write]:
    def store(run: RunTransaction) -> _Interrupted:
        _check(run)
        return _found(run, interrupts.stop_turn(run, clean(by)))

    await admitted(connection, run_id)
    done = await connection.journal.update(run_id, store, retry_for=10)
    return await _see_out(connection, run_id, done, wait)


async def close(connection: Connection, run_id: str) -> None:
    def store(run: RunTransaction) -> None:
        _check(run)
        messages.close(run)
        run.set(wake_at=run.now)

    await admitted(connection, run_id)
    await connection.journal.update(run_id, store)
    await connection.nudge(run_id, Signal.CLOSE)


async def signed_in(connection: Connection, info: RunInfo) -> None:
    runs: list[RunInfo | SubAgentRun] = [info, *info.sub_agents]
    for run in runs:
        if run.waiting and run.waiting.kind == "authorization":
            await connection.nudge(run.id, Signal.WAKE)


def _check(run: RunTransaction) -> None:
    if not run.state.config.conversational:
        raise Refused(f"Run {run.id} is not a conversation. To stop it, cancel it.")


def _found(run: RunTransaction, reached: list[str]) -> _Interrupted:
    made = _writes(run.lock(), run.id) if run.state.interrupted else []
    return _Interrupted(reached, [each for each in made if each.status in UNSETTLED])


async def _see_out(
    connection: Connection, run_id: str, done: _Interrupted, wait: float
) -> list[Write]:
    """A write whose intent is committed may not have left yet, so wait until it has ended."""
    for id in done.runs:
        await connection.nudge(id, Signal.WAKE)
    give_up, begun, keys = time.monotonic() + wait, done.begun, {each.key for each in done.begun}
    async for _ in polls():
        if time.monotonic() >= give_up or all(each.status != "in_flight" for each in begun):
            break
        made = await connection.journal.read(lambda db: _writes(db, run_id), retry_for=10)
        begun = [each for each in made if each.key in keys]
    return begun


def _writes(db: Database, run_id: str) -> list[Write]:
    return writes.shown(writes.of_family(db, run_id), False, ())
