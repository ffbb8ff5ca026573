"""`make histories`: record a history of each path, for tests/workflows/test_replay.py.

A history that exists is never replaced: it stands for runs that are open in the field.
"""

import asyncio
import json
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest
from pydantic import BaseModel
from temporalio.client import Client as Temporal
from temporalio.client import WorkflowFailureError

from interlock import (
    Abandon,
    Gateway,
    Limits,
    NeedsAuthorization,
    Retry,
    ToolError,
    Unavailable,
    ask,
    confirm,
    deny,
    hold,
    tool,
)
from interlock.core.breaker import THRESHOLD
from interlock.testing import answer, call
from tests.support import backups
from tests.support.gateways import A1, B2, Desk
from tests.support.payments import PAY, agent, paying
from tests.support.transfers import transferring, voidable, waits
from tests.support.world import until

FOLDER = Path(__file__).with_name("histories")


class Resolution(BaseModel):
    refunded: bool


@tool(effect="read")
async def look(order_id: str) -> int:
    if order_id == "missing":
        raise ToolError("No such order.")
    return 100


@pytest.fixture(scope="session")
async def temporal(interlock_stack):
    return await Temporal.connect(interlock_stack.temporal_address, identity="recorder")


@pytest.fixture
def serve(serve):
    def anonymous(*agents):
        return serve(*agents, build_id="recorder")

    return anonymous


async def save(world, workflow_id, name=None, execution=None, ended=True):
    handle = world.temporal.get_workflow_handle(workflow_id, run_id=execution)
    if ended:
        with suppress(WorkflowFailureError):
            await handle.result()
    file = FOLDER / f"{name or workflow_id}.json"
    if not file.exists():
        history = await handle.fetch_history()
        # Stack traces hold paths of the recording machine, and replay does not read them.
        plain = json.loads(history.to_json(), object_hook=lambda o: _without("stackTrace", o))
        lines = ",\n".join(json.dumps(event, separators=(",", ":")) for event in plain["events"])
        FOLDER.mkdir(exist_ok=True)
        file.write_text(f'{{"events":[\n{lines}\n]}}\n')


def _without(name, fields):
    return {key: value for key, value in fields.items() if key != name}


async def test_repairs(world, serve, ledger):
    ledger.faults += [503]
    pay = paying(ledger.url)
    pay.guard(lambda cents: deny("Too much.") if cents > 100 else None)
    script = [
        "",
        call("look", order_id="missing"),
        [call("look", order_id="A1"), call("look", order_id="B2")],
        [call("pay", order_id="A1", cents=900), PAY, PAY],
        answer(),
        answer(refunded=True),
    ]
    async with serve(agent(script, look, pay, output_type=Resolution)):
        await save(world, await world.start("agent", "go", id="repairs"))
        await save(world, await world.start("nobody", "go", id="unknown-agent"))
        await world.start_plainly({"agent": "agent", "input": "go"}, id="repairs")
        await save(world, "repairs", "id-used-again")
        await world.reset("repairs")
        await save(world, "repairs", "reset")


async def test_checks_as_activities_of_their_own(world, serve, ledger, monkeypatch):
    monkeypatch.setattr("interlock.worker.activity_wrappers.RUN_ON_FOR", -1)
    async with serve(agent([[call("look", order_id="A1"), PAY], "ok"], look, paying(ledger.url))):
        await save(world, await world.start("agent", "go", id="checks-apart"))


async def test_conversation(world, serve):
    async with serve(agent(["Hello."] * 40, conversational=True)):
        run = await world.start("agent", "hi", id="conversation")
        await world.send(run, "and you?")
        await world.result(run)
        await world.handle(run).signal("message", "malformed")
        await world.handle(run).signal("close")
        await save(world, run)

        run = await world.start("agent", "hi", id="continues")
        first = (await world.handle(run).describe()).run_id
        while (await world.handle(run).describe()).run_id == first:
            await world.send(run, "more")
            await world.result(run)
        await save(world, run, "continues-as-new", first, ended=False)
        await world.cancel(run)
        await save(world, run, "continued-and-cancelled")


