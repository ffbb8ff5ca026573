"""A run from start to end, and the contract with Temporal clients and SQL."""

import asyncio
import json
import threading
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import psycopg
import pytest
from pydantic import BaseModel
from temporalio.api.common.v1 import Payload, WorkflowExecution
from temporalio.api.workflowservice.v1 import DeleteWorkflowExecutionRequest
from temporalio.client import WorkflowFailureError
from temporalio.common import RawValue

from interlock import Limits, Refused, RunFailed, ToolContext, tool
from interlock.testing import answer, call
from tests.support.payments import PAY, agent, errors, paying


class Ticket(BaseModel):
    text: str
    opened: datetime = datetime(2026, 1, 1, tzinfo=UTC)


class Resolution(BaseModel):
    refunded: bool


async def failure(handle):
    with pytest.raises(WorkflowFailureError) as failed:
        await handle.result()
    return failed.value.cause


async def test_a_plain_client_starts_a_typed_run_and_sql_tells_its_story(world, serve, ledger, id):
    pay, seen = paying(ledger.url, scopes=["pay"]), []
    pay.guard(lambda ctx: seen.append(ctx))
    script = [PAY, answer(refunded=True)]
    principal = {"id": "u7", "tenant": "acme", "scopes": ["pay"]}
    async with serve(agent(script, pay, input_type=Ticket, output_type=Resolution)):
        start = {"agent": "agent", "input": {"text": "refund me"}, "principal": principal}
        result = await (await world.start_plainly(start, id=id)).result()

    assert result["output"] == {"refunded": True}
    assert ledger.payments == [{"order_id": "A1", "cents": 100}]
    [ctx] = seen
    assert (ctx.workflow_id, ctx.input.text, ctx.principal.tenant) == (id, "refund me", "acme")
    assert ledger.keys == [ctx.idempotency_key]
    [run] = world.sql("SELECT * FROM workflow_runs")
    assert (run.id, run.workflow_name, run.current_state, run.phase) == (
        (id, "agent", "completed", "completed")
    )
    assert (run.step_count, run.max_steps, len(run.idempotency_key)) == (2, 25, 64)
    phases = [each["to"] for each in await world.outputs(id, "transition")]
    assert phases == [
        *("reasoning", "guardrail", "executing", "validating"),
        *("reasoning", "validating", "completed"),
    ]
    [paid] = world.sql("SELECT * FROM workflow_events WHERE tool_name = 'pay' AND verified")
    assert (paid.input_payload["cents"], paid.output_payload) == (100, {"number": 1})
    with pytest.raises(psycopg.errors.CheckViolation):
        world.sql("UPDATE workflow_runs SET current_state = 'parked'")


async def test_history_reads_well_and_holds_no_content(world, serve, ledger, id):
    async with serve(agent([call("pay", order_id="PRIVATE", cents=1), "ok"], paying(ledger.url))):
        await world.start("agent", "go", id=id)
        await world.handle(id).result()
    history = await world.handle(id).fetch_history()
    summaries = [json.loads(e.user_metadata.summary.data or "0") for e in history.events]
    assert {"model · step 1", "pay · step 1", "model · step 2"} <= set(summaries)
    assert not any(b"PRIVATE" in event.SerializeToString() for event in history.events)


