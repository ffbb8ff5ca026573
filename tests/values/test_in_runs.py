"""Values on their way through runs, judged where tools, hooks and the target get them."""

import itertools
import json
from datetime import datetime
from decimal import Decimal
from typing import Annotated
from zoneinfo import ZoneInfo

import pytest
from pydantic import AfterValidator, BaseModel, Field, SecretStr
from pydantic_ai.messages import ToolCallPart

from interlock import Grounded, Sensitive, Toolset, ask, tool
from interlock.testing import call
from tests.support import api as support
from tests.support.payments import agent, errors, request
from tests.support.typed_app import ACCOUNT, JOB, Account, Cents, Job

api = support.api

LONG = "1.123456789012345678"


def readable(world):
    """All that the model and people have been shown."""
    tables = ("workflow_events", "transcript", "dead_letters", "approvals")
    return str([world.sql(f"SELECT * FROM {table}") for table in tables])


async def approve(world, run, **options):
    await world.reaches(run, "awaiting_approval")
    [approval] = await world.approvals.list()
    await world.approvals.approve(approval.id, by="ann", **options)
    return approval


@pytest.mark.slow
async def test_a_guard_in_another_process_gets_equal_values(world, spawn, ledger):
    worker = ("-m", "interlock", "worker", "tests.support.typed_app")
    first = spawn(*worker, WORKER="first")
    run = await world.start("agent", JOB)
    await world.reaches(run, "awaiting_approval")
    first.kill()
    spawn(*worker, WORKER="second")
    await approve(world, run)
    heard = await world.result(run)
    await world.result(await world.fork(run, 4))
    guard = {"worker": "second", "did": "guard", "equal": [True, True], "zone": "Asia/Tokyo"}
    assert ledger.payments == [{"worker": "first", "did": "read"}, guard, guard]
    assert "{'balance': '$12.50'}" in heard and "ungrounded" in heard and "On hold." in heard
    assert "t0ken-value" not in readable(world)


async def test_a_write_keeps_its_result_for_hooks_and_for_later_runs(world, serve, ledger):
    seen = []

    @tool(once_per="order_id")
    def pay(order_id: str) -> tuple[Account, bytes]:
        request(f"{ledger.url}/pay", {"order_id": order_id})
        if order_id != "A1":
            raise TimeoutError
        return ACCOUNT, b"\xff"

    pay.reconcile(lambda order_id: (ACCOUNT, b"\xff") if order_id == "lost" else None)
    pay.verify(lambda result: result == (ACCOUNT, b"\xff"))
    look = tool(lambda ctx: seen.append(ctx.last(pay)), name="look", effect="read")
    payer = agent(lambda order: [call("pay", order_id=order), call("look"), "ok"], pay, look)
    async with serve(payer):
        for order in ("A1", "A1", "lost"):
            await world.run("agent", order)
        run = await world.parked("outcome_unknown", input="unknown")
        await world.dlq.resolve(run, (ACCOUNT, b"\xff"))
        await world.result(run)
    assert seen == [(ACCOUNT, b"\xff")] * 4
    assert [paid["order_id"] for paid in ledger.payments] == ["A1", "lost", "unknown"]
    assert [{"balance": "$12.50"}, "/w=="] in payer.model.heard
    assert "h1dden" not in readable(world)


async def test_an_operators_json_is_validated_once(world, serve):
    @tool
    def pay() -> Job:
        raise TimeoutError

    seen = []
    look = tool(lambda ctx: seen.append(ctx.last(pay)), name="look", effect="read")
    async with serve(agent([call("pay"), call("look"), "ok"], pay, look)):
        run = await world.parked("outcome_unknown")
        await world.dlq.resolve(run, {"limit": 5})
        await world.result(run)
    assert seen == [Job(limit=5)]


async def test_a_sub_agent_takes_and_gives_typed_values(world, serve):
    class Task(BaseModel):
        amount: Decimal
        limit: Cents
        made: datetime = Field(default_factory=datetime.now)

    tasks, outputs = [], []
    answer = call("final_result", dry_run=True, limit=5, token="t0ken-value")
    note = tool(lambda ctx: tasks.append(ctx.input), name="note", effect="read")
    clerk = agent([call("note"), answer], note, name="clerk", input_type=Task, output_type=Job)
    delegate = clerk.as_tool("Checks.")
    delegate.guard(lambda input: tasks.append(input))
    look = tool(lambda ctx: outputs.append(ctx.last(delegate)), name="look", effect="read")
    task = ToolCallPart("clerk", f'{{"input": {{"amount": {LONG}, "limit": 5}}}}')
    manager = agent([task, call("look"), "ok"], delegate, look)
    async with serve(manager):
        await world.run("agent", "go")
    assert tasks[0] == tasks[-1] and len(tasks) == 2
    assert (tasks[-1].amount, tasks[-1].limit, outputs) == (Decimal(LONG), 500, [JOB])
    assert "t0ken-value" not in json.dumps(manager.model.heard)