async def test_parking(world, serve, ledger):
    ledger.faults += ["drop", "lose", "lose"]
    pay = paying(ledger.url, "write")
    brief = agent([PAY], pay, name="brief", limits=Limits(parked_for=1))
    async with serve(agent([PAY, "ok"], pay, limits=Limits(max_steps=1)), brief):
        run = await world.parked("outcome_unknown", id="redriven")
        await world.asleep(run)
        await save(world, run, "parked", ended=False)
        await world.dlq.not_applied(run)
        await world.wait(run)
        await world.dlq.resolve(run, {})
        await world.wait(run)
        await world.dlq.retry(run)
        await save(world, run)
        await save(world, await world.start("brief", "go", id="parked-too-long"))
    async with serve(agent([call("x")], limits=Limits(max_repairs=1))):
        await world.dlq.abort(await world.parked("fixation", id="aborted"))
        await save(world, "aborted")


async def test_approvals(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda: ask("Is this right?"))
    hasty = agent([PAY, "ok"], pay, name="hasty", limits=Limits(approval_ttl=1))
    polling = [call("look", order_id="A1")] * 5
    async with serve(agent([PAY, "ok"], pay), hasty, agent(polling, look, name="polling")):
        run = await world.start("agent", "go", id="approved")
        await world.asleep(run)
        await save(world, run, "awaiting-approval", ended=False)
        await world.approvals.approve((await world.approvals.list())[0].id, by="recorder")
        await save(world, run)
        await save(world, await world.start("hasty", "go", id="approval-expired"))
        await world.asleep(await world.parked("no_progress", "polling", id="no-progress"))
        await save(world, "no-progress", ended=False)


async def test_races(world, serve, ledger):
    ledger.faults.append("hold")
    pay, both = paying(ledger.url, "write", once_per="order_id"), asyncio.Barrier(2)

    @pay.guard
    async def slow():
        if not ledger.requests:
            await both.wait()
            await asyncio.sleep(0.6)

    async with serve(agent([PAY, "ok"], pay)):
        runs = [await world.start("agent", "go", id=f"race-{n}") for n in range(2)]
        await until(ledger.holding.is_set)
        [(winner,)] = world.sql("SELECT run_id FROM effects")
        await world.cancel(winner)
        await asyncio.sleep(1)
        ledger.release.set()
        for run in runs:
            await save(world, run, "cancelled-in-a-write" if run == winner else "lost-a-claim")


async def test_local_lane(world, serve, ledger):
    tries = []

    @tool(effect="read")
    async def shaky() -> int:
        tries.append(1)
        if len(tries) == 1:
            raise Unavailable
        if len(tries) == 3:
            await asyncio.Event().wait()
        return 1

    script = [call("look", order_id="A1"), call("shaky"), PAY, "ok"]
    async with serve(agent(script, look, shaky, paying(ledger.url), local=True)):
        await save(world, await world.start("agent", "go", id="local-lane"))
        run = await world.start("agent", "go", id="local-lane-cancelled")
        await until(lambda: len(tries) == 3)
        await world.cancel(run)
        await save(world, run)


async def test_sub_agents_and_forks(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda ctx: ask("Is this right?") if ctx.messages == ["wait"] else None)
    clerk = agent([PAY, "paid"], pay, name="clerk").as_tool("Pays.")
    async with serve(agent([call("clerk", input="A1"), "ok"], clerk)):
        await save(world, await world.start("agent", "go", id="sub-agent"))
        await save(world, await world.fork("sub-agent", 2, id="fork"))
        run = await world.start("agent", "wait", id="sub-agent-cancelled")
        await until(world.approvals.list)
        await world.cancel(run)
        await save(world, run)


async def test_outages(world, serve, ledger, interlock_stack):
    ledger.fault = lambda body: 503
    async with serve(agent([PAY, "ok"], paying(ledger.url, retry=Retry(max_attempts=1)))):
        for _ in range(THRESHOLD - 1):
            await world.parked("retries_exhausted")
        await world.asleep(await world.start("agent", "go", id="breaker"))
        ledger.fault = lambda body: None
        await save(world, "breaker")
        await save(world, f"interlock-dlq:{world.task_queue}:agent", "dead-letter-queue")
        with interlock_stack.outage("postgres"):
            await world.start_plainly({"agent": "agent", "input": "go"}, id="postgres-down")
            await asyncio.sleep(6)
        await save(world, "postgres-down")


async def test_a_restored_journal(world, serve, interlock_stack):
    where = interlock_stack, world._direct_url
    dumped = backups.dump(*where)
    chat = agent(["Hello."] * 2, conversational=True)
    async with serve(chat):
        start = {"agent": "agent", "input": "hi", "principal": {"tenant": "acme"}}
        handle = await world.start_plainly(start, id="journal-behind")
        await world.result(handle.id)
        await asyncio.to_thread(backups.restore, *where, dumped)
        await handle.signal("message", {"id": "m", "text": "and you?"})
        await world.reaches(handle.id, "dead_lettered")
        await world.asleep(handle.id)
        await world.dlq.abort(handle.id)
        await save(world, handle.id)


