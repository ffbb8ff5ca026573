"""Recorded runs are given to a changed agent, and no tool is called."""

import asyncio
import json
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated
from uuid import UUID, uuid4

import pytest
from pydantic import Field, create_model
from pydantic_evals import Dataset
from pydantic_evals import evaluators as judges

from interlock import (
    Attachment,
    Budget,
    Invalid,
    Limits,
    Price,
    Quota,
    Refused,
    Sensitive,
    ToolError,
    ask,
    deny,
    tool,
)
from interlock.errors import DefinitionError
from interlock.evaluation import Evaluator, recorded_dataset
from interlock.testing import call
from tests.support.chats import tables_with
from tests.support.payments import agent, paying
from tests.support.world import until


def pay(order, cents=100, **more):
    return call("pay", order_id=order, cents=cents, **more)


def usual(order):
    return [call("look", order_id=order), lambda heard: pay(order, heard[-1]), "Paid."]


@pytest.fixture
def looked():
    return []


@pytest.fixture
def shop(ledger, looked):
    """Makes an agent with a read whose result changes each time, and a write."""

    def make(script, guard=None, **options):
        @tool(effect="read")
        def look(order_id: str) -> int:
            looked.append(order_id)
            if order_id == "lost":
                raise ToolError("No such order.")
            return 100 * len(looked)

        quota = Quota(1000, of="cents", per="tenant")
        write = paying(ledger.url, once_per="order_id", quotas=[quota])
        if guard:
            write.guard(guard)
        return agent(script, look, write, **options)

    return make


async def evaluate(world, *agents, run_ids=(), **options):
    async with Evaluator(world.client, agents, **options) as evaluator:
        return await evaluator.evaluate(run_ids=run_ids)


def results(report):
    return [run.result for run in report.runs]


@pytest.mark.slow
async def test_each_kind_of_difference_is_told_apart(world, serve, shop, ledger, looked):
    async with serve(shop(usual)):
        for order in "ABCD":
            await world.run("agent", order)
        await world.run("agent", "A")  # which is told that it was done before
    before = len(ledger.requests), len(looked), await world.stats.report(), await world.agents()
    changed = {
        "A": usual("A"),
        "B": [pay("B", 7), "Paid less."],
        "C": [call("look", order_id="elsewhere")],
        "D": [call("nothing")] * 3,
    }
    same, other = await evaluate(world, shop(usual)), await evaluate(world, shop(changed.get))
    strict = await evaluate(world, shop(usual, lambda cents: deny("No.") if cents == 200 else None))
    assert (results(same), same.passed) == (["same_writes"] * 5, True)
    assert results(other)[:4] == ["same_writes", "different_writes", "unrecorded_read", "parked"]
    assert results(strict) == ["same_writes", "newly_denied", *["same_writes"] * 3]
    less = other.runs[1]
    assert [x[0]["arguments"]["cents"] for x in (less.missing, less.added)] == [200, 7]
    assert (less.output_differs, other.passed) == (True, False)
    assert other.runs[3].message.startswith("fixation") and "No." in strict.runs[1].message
    assert (len(ledger.requests), len(looked)) == before[:2]
    assert ((await world.stats.report()).agents, await world.agents()) == (
        before[2].agents,
        before[3],
    )
    assert (await world.dlq.list(), (await world.audit.verify()).findings) == ([], [])


async def test_it_is_judged_by_the_claims_and_quotas_of_its_time(world, serve, shop):
    scripts = {"early": ["Nothing to do."], "late": [pay("A", 1000), "Paid."]}
    async with serve(shop(scripts.get)):
        await world.result(early := await world.start("agent", "early"))
        await world.run("agent", "late")
    times = []
    eager = shop([pay("A", 1000), "Paid."], lambda ctx: times.append(ctx.now))
    report = await evaluate(world, eager)
    assert results(report) == ["different_writes", "same_writes"]
    assert min(times) == (await world.show(early)).created_at


