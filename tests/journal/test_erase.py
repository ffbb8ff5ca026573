"""Erasing a principal or a run leaves no content, and lets no write be repeated."""

import json
from functools import partial

import pytest

from interlock import (
    Attachment,
    Gateway,
    IdInUse,
    Invalid,
    Quota,
    Refused,
    Retry,
    Unavailable,
    ask,
    tool,
)
from interlock.client import erasing
from interlock.journal import erase, tables
from interlock.testing import call
from tests.support.chats import chat, echo, histories_with, tables_with
from tests.support.payments import agent, errors, paying
from tests.support.world import until

MARK = "ann.marked@example.com"
ANN, BOB = {"id": "ann-marked-id", "tenant": "acme"}, {"id": "bob", "tenant": "acme"}


def pay_line(order="A1", note=MARK):
    return call("pay", order_id=order, cents=100, note=note)


def digests(world):
    """Every digest that the journal has of the runs' content, but for `once_per` identities."""
    query = """
        SELECT key FROM calls UNION SELECT digest FROM calls UNION SELECT digest FROM files
        UNION SELECT fingerprint FROM workflow_runs
        UNION SELECT id FROM workflow_runs WHERE parent_id IS NOT NULL
        UNION SELECT identity FROM effects WHERE tool <> 'pay'
        UNION SELECT near_identity FROM effects WHERE tool <> 'pay'
        UNION SELECT digest FROM gateway_calls UNION SELECT caller FROM gateway_calls
        UNION SELECT digest FROM session_entries"""
    return {each for (each,) in world.sql(query) if each}


def left(world, texts):
    names = world.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'interlock'")
    rows = " ".join(str(world.sql(f"SELECT t::text FROM {name} t")) for (name,) in names)
    return {text for text in texts if text in rows}


def test_each_table_that_names_a_run_is_erased_or_known_to_stay():
    naming = {table.name for table in tables.metadata.tables.values() if "run_id" in table.c}
    apart = {"effects", "attachments", "run_tallies"}
    apart |= {"gateway_calls", "gateway_requests", "session_entries"}
    assert naming - apart == {table.name for table in erase._CONTENT}


@pytest.mark.slow
async def test_a_principal_is_erased_with_all_that_came_of_their_runs(world, serve, ledger):
    failures = [Unavailable(f"no mailbox {MARK}")]

    @tool(retry=Retry(max_attempts=1))
    def mail(to: str) -> str:
        if failures:
            raise failures.pop()
        return f"Sent to {to}"

    mail.undo(lambda: None)
    mail.guard(lambda to: ask(f"Write to {to}?"))
    quotas = [Quota(150, of="cents", per=per, name=per) for per in ("principal", "tenant")]
    pay = paying(ledger.url, once_per="order_id", quotas=quotas)
    clerk = agent([pay_line(), f"Paid {MARK}"], pay, name="clerk").as_tool("Pays.")
    script = [call("clerk", input=MARK), call("mail", to=MARK), f"Done, {MARK}.", *[echo] * 30]
    payer = agent(lambda order: [pay_line(order, "other"), "ok"], pay)
    async with serve(chat(script, clerk, mail, stream=True), payer):
        file = Attachment(MARK.encode(), "text/plain", "letter.txt")
        run = await world.start("chat", [f"I am {MARK}", file], principal=ANN)
        await world.attachments.upload(Attachment(f"{MARK}!".encode(), "text/plain"), principal=ANN)
        await world.approvals.approve((await until(world.approvals.list))[0].id, why=MARK)
        await world.reaches(run, "dead_lettered")
        await world.dlq.retry(run, why=MARK)
        first = (await world.handle(run).describe()).run_id
        while (await world.handle(run).describe()).run_id == first:  # until it continues as new
            await world.result(run)
            await world.send(run, MARK)
        await world.result(fork := await world.fork(run, 3))
        with pytest.raises(Refused, match=f"are open.*{fork}"):
            await world.erase(principal=ANN["id"])
        await world.close(fork)
        await world.cancel(run, undo=True, why=MARK)
        for each in (run, fork):
            await until(lambda each=each: has_closed(world, each))

        known = digests(world)
        assert len(tables_with(world.sql, MARK)) > 9
        assert await histories_with(world.temporal, world.task_queue, MARK) == {
            *(run, fork, *(x.id for x in await world.runs(agent="clerk")))
        }
        due = await world.erase(principal=ANN["id"], dry_run=True)
        assert (len(due.runs), due.claims_kept, due.dead_letters, due.attachments) == (4, 1, 1, 3)
        assert await world.erase(principal=ANN["id"], by="dpo", why="Request 7") == due

        for text in (MARK, ANN["id"]):
            assert tables_with(world.sql, text) == set()
            assert await histories_with(world.temporal, world.task_queue, text) == set()
        assert left(world, known) == set()
        report = await world.audit.verify(retention=86400)
        assert (report.findings, report.erased, report.events) == ([], 2, 2)
        assert await world.outputs(run, "operator") == [
            {"action": "erase", "by": "dpo", "why": "Request 7"}
        ]
        assert ((await world.show(run)).erased_at is not None, await world.messages(run)) == (
            True,
            [],
        )
        assert (await world.erase(principal=ANN["id"])).runs == []
        with pytest.raises(IdInUse):
            await world.start("chat", [f"I am {MARK}", file], id=run, principal=ANN)

        await world.run("agent", "A1", principal=BOB)
        await world.run("agent", "B2", principal=BOB)
        assert errors(payer.model) == ["quota_exceeded"]  # the tenant's still counts the payment
    assert [each["order_id"] for each in ledger.payments] == ["A1"]


