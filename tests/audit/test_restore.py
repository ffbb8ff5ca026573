"""The journal is restored from an earlier dump, and Temporal is not."""

import asyncio
import json

import pytest
from temporalio.client import WorkflowFailureError

from interlock import RunFailed, ask
from interlock.contracts.machine import Reason
from interlock.core.interruptions import DeadLetterDetails
from interlock.errors import Refused
from interlock.runs import redrives, transitions
from interlock.testing import call
from tests.support import backups
from tests.support.payments import PAY, agent, paying
from tests.support.world import until

pytestmark = pytest.mark.slow


@pytest.fixture
def dump(world, interlock_stack):
    """`restore = await dump()`, and later `await restore()`."""

    async def dumping():
        where = interlock_stack, world._direct_url
        dumped = await asyncio.to_thread(backups.dump, *where)
        return lambda: asyncio.to_thread(backups.restore, *where, dumped)

    return dumping


async def behind(world, run_id):
    query = "SELECT FROM workflow_runs WHERE id = %s AND context_snapshot->>'reason' = %s"
    await until(lambda: world.sql(query, run_id, "journal_behind"))


async def failure(handle):
    with pytest.raises(WorkflowFailureError) as failed:
        await handle.result()
    return failed.value.cause.type


def pays_when_told(ledger, **options):
    """A conversation that pays after its first message."""
    script = ["Hello.", PAY, "Paid.", *["Yes."] * 40]
    return agent(script, paying(ledger.url, "write"), conversational=True, **options)


async def test_runs_that_went_on_send_nothing_and_park(world, serve, ledger, dump):
    pay = paying(ledger.url, "write")
    pay.guard(lambda: ask("Is this right?"))
    careful = agent([PAY, call("pay", order_id="B2", cents=1), "ok"], pay, name="careful")
    async with serve(pays_when_told(ledger), careful):
        ahead, untouched, cancelled = [await world.start("agent", "hi") for _ in range(3)]
        approved = await world.start("careful", "go")
        for run in (ahead, untouched, cancelled, approved):
            await world.wait(run)
        [first] = await world.approvals.list()
        restore = await dump()
        missing = await world.start("agent", "hi", principal={"tenant": "acme"})
        for run in (ahead, cancelled, missing):
            await world.send(run, "pay")
            assert await world.result(run) == "Paid."
        await world.approvals.approve(first.id, by="ann")
        await until(lambda: len(ledger.payments) == 4)
        await world.reaches(approved, "awaiting_approval")
        await world.asleep(approved)
    await restore()

    async with serve(pays_when_told(ledger), careful):
        await world.approvals.approve(first.id, by="ann")
        await world.send(ahead, "pay")
        await world.handle(missing).signal("message", {"id": "m", "text": "pay"})
        for run in (ahead, missing, approved):
            await behind(world, run)
            with pytest.raises(Refused, match="could repeat a write"):
                await world.dlq.retry(run)
        assert (await world.show(missing)).principal.tenant == "acme"
        await world.reset(missing)
        for run in (ahead, missing, approved):
            await world.dlq.abort(run)
            assert await failure(world.handle(run)) == "Aborted"
            with pytest.raises(Refused, match="a fork could repeat a write"):
                await world.fork(run, 1)
        await world.cancel(cancelled)
        await world.reaches(cancelled, "cancelled")
        assert len(ledger.requests) == 4

        await world.send(untouched, "pay")
        assert (await world.result(untouched), len(ledger.requests)) == ("Paid.", 5)


async def test_a_journal_that_is_as_far_on_another_history(world, serve, ledger, dump):
    """The run paid and parked again. After the restore, an operator's actions catch up with it."""
    ledger.faults += ["drop", "lose"]
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write"))):
        run = await world.parked("outcome_unknown")
        restore = await dump()
        await world.dlq.not_applied(run)
        await until(lambda: ledger.payments)
        await world.wait(run)
        await world.asleep(run)
        position = "SELECT (context_snapshot->'position')::int FROM workflow_runs"
        [(reached,)] = world.sql(position)
    await restore()
    await world.dlq.not_applied(run)
    await move_on(world, run, to=reached + 1)
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write"))):
        await behind(world, run)
    assert len(ledger.requests) == 2


async def move_on(world, run_id, to):
    """Park and resume in the journal alone, until it is at least as far as the workflow."""

    def step(run):
        while run.state.position < to or run.loaded.events + len(run.events) < 40:
            transitions.park(run, Reason.HOOK_FAILED, DeadLetterDetails("A guard raised."))
            redrives.retry(run, redrives.Decision("ann"))

    await world.client._journal.update(run_id, step)


