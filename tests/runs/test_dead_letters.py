"""Parking, and what operators can do about it."""

import asyncio

import pytest
from temporalio.client import WorkflowFailureError

from interlock import Limits, Refused, Retry, RunFailed, RunParked, deny
from interlock.testing import call
from tests.support.payments import PAY, agent, errors, paying
from tests.support.world import until

TWICE = Retry(max_attempts=2)


async def test_a_parked_run_has_a_snapshot_and_resumes_with_the_same_key(world, serve, ledger, id):
    ledger.faults += ["lose", 504]
    payer = agent([PAY, "ok"], paying(ledger.url, retry=TWICE))
    async with serve(payer, instant=False):
        with pytest.raises(RunParked, match="retries_exhausted"):
            await world.run("agent", "go", id=id, principal={"id": "u7"})
        assert world.sql("SELECT current_state, phase FROM workflow_runs") == [
            ("running", "dead_lettered")
        ]
        [letter] = await world.dlq.list()
        for action in (world.dlq.skip(id), world.dlq.edit(id, {})):
            with pytest.raises(Refused, match="may have been applied"):
                await action

        async def queue_was_signalled():
            query = f"WorkflowType = 'DeadLetterQueue' AND TaskQueue = '{world.task_queue}'"
            async for queue in world.temporal.list_workflows(query):
                history = await world.handle(queue.id).fetch_history()
                return any(id.encode() in event.SerializeToString() for event in history.events)

        await until(queue_was_signalled)
        await world.dlq.retry(id, by="ada", why="The bank is back.")
        assert await world.result(id) == "ok"

    snapshot = letter.snapshot
    assert (snapshot["phase"], snapshot["principal"]["id"]) == ("executing", "u7")
    assert (snapshot["agent_version"], snapshot["model"]) == (payer.version, "function:scripted")
    assert snapshot["call"]["idempotency_key"] == ledger.keys[0]
    assert snapshot["call"]["may_have_landed"] and snapshot["usage"]["input_tokens"]
    assert [a["error"]["type"] for a in snapshot["attempts"]] == ["RemoteDisconnected", "HTTPError"]
    assert all("in pay" in a["error"]["traceback"] for a in snapshot["attempts"])
    assert "hooks.py" not in str(snapshot)
    assert (len(set(ledger.keys)), len(ledger.payments), payer.model.requests) == (1, 1, 2)
    assert await world.outputs(id, "operator") == [
        {"action": "retry", "by": "ada", "why": "The bank is back.", "letter": letter.id}
    ]
    assert world.sql("SELECT resolved_at IS NULL FROM dead_letters") == [(False,)]


@pytest.mark.parametrize("applied", [True, False])
async def test_an_unknown_write_can_only_be_resolved(world, serve, ledger, applied):
    ledger.faults.append("lose" if applied else "drop")
    payer = agent([PAY, "ok"], paying(ledger.url, "write"))
    async with serve(payer):
        run = await world.parked("outcome_unknown")
        for action in (world.dlq.retry(run), world.dlq.skip(run), world.dlq.edit(run, {})):
            with pytest.raises(Refused, match="dlq resolve"):
                await action
        if applied:
            with pytest.raises(Refused, match="not of the return type"):
                await world.dlq.resolve(run, "not a receipt")
            assert (await world.wait(run)).reason == "outcome_unknown"
        await (world.dlq.resolve(run, {"number": 1}) if applied else world.dlq.not_applied(run))
        await world.result(run)
    assert (payer.model.heard, len(ledger.payments)) == (["go", {"number": 1}], 1)


async def test_a_redrive_meets_todays_rules_unless_the_call_may_have_landed(world, serve, ledger):
    def script(order):
        return [call("pay", order_id=order, cents=100), lambda heard: str(heard[-1])]

    ledger.faults += ["lose", "drop"]
    pay, frozen = paying(ledger.url, retry=Retry(max_attempts=1)), []
    pay.guard(lambda: deny("Refunds are frozen.") if frozen else None)
    async with serve(agent(script, pay)):
        runs = [await world.parked("retries_exhausted", input=order) for order in "AB"]
        frozen.append(True)
        await world.dlq.retry(runs[0])
        await world.dlq.not_applied(runs[1])
        assert await world.result(runs[0]) == "{'number': 1}"
        assert "frozen" in await world.result(runs[1])
    assert [payment["order_id"] for payment in ledger.payments] == ["A"]


async def test_an_edit_is_a_new_call_that_passes_the_guardrails(world, serve, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda cents: deny("At most 50.") if cents > 50 else None)
    payer = agent([PAY, "ok"], pay, limits=Limits(max_repairs=1))
    async with serve(payer):
        run = await world.parked("fixation")
        with pytest.raises(Refused, match="At most 50"):
            await world.dlq.edit(run, {"order_id": "A1", "cents": 51})
        assert (await world.wait(run)).reason == "fixation"
        await world.dlq.edit(run, {"order_id": "A1", "cents": 50})
        await world.result(run)
    assert ledger.payments == [payer.model.heard[-1]["arguments"]]
    assert ledger.payments == [{"order_id": "A1", "cents": 50}]