async def has_closed(world, run):
    return (await world.handle(run).describe()).status.name != "RUNNING"


@pytest.mark.slow
async def test_one_run_is_erased_after_a_crash_and_its_order_is_not_paid_again(
    world, serve, ledger, monkeypatch
):
    def script(order):
        return [pay_line(order, MARK if order == "A1" else ""), "ok"]

    payer = agent(script, paying(ledger.url, once_per="order_id"))
    async with serve(payer):
        runs = [await world.start("agent", order, principal=ANN) for order in ("A1", "B2")]
        for run in runs:
            await world.result(run)
        with monkeypatch.context() as crashing, pytest.raises(ZeroDivisionError):
            crashing.setattr(erasing.tallies, "catch_up", lambda journal: 1 / 0)
            await world.erase(run_id=runs[0], by="first")
        assert (await world.outputs(runs[0], "operator"))[0]["by"] == "first"
        assert (await world.audit.verify()).findings == []
        assert (await world.erase(run_id=runs[0])).runs == runs[:1]
        assert (tables_with(world.sql, MARK), len(await world.messages(runs[1]))) == (set(), 2)
        await world.run("agent", "A1", principal=ANN)
        assert errors(payer.model) == ["already_done"]
        near = await world.wait(await world.start("agent", "a1", principal=ANN))
        assert (near.phase, (await world.stats.overview()).totals.started) == (
            "awaiting_approval",
            4,
        )
    assert len(ledger.payments) == 2


async def test_what_cannot_be_erased_is_refused_whole(world, serve, ledger):
    ledger.faults.append("lose")
    async with serve(agent([pay_line(), "ok"], paying(ledger.url, "write"))):
        doubted = await world.parked("outcome_unknown", principal=ANN)
        await world.dlq.abort(doubted)
        await world.result(done := await world.start("agent", "go", principal=ANN))
        await world.result(fork := await world.fork(done, 2))
        await world.run("agent", "go", principal=ANN | {"tenant": "globex"})
    before = world.sql("SELECT count(*) FROM workflow_events")
    for given, kind, words in [
        ({"principal": ANN["id"], "tenant": "acme"}, Refused, f"write in doubt.*{doubted}"),
        ({"principal": ANN["id"]}, Invalid, "'acme', 'globex'"),
        ({"run_id": fork}, Refused, f"of run {done}"),
        ({"run_id": done, "tenant": "globex"}, Refused, "no run"),
        ({"principal": " "}, Invalid, "blank"),
        ({"principal": "a\0"}, Invalid, "plain text"),
        ({"principal": "a", "run_id": done}, Invalid, "not both"),
        ({}, Invalid, "either"),
    ]:
        with pytest.raises(kind, match=words):
            await world.erase(**given)
    assert world.sql("SELECT count(*) FROM workflow_events") == before


