"""`interlock run`, `interlock runs ...` and `interlock replay`."""

import asyncio
import json
import time
from contextlib import aclosing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from interlock.cli import output
from interlock.cli.given import File, read_input, read_text
from interlock.cli.shared import AgentFilter, Json, RunId, TenantFilter, run_quietly, with_client
from interlock.cli.timeline import print_event
from interlock.core.errors import InterlockError, NoSuchRun, Refused

if TYPE_CHECKING:
    from interlock.client import Client, Event, RunInfo

app = typer.Typer(help="List, read, continue, fork and cancel runs.", no_args_is_help=True)

Wait = Annotated[bool, typer.Option(help="Wait for the answer and print it.")]

_WORKER_PATIENCE = 8  # seconds: long enough for one that is starting
_SLOW = 20


def run(
    agent: str,
    input: Annotated[str | None, typer.Argument(help="Text, or JSON for a typed input.")] = None,
    input_file: File = None,
    id: Annotated[str | None, typer.Option(help="The same id never runs twice.")] = None,
    scope: Annotated[list[str] | None, typer.Option(help="A scope of the principal.")] = None,
    principal: Annotated[str, typer.Option(help="The principal's id.")] = "",
    tenant: Annotated[str, typer.Option(help="The principal's tenant.")] = "",
    wait: Wait = True,
    stream: Annotated[
        bool, typer.Option("--stream", help="Print the model's text as it comes.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Start a run and print its output. Exits with 3 if it parks."""
    from interlock.journal.database import NoJournal

    if stream and (as_json or not wait):
        raise Refused("--stream prints text while it waits: leave out --json and --no-wait.")
    value = read_input(read_text(input, input_file, "INPUT"))
    who = {"id": principal, "tenant": tenant, "scopes": scope or []}

    async def work(client: "Client") -> None:
        if wait:
            with suppress(NoJournal):
                await client.runs(limit=1)  # a wrong database is the likelier reason for no worker
            await _need_worker(client)
        run_id = await client.start(agent, value, id=id, principal=who)
        await _follow(client, run_id, wait, as_json, stream)

    with_client(work)


@app.command("list")
def list_(
    agent: AgentFilter = None,
    phase: Annotated[str | None, typer.Option(help="Only those in this phase.")] = None,
    tenant: TenantFilter = None,
    prefix: Annotated[str | None, typer.Option(help="Only those whose id begins so.")] = None,
    after: Annotated[str | None, typer.Option(help="The last run of the page before.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=100_000)] = 50,
    as_json: Json = False,
) -> None:
    """List runs, newest first."""
    found = with_client(
        lambda client: client.runs(
            agent=agent, phase=phase, tenant=tenant, prefix=prefix, after=after, limit=limit
        )
    )
    if as_json:
        output.print_json([run.model_dump(mode="json", exclude={"output"}) for run in found])
    else:
        rows = [(r.id, r.agent, _standing(r), r.steps, output.when(r.created_at)) for r in found]
        output.print_table(("RUN", "AGENT", "PHASE", "STEPS", "STARTED"), rows)


@app.command()
def show(
    run_id: RunId,
    everything: Annotated[bool, typer.Option("--all", help="Add every transition.")] = False,
    as_json: Json = False,
) -> None:
    """Print a run's timeline."""

    async def read(client: "Client") -> tuple["RunInfo", list["Event"]]:
        try:
            return await client.show(run_id), await client.events(run_id)
        except NoSuchRun as missing:
            raise await _why_missing(client, run_id, missing) from None

    info, events = with_client(read)
    if as_json:
        output.print_json(info.model_dump(mode="json") | {"events": events})
        return
    output.print_fields(
        {
            "run": info.id,
            "agent": info.agent,
            "phase": _standing(info),
            "parent": info.parent,
            "waits for": info.child,
            "pruned": info.pruned_at and output.when(info.pruned_at),
            "principal": info.principal.wire(),
            "started": output.when(info.created_at),
            "tokens": f"{info.input_tokens} in, {info.output_tokens} out",
            "cost": info.cost or None,
            "output": info.output,
            "failure": info.failure and info.failure.message,
        }
    )
    output.say()
    for event in events:
        print_event(event, info.created_at, everything)


@app.command()
def send(
    run_id: RunId,
    text: str,
    id: Annotated[str | None, typer.Option(help="The same id is never taken twice.")] = None,
    wait: Wait = True,
    as_json: Json = False,
) -> None:
    """Send a message to a conversation and print the reply."""

    async def work(client: "Client") -> None:
        await client.send(run_id, text, id=id)
        if wait:
            await _print_answer(client, run_id, as_json)
        elif as_json:
            output.print_json(await client.show(run_id))

    with_client(work)


@app.command()
def fork(
    run_id: RunId,
    step: Annotated[int, typer.Option(min=1, help="The first step for the model to take anew.")],
    id: Annotated[str | None, typer.Option(help="The id of the new run.")] = None,
    wait: Wait = True,
    as_json: Json = False,
) -> None:
    """Run again from a step, on today's agent. A write that is new asks for approval."""

    async def work(client: "Client") -> None:
        if wait:
            await _need_worker(client)
        await _follow(client, await client.fork(run_id, step, id=id), wait, as_json)

    with_client(work)


@app.command()
def close(run_id: RunId, as_json: Json = False) -> None:
    """End a conversation."""
    with_client(lambda client: client.close(run_id))
    output.print_done(run_id, "close", "It ends once its messages are answered.", as_json)


@app.command()
def cancel(run_id: RunId, as_json: Json = False) -> None:
    """Stop a run. It starts nothing new, and waits for a write in flight."""
    with_client(lambda client: client.cancel(run_id))
    output.print_done(run_id, "cancel", "It stops once no write is in flight.", as_json)


def replay(
    histories: Annotated[
        list[Path] | None, typer.Argument(metavar="[HISTORY]...", help="JSON files, or folders.")
    ] = None,
    run: Annotated[list[str] | None, typer.Option(help="The id of a live run.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many of the latest runs.")] = 100,
    as_json: Json = False,
) -> None:
    """Replay saved histories, or the latest runs, on this version. Exits with 1 on a mismatch."""
    from interlock.client.replay import replay_files

    outcomes = run_quietly(replay_files(histories)) if histories else []
    if run or not histories:
        outcomes += with_client(lambda client: client.replay(run or (), limit=limit))
    failed = [each for each in outcomes if each.mismatch]
    if as_json:
        output.print_json(outcomes)
    else:
        for each in failed:
            output.say(("mismatch ", "red"), output.one_line(f"{each.history}: {each.mismatch}"))
        output.say(f"{len(outcomes)} replayed, {len(failed)} mismatched")
    raise typer.Exit(1 if failed else 0)


async def _need_worker(client: "Client") -> None:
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


async def _follow(
    client: "Client", run_id: str, wait: bool, as_json: bool, stream: bool = False
) -> None:
    if wait:
        output.complain(f"Run {run_id}")
        await _print_answer(client, run_id, as_json, stream)
    elif as_json:
        output.print_json({"id": run_id})
    else:
        output.say(run_id)


async def _print_answer(client: "Client", run_id: str, as_json: bool, stream: bool = False) -> None:
    waiting = asyncio.create_task(_settle(client, run_id))
    streamed = await _print_text(client, run_id, waiting) if stream else None
    info = await waiting
    if as_json:
        output.print_json(info)
    answer = await client.result(run_id)
    if not as_json and answer != streamed:
        output.say(answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False))


async def _why_missing(client: "Client", run_id: str, missing: NoSuchRun) -> InterlockError:
    from interlock.client.waiting import refusal

    queued = f"Run {run_id} is queued: no worker has taken it up yet. See `interlock doctor`."
    try:
        return await refusal(client._connection, run_id) or InterlockError(queued)
    except (InterlockError, ValueError):  # Temporal is down, or cannot take such an id
        return missing


async def _print_text(client: "Client", run_id: str, until: "asyncio.Task[RunInfo]") -> str:
    """Return the text of the last reply."""
    from interlock.client.waiting import admitted

    await admitted(client._connection, run_id)
    text, last, settled = "", "", False
    async with aclosing(client._feeds.text(run_id, patience=30)) as polls:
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


async def _settle(client: "Client", run_id: str) -> "RunInfo":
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
    with suppress(InterlockError):  # not admitted yet, or an outage that `wait` sits out
        info = await client.show(run_id)
        while info.child:
            info = await client.show(info.child)
        if info.reason and info.parent:
            return [f"A sub-agent is parked as {info.reason}: interlock dlq show {info.id}"]
        waiting = await client.approvals.list(run_id=info.id)
        return [f"{each.tool} waits for: interlock approvals approve {each.id}" for each in waiting]
    return []


def _standing(run: "RunInfo") -> str:
    detail = run.reason or (run.failure and run.failure.type)
    return f"{run.phase} ({detail})" if detail else run.phase