async def test_a_skip_tells_the_model_the_truth(world, serve, ledger):
    ledger.faults.append(401)
    look, pay = paying(ledger.url, "read", name="look"), paying(ledger.url)
    pay.verify(lambda: False)
    payer = agent([call("look", order_id="A1", cents=0), PAY, "ok"], look, pay)
    async with serve(payer):
        run = await world.parked("tool_failed")
        await world.dlq.skip(run)
        assert (await world.wait(run)).reason == "verification_failed"
        await world.dlq.skip(run)
        await world.result(run)
    assert errors(payer.model) == ["skipped", "unverified"]


async def test_a_recalled_write_is_verified_by_the_key_that_the_target_got(world, serve, ledger):
    pay, listed = paying(ledger.url, once_per="order_id"), []
    pay.verify(lambda ctx: ctx.idempotency_key in listed)
    async with serve(agent([PAY, "ok"], pay)):
        first = await world.parked("verification_failed")
        await world.dlq.skip(first)
        await world.result(first)
        listed += ledger.keys
        assert await world.run("agent", "go") == "ok"
    assert len(ledger.keys) == 1


async def test_of_many_operators_one_wins_and_the_rest_are_told(world, serve, ledger):
    ledger.faults.append("drop")
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write"))):
        run = await world.parked("outcome_unknown")
        decided = await asyncio.gather(
            *(world.dlq.not_applied(run, by=f"op{n}") for n in range(10)),
            *(world.dlq.resolve(run, {"number": 7}, by=f"op{n}") for n in range(10, 20)),
            return_exceptions=True,
        )
        await world.result(run)
    winner = decided.index(None)
    assert sum(f"by op{winner} at" in str(refusal) for refusal in decided) == 19
    assert (len(await world.outputs(run, "operator")), len(ledger.payments)) == (
        1,
        int(winner < 10),
    )


@pytest.mark.parametrize(
    ("fault", "ending", "type"),
    [
        ("lose", "abort", "OutcomeUnknown"),
        ("lose", "expire", "OutcomeUnknown"),
        (None, "abort", "Aborted"),
        (None, "expire", "ParkedTooLong"),
    ],
)
async def test_an_unknown_write_outlives_its_run(world, serve, ledger, fault, ending, type):
    ledger.faults.append(fault)
    limits = Limits(max_steps=1, parked_for=0.5 if ending == "expire" else 600)
    async with serve(agent([PAY], paying(ledger.url, "write"), limits=limits)):
        run = await world.start("agent", "go")
        if ending == "abort":
            await world.wait(run)
            await world.dlq.abort(run)
        with pytest.raises(WorkflowFailureError) as failed:
            await world.handle(run).result()
        with pytest.raises(RunFailed, match=type):
            await world.result(run)
    assert failed.value.cause.type == type
    actions = [letter.actions for letter in await world.dlq.list()]
    assert actions == [["resolve", "not_applied"]] * bool(fault)
    assert world.sql("SELECT status FROM effects") == [("unknown" if fault else "applied",)]
    with pytest.raises(Refused):
        await world.dlq.retry(run)


@pytest.mark.slow
async def test_bulk_retry_filters_rehearses_and_leaves_unknown_writes(world, serve, ledger):
    ledger.fault = lambda body: 503
    once = Retry(max_attempts=1)
    a = agent([PAY, "ok"], paying(ledger.url, retry=once, target="bank"), name="a")
    b = agent([PAY, "ok"], paying(ledger.url, "write"), name="b")
    async with serve(a, b):
        runs = [await world.parked("retries_exhausted", "a") for _ in range(3)]
        unknown = await world.parked("outcome_unknown", "b")
        ledger.fault = lambda body: None
        rehearsal = await world.dlq.retry_all(tool="pay", dry_run=True)
        assert [x.run_id for x, refusal in rehearsal if not refusal] == runs
        assert len(await world.dlq.list()) == len(rehearsal) == 4
        assert await world.dlq.retry_all(agent="b", cause="target:bank") == []
        assert len(await world.dlq.retry_all(cause="target:bank", per_second=4)) == 3
        assert [await world.result(run) for run in runs] == ["ok"] * 3
    assert [letter.run_id for letter in await world.dlq.list()] == [unknown]
    [(spread,)] = world.sql("SELECT max(resolved_at) - min(resolved_at) FROM dead_letters")
    assert spread.total_seconds() >= 0.5


async def test_a_decision_reaches_a_run_that_was_never_signalled(world, serve, ledger, monkeypatch):
    async def lost(*_): ...

    ledger.faults.append("drop")
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write"))):
        run = await world.parked("outcome_unknown")
        await world.asleep(run)
        monkeypatch.setattr(world.client._connection, "nudge", lost)
        await world.dlq.not_applied(run)
        assert await world.result(run) == "ok"
