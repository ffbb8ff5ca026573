"""The audit trail: tampering is found, exports can be checked, and the docs' SQL answers."""

import asyncio
import csv
import io
import json
import re
import subprocess
import sys
import tracemalloc
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st
from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.workflowservice.v1 import DeleteWorkflowExecutionRequest
from temporalio.client import WorkflowFailureError

from interlock import Limits, Refused, ask, deny, tool
from interlock.audit.findings import Walk
from interlock.contracts import chain
from interlock.contracts.events import EventType
from interlock.journal.database import Journal
from interlock.journal.queries import audit
from interlock.testing import call
from tests.support.pages import blocks
from tests.support.payer import paid, payer, undone
from tests.support.payments import PAY, agent, paying
from tests.support.world import until

TABLES = ("workflow_runs", "workflow_events")


def as_owner(world, statements):
    """The database's owner can switch off triggers and foreign keys."""
    world.sql(f"SET LOCAL session_replication_role = replica; {statements}")


@contextmanager
def tampered(world, statements=""):
    """Afterwards the journal is put back as it was."""
    world.sql(";".join(f"CREATE TABLE kept_{name} AS TABLE {name}" for name in TABLES))
    as_owner(world, statements)
    yield
    back = "DELETE FROM {0}; INSERT INTO {0} TABLE kept_{0}; DROP TABLE kept_{0}"
    as_owner(world, ";".join(back.format(name) for name in TABLES))


def rehash(world):
    """What a careful forger does next, in a journal of one run."""
    head, updates = "", []
    for event in world.sql("SELECT * FROM workflow_events ORDER BY seq"):
        head = chain.link(head, event._asdict())
        updates.append(f"UPDATE workflow_events SET hash = '{head}' WHERE seq = {event.seq};")
    as_owner(
        world,
        f"{''.join(updates)} UPDATE workflow_runs SET events = {len(updates)}, head = '{head}'",
    )


def edit(seq, change="tool_name = 'other'"):
    return f"UPDATE workflow_events SET {change} WHERE seq = {seq}"


async def found(world, *run_id, **options):
    report = await world.audit.verify(*run_id, **options)
    return [(each.kind, each.first, each.last) for each in report.findings]


async def listed(world, count):
    """Temporal's listing lags."""

    async def enough():
        query = f"TaskQueue = '{world.task_queue}' AND WorkflowType = 'AgentRun'"
        return (await world.temporal.count_workflows(query)).count >= count

    await until(enough)


async def finished(world, name="agent", **options):
    run_id = await world.start(name, "go", **options)
    await world.wait(run_id)
    await world.handle(run_id).result()
    return run_id


