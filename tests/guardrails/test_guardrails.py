"""No tool runs unless its call passed every guardrail."""

import json
import time
from datetime import timedelta

from pydantic import BaseModel, field_validator

from interlock import Limits, ToolError, deny, tool
from interlock.testing import answer, call
from tests.support.payments import PAY, agent, errors, paying


def pay(cents):
    return call("pay", order_id="A1", cents=cents)


def capped(url, cap=100):
    capped = paying(url)
    capped.guard(lambda cents: deny(f"At most {cap}.") if cents > cap else None)
    return capped


async def test_a_denied_call_is_repaired(world, serve, ledger):
    extra = call("pay", order_id="A1", cents="lots", urgent=True)
    payer = agent([extra, pay(900), pay("100"), "ok"], capped(ledger.url))
    async with serve(payer):
        await world.run("agent", "go")
    _, schema, rule, receipt = payer.model.heard
    assert set(schema) == set(rule) == {"error", "message", "fields", "attempts_left"}
    assert (schema["error"], schema["attempts_left"]) == ("invalid_arguments", 2)
    assert {each["field"] for each in schema["fields"]} == {"cents", "urgent"}
    assert (rule["error"], rule["attempts_left"]) == ("denied", 1)
    assert all(words in rule["message"] for words in ("At most 100.", "lots", "900"))
    assert (receipt, ledger.payments) == ({"number": 1}, [{"order_id": "A1", "cents": 100}])


async def test_fixation_parks_and_a_redrive_meets_todays_rules(world, serve, ledger):
    script = [pay(900)] * 3 + ["ok"]
    stubborn = agent(script, capped(ledger.url))
    async with serve(stubborn):
        run = await world.parked("fixation")
    assert (stubborn.model.requests, ledger.requests) == (3, [])
    assert (await world.dlq.show(run)).snapshot["error"]["message"] == "At most 100."
    async with serve(agent(script, capped(ledger.url, 1000))):
        await world.dlq.retry(run)
        assert await world.result(run) == "ok"
    assert ledger.payments == [{"order_id": "A1", "cents": 900}]


async def test_what_breaks_a_row_of_rejections_and_what_does_not(world, serve, ledger):
    @tool(effect="read")
    async def look() -> None: ...

    @tool
    async def book() -> None:
        raise ToolError("No seats.")

    scripts = {
        "a success": [pay(900), pay(900), pay(1), pay(900), pay(900), "ok"],
        "one reply": [[pay(900)] * 4, "ok"],
        "another tool": [pay(900), call("look"), pay(900), call("look"), pay(900), "ok"],
        "tool errors": [call("book")] * 3 + ["ok"],
        "unknown tools": [call("a"), "", call("b"), "ok"],
    }
    async with serve(agent(scripts.get, capped(ledger.url), look, book)):
        reasons = [(await world.wait(await world.start("agent", s))).reason for s in scripts]
    assert reasons == [None, None, "fixation", "fixation", "fixation"]


async def test_a_rule_that_fails_never_allows(world, serve, ledger):
    rules = {
        "raises": lambda: 1 / 0,
        "says true": lambda: True,
        "says false": lambda: False,
        "hangs": lambda: time.sleep(5),
        "exits": lambda: exit(1),
    }
    guarded = paying(ledger.url)
    guarded.guard(lambda ctx: rules[ctx.input]())
    payer = agent([PAY, "ok"], guarded, limits=Limits(hook_timeout=1))
    async with serve(payer):
        runs = [await world.parked("hook_failed", input=rule) for rule in rules]
    assert (ledger.requests, payer.model.requests) == ([], len(rules))
    assert "1 / 0" in (await world.dlq.show(runs[0])).snapshot["error"]["traceback"]


async def test_a_validator_that_raises_parks_with_its_cause(world, serve):
    class Broken(BaseModel):
        n: int

        @field_validator("n")
        @classmethod
        def check(cls, n):
            raise KeyError("a bug")

    @tool
    async def use(thing: Broken) -> None: ...

    scripts = {"argument": [call("use", thing={"n": 1})], "output": [answer(n=1)]}
    async with serve(agent(scripts.get, use, output_type=Broken)):
        for script in scripts:
            letter = await world.dlq.show(await world.parked("hook_failed", input=script))
            assert letter.snapshot["error"]["type"] == "KeyError"


async def test_facts_are_verified_results_and_they_age(world, serve, ledger):
    class Order(BaseModel):
        total: int

    @tool(effect="read")
    async def get_order(order_id: str) -> Order:
        if order_id == "B2":
            raise ToolError("No such order.")
        return {"total": "100"}

    guarded, seen = paying(ledger.url), []

    @guarded.guard
    async def look(ctx):
        seen.extend(ctx.last(get_order, order_id=order) for order in ("A1", "B2"))
        seen.extend(ctx.results(get_order, max_age=age) for age in (timedelta(hours=1), 1e-6))

    script = [call("get_order", order_id="A1"), call("get_order", order_id="B2"), PAY, "ok"]
    async with serve(agent(script, get_order, guarded)):
        await world.run("agent", "go")
    assert seen == [Order(total=100), None, [Order(total=100)], []]


async def test_no_secret_or_stack_trace_leaves_an_exception(world, serve, monkeypatch, caplog):
    monkeypatch.setenv("BANK_API_KEY", "hunter2hunter2")
    leak = (
        "GET https://bob:pa55word@bank.example/x?sig=S3CRETSIG with hunter2hunter2 " + "x " * 10**6
    )

    @tool(effect="read")
    async def look(kind: str) -> None:
        raise {"rejects": ToolError, "drops": ConnectionError}[kind](leak)

    looker = agent([call("look", kind="rejects"), call("look", kind="drops")], look)
    async with serve(looker):
        run = await world.parked("retries_exhausted")
    assert errors(looker.model) == ["tool_error"]
    assert len(heard := json.dumps(looker.model.heard)) < 3000 and "Traceback" not in heard
    tables = ("workflow_events", "attempts", "dead_letters", "transcript", "workflow_runs")
    journal = str([world.sql(f"SELECT t::text FROM {table} t") for table in tables])
    history = str([e.SerializeToString() for e in (await world.handle(run).fetch_history()).events])
    for secret in ("pa55word", "S3CRETSIG", "hunter2"):
        assert secret not in heard + journal + history + caplog.text
    assert "bank.example" in journal and "bank.example" not in history