@pytest.mark.parametrize("worker", ["lives", "dies"])
async def test_a_write_in_flight_whose_intent_the_restore_forgot(
    world, spawn, ledger, dump, worker
):
    """The dump has the run where the workflow has it: allowed, and about to send."""
    world.sql(
        """CREATE FUNCTION public.refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF NOT EXISTS (SELECT FROM public.go) THEN RAISE SQLSTATE '57P03'; END IF; RETURN NEW;
        END $$;
        CREATE TABLE public.go ();
        CREATE TRIGGER held BEFORE INSERT ON effects
        FOR EACH ROW EXECUTE FUNCTION public.refuse()"""
    )
    ledger.faults.append("hold")
    process = spawn()
    run = await world.start("write", "go")
    await world.reaches(run, "executing")
    restore = await dump()
    world.sql("INSERT INTO public.go DEFAULT VALUES")
    await until(ledger.holding.is_set)
    if worker == "dies":
        [(head,)] = world.sql("SELECT head FROM workflow_runs")

        async def heard():
            return head in str((await world.handle(run).describe()).raw_description)

        await until(heard)
        process.kill()
    await restore()
    world.sql("INSERT INTO public.go DEFAULT VALUES")
    ledger.release.set()
    if worker == "dies":
        spawn()
    await behind(world, run)
    assert len(ledger.requests) == 1


async def test_a_run_that_has_just_continued_as_new(world, serve, ledger, dump):
    async with serve(pays_when_told(ledger)):
        run = await world.start("agent", "hi")
        await world.result(run)
        restore = await dump()
        first = (await world.handle(run).describe()).run_id
        while (await world.handle(run).describe()).run_id == first:
            await world.send(run, "more")
            await world.result(run)
        await until(lambda: world.reset_points(run))
    await restore()
    await world.reset(run)  # to before the continuation was admitted
    async with serve(pays_when_told(ledger)):
        await world.send(run, "pay")
        await behind(world, run)
    assert len(ledger.requests) == 1


async def test_a_parent_is_not_told_that_its_sub_agent_changed_nothing(world, serve, ledger, dump):
    pay = paying(ledger.url, "write")
    pay.guard(lambda: ask("Is this right?"))
    clerk = agent([PAY, call("pay", order_id="B2", cents=1)], pay, name="clerk").as_tool("Pays.")
    async with serve(boss := agent([call("clerk", input="A1")] * 2, clerk)):
        parent = await world.start("agent", "go")
        [first] = await until(world.approvals.list)
        restore = await dump()
        await world.approvals.approve(first.id, by="ann")
        await until(lambda: ledger.payments)
        await until(world.approvals.list)
    await restore()
    async with serve(boss):
        await world.approvals.approve(first.id, by="ann")
        await behind(world, first.run_id)
        await world.dlq.abort(first.run_id)
        await behind(world, parent)
        await world.dlq.abort(parent)
        assert await failure(world.handle(parent)) == "OutcomeUnknown"
    assert len(ledger.requests) == 1


async def test_recover_finds_the_runs_that_nothing_would_wake(world, serve, ledger, dump, id):
    once = paying(ledger.url, "write", once_per="order_id")
    agents = (
        pays_when_told(ledger),
        agent([PAY, json.dumps], once, name="once"),
        agent([PAY, "paid"], paying(ledger.url, "write"), name="plain"),
    )
    async with serve(*agents):
        waits, closes, sound = [await world.start("agent", "hi") for _ in range(3)]
        for run in (waits, closes, sound):
            await world.result(run)
        restore = await dump()
        for run in (waits, closes):
            await world.send(run, "pay")
            await world.result(run)
        await world.close(closes)
        claimed, repeated = await world.start("once", "go"), await world.start("plain", "go", id=id)
        for run in (closes, claimed, repeated):
            await world.handle(run).result()
    await restore()

    # The client needs no recovery first to see that an id was used.
    with pytest.raises(RunFailed, match="JournalBehind"):
        await world.run("plain", "go", id=repeated)
    wanted = {
        waits: ("dead_lettered", 0),
        closes: ("failed", 0),
        claimed: ("failed", 1),
        repeated: ("failed", 0),
    }

    async def recovered():
        return {r.run_id: (r.phase, r.claims) for r in await world.audit.recover()} == wanted

    await until(recovered)  # Temporal's listing lags
    done = await world.cli("audit", "recover")
    assert [run for run in (*wanted, sound) if run in done.stdout] == [*wanted], done.stderr
    async with serve(*agents):
        again = await world.start_plainly({"agent": "once", "input": "go"}, id=claimed)
        assert await failure(again) == "JournalBehind"
        assert "already_done" in await world.run("once", "under a new id")
    assert len(ledger.requests) == 4