async def test_each_kind_of_tampering_is_found(world, serve, ledger, id):
    run = f'{id} it\'s \\ "odd" é'
    async with serve(agent([PAY, "ok"], paying(ledger.url))):
        await finished(world, id=run, principal={"id": "u7", "scopes": ["b", "a"]})
        refused = await world.start_plainly({"agent": "nobody", "input": "go"}, id=id)
        with pytest.raises(WorkflowFailureError):
            await refused.result()
    await listed(world, 2)
    n = len(await world.events(run))
    clean = await world.audit.verify()
    assert clean.model_dump(exclude_defaults=True) == {"runs": 1, "events": n}
    with pytest.raises(psycopg.Error, match="append-only"):
        world.sql(edit(3))
    with pytest.raises(Refused, match="no run"):
        await world.audit.verify(id)

    cut = f"DELETE FROM workflow_events WHERE seq > {n - 2}"
    changes = (
        "id = 'x'",
        "step = 9",
        "event_type = 'message'",
        "tool_name = 'other'",
        "input_payload = '1'",
        "output_payload = '[1e5000]'",
        "execution_duration_ms = 987654",
        "verified = NOT verified",
        "created_at = created_at + '1 microsecond'",
        "created_at = 'infinity'",
    )
    for statements, expected in {
        **{edit(3, change): [("changed", 3, 3)] for change in changes},
        f"{edit(3, 'seq = 999')}; {edit(4, 'seq = 3')}; {edit(999, 'seq = 4')}": [
            ("changed", 3, 5)
        ],
        "DELETE FROM workflow_events WHERE seq IN (1, 5)": [("missing", 1, 1), ("missing", 5, 5)],
        cut: [("missing", n - 1, n)],
        "DELETE FROM workflow_events": [("missing", 1, n)],
        """INSERT INTO workflow_events (id, run_id, seq, event_type, hash)
            SELECT 'x', id, events + 1, 'approval', head FROM workflow_runs""": [
            ("changed", n + 1, n + 1),
            ("added", n + 1, n + 1),
        ],
        "DELETE FROM workflow_events; DELETE FROM workflow_runs": [("removed", None, None)],
        """UPDATE workflow_runs SET principal = principal || '{"id": "u8"}'""": [
            ("misattributed", None, None)
        ],
    }.items():
        with tampered(world, statements):
            assert await found(world) == expected, statements

    with tampered(world, cut):
        rehash(world)
        assert await found(world, run) == [("missing", n - 1, n)]
    with tampered(world, edit(3)):
        rehash(world)
        [(kind, first, last)] = await found(world, run)
        assert kind == "rewritten" and first <= 3 <= last
        told = await world.cli("audit", "verify")
        assert (told.returncode, "rewritten" in told.stdout) == (1, True), told.stderr
    assert await world.audit.verify(run) == clean


async def test_a_forger_cannot_bury_old_heads_under_new_executions(world, serve, id):
    @tool(effect="read")
    async def look(n: int) -> int:
        return n

    script = [*(call("look", n=n) for n in range(20)), "ok"]
    async with serve(agent(script, look, limits=Limits(max_steps=21))):
        await finished(world, id=id)
        start = (await world.handle(id).fetch_history()).events[0]
        assert start.workflow_execution_started_event_attributes.continued_execution_run_id
        assert await found(world, id) == []

        with tampered(world, edit(3)):
            rehash(world)
            await world.reset(id)  # the newest execution now vouches for the forgery
            await world.handle(id).result()
            [(kind, first, last)] = after_reset = await found(world, id)
            assert (kind, first) == ("rewritten", 2) and last < 12  # by the first execution

            await (await world.start_plainly({"agent": "agent", "input": "go"}, id=id)).result()
            await listed(world, 4)
            assert await found(world, id) == after_reset


@pytest.mark.slow
async def test_open_reset_and_terminated_runs_verify_while_workers_write(world, serve, ledger):
    payer = agent([PAY, "ok"], paying(ledger.url))
    async with serve(payer, agent(["hello"], name="chat", conversational=True)):
        chat = await world.start("chat", "hi")
        await world.wait(chat)
        paid = asyncio.gather(*(finished(world) for _ in range(4)))
        while not paid.done():
            assert await found(world) == []
            await asyncio.wait([paid], timeout=0.2)
        await world.reset(run := paid.result()[0])
        await world.handle(run).result()
        await world.handle(chat).terminate()
        await world.reaches(chat, "failed")
    report = await world.audit.verify()
    assert (report.findings, report.runs, report.unwitnessed) == ([], 5, 1)


@pytest.mark.slow
async def test_a_run_that_temporal_forgot_is_checked_internally_and_said_to_be(world, serve, id):
    async with serve(agent(["ok"])):
        await finished(world, id=id)
    await world.temporal.workflow_service.delete_workflow_execution(
        DeleteWorkflowExecutionRequest(
            namespace=world.temporal.namespace, workflow_execution=WorkflowExecution(workflow_id=id)
        )
    )

    async def forgotten():
        return (await world.audit.verify(id)).forgotten

    await until(forgotten, timeout=150)
    with tampered(world, edit(2)):
        assert await found(world) == [("changed", 2, 2)]
        rehash(world)
        told = await world.cli("audit", "verify", id)
    assert told.returncode == 0
    assert "history of 1 run, which could only be checked against the journal" in told.stdout