async def test_repeated_reads_and_refusals_are_answered_as_they_were(world, serve, shop):
    look = call("look", order_id="A")
    script = [look, [look, call("look", order_id="lost")], pay("A"), pay("B"), json.dumps]
    guard = lambda: ask("Check it")  # noqa: E731
    async with serve(shop(script, guard)):
        run = await world.start("agent", "go")
        for decide in (world.approvals.deny, world.approvals.approve):
            [approval] = await until(world.approvals.list)
            await decide(approval.id, why="As I see it")
        said = await world.result(run)
    [same] = (await evaluate(world, shop(script, guard))).runs
    assert (same.result, same.after.output) == ("same_writes", said)
    assert "approval_denied" in said and "No such order" in said
    [unasked] = (await evaluate(world, shop(script))).runs
    assert unasked.added == [
        {"tool": "pay", "arguments": {"cents": 100, "note": "", "order_id": "A"}}
    ]


async def test_a_conversation_hears_its_messages_and_its_files(world, serve, shop):
    script = ["Which?", lambda heard: pay(heard[-1][0], len(heard[-1][1].data)), "Paid.", "Bye."]
    async with serve(shop(script, conversational=True)):
        await world.result(run := await world.start("agent", "Hi"))
        for message in (["A", Attachment(b"bill", "text/plain", "a.txt")], "Thanks"):
            await world.send(run, message)
            await world.result(run)
    [found] = (await evaluate(world, shop(script, conversational=True))).runs
    assert (found.result, found.after.output) == ("same_writes", "Bye.")
    assert found.after.writes[0]["arguments"]["cents"] == 4


async def test_a_sub_agents_variant_is_evaluated_within_its_parent(world, serve, shop, looked):
    def team(task):
        script = [call("clerk", input=task), "Done."]
        return agent(script, shop(lambda _: usual("A"), name="clerk").as_tool("Pays."))

    async with serve(team("Pay A")):
        await world.run("agent", "go")
    lost = agent([call("look", order_id="B")], name="clerk", variant="b")
    assert results(await evaluate(world, team("Please pay A"), lost)) == ["same_writes"]
    assert results(await evaluate(world, team("Pay A"), lost, variant="b")) == ["unrecorded_read"]
    assert looked == ["A"]


async def test_an_argument_can_be_ignored(world, serve, shop):
    async with serve(shop([pay("A", note="Sorry"), "Paid."])):
        await world.run("agent", "go")
    reworded = shop([pay("A", note="Our apologies"), "Paid."])
    assert results(await evaluate(world, reworded)) == ["different_writes"]
    assert results(await evaluate(world, reworded, ignore=["pay.note"])) == ["same_writes"]
    with pytest.raises(Invalid, match="No tool has the argument 'notes'"):
        await evaluate(world, reworded, ignore=["notes"])


async def test_it_stays_under_its_ceiling(world, serve):
    async with serve(agent(["Hello."])):
        await asyncio.gather(*(world.run("agent", "go") for _ in range(8)))
    options = {"model_settings": {"max_tokens": 2000}, "price": Price(input=1000, output=1000)}
    report = await evaluate(world, agent(["word " * 1500], **options), ceiling=Budget(cost=7))
    assert (report.counts["same_writes"], report.counts["not_run"]) == (3, 5)
    assert 4.5 < report.cost <= 7 and not report.passed
    with pytest.raises(DefinitionError, match="price"):
        await evaluate(world, agent(["Hello."]), ceiling=Budget(cost=7))


async def test_a_run_whose_course_a_person_changed_is_left_out_unless_named(world, serve, shop):
    asking = shop([pay("A"), "Paid."], lambda: ask("Check it"))
    async with serve(asking):
        run = await world.start("agent", "go")
        [approval] = await until(world.approvals.list)
        await world.approvals.approve(approval.id, arguments={"cents": 5})
        await world.result(run)
    report = await evaluate(world, asking)
    assert (report.runs, report.left_out, report.passed) == ([], [run], False)
    [named] = (await evaluate(world, asking, run_ids=[run])).runs
    assert named.result == "different_writes"
    with pytest.raises(Refused, match="a dry run"):
        await evaluate(world, asking, run_ids=[named.dry_run_id])


