"""Waiting for a run, and printing its answer."""

import asyncio
import json
import time
from collections.abc import Iterator
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output, standing
from interlock.errors import InterlockError, Refused

if TYPE_CHECKING:
    from interlock.client import Approval, Client, RunInfo

Wait = Annotated[bool, typer.Option(help="Wait for the answer and print it.")]

_WORKER_PATIENCE = 8  # seconds: long enough for one that is starting
_SLOW = 20


async def need_worker(client: "Client") -> None:
    # Before the start: someone who gave up on a queued run would start a second one.
    give_up = time.monotonic() + _WORKER_PATIENCE
    while not await client.has_worker():
        if time.monotonic() > give_up:
            raise Refused(
                f"No worker serves the task queue {client.task_queue!r}, so nothing was started. "
                "Start one with `interlock dev APP` or `interlock worker APP`, or pass --no-wait "
                "to queue the run."
            )
        await asyncio.sleep(0.25)


async def follow(
    client: "Client", run_id: str, wait: bool, as_json: bool, stream: bool = False
) -> None:
    if wait:
        output.complain(f"Run {run_id}")
        await print_answer(client, run_id, as_json, stream)
    elif as_json:
        output.print_json({"id": run_id})
    else:
        output.say(run_id)


async def print_answer(client: "Client", run_id: str, as_json: bool, stream: bool = False) -> None:
    waiting = asyncio.create_task(settle(client, run_id))
    streamed = await _print_text(client, run_id, waiting) if stream else None
    info = await waiting
    if as_json:
        output.print_json(info)
    elif info.dry_run:
        family = dict.fromkeys([run_id, *(write.run_id for write in info.writes)])
        events = [event for id in family for event in await client.events(id)]
        for line in standing.dry_run(await client.show(run_id), events):
            output.complain(output.one_line(line))
    answer = await client.result(run_id)
    if not as_json and answer != streamed:
        output.say(answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False))


async def _print_text(client: "Client", run_id: str, until: "asyncio.Task[RunInfo]") -> str:
    """Return the text of the last reply."""
    from interlock.client.waiting import admitted

    await admitted(client._connection, run_id)
    text, last, settled = "", "", False
    async with aclosing(client._feeds.text(run_id, retry_for=30)) as polls:
        async for found, _ in polls:
            for chunk in found:
                output.write(chunk.text)
                text += chunk.text
                if chunk.kind != "text":
                    if text:
                        output.say((" [abandoned]" if chunk.kind == "abandoned" else "", "dim"))
                    text, last = "", text
            if settled and not found:
                break
            settled = until.done()
    return last


async def settle(client: "Client", run_id: str) -> "RunInfo":
    """Wait for a run through its approvals, and say what people must do for it to go on."""
    slow_at, told = time.monotonic() + _SLOW, set[str]()
    waiting = asyncio.create_task(client.wait(run_id))
    while True:
        if (await asyncio.wait([waiting], timeout=1))[0]:
            if (info := waiting.result()).phase != "awaiting_approval":
                return info
            await asyncio.sleep(0.5)
            waiting = asyncio.create_task(client.wait(run_id))
        news = await _obstacles(client, run_id)
        if not news and time.monotonic() > slow_at:
            news = [
                f"Still waiting. Ctrl-C leaves the run going. See: interlock runs show {run_id}"
            ]
        for line in news:
            if line not in told:
                told.add(line)
                output.complain(line)


async def _obstacles(client: "Client", run_id: str) -> list[str]:
    from interlock.contracts.machine import ENDED

    with suppress(InterlockError):
        if not (await client.status()).worker_up:
            return ["No worker is running. The run waits for one."]
    with suppress(InterlockError):  # not admitted yet, or an outage that `wait` sits out
        info = await client.show(run_id)
        while at_work := info.child or (info.phase in ENDED and info.undoing and info.undo):
            info = await client.show(at_work)
        if info.waiting:
            pending = await client.calls.list(run_id=info.id)
            return [
                f"Run {info.id} is {output.one_line(standing.wait(info.waiting))}",
                *(
                    f"To give the result by hand: {standing.how_to_complete(each)}"
                    for each in pending
                ),
                *await _where_to_sign_in(client, run_id, info),
                "Ctrl-C leaves the run going.",
            ]
        if info.reason and info.parent:
            return [f"A sub-agent is parked as {info.reason}. See: interlock dlq show {info.id}"]
        waiting = await client.approvals.list(run_id=info.id)
        return [line for each in waiting for line in _how_to_answer(each)]
    return []


async def _where_to_sign_in(client: "Client", run_id: str, waiting: "RunInfo") -> list[str]:
    if not (waiting.waiting and waiting.waiting.kind == "authorization"):
        return []
    parts = (part for message in await client.messages(run_id) for part in message.parts)
    return [f"Sign in at {x.sign_in_url}" for x in parts if x.kind == "call" and x.sign_in_url]


def _how_to_answer(approval: "Approval") -> Iterator[str]:
    from interlock.contracts.votes import USER

    who = approval.principal
    user = [f"--principal={who.id}"] * bool(who.id) + [f"--tenant={who.tenant}"] * bool(who.tenant)
    for confirms in {need.role == USER for need in approval.needs}:
        if confirms:
            command = output.command("approvals confirm", approval.id, *user)
            yield f"{approval.tool} needs its user's confirmation: {command}"
        else:
            yield f"{approval.tool} needs approval: interlock approvals approve {approval.id}"