async def test_people_see_the_arguments_that_the_tool_gets(world, serve, ledger):
    in_tokyo = AfterValidator(lambda at: at.astimezone(ZoneInfo("Asia/Tokyo")))

    @tool
    def pay(amount: Decimal, at: datetime, due: Annotated[datetime, in_tokyo], memo: str) -> None:
        body = {"amount": str(amount), "at": at.isoformat(), "due": due.isoformat()}
        request(f"{ledger.url}/pay", body | {"memo": memo})

    pay.guard(lambda: ask("Sure?"))
    tokyo = "2026-04-01T00:30:00+09:00"
    raw = f'{{"amount": {LONG}, "at": "{tokyo}", "due": "2026-03-31T15:30:00Z", "memo": 7}}'
    async with serve(agent([ToolCallPart("pay", raw), "ok"], pay)):
        shown = []
        for changes in (None, {"memo": "8"}):
            run = await world.start("agent", "go")
            shown.append((await approve(world, run, arguments=changes)).arguments)
            await world.result(run)
    expected = {"amount": LONG, "at": tokyo, "due": tokyo, "memo": "7"}
    assert (shown, ledger.payments) == ([expected] * 2, [expected, expected | {"memo": "8"}])


async def test_pruning_forgets_hidden_sensitive_values_and_keeps_other_results(world, serve):
    class Opened(BaseModel):
        pin: Sensitive[str] = Field("", exclude=True)

    ran = []

    def opening(name, kind, value):
        def open_(id: str):
            ran.append(name)
            return value

        open_.__annotations__["return"] = kind
        return tool(open_, name=name, once_per="id")

    tools = [
        opening("marked", Opened, Opened(pin="p1n-value")),
        opening("secret", dict, {"key": SecretStr("k3y-value")}),
        opening("other", tuple, (1, Decimal(2))),
    ]
    opener = agent([*(call(each.name, id="1") for each in tools), "ok"], *tools)
    async with serve(opener):
        await world.run("agent", "go")
        await world.audit.prune(0)
        assert world.sql("SELECT tool FROM calls") == [("other",)]
        await world.run("agent", "again")
    assert (ran, errors(opener.model)) == (["marked", "secret", "other"], ["already_done"] * 2)


async def test_every_digit_gets_through_the_api_and_to_a_pydantic_ai_tool(world, serve, api):
    class Order(BaseModel):
        amount: Decimal

    def listed(amount: Decimal) -> None:
        got.append(amount)

    @tool
    def pay(ctx, amount: Decimal) -> None:
        got.extend([ctx.input.amount, amount])

    async def post(path, body):
        headers = api.headers("root") | {"content-type": "application/json"}
        return (await api.http.post(f"/api{path}", content=body, headers=headers)).json()

    pay.guard(lambda: ask("Sure?"))
    got, amount = [], f'{{"amount": {LONG}}}'
    script = [ToolCallPart("listed", amount), call("pay", amount=1), "ok"]
    async with serve(agent(script, Toolset([listed]).tool("listed"), pay, input_type=Order)):
        run = (await post("/runs", f'{{"agent": "agent", "input": {amount}}}'))["run_id"]
        await world.wait(run)
        [approval] = await world.approvals.list()
        await post(f"/approvals/{approval.id}/approve", f'{{"arguments": {amount}}}')
        await world.result(run)
    assert got == [Decimal(LONG)] * 3


async def test_an_alias_on_an_argument_and_a_validator_that_never_agrees(world, serve, ledger):
    @tool(once_per="invoice")
    def pay(invoice: str = Field(alias="invoiceId"), fee: int = Field(3, alias="f")) -> dict:
        return request(f"{ledger.url}/pay", {"invoice": invoice, "fee": fee})

    @tool(effect="read")
    def look(n: Annotated[int, AfterValidator(lambda n: next(numbers))]) -> None: ...

    numbers = itertools.count()
    async with serve(agent([call("pay", invoice="A1"), call("look", n=0)], pay, look)):
        await world.parked("definition_changed")
    assert ledger.payments == [{"invoice": "A1", "fee": 3}]


async def test_hundreds_of_values_are_grounded_in_a_large_input(world, serve, ledger):
    @tool
    def pay(amounts: list[Grounded[int]]) -> dict:
        return request(f"{ledger.url}/pay", {"count": len(amounts)})

    amounts = list(range(10**6, 10**6 + 122_000))
    script = [call("pay", amounts=[*amounts[-299:], 7]), call("pay", amounts=amounts[-300:]), "ok"]
    async with serve(payer := agent(script, pay)):
        await world.run("agent", " ".join(map(str, amounts)))
    assert (errors(payer.model), ledger.payments) == (["ungrounded"], [{"count": 300}])
