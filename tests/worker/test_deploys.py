"""The plugin in a team's own worker, changing an agent under open runs, and migrations."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import NullPool, create_engine, inspect
from temporalio import activity
from temporalio.client import Client as Temporal
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.worker import Replayer, Worker

from interlock import Agent, InterlockError, InterlockPlugin, Retry, tool
from interlock.journal import tables
from interlock.journal.migrate import migrate
from interlock.journal.scratch import scratch_database
from interlock.journal.url import parse_url
from interlock.testing import call
from tests.support.payments import PAY, agent, paying, request
from tests.support.processes import environment
from tests.support.team import Refunds
from tests.support.world import until


async def test_the_plugin_joins_a_teams_client_worker_and_replayer(
    world, ledger, interlock_stack, id
):
    @activity.defn(name="thank")
    async def thank(text: str) -> str:
        return f"{text}, thanks"

    plugin = InterlockPlugin(
        [agent([PAY, "paid"], paying(ledger.url))], database_url=world.database_url
    )
    client = await Temporal.connect(
        interlock_stack.temporal_address, data_converter=pydantic_data_converter, plugins=[plugin]
    )
    async with Worker(client, task_queue=world.task_queue, workflows=[Refunds], activities=[thank]):
        result = await client.execute_workflow(Refunds.run, id=id, task_queue=world.task_queue)
    assert (result, len(ledger.payments)) == ("paid, thanks", 1)
    replayer = Replayer(
        workflows=[Refunds], plugins=[InterlockPlugin([Agent("x", model="no:key")])]
    )
    for workflow_id in (id, f"{id}/agent"):
        await replayer.replay_workflow(await world.handle(workflow_id).fetch_history())


async def test_a_worker_that_cannot_start_says_so_and_does_not_hang(world, serve):
    def broken():
        raise OSError("no such file: token=abc12345")

    cases = [
        (agent([]), "postgresql://u:secret@127.0.0.1:1/db", "Cannot reach .* 127.0.0.1:1"),
        (Agent("a", model="nobody:nothing"), None, "cannot use the model"),
        (agent([], deps=broken), None, r"deps of agent `agent`.*token=\[redacted"),
    ]
    for served, url, words in cases:
        with pytest.raises(InterlockError, match=words) as failed:
            async with serve(served, database_url=url):
                await asyncio.sleep(60)
        assert "secret" not in str(failed.value)


@pytest.mark.slow
async def test_a_deploy_between_attempts_changes_neither_key_nor_arguments(world, serve, ledger):
    ledger.faults.append("lose")
    script = [call("pay", order_id="A1"), "ok"]

    def version(default):
        @tool(effect="idempotent", retry=Retry(max_attempts=1))
        def pay(ctx, order_id: str, cents: int = default) -> dict:
            body = {"order_id": order_id, "cents": cents}
            return request(f"{ledger.url}/pay", body, ctx.idempotency_key)

        return pay

    async with serve(agent(script, version(100), instructions="Old.")):
        run = await world.parked("retries_exhausted")
    world.sql("DELETE FROM agents")  # as if the old worker had been gone for a while
    async with serve(agent(script, instructions="Has no tools.")):
        await world.dlq.retry(run)
        assert (await world.wait(run)).reason == "definition_changed"
    world.sql("DELETE FROM agents")
    async with serve(agent(script, name="other")):
        await world.dlq.retry(run)
        assert (await world.wait(run)).reason == "definition_changed"
        assert (await world.dlq.show(run)).snapshot["call"]["may_have_landed"]
    async with serve(agent(script, version(999), instructions="New.")):
        await world.dlq.retry(run)
        assert await world.result(run) == "ok"
    first, second = ledger.requests
    assert (second.key, second.body, len(ledger.payments)) == (first.key, first.body, 1)


@pytest.mark.slow
async def test_an_old_worker_leaves_a_new_agent_to_a_new_worker(world, serve):
    old, new = agent(["old"], name="old"), agent(["new"], name="new")
    async with serve(old, new):
        await world.run("old", "go")
    async with serve(old):
        run = await world.start("new", "go")

        async def deferred():
            return "AgentElsewhere" in str((await world.handle(run).fetch_history()).events)

        await until(deferred)
        async with serve(old, new):
            assert await world.result(run) == "new"


async def test_what_a_newer_version_wrote_is_left_to_it(world, serve):
    chat = agent(["one", "two"], conversational=True)
    change = "UPDATE workflow_runs SET context_snapshot = context_snapshot "
    async with serve(chat):
        run = await world.start("agent", "go")
        await world.result(run)
        world.sql(change + """|| '{"novelty": 1}'""")
        with pytest.raises(InterlockError, match="newer version of Interlock"):
            await world.send(run, "again")
        await world.handle(run).signal("message", {"id": "m", "text": "again"})

        async def deferred():
            return "TooNew" in str((await world.handle(run).fetch_history()).events)

        await until(deferred)
        assert ((await world.show(run)).steps, chat.model.requests) == (1, 1)
        world.sql(change + "- 'novelty'")
        await until(lambda: chat.model.requests == 2)


@pytest.mark.slow
def test_many_processes_migrate_at_once_and_the_schema_matches_the_code(server_url):
    with scratch_database(server_url) as url, ThreadPoolExecutor(4) as pool:
        # Each waits with its imports done, so that they reach the database together.
        program = (
            "import sys; from interlock.journal.migrate import migrate; "
            "print(flush=True); input(); print(migrate(sys.argv[1])[0])"
        )
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        racers = [
            subprocess.Popen([sys.executable, "-c", program, url], env=environment(), **pipes)
            for _ in range(4)
        ]
        for racer in racers:
            racer.stdout.readline()
        said = list(pool.map(lambda racer: racer.communicate("\n")[0].strip(), racers))
        assert (said.count("None"), {racer.returncode for racer in racers}) == (1, {0})

        schema = inspect(create_engine(parse_url(url), poolclass=NullPool))
        for table in tables.metadata.tables.values():
            columns = {column["name"] for column in schema.get_columns(table.name, tables.SCHEMA)}
            assert columns == set(table.c.keys())


def test_a_journal_from_the_future_is_refused(world):
    world.sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InterlockError, match="Upgrade Interlock"):
        migrate(world.database_url.replace("postgresql://", "postgres://"))