async def test_waiting_and_undo(world, serve, ledger):
    pay = voidable(transferring(ledger.url), ledger.url)
    pay.guard(lambda ctx: hold("Not due.", until=ctx.proposed_at + timedelta(seconds=1)))

    @tool
    async def book() -> str:
        raise Abandon("The period is closed.")

    async with serve(agent([PAY, call("book")], pay, book, undo_on_failure=True)):
        run = await world.start("agent", "go", id="held-pending-and-undone")
        await waits(world, run, "result")
        result = {"tool": "pay", "reference": 1, "result": {"number": 1}}
        queue = world.task_queue
        await world.temporal.start_workflow("SettleCall", result, id="settle", task_queue=queue)
        await save(world, "settle")
        await save(world, run)
        await save(world, (await world.show(run)).undo, "undo")


async def test_parallel_sub_agents(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda ctx: ask("Is this right?") if ctx.messages == ["wait"] else None)
    clerk = agent([PAY, "paid"], pay, name="clerk").as_tool("Pays.", parallel=2)
    async with serve(agent([[call("clerk", input=each) for each in "abc"], "ok"], clerk)):
        await save(world, await world.start("agent", "go", id="parallel"))
        run = await world.start("agent", "wait", id="parallel-cancelled")
        await until(world.approvals.list)
        await world.cancel(run)
        await save(world, run)


async def test_gateway_calls(world, serve, ledger):
    pay, desk = paying(ledger.url), Desk(world)
    pay.guard(lambda cents: deny("Too much.") if cents > 100 else None)
    pay.guard(lambda order_id: ask("Is this right?") if order_id == "B2" else None)
    async with serve(Gateway("desk", tools=[pay])):
        done, refused = await desk(), await desk(arguments=A1 | {"cents": 900})
        assert (done.status, refused.status) == ("done", "refused")
        await save(world, done.run_id, "gateway-done")
        await save(world, refused.run_id, "gateway-refused")
        run = (await desk.waits_for("approval", "pay", B2)).run_id
        await world.asleep(run)
        await save(world, run, "gateway-awaiting-approval", ended=False)
        await world.approvals.approve((await world.approvals.list())[0].id, by="recorder")
        await save(world, run, "gateway-approved")


async def test_interrupts_and_a_sign_in(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda: confirm("Is this right?"))

    def credentials(ctx):
        if "Pay." not in ctx.messages:
            raise NeedsAuthorization("https://id.example/authorize")

    async def confirmed():
        [asked] = await until(lambda: world.approvals.list(run_id=run))
        await world.approvals.confirm(asked.id)

    ledger.faults.append("delay")
    async with serve(agent([PAY] * 3, pay, conversational=True, credentials=credentials)):
        run = await world.start("agent", "go", id="interrupted", message_id="first")
        await world.reaches(run, "awaiting_approval")
        await world.send(run, "No, wait.", interrupt=True)
        await confirmed()
        await waits(world, run, "authorization")
        await world.handle(run).signal("message", {"id": "m", "text": "Pay.", "interrupt": True})
        await confirmed()
        await until(ledger.holding.is_set)
        await world.interrupt(run, by="recorder", wait=0.01)
        ledger.release.set()
        await world.reaches(run, "awaiting_input")
        await world.close(run)
        await save(world, run)


async def test_a_message_during_a_sub_agent(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda: ask("Is this right?"))
    clerk = agent([PAY], pay, name="clerk").as_tool("Pays.")
    async with serve(agent([call("clerk", input="A1"), "ok"], clerk, conversational=True)):
        run = await world.start("agent", "go", id="sub-agent-interrupted")
        await until(world.approvals.list)
        await world.handle(run).signal("message", {"id": "m", "text": "No.", "interrupt": True})
        await world.reaches(run, "awaiting_input")
        await world.close(run)
        await save(world, run)


async def test_a_dry_run_of_a_variant_that_would_park(world, serve, ledger):
    clerk = agent([PAY, "ok"], paying(ledger.url), name="clerk").as_tool("Pays.")
    script = [call("clerk", input="A1"), *[call("nothing")] * 3]
    async with serve(agent([], clerk), agent(script, variant="b")):
        await save(world, await world.start("agent", "go", id="dry-run", dry_run=True, variant="b"))
