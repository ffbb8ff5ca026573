"""The error table and the ledger, judged at the target."""

import asyncio
import itertools
from collections import defaultdict, deque
from typing import Annotated
from uuid import UUID, uuid4

import pytest
from pydantic import AfterValidator, BaseModel, Field

from interlock import Limits, Refused, Retry, ToolError, Unavailable, deny, tool
from interlock.testing import call
from tests.support.payments import PAY, agent, errors, paying, request
from tests.support.world import until

UNKNOWN, EXHAUSTED = "outcome_unknown", "retries_exhausted"

# What the attempts meet -> what becomes of a read, an idempotent call and a write,
# and after how many attempts. "ok" and "feedback" both complete the run.
TABLE = {
    "ToolError": ("feedback 1", "feedback 1", "feedback 1"),
    "Unavailable": ("ok 2", "ok 2", "ok 2"),
    **dict.fromkeys(["drop", "408", "409", "429", "500", "504"], ("ok 2", "ok 2", f"{UNKNOWN} 1")),
    "404": ("feedback 1", f"{UNKNOWN} 1", f"{UNKNOWN} 1"),
    **dict.fromkeys(["401", "403", "KeyError"], ("tool_failed 1", f"{UNKNOWN} 1", f"{UNKNOWN} 1")),
    "504 ToolError": ("feedback 2", f"{UNKNOWN} 2", f"{UNKNOWN} 1"),
    "Unavailable ToolError": ("feedback 2", "feedback 2", "feedback 2"),
    "504 504 504": (f"{EXHAUSTED} 3", f"{EXHAUSTED} 3", f"{UNKNOWN} 1"),
    "Unavailable Unavailable Unavailable": (f"{EXHAUSTED} 3",) * 3,
}


@pytest.mark.parametrize(("column", "effect"), list(enumerate(["read", "idempotent", "write"])))
async def test_the_error_table(world, serve, ledger, column, effect):
    raised = {"ToolError": ToolError, "Unavailable": Unavailable, "KeyError": KeyError}
    keys = defaultdict(list)

    @tool(effect=effect, retry=Retry(max_attempts=3))
    def pay(ctx, case: str) -> dict:
        keys[case].append(ctx.idempotency_key)
        assert ctx.attempt == len(keys[case])
        for fault in case.split()[ctx.attempt - 1 :][:1]:
            if fault in raised:
                raise raised[fault]("No.")
            ledger.faults = deque([int(fault) if fault.isdigit() else fault])
        return request(f"{ledger.url}/pay", {"order_id": case}, ctx.idempotency_key)

    def script(case):
        return [call("pay", case=case), lambda heard: "feedback" if "error" in heard[-1] else "ok"]

    async with serve(agent(script, pay)):
        runs = {case: await world.wait(await world.start("agent", case)) for case in TABLE}
    found = {case: f"{run.reason or run.output} {len(keys[case])}" for case, run in runs.items()}
    assert found == {case: row[column] for case, row in TABLE.items()}
    assert all(len(set(sent)) == 1 for sent in keys.values())
    assert len({sent[0] for sent in keys.values()}) == len(TABLE)
    assert not world.sql("SELECT FROM transcript WHERE body LIKE '%private words%'")


async def test_a_lost_acknowledgement_pays_once(world, serve, ledger):
    ledger.faults += ["lose", "lose"]
    payer = agent([PAY, "ok"], paying(ledger.url))
    async with serve(payer):
        await world.run("agent", "go")
    assert (len(ledger.requests), len(ledger.payments), errors(payer.model)) == (3, 1, [])


async def test_the_intent_is_committed_before_the_tool_runs(world, serve, ledger):
    ledger.faults.append("hold")
    async with serve(agent([PAY, "ok"], paying(ledger.url))):
        run = await world.start("agent", "go")
        await until(ledger.holding.is_set)
        held = (
            world.sql("SELECT key, status FROM effects"),
            await world.outputs(run, "tool_attempt"),
        )
        ledger.release.set()
        await world.result(run)
    assert held[0] == [(ledger.keys[0], "in_flight")]
    assert [attempt["idempotency_key"] for attempt in held[1]] == ledger.keys