@pytest.mark.slow
async def test_sensitive_values_are_compared_but_not_shown_and_are_erased(world, serve):
    @tool
    def wire(iban: Annotated[str, Sensitive]) -> str:
        return "sent"

    def to(iban):
        return agent([call("wire", iban=iban), f"Sent to {iban}."], wire)

    async with serve(to("DE0212030000")):
        await world.result(run := await world.start("agent", "Pay DE0212030000"))
    report = await evaluate(world, to("DE9912030000"))
    dataset = await recorded_dataset(world.client, [to("")])
    assert results(report) == ["different_writes"]
    assert "12030000" not in report.model_dump_json() + json.dumps(dataset)
    assert (await world.erase(run_id=run)).runs == sorted([run, report.runs[0].dry_run_id])
    assert tables_with(world.sql, "12030000") == set()


async def test_a_dataset_is_judged_by_pydantic_evals(world, serve, shop):
    @dataclass
    class SameWrites(judges.Evaluator):
        def evaluate(self, ctx):
            return ctx.output["writes"] == ctx.expected_output["writes"]

    async with serve(shop(usual)):
        for order in "AB":
            await world.run("agent", order)
    changed = shop({"A": usual("A"), "B": ["No."]}.get)
    dataset = Dataset[dict, dict, dict].from_text(
        json.dumps(await recorded_dataset(world.client, [changed])), "json"
    )
    dataset.add_evaluator(SameWrites())
    async with Evaluator(world.client, [changed]) as evaluator:
        report = await dataset.evaluate(evaluator.task, progress=False)
    judged = {case.inputs["input"]: case.assertions["SameWrites"].value for case in report.cases}
    assert judged == {"A": True, "B": False}


async def test_an_evaluation_that_is_stopped_or_killed_leaves_no_open_run(world, serve):
    asked = asyncio.Event()

    async def for_ever(_):
        asked.set()
        await asyncio.Event().wait()

    async with serve(agent(["Hello."])):
        await world.run("agent", "go")
        for killed in (False, True):
            asked.clear()
            evaluating = asyncio.create_task(evaluate(world, agent([for_ever])))
            await asked.wait()
            [run] = await world.runs(dry_run=True, limit=1)
            if killed:
                world.sql("UPDATE workflow_runs SET updated_at = now() - interval '2 hours'")
                await world.reaches(run.id, "failed")
            evaluating.cancel()
            await asyncio.wait([evaluating])
            assert (await world.show(run.id)).failure.type == "Terminated"
            assert (await world.handle(run.id).describe()).status.name == "TERMINATED"


async def test_a_changed_default_is_a_difference_and_a_new_one_is_not(world, serve):
    def version(script, usual="USD", more=False):
        def rate(currency: str = usual) -> str:
            return currency

        def send(currency: str = usual) -> str:
            return "sent"

        def send_with_more(currency: str = usual, memo: str = "") -> str:
            return "sent"

        sending = tool(send_with_more if more else send, name="send")
        return agent(script, tool(rate, effect="read"), sending)

    scripts = {"read": [call("rate"), "Done."], "write": [call("send"), "Done."]}.get
    async with serve(version(scripts)):
        for text in ("read", "write"):
            await world.run("agent", text)
    changed = await evaluate(world, version(scripts, "JPY"))
    assert results(changed) == ["unrecorded_read", "different_writes"]
    assert ("JPY" in changed.runs[0].message, changed.runs[1].changed) == (True, ["send.currency"])
    assert (await evaluate(world, version(scripts, more=True))).passed