async def test_bad_starts_fail_with_their_cause_and_do_not_use_up_the_id(world, serve, id):
    def raw(data, encoding=b"json/plain"):
        return RawValue(Payload(metadata={"encoding": encoding}, data=data))

    good = {"agent": "agent", "input": {"text": "hi"}}
    cases = [
        ([], "InvalidStart", "0 arguments"),
        ([good, good], "InvalidStart", "2 arguments"),
        (["refund me"], "InvalidStart", "one JSON object"),
        ([{"agent": "agent"}], "InvalidStart", "input: Field required"),
        ([good | {"principle": {}}], "InvalidStart", "principle"),
        ([good | {"principal": {"scopes": "pay"}}], "InvalidStart", "principal.scopes"),
        ([raw(b"{broken")], "InvalidStart", "cannot be read"),
        ([raw(b"{}", b"who/knows")], "InvalidStart", "cannot be read"),
        ([raw(b"[" * 100_000)], "InvalidStart", "cannot be read"),
        ([raw(b'{"agent": "agent", "input": NaN}')], "InvalidInput", "NaN"),
        ([good | {"input": json.loads("[" * 70 + "]" * 70)}], "InvalidInput", "nested"),
        ([good | {"input": {"text": "x" * 1_100_000}}], "InvalidInput", "over the limit"),
        ([good | {"agent": "refnds"}], "UnknownAgent", "serves: agent"),
        ([good | {"input": {"txt": "hi"}}], "InvalidInput", "text: Field required"),
    ]
    async with serve(agent(["ok"], input_type=Ticket)):
        for arguments, type, words in cases:
            cause = await failure(await world.start_plainly(*arguments, id=id))
            assert (cause.type, words in cause.message) == (type, True), cause.message
        with pytest.raises(RunFailed, match="Unknown agent"):
            await world.run("refnds", "hi", id=id)
        assert world.sql("SELECT FROM workflow_runs") == []
        assert await world.run("agent", Ticket(text="hi"), id=id) == "ok"


async def test_an_id_used_again_gives_the_recorded_outcome(world, serve, ledger, id):
    payer = agent([PAY, "paid"], paying(ledger.url, "write"))
    start = {"agent": "agent", "input": "go"}
    async with serve(payer):
        first = await (await world.start_plainly(start, id=id)).result()
        events = await world.events(id)
        await world.temporal.workflow_service.delete_workflow_execution(
            DeleteWorkflowExecutionRequest(
                namespace="default", workflow_execution=WorkflowExecution(workflow_id=id)
            )
        )
        assert await (await world.start_plainly(start, id=id)).result() == first
        assert await world.run("agent", "go", id=id) == "paid"
        for other in ({"input": "other"}, {"principal": {"tenant": "t"}}, {"agent": "x"}):
            assert (
                await failure(await world.start_plainly(start | other, id=id))
            ).type == "IdInUse"
        with pytest.raises(Refused, match="Use a new id"):
            await world.start("agent", "other", id=id)
    assert (len(ledger.requests), payer.model.requests) == (1, 2)
    assert await world.events(id) == events


async def test_an_id_that_is_only_queued_is_protected_too(world, id):
    assert await world.start("agent", "go", id=id) == await world.start("agent", "go", id=id)
    with pytest.raises(Refused, match="Use a new id"):
        await world.start("agent", "other", id=id)


async def test_outputs_of_other_types(world, serve):
    agents = [
        agent([answer(response=[1, "2"])], name="wrapped", output_type=list[int]),
        agent(['{"refunded": false}'], name="text", output_type=Resolution),
        agent([[PAY, answer(refunded=True)], answer(), answer(refunded=False)],
              name="hasty", output_type=Resolution),
    ]  # fmt: skip
    async with serve(*agents):
        assert await world.run("wrapped", "go") == [1, 2]
        assert await world.run("text", "go") == {"refunded": False}
        assert await world.run("hasty", "go") == {"refunded": False}
    assert errors(agents[2].model) == ["unknown_tool", "premature_answer", "invalid_output"]


async def test_deps_are_opened_once_for_each_worker(world, serve):
    log = []

    @asynccontextmanager
    async def pool():
        log.append("open")
        yield "the pool"
        log.append("close")

    @tool(effect="read")
    async def use(ctx: ToolContext) -> str:
        return ctx.deps

    script = [call("use"), lambda heard: heard[-1]]
    async with serve(*(agent(script, use, name=name, deps=pool) for name in "ab")):
        assert [await world.run(name, "go") for name in "aba"] == ["the pool"] * 3
    assert log == ["open", "close"]


async def test_reads_run_together_writes_in_order_and_results_by_position(world, serve):
    together, written = threading.Barrier(3), []

    @tool(effect="read")
    def read(n: int) -> int:
        together.wait(30)
        return n

    @tool
    async def write(n: int) -> int:
        await asyncio.sleep(0.1 if n == 1 else 0)
        written.append(n)
        return n

    @write.guard
    def sees_the_one_before(ctx, n):
        assert (ctx.results(write), ctx.last(read, n=2)) == (list(range(1, n)), 2)

    reads = [call("read", n=1), call("read", n="x"), call("read", n=2), call("read", n=3)]
    both = agent([[*reads, call("write", n=1), call("write", n=2)], "ok"], read, write)
    async with serve(both, max_cached_workflows=0):
        await world.run("agent", "go")
    heard = [h["error"] if isinstance(h, dict) else h for h in both.model.heard]
    assert (heard, written) == (["go", 1, "invalid_arguments", 2, 3, 1, 2], [1, 2])