async def test_a_model_that_asks_again_gets_the_recorded_result(world, serve, ledger):
    pay = paying(ledger.url, "write")
    pay.guard(lambda ctx: deny("Paid already.") if len(ctx.results(pay)) == 1 else None)
    respelt = call("pay", cents="100", note="", order_id="A1")
    payer = agent([[PAY, PAY], respelt, call("pay", order_id="A1", cents=5), "ok"], pay)
    async with serve(payer):
        await world.run("agent", "go")
    _, first, *again, other = payer.model.heard
    assert [(each["repeat"], each["result"]) for each in again] == [(True, first)] * 2
    assert (len(ledger.payments), other["error"]) == (1, "denied")


async def test_defaults_do_not_make_a_write_another_write(world, serve):
    class Entry(BaseModel):
        cents: int
        id: UUID = Field(default_factory=uuid4)

    posted = []

    @tool(effect="idempotent")
    async def post(ctx, entry: Entry) -> None:
        posted.append(entry.id)
        if ctx.attempt == 1:
            raise ConnectionError

    @tool(effect="idempotent", name="post")
    async def deployed(entry: Entry, note: str | None = None) -> None:
        posted.append(entry.id)

    script = [call("post", entry={"cents": 5})] * 2 + ["ok", call("post", entry={"cents": 5}), "ok"]
    async with serve(agent(script, post, conversational=True)):
        run = await world.start("agent", "go")
        await world.result(run)
    async with serve(agent(script, deployed, conversational=True)):
        await world.send(run, "again")
        assert (await world.wait(run)).phase == "awaiting_approval"
    assert (len(posted), len(set(posted))) == (2, 1)


async def test_a_write_whose_arguments_never_repeat_is_not_sent(world, serve):
    posted = []

    @tool
    def post(memo: Annotated[str, AfterValidator(lambda text: f"{text} {uuid4()}")]) -> None:
        posted.append(memo)

    async with serve(agent([call("post", memo="rent"), "ok"], post)):
        letter = await world.dlq.show(await world.parked("hook_failed"))
    assert (posted, "differ each time" in str(letter.snapshot)) == ([], True)


async def test_a_claim_outlives_the_name_and_the_type_of_its_argument(world, serve):
    paid = []

    @tool(name="pay", once_per="order_id")
    def before(order_id: str) -> None:
        paid.append(order_id)

    @tool(name="pay", once_per="order")
    def after(order: int) -> None:
        paid.append(order)

    for pay, asked in ((before, call("pay", order_id="7")), (after, call("pay", order=7))):
        async with serve(payer := agent([asked, "ok"], pay)):
            await world.run("agent", "go")
    assert (paid, errors(payer.model)) == (["7"], ["already_done"])


async def test_a_result_is_not_converted_twice(world, serve):
    class Total(BaseModel):
        cents: Annotated[int, AfterValidator(lambda dollars: dollars * 100)]

    @tool(effect="read")
    async def total() -> Total:
        return Total(cents=5)

    async with serve(agent([call("total"), lambda heard: str(heard[-1])], total)):
        assert await world.run("agent", "go") == "{'cents': 500}"


async def test_repeatable_and_rejected_writes_run_again(world, serve):
    log = []

    @tool(repeatable=True)
    async def build() -> None:
        log.append("build")

    @tool
    async def book() -> None:
        log.append("book")
        if log.count("book") == 1:
            raise ToolError("No seats yet.")

    async with serve(agent([call("build"), call("book")] * 2 + [call("build"), "ok"], build, book)):
        await world.run("agent", "go")
    assert log == ["build", "book", "build", "book", "build"]