@pytest.mark.slow
async def test_a_long_run_streams_and_odd_values_survive_the_database(world, serve, monkeypatch):
    async with serve(agent(["ok"])):
        run = await finished(world)
    odd = [
        1e23,
        -0.0,
        1e-320,
        0.1,
        2.0,
        10**40,
        float("nan"),
        "\x00\ud800é😀",
        {"b": 1, "aa": None},
    ]

    def pad(run):
        for _ in range(1000):
            run.record(EventType.MESSAGE, input=odd, output="x" * 20_000)

    journal = Journal(world.database_url)
    await journal.update(run, pad)
    await journal.close()
    monkeypatch.setattr(audit, "PAGE", 20)
    tracemalloc.start()
    try:
        report = await world.audit.verify()
        numbers = [event["seq"] async for event in world.audit.export()]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (report.findings, report.unwitnessed) == ([], 1000)
    assert numbers == list(range(1, report.events + 1))
    assert peak < 10_000_000  # the payloads are twice that


@given(st.integers(1, 12), st.data())
def test_any_change_to_a_chain_is_found_by_its_last_head(length, data):
    def chained(contents):
        head, rows = "", []
        for seq, content in enumerate(contents, 1):
            event = dict.fromkeys(chain.CHAINED) | {"seq": seq, "output_payload": content}
            rows.append((seq, head := chain.link(head, event), event))
        return rows

    true = chained(range(length))
    if data.draw(st.booleans()):
        shown = chained(data.draw(st.lists(st.integers(0, 12), max_size=length)))
    else:  # some of the true rows, in any order, under any rising numbers
        picked = data.draw(st.lists(st.sampled_from(true), max_size=length))
        places = sorted(data.draw(st.permutations(range(1, length + 1)))[: len(picked)])
        shown = [(at, row[1], row[2] | {"seq": at}) for at, row in zip(places, picked, strict=True)]
    walk = Walk({length: {true[-1][1]}}, 0, "")
    for row in shown:
        walk.step(*row)
    assert bool(walk.finish("run", len(shown))) == (shown != true)


@pytest.mark.slow
async def test_exports_filter_stay_text_and_can_be_checked_without_interlock(world, serve, id):
    formula = '=HYPERLINK("x")'
    script = [call("@SUM(A1)", note="-1\x9b é"), "ok"]
    async with serve(agent(script), agent(["ok"], name="other")):
        first = await finished(world, id=f"+{id}", principal={"id": " =1", "tenant": formula})
        second = await finished(world, "other", id=f"{id}\x1b[2J")
    head = (await world.handle(first).result())["audit_head"]

    async def export(**filters):
        return [event async for event in world.audit.export(**filters)]

    ours, theirs = await export(run_id=first), await export(run_id=second)
    assert [event["seq"] for event in ours] == [e.seq for e in await world.events(first)]
    assert await export(tenant=formula) == ours
    assert await export(agent="other") == await export(tenant="") == theirs
    middle = datetime.fromisoformat(ours[-1]["created_at"])
    assert (
        await export(run_id=first, until=middle) + await export(run_id=first, since=middle) == ours
    )
    for bad in (
        {"run_id": "nothing"},
        {"since": datetime.now()},
        {"since": middle, "until": middle},
    ):
        with pytest.raises(Refused):
            await export(**bad)
    assert await export(since=datetime.now(UTC) + timedelta(days=1)) == []

    def recheck(lines):
        code = blocks("operate/audit", "python")[-1]
        text = "\n".join(lines)
        return subprocess.run(
            [sys.executable, "-Ic", code], input=text, text=True, capture_output=True
        )

    since = ours[3]["created_at"]
    lines = (await world.cli("audit", "export", "--since", since)).stdout.splitlines()
    assert 0 < len(lines) < len(ours + theirs)
    assert json.loads(recheck(lines).stdout)[first] == head
    assert "breaks" in recheck(lines[:-2] + lines[-1:]).stderr
    assert "breaks" in recheck([line.replace('"ok"', '"no"') for line in lines]).stderr

    table = (await world.cli("audit", "export", "--format", "csv", "--since", "1d")).stdout
    rows = list(csv.DictReader(io.StringIO(table)))
    assert len(rows) == len(ours + theirs) and not re.search("[\x1b\x9b]", table)
    assert not [cell for row in rows for cell in row.values() if re.match(r"\s*[-=+@]", cell)]
    mine = [row for row in rows if row["run_id"] == f"'{first}"]
    assert (mine[0]["principal"], mine[0]["tenant"]) == ("' =1", f"'{formula}")
    assert [json.loads(row["output_payload"]) for row in mine] == [
        e["output_payload"] for e in ours
    ]


