"""Saving a run with no lock, and falling back on one."""

import ast
import asyncio
import json
from dataclasses import fields, replace
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from interlock import tool
from interlock.contracts.calls import Call
from interlock.contracts.events import EventType
from interlock.journal import history_cache, run_rows
from interlock.journal.database import Journal
from interlock.journal.stores import attempt_rows
from interlock.journal.transaction import model_key
from interlock.runs import attempts
from interlock.testing import call
from tests.support.payments import PAY, agent, paying
from tests.support.processes import ROOT
from tests.support.world import until


@pytest.fixture
async def journal(world):
    journal = Journal(world.database_url)
    yield journal
    await journal.close()


@pytest.fixture
async def thinking(world, serve):
    """A run in a working phase, which no worker touches."""
    slow = agent([lambda heard: asyncio.sleep(600)])
    async with serve(slow):
        run_id = await world.start("agent", "go")
        await until(lambda: slow.model.requests)
    return run_id


async def test_the_transcript_of_a_run_that_rests_is_let_go(world, serve, journal, monkeypatch):
    async with serve(agent(["ok"])):
        ids = [await world.start("agent", "go") for _ in range(2)]
        await asyncio.gather(*map(world.result, ids))
    histories = history_cache.HistoryCache()
    first, _, again = [await journal.update(id, histories.of) for id in (*ids, ids[0])]
    assert again is first
    monkeypatch.setattr(history_cache, "_KEEP", 0)
    _, anew = [await journal.update(id, histories.of) for id in reversed(ids)]
    assert anew is not first and [*anew.transcript] == [*first.transcript]


async def test_a_change_by_anyone_else_is_noticed(world, journal, thinking):
    async def tries():
        seen = []

        def work(run):
            seen.append((run.holds_lock, run.loaded.model, run.row.unhealthy))
            run.record(EventType.OPERATOR, output={"action": "test"})

        await journal.update(thinking, work, retry_for=3)
        return seen

    model = "function:scripted"
    assert await tries() == await tries() == [(False, model, [])]
    world.sql("UPDATE workflow_runs SET model = 'other'")
    assert await tries() == [(False, model, []), (True, "other", [])]
    world.sql("INSERT INTO breakers (name, opened_at) VALUES ('target:x', now())")
    assert await tries() == [(False, "other", []), (True, "other", ["target:x"])]
    assert len(await world.outputs(thinking, "operator")) == 4


async def test_a_failure_is_never_timed_by_an_estimate(world, journal, thinking):
    tries = []

    def fail(run):
        tries.append(run.lock() and run.now)
        attempts.mark_lost(run, model_key(run))

    await journal.update(thinking, lambda run: attempt_rows.load(run, model_key(run)))
    await journal.update(thinking, fail, retry_for=3)
    assert world.sql("SELECT ended_at FROM attempts") == [(tries[1],)]


@pytest.mark.parametrize("error", [-60, 60])
async def test_a_clock_that_is_off_saves_nothing(journal, thinking, error):
    def save(db):
        row = run_rows.load(db, thinking, lock=False)
        off = replace(row, now=row.now + timedelta(seconds=error))
        run_rows.save(db, off, {}, assumed={})

    with pytest.raises(run_rows.WriteConflict):
        await journal.transact(save)


@pytest.mark.parametrize("isolation", ["read committed", "serializable"])
async def test_racing_updates_each_count_once(world, thinking, isolation):
    [(name,)] = world.sql("SELECT current_database()")
    world.sql(f"ALTER DATABASE {name} SET default_transaction_isolation = '{isolation}'")
    journals = [Journal(world.database_url) for _ in range(3)]

    async def count(journal):
        for _ in range(20):
            add = lambda run: run.set(context_tokens=run.loaded.context_tokens + 1)  # noqa: E731
            await journal.update(thinking, add, retry_for=3)

    await asyncio.gather(*map(count, journals * 2))
    await asyncio.gather(*(journal.close() for journal in journals))
    assert world.sql("SELECT context_tokens FROM workflow_runs") == [(120,)]


async def test_a_cancelled_transaction_keeps_no_lock_and_logs_nothing(journal, thinking, caplog):
    def slow(run):
        run.lock().execute(select(func.pg_sleep(0.002)))
        raise LookupError

    for turns in range(60):
        task = asyncio.create_task(journal.update(thinking, slow, retry_for=3))
        await asyncio.sleep(turns / 4000)
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
    assert await journal.update(thinking, lambda run: bool(run.lock()))
    assert [record.message for record in caplog.records if "sqlalchemy" in record.name] == []


def test_the_schema_saves_every_column_that_the_code_changes(world):
    [(source,)] = world.sql("SELECT prosrc FROM pg_proc WHERE proname = 'save'")
    code = (ast.parse(file.read_text()) for file in (ROOT / "interlock").rglob("*.py"))
    sets = (
        node
        for tree in code
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("run.set", "self.set")
    )
    of_a_run = {keyword.arg for node in sets for keyword in node.keywords}
    assert len(of_a_run) > 20
    never_changed = {"step", "slot", "tool", "provider_id", "proposed_at"}
    of_a_call = {field.name for field in fields(Call)} - never_changed
    assert [name for name in (*of_a_run, *of_a_call) if f"given.{name}" not in source] == []


async def test_a_result_is_stored_once_and_read_back_exactly(world, serve):
    @tool(effect="read")
    async def look(n: int) -> object:
        return [{"z": "é\n", "a": 1e23}, "nul \0", None][n]

    script = [[call("look", n=n) for n in range(3)], repr, repr]
    async with serve(agent(script, look, conversational=True)):
        before = await world.run("agent", "go", id=(run_id := world.task_queue))
    async with serve(agent(script, look, conversational=True)):
        await world.send(run_id, "again")
        assert await world.result(run_id) == f"{before[:-1]}, 'again']"
    answers = "SELECT body IS NULL FROM transcript WHERE slot IS NOT NULL ORDER BY slot"
    assert world.sql(answers) == [(True,), (False,), (True,)]


async def test_a_save_keeps_the_columns_that_it_does_not_name(world, serve, ledger):
    """As a column that a migration adds is kept, while an older worker runs."""
    async with serve(agent([PAY, "ok"], paying(ledger.url))):
        await world.run("agent", "go", id=(run_id := world.task_queue))
    tables = [("workflow_runs", ""), ("calls", "WHERE step = 1")]

    def rows():
        return [
            world.sql(f"SELECT to_jsonb(t) - 'tallied' FROM {t} t {only}")[0][0]
            for t, only in tables
        ]

    before = rows()
    step = {name: before[1][name] for name in ("step", "slot")}
    change = json.dumps({"run": {"model": "other"}, "calls": [step | {"edited": True}]})
    world.sql("SELECT save(id, xmin::text, %s) FROM workflow_runs WHERE id = %s", change, run_id)
    assert rows() == [before[0] | {"model": "other"}, before[1] | {"edited": True}]