async def test_once_per_holds_across_runs_and_within_a_tenant(world, serve, ledger):
    def script(note):
        return [call("pay", order_id="A1", cents=100, note=note), lambda heard: str(heard[-1])]

    pay = paying(ledger.url, "write", once_per="order_id")
    pay.guard(lambda ctx: deny("Not yours.") if ctx.principal.id == "eve" else None)
    async with serve(agent(script, pay)):
        racing = await asyncio.gather(*(world.run("agent", "broken") for _ in range(8)))
        assert len(ledger.requests) == 1
        assert sum("'repeat': True" in each for each in racing) == 7
        assert "already_done" in await world.run("agent", "damaged")
        assert "Not yours." in await world.run("agent", "broken", principal={"id": "eve"})
        assert await world.run("agent", "broken", principal={"tenant": "t"}) == "{'number': 2}"


@pytest.mark.parametrize("applied", [True, False])
async def test_an_unknown_claim_blocks_other_runs(world, serve, ledger, applied):
    ledger.faults.append("lose" if applied else "drop")
    pay = paying(ledger.url, "write", once_per="order_id")
    async with serve(agent([PAY, "ok"], pay, limits=Limits(blocked_for=0.5))):
        first = await world.parked(UNKNOWN)
        await world.dlq.abort(first)
        second = await world.parked("blocked")
        assert first in (await world.dlq.show(second)).snapshot["detail"]
        await (world.dlq.resolve(first, {"number": 1}) if applied else world.dlq.not_applied(first))
        await world.dlq.retry(second)
        await world.result(second)
    assert (len(ledger.payments), await world.dlq.list()) == (1, [])


async def test_reconcile_settles_what_it_finds_and_not_found_proves_nothing(world, serve, ledger):
    ledger.faults += ["lose", "drop"]
    pay, failures = paying(ledger.url, "write"), [ConnectionError()]

    @pay.reconcile
    def find(order_id):
        if failures:
            raise failures.pop()
        return request(f"{ledger.url}/find/{order_id}")

    payer = agent(lambda order: [call("pay", order_id=order, cents=1), "ok"], pay)
    async with serve(payer):
        run = await world.start("agent", "landed")
        await world.result(run)
        assert payer.model.heard[-1] == {"number": 1}
        await world.parked(UNKNOWN, input="lost")
        ledger.faults.append("drop")
        failures.append(KeyError())
        letter = await world.dlq.show(await world.parked(UNKNOWN, input="unasked"))
        assert "reconcile hook failed with KeyError" in letter.snapshot["detail"]
    asked = await world.outputs(run, "reconciliation")
    assert ([each["outcome"] for each in asked], len(ledger.requests)) == (["error", "found"], 3)


async def test_resend_after_waits_and_asks_again_before_it_resends(world, serve, ledger):
    ledger.faults.append("drop")
    pay = paying(ledger.url, "write", reconcile=True, resend_after=1)
    async with serve(agent([PAY, "ok"], pay)):
        run = await world.start("agent", "go")
        await world.result(run)
    first, second = ledger.requests
    assert (second.at - first.at >= 1, len(ledger.payments)) == (True, 1)
    assert (await world.outputs(run, "reconciliation"))[-1]["outcome"] == "not_applied"


@pytest.mark.parametrize("ends", ["in time", "too late"])
async def test_nothing_is_resent_while_a_blocking_tool_still_runs(world, serve, ledger, ends):
    ledger.faults.append("delay")
    retry = Retry(max_attempts=1000 if ends == "in time" else 3)
    pay = paying(ledger.url, "write", reconcile=True, timeout=1, resend_after=0, retry=retry)
    async with serve(agent([PAY, "ok"], pay)):
        run = await world.start("agent", "go")

        async def asked_twice():
            return len(await world.outputs(run, "reconciliation")) >= 2

        await world.reaches(run, "executing")
        await until(asked_twice)
        if ends == "too late":
            assert (await world.wait(run)).reason == UNKNOWN
        ledger.release.set()
        await world.reaches(run, "completed")
    assert (len(ledger.requests), len(ledger.payments)) == (1, 1)


async def test_past_its_key_ttl_an_idempotent_call_is_a_write(world, serve, ledger):
    ledger.faults.append("lose")
    pay = paying(ledger.url, retry=Retry(max_attempts=1))
    async with serve(agent([PAY, "ok"], pay)):
        run = await world.parked(EXHAUSTED)
        world.sql("UPDATE attempts SET started_at = started_at - interval '24 hours'")
        await world.dlq.retry(run)
        assert (await world.wait(run)).reason == UNKNOWN
    assert len(ledger.requests) == 1