async def test_the_docs_sql_says_who_asked_what_fired_who_approved_and_what_was_paid(
    world, serve, ledger
):
    pay = paying(ledger.url)

    @pay.guard
    def not_too_much(cents: int):
        if cents > 900:
            return deny("Too much.")
        return ask("Large.") if cents > 500 else None

    amounts = (999, "lots", 100, 700)
    script = [*(call("pay", order_id="A1", cents=cents) for cents in amounts), "ok"]
    ledger.faults.append("lose")
    async with serve(agent(script, pay)):
        run = await world.start("agent", "go", principal={"id": "u7", "tenant": "acme"})
        await world.reaches(run, "awaiting_approval")
        [approval] = await world.approvals.list()
        await world.approvals.approve(approval.id, arguments={"cents": 600}, by="u8", why="Less.")
        assert await world.result(run) == "ok"

    asked, fired, approved, paid = map(world.sql, blocks("operate/audit", "sql"))
    assert [row[:4] for row in asked] == [(run, "agent", "u7", "acme")]
    assert [(row.verdict, row.rule) for row in fired] == [
        ("deny", "not_too_much"),
        ("deny", "invalid_arguments"),
        ("ask", "not_too_much"),
    ]
    assert [(row.arguments["cents"], *row[3:7]) for row in approved] == [
        (600, "approved", "u8", "Less.", True)
    ]
    assert (len(ledger.requests), [each["cents"] for each in ledger.payments]) == (3, [100, 600])
    assert [(row.cents, row.status) for row in paid] == [(100, "applied"), (600, "applied")]
    assert [row.idempotency_key for row in paid] == ledger.keys[1:]


async def test_undos_and_what_is_recorded_after_the_end_verify(world, serve, ledger):
    who = {"id": "ada", "tenant": "acme", "scopes": ["pay"]}
    async with serve(payer(ledger.url)):
        first, second = [await paid(world, order, principal=who) for order in "AB"]
        undo = await world.undo(first)
        assert await undone(world, first) == ["undone"]
        for run_id in (first, second, undo):
            await world.handle(run_id).result()
    await world.calls.complete("pay", "ref-B", {"number": 1}, tenant="acme")
    assert (await world.events(second))[-1].event_type == "delivery"
    report = await world.audit.verify()
    assert (report.findings, report.runs) == ([], 3)
    with tampered(
        world, "UPDATE workflow_events SET tool_name = 'x' WHERE event_type = 'delivery'"
    ):
        assert {each.kind for each in (await world.audit.verify()).findings} == {"changed"}

    [write] = (await world.show(second)).writes
    assert (await world.audit.prune(0)).runs == 3
    await world.mark_reversed(second, write.key, by="ada")
    report = await world.audit.verify()
    assert (report.findings, report.pruned, report.events) == ([], 3, 1)
    with tampered(world, "DELETE FROM workflow_events"):
        assert [each.kind for each in (await world.audit.verify()).findings] == ["missing"]
