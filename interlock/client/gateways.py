"""Calling a gateway's tools for an outside agent."""

import asyncio
import logging
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from interlock.client.connection import Connection
from interlock.client.given import Who, as_json, as_principal
from interlock.client.starting import begin
from interlock.client.waiting import polls, refusal
from interlock.contracts.gateway import Answer, GatewayTool, refused, unknown, waiting
from interlock.contracts.payloads import MAX_JSON_BYTES, NAME, Label
from interlock.errors import InterlockError, Invalid, NotFound, RunFailed, Unreachable
from interlock.guardrails import schema
from interlock.journal.database import NoJournal
from interlock.journal.queries import answers
from interlock.journal.rows import GatewayCallRow
from interlock.journal.stores import gateway_call_rows, registry
from interlock.journal.tables import Connection as Database
from interlock.runs import gateway_requests
from interlock.runs.gateway_requests import Asker, Request
from interlock.text import clean, clip, dumps_digits

T = TypeVar("T")

log = logging.getLogger("interlock")

_LABEL = TypeAdapter[str | None](Label | None)
_WORKER_STARTS_IN = 5  # seconds
_FIRST_LOOK = 0.025  # hardly any call is over sooner


def asker(gateway: str, principal: Who, session: str | None) -> Asker:
    if not (isinstance(gateway, str) and NAME.fullmatch(gateway)):
        raise Invalid("A gateway's name is 1 to 64 letters, digits, _ or -.")
    return Asker(gateway, as_principal(principal), _label(session, "A session's name"))


async def call(
    connection: Connection,
    task_queue: str,
    asker: Asker,
    tool: str,
    arguments: Any,
    request_id: str | None,
    wait: float,
) -> Answer:
    give_up, id = time.monotonic() + wait, _label(request_id, "A request id")
    if not isinstance(tool, str):
        raise Invalid("Give the tool by its name.")
    try:
        text = arguments_text(arguments)
    except Invalid as unusable:
        return refused("invalid_arguments", str(unusable))
    request = Request(clean(clip(tool, 200)), text, id, wait, uuid.uuid4().hex)
    enter = partial(gateway_requests.enter, task_queue=task_queue, asker=asker, request=request)
    entered = await _once_migrated(connection, enter, retry_for=min(wait, 10))
    if isinstance(entered, Answer):
        return entered
    if (row := entered.call).arguments is not None:
        try:
            await begin(connection, row.task_queue, row.start, row.run_id)
        except InterlockError as error:  # raising it would say that the call was not made
            log.warning("The journal has the call %s, so a worker starts it. %s", row.run_id, error)
        await asyncio.sleep(min(wait, _FIRST_LOOK))
    answer = await _answer(connection, row, give_up)
    answer.repeat |= entered.repeat and answer.status == "done"
    return answer


async def _answer(connection: Connection, call: GatewayCallRow, give_up: float) -> Answer:
    journal, run_id = connection.journal, call.run_id
    answer = waiting("working", "Interlock's database", run_id)
    async for _ in polls(0.005, growth=1.1):
        with suppress(Unreachable):
            if (standing := await journal.read(partial(answers.of, run_id=run_id))) is None:
                return await _not_admitted(connection, call)
            answer = standing.answer
            if not standing.moving:
                break
        if time.monotonic() >= give_up:
            break
    told = "final" if answer.is_final else "waiting"
    with suppress(Unreachable):  # at worst, the same call gets this answer once more
        await journal.transact(partial(gateway_call_rows.note_told, run_id=run_id, told=told))
    return answer


async def _not_admitted(connection: Connection, call: GatewayCallRow) -> Answer:
    """For a call whose row has gone from the journal."""
    give_up = time.monotonic() + _WORKER_STARTS_IN
    async for _ in polls():
        if (why := await refusal(connection, call.run_id)) or time.monotonic() > give_up:
            break
    if isinstance(why, RunFailed) and why.type == "UnknownAgent":
        raise await _no_such_gateway(connection, call.task_queue, call.gateway)
    if isinstance(why, RunFailed) and why.type == "InvalidStart":
        raise Invalid(why.message)
    # It was terminated before a worker took it, or else lost in a failover after one had.
    return unknown("outcome_unknown", "Its record is gone.", call.run_id)


async def tools(connection: Connection, task_queue: str, asker: Asker) -> list[GatewayTool]:
    await _once_served(connection, task_queue, asker.gateway)
    query = partial(registry.gateway_tools, task_queue=task_queue, gateway=asker.gateway)
    found = await connection.journal.read(query) or []
    return [tool for tool in found if {*tool.scopes} <= {*asker.principal.scopes}]


async def add_message(
    connection: Connection, task_queue: str, asker: Asker, text: str, id: str | None
) -> None:
    if not (isinstance(text, str) and text.strip()):
        raise Invalid("A message must be text, and not blank.")
    said, id = clean(as_json(text, "message")), _label(id, "A message's id") or uuid.uuid4().hex
    await _once_served(connection, task_queue, asker.gateway)
    add = partial(gateway_requests.add_message, asker=asker, id=id, text=said)
    await connection.journal.transact(add, retry_for=10)


async def _once_served(connection: Connection, task_queue: str, gateway: str) -> None:
    """Its first worker may be starting just now."""
    query = partial(registry.gateway_terms, task_queue=task_queue, gateway=gateway, tool="")
    give_up = time.monotonic() + _WORKER_STARTS_IN
    while not (await _once_migrated(connection, query, retry_for=10)).max_open_calls:
        if time.monotonic() > give_up:
            raise await _no_such_gateway(connection, task_queue, gateway)
        await asyncio.sleep(0.1)


async def _no_such_gateway(connection: Connection, task_queue: str, gateway: str) -> NotFound:
    served = await connection.journal.read(partial(registry.gateways, task_queue=task_queue))
    others = ", ".join(name for name in served if name != gateway)
    fix = f"It has: {others}." if others else "Define one in your app, and start a worker."
    return NotFound(f"The task queue {task_queue!r} serves no gateway called {gateway!r}. {fix}")


async def _once_migrated(
    connection: Connection, work: Callable[[Database], T], retry_for: float = 0
) -> T:
    """The first worker, which makes the journal, may be starting just now."""
    give_up = time.monotonic() + _WORKER_STARTS_IN
    while time.monotonic() < give_up:
        with suppress(NoJournal):
            return await connection.journal.transact(work, retry_for)
        await asyncio.sleep(0.2)
    raise NoJournal


def _label(given: str | None, what: str) -> str | None:
    try:
        return _LABEL.validate_python(given, strict=True)
    except ValidationError:
        raise Invalid(f"{what} must be 1 to 255 characters, and none a control one.") from None


def arguments_text(arguments: Any) -> str:
    """One spelling for the same arguments. Text that is no JSON is left for the guardrail."""
    if isinstance(arguments, str):
        if len(arguments.encode(errors="replace")) > MAX_JSON_BYTES:
            raise Invalid(f"The arguments are over the limit of {MAX_JSON_BYTES} bytes.")
        try:
            return dumps_digits(_sorted(schema.parse(arguments.strip() or "{}")))
        except schema.Malformed:
            return arguments
    plain = dict(arguments) if isinstance(arguments, Mapping | BaseModel) else arguments
    return dumps_digits(_sorted(as_json({} if plain is None else plain, "arguments")))


def _sorted(arguments: Any) -> Any:
    # Only the names of the arguments: the order inside a value may mean something to the tool.
    return dict(sorted(arguments.items())) if isinstance(arguments, dict) else arguments