@pytest.mark.slow
async def test_a_long_run_continues_as_new_and_history_does_not_grow_with_results(world, serve, id):
    @tool(effect="read")
    async def page(n: int) -> str:
        return f"{n} " * 5000

    long = agent([*(call("page", n=n) for n in range(30)), "ok"], page, limits=Limits(max_steps=31))
    async with serve(long):
        first = await world.start_plainly({"agent": "agent", "input": "x" * 800_000}, id=id)
        assert (await first.result())["steps"] == 31
    last = await world.handle(id).fetch_history()
    assert last.events[0].workflow_execution_started_event_attributes.continued_execution_run_id
    assert len(last.events) < 250
    assert sum(event.ByteSize() for event in last.events) < 60_000
    assert [text.split()[0] for text in long.model.heard[1:]] == [str(n) for n in range(30)]


async def test_the_step_limit_parks_the_run_until_it_is_raised(world, serve):
    @tool(effect="read")
    async def look() -> None: ...

    looper = agent([call("look")] * 6 + ["ok"], look, limits=Limits(max_steps=2))
    async with serve(looper):
        run = await world.parked("limit_reached")
        assert looper.model.requests == 2
        with pytest.raises(Refused, match="limit must be more"):
            await world.dlq.retry(run, max_steps=2)
        await world.dlq.retry(run)
        assert (await world.wait(run)).steps == 4
        await world.dlq.retry(run, max_steps=7)
        assert await world.result(run) == "ok"
    assert world.sql("SELECT max_steps FROM workflow_runs") == [(7,)]


@pytest.mark.slow
async def test_no_result_runs_its_tool_again(world, serve):
    cycle = []
    cycle.append(cycle)
    results = {
        "huge": "x" * 5_000_000,
        "nul": {"a\0": "b\0"},
        "nan": [float("nan"), float("inf")],
        "surrogate": {"text": "\ud83d"},
        "none": None,
        "object": object(),
        "cycle": cycle,
        "deep": json.loads("[" * 100 + "]" * 100),
        "bytes": b"\xff",
    }
    ran = []

    @tool(effect="idempotent")
    def odd(kind: str):
        ran.append(kind)
        return results[kind]

    def script(kind):
        return [call("odd", kind=kind), lambda heard: json.dumps(heard[-1])]

    async with serve(agent(script, odd)):
        runs = {kind: await world.wait(await world.start("agent", kind)) for kind in results}
    assert ran == list(results)
    shown = {kind: json.loads(run.output) for kind, run in runs.items() if not run.reason}
    assert len(shown.pop("huge")) < 21_000
    assert shown == {
        "nul": {"a\ufffd": "b\ufffd"},
        "nan": [None, None],
        "surrogate": {"text": "\ufffd"},
        "none": None,
        "bytes": "/w==",
    }
    assert {run.reason for run in runs.values()} == {None, "verification_failed"}
    assert world.sql("SELECT max(length(result)) FROM calls") == [(5_000_002,)]
    assert world.sql("SELECT DISTINCT status FROM effects") == [("applied",)]


async def test_instructions_may_be_built_and_odd_input_stays_whole(world, serve, id):
    seen = []
    echo = agent([lambda heard: heard[0]], instructions=lambda ctx: seen.append(ctx.input) or "Hi")
    text = "'; DROP TABLE x; -- %s \0 \ud800 é"
    async with serve(echo):
        result = await (
            await world.start_plainly({"agent": "agent", "input": text}, id=id)
        ).result()
    assert seen == [result["output"]] == ["'; DROP TABLE x; -- %s \ufffd \ufffd é"]
    assert json.loads(world.sql("SELECT input FROM workflow_runs")[0].input) == text