@pytest.mark.slow
async def test_a_gateways_sessions_are_erased_and_repeat_nothing(world, serve, ledger):
    arguments = {"order_id": "A1", "cents": 100, "note": MARK}
    asking = {"session": f"of {MARK}", "principal": ANN}
    async with serve(Gateway("desk", tools=[paying(ledger.url, name="send")])):
        for session in (asking["session"], "only words"):
            await world.add_message("desk", MARK, id=MARK, session=session, principal=ANN)
        await world.add_message("desk", "Bob's words", session="only words", principal=BOB)
        await world.call("desk", "send", arguments, request_id="r1", **asking)
        known = digests(world)
        assert (await world.erase(principal=ANN["id"])).sessions == 2
        assert (tables_with(world.sql, MARK), tables_with(world.sql, ANN["id"])) == (set(), set())
        assert (len(left(world, known)), tables_with(world.sql, "s words")) == (
            1,
            {"session_entries"},
        )
        with pytest.raises(IdInUse):
            await world.call("desk", "send", arguments, request_id="r1", **asking)
        again = await world.call("desk", "send", arguments, wait=0, **asking)
        assert (await world.wait(again.run_id)).phase == "awaiting_approval"
    assert len(ledger.payments) == 1


@pytest.mark.slow
async def test_a_caller_who_was_told_to_ask_again_repeats_nothing(world, serve, ledger):
    ledger.faults.append("lose")
    pay = partial(world.call, "desk", "pay", {"order_id": "A1", "cents": 1}, principal=ANN, wait=0)
    async with serve(Gateway("desk", tools=[paying(ledger.url, "write")])):
        await world.tools("desk")
        await world.reaches(run := (await pay()).run_id, "dead_lettered")
        await world.dlq.resolve(run, {"number": 1})
        await world.result(run)
        await world.erase(principal=ANN["id"])
        world.sql("UPDATE sessions SET used_at = now() - interval '61 minutes'")
        assert (await world.wait((await pay()).run_id)).phase == "awaiting_approval"
    assert len(ledger.payments) == 1


async def test_a_tenant_is_found_by_any_trace_and_others_keep_theirs(world, serve, ledger):
    file, namesake = Attachment(b"a form", "text/plain"), ANN | {"tenant": "globex"}
    pay = paying(ledger.url, quotas=[Quota(5, per="principal")])
    async with serve(agent([pay_line(), "ok"], pay), Gateway("desk", tools=[pay])):
        await world.tools("desk")
        await world.add_message("desk", "Only words", principal=ANN)
        await world.result(run := await world.start("agent", ["Hi", file], principal=namesake))
    await world.attachments.upload(file, principal=BOB)
    with pytest.raises(Invalid, match="'acme', 'globex'"):
        await world.erase(principal=ANN["id"])
    await world.erase(run_id=run)
    assert (await world.erase(principal=ANN["id"], tenant="acme")).sessions == 1
    assert (await world.erase(principal=ANN["id"])).charges == 1
    assert (tables_with(world.sql, ANN["id"]), tables_with(world.sql, "Only words")) == ({*()},) * 2
    assert world.sql("SELECT principal FROM uploads JOIN files USING (digest)") == [("bob",)]


@pytest.mark.slow
async def test_the_command_shows_what_it_will_remove_and_needs_a_yes(world, serve):
    async with serve(agent(["ok"])):
        await world.result(run := await world.start("agent", MARK, principal=ANN))
    asked = await world.cli("erase", "--principal", ANN["id"])
    assert (asked.returncode, run in asked.stdout, "--yes" in asked.stderr) == (1, True, True)
    assert "This will erase 1 run, 1 message" in asked.stdout and tables_with(world.sql, MARK)
    done = await world.cli("erase", "--principal", ANN["id"], "--tenant=acme", "--yes", "--json")
    assert (json.loads(done.stdout)["runs"], tables_with(world.sql, MARK)) == ([run], set())
    assert "nothing to erase" in (await world.cli("erase", "--run", run, "--yes")).stdout
    assert "erased" in (await world.cli("runs", "show", run)).stdout