async def test_a_write_found_not_applied_meets_todays_rules(world, serve, ledger):
    ledger.faults.append("drop")
    pay = paying(ledger.url, reconcile=True, resend_after=0, retry=Retry(max_attempts=1))
    pay.guard(lambda: deny("Refunds are frozen.") if ledger.requests else None)
    payer = agent([PAY, "ok"], pay)
    async with serve(payer):
        run = await world.parked(EXHAUSTED)
        world.sql("UPDATE attempts SET started_at = started_at - interval '24 hours'")
        await world.dlq.retry(run)
        await world.result(run)
    assert (ledger.payments, errors(payer.model)) == ([], ["denied"])


async def test_a_blocking_write_that_outlives_its_timeout_settles_itself(world, serve, ledger):
    ledger.faults.append("delay")
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write", timeout=0.3))):
        run = await world.parked(UNKNOWN)
        ledger.release.set()
        await world.reaches(run, "completed")
    assert len(ledger.requests) == 1
    assert (await world.dlq.show(run)).resolution["by"] == "interlock"


async def test_a_write_that_lands_after_it_was_written_off_raises_the_alarm(world, serve, ledger):
    ledger.faults.append("delay")
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write", timeout=1))):
        run = await world.parked(UNKNOWN)
        await world.dlq.not_applied(run)
        await world.result(run)
        ledger.release.set()
        [alarm] = await until(world.dlq.list)
    assert (alarm.reason, len(ledger.payments)) == ("duplicate_effect", 2)
    with pytest.raises(Refused, match="alarm"):
        await world.dlq.retry(run)
    await world.dlq.skip(run, why="Clawed back.")
    assert await world.dlq.list() == []


async def test_an_async_tool_is_stopped_at_its_timeout_and_tried_again(world, serve):
    stopped = []

    @tool(effect="read", timeout=0.2)
    async def look(ctx) -> int:
        try:
            await asyncio.sleep(60 if ctx.attempt == 1 else 0)
        finally:
            stopped.append(ctx.attempt)
        return ctx.attempt

    async with serve(agent([call("look"), str], look)):
        assert (await world.run("agent", "go"), stopped) == ("['go', 2]", [1, 2])


async def test_backoff_is_jittered_and_never_shorter_than_retry_after(world, serve, ledger):
    ledger.faults += [503, 503, 503, (429, {"Retry-After": "1"})]
    pay = paying(ledger.url, retry=Retry(initial=0.1, max_delay=0.3))
    async with serve(agent([PAY, "ok"], pay), instant=False):
        await world.run("agent", "go")
    rows = world.sql("SELECT * FROM attempts WHERE tool = 'pay' ORDER BY number")
    delays = [(row.retry_at - row.ended_at).total_seconds() for row in rows[:-1]]
    assert all(0 <= delay <= most for delay, most in zip(delays, [0.1, 0.2, 0.3, 1], strict=True))
    assert delays[:3] != [0.1, 0.2, 0.3]
    assert all(b.started_at >= a.retry_at for a, b in itertools.pairwise(rows))
    assert ledger.requests[-1].at - ledger.requests[-2].at >= 1


async def test_a_result_that_fails_verification_parks_and_is_not_paid_again(world, serve, ledger):
    pay, answers = paying(ledger.url), deque([TimeoutError(), False, True])

    @pay.verify
    async def settled(result, order_id):
        assert (result, order_id) == ({"number": 1}, "A1")
        if isinstance(answer := answers.popleft(), Exception):
            raise answer
        return answer

    payer = agent([PAY, "ok"], pay)
    async with serve(payer):
        run = await world.parked("verification_failed")
        assert not world.sql("SELECT FROM workflow_events WHERE verified")
        with pytest.raises(Refused, match="second write"):
            await world.dlq.edit(run, {"order_id": "A1", "cents": 1})
        await world.dlq.retry(run)
        await world.result(run)
    assert (len(ledger.requests), errors(payer.model)) == (1, [])