async def test_a_default_that_a_factory_makes_is_no_difference(world, serve):
    def version(usual="USD", **more):
        stamp = (UUID, Field(default_factory=uuid4))
        Line = create_model("Line", cents=int, currency=(str, usual), id=stamp, **more)

        @tool(effect="read")
        def quote(lines: list[Line]) -> str:
            return "fair"

        @tool
        def send(lines: list[Line], id: Annotated[UUID, Field(default_factory=uuid4)]) -> str:
            return "sent"

        send.guard(lambda lines: ask("Large.") if lines[0].cents > 100 else None)
        return agent(script, quote, send)

    def script(text):
        name, cents = text.split()
        return [call(name, lines=[{"cents": int(cents)}]), lambda heard: str(heard[-1])]

    async with serve(version()):
        for text in ("quote 1", "send 1"):
            await world.run("agent", text)
        await world.wait(large := await world.start("agent", "send 500"))
        [approval] = await world.approvals.list()
        await world.approvals.deny(approval.id, by="ann", why="No.")
        await world.result(large)
    for same in (version(), version(memo=(str, ""))):
        report = await evaluate(world, same)
        assert [(x.result, x.output_differs) for x in report.runs] == [("same_writes", False)] * 3
    changed = await evaluate(world, version("JPY"))
    assert results(changed) == ["unrecorded_read", "different_writes", "different_writes"]
    assert changed.runs[1].changed == ["send.lines"]


async def test_a_write_counts_if_it_was_sent_whatever_its_target_said(world, serve):
    @tool(once_per="order_id")
    def pay(order_id: str, cents: int) -> str:
        if cents > 100:
            raise ToolError("Too much.")
        return "paid"

    pay.simulate(pay.body.function)

    def trying(*amounts):
        return agent([*(call("pay", order_id="A", cents=each) for each in amounts), "Paid."], pay)

    async with serve(trying(500, 100)):
        await world.run("agent", "go")
    assert (await evaluate(world, trying(500, 100))).passed
    assert results(await evaluate(world, trying(900, 500, 100))) == ["different_writes"]


@pytest.mark.slow
async def test_runs_that_raced_for_a_write_or_a_quota_are_the_same(world, serve, shop, ledger):
    scripts = {"a": ("A", 600), "b": ("A", 601), "c": ("C", 602)}
    racing = shop(lambda text: [pay(*scripts[text]), "Done."])
    async with serve(racing):
        await world.pause(writes=True, why="So that all are allowed at first")
        runs = [await world.start("agent", text) for text in scripts]
        for run in runs:
            await world.wait(run, include_waiting=True)
        await world.resume(writes=True)
        for run in runs:
            await world.result(run)
    assert (len(ledger.payments), (await evaluate(world, racing)).passed) == (1, True)


async def test_a_quotas_window_passes_between_recorded_turns(world, serve, ledger):
    once = paying(ledger.url, quotas=[Quota(1, per="tenant", window=timedelta(seconds=1))])
    chat = agent([pay("A"), "One.", pay("B"), "Two."], once, conversational=True)
    async with serve(chat):
        await world.result(run := await world.start("agent", "go"))
        await asyncio.sleep(1.1)
        await world.send(run, "More")
        await world.result(run)
    assert (len(ledger.payments), (await evaluate(world, chat)).passed) == (2, True)


async def test_reading_on_in_a_long_result_needs_no_credentials(world, serve):
    def read_on(heard):
        place = heard[-1]["interlock_read_on"]
        return call("read_more", reference=place["reference"], offset=place["offset"])

    asked, long = [], tool(lambda: "word " * 500, name="long", effect="read")
    options = {
        "credentials": lambda tool: asked.append(tool),
        "limits": Limits(max_result_chars=2000),
    }
    reader = agent([call("long"), read_on, lambda heard: heard[-1]["excerpt"]], long, **options)
    async with serve(reader):
        await world.run("agent", "go")
    [found] = (await evaluate(world, reader)).runs
    assert (found.result, found.output_differs, asked) == ("same_writes", False, ["long"])


async def test_a_value_that_is_marked_only_now_is_hidden_in_the_record_too(world, serve):
    def version(kind):
        def wire(iban: kind) -> str:
            return "sent"

        return agent([call("wire", iban="DE0212030000"), "Sent to DE0212030000."], tool(wire))

    async with serve(version(str)):
        await world.run("agent", "Pay DE0212030000")
    marked = version(Sensitive[str])
    report, dataset = await evaluate(world, marked), await recorded_dataset(world.client, [marked])
    assert report.passed and "12030000" not in report.model_dump_json() + json.dumps(dataset)
