"""One call through a gateway, and each thing that can become of it."""

import asyncio
from datetime import timedelta
from decimal import Decimal

import pytest
from temporalio.client import WorkflowFailureError

from interlock import (
    Abandon,
    DefinitionError,
    Gateway,
    IdInUse,
    Invalid,
    Limits,
    NotFound,
    Pending,
    Refused,
    RunFailed,
    ToolContext,
    ToolError,
    ask,
    deny,
    hold,
    tool,
)
from interlock.client import gateways
from interlock.contracts.payloads import MAX_JSON_BYTES
from tests.support.gateways import A1, B2, Desk, error
from tests.support.payments import PAY, agent, paying
from tests.support.world import until


async def test_a_call_is_a_run_with_a_guard_and_an_execution_and_no_content_in_temporal(
    world, desk, ledger
):
    async with desk(paying(ledger.url)) as call:
        answer = await call(arguments={"order_id": "only-in-postgres", "cents": 100})
        ended = await world.handle(answer.run_id).result()
    assert (answer.status, answer.result, answer.text) == ("done", {"number": 1}, '{"number":1}')
    assert ended["output"] == {"status": "done"}
    [verdict] = await world.outputs(answer.run_id, "verdict")
    assert (verdict["verdict"], verdict["rules"]) == ("allow", ["(schema)"])
    history = await world.handle(answer.run_id).fetch_history()
    stored = b"".join(event.SerializeToString() for event in history.events)
    assert "guard pay · step 1".encode() in stored.replace(b"\\u00b7", "·".encode())
    assert b"only-in-postgres" not in stored
    assert [each.mismatch for each in await world.replay([answer.run_id])] == [None]
    assert (await world.audit.verify()).findings == []


@pytest.mark.parametrize(
    "name, arguments, code",
    [
        ("refund", A1, "unknown_tool"),
        ("read_more", {"reference": "a", "offset": 0}, "unknown_tool"),
        ("final_result", {}, "unknown_tool"),
        ("\0" * 999, {}, "unknown_tool"),
        ("secret", A1, "forbidden"),
        ("pay", {"order_id": "A1"}, "invalid_arguments"),
        ("pay", '{"order_id": "A1", "cents": ', "invalid_arguments"),
        ("pay", '{"order_id": "A1", "cents": 1, "cents": 2}', "invalid_arguments"),
        ("pay", "[1]", "invalid_arguments"),
        ("pay", A1 | {"cents": float("nan")}, "invalid_arguments"),
        ("pay", A1 | {"note": "\0"}, "invalid_arguments"),
        ("pay", A1 | {"cents": 101}, "denied"),
    ],
    ids=lambda each: ascii(each)[:30],
)
async def test_a_refusal_says_why_and_sends_nothing(desk, ledger, name, arguments, code):
    pay, secret = paying(ledger.url), paying(ledger.url, name="secret", scopes=["admin"])
    pay.guard(lambda cents: deny("Too much.") if cents > 100 else None)
    async with desk(pay, secret) as call:
        answer = await call(name, arguments)
    assert (error(answer), answer.feedback.attempts_left) == (("refused", code), 2)
    assert ledger.requests == []


async def test_arguments_past_the_limit_are_refused_with_no_worker(world):
    for arguments in ({"note": "x" * MAX_JSON_BYTES}, "x" * (MAX_JSON_BYTES + 1)):
        answer = await Desk(world)(arguments=arguments)
        assert (error(answer), answer.run_id) == (("refused", "invalid_arguments"), None)


async def test_digits_and_long_results_are_kept(desk):
    @tool(effect="read")
    def echo(amount: Decimal) -> str:
        return str(amount) * 5000

    async with desk(echo) as call:
        answer = await call("echo", '{"amount": 0.12345678901234567890123}')
    assert answer.result == "0.12345678901234567890123" * 5000


@pytest.mark.parametrize("raised", [ToolError, Abandon])
async def test_a_tool_that_says_no_is_a_refusal(desk, raised):
    @tool
    def pay(order_id: str, cents: int):
        raise raised("The card is closed.")

    async with desk(pay) as call:
        answer = await call()
    assert (answer.status, answer.feedback.message) == ("refused", "The card is closed.")


async def test_a_request_id_gives_the_first_answer_or_an_error(desk, ledger):
    async with desk(paying(ledger.url, repeatable=True)) as call:
        first, *rest = await asyncio.gather(*(call(request_id="c1") for _ in range(5)))
        assert [*rest, await call(arguments=dict(reversed(A1.items())), request_id="c1")] == [
            first
        ] * 5
        with pytest.raises(IdInUse, match="c1"):
            await call(arguments=B2, request_id="c1")
        assert len(ledger.payments) == 1
        await asyncio.gather(call(request_id="c2"), call(request_id="c3"))
        await call(request_id="c1", session="another")
    assert len(ledger.payments) == 4


async def test_of_two_identical_writes_at_once_one_is_marked_as_a_repeat(world, desk, ledger):
    async with desk(paying(ledger.url)) as call:
        answers = await asyncio.gather(call(request_id="c1"), call(request_id="c2"))
        await call(session="another")
    assert sorted(each.repeat for each in answers) == [False, True]
    listed = {(run.id, run.session) for run in await world.runs(session="s")}
    assert listed == {(each.run_id, "s") for each in answers}


async def test_asking_again_during_an_approval_starts_nothing_new(world, desk, ledger):
    pay = paying(ledger.url, repeatable=True)
    pay.guard(lambda: ask("Every payment is reviewed."))
    async with desk(pay) as call:
        first = await call.waits_for("approval", request_id="c1")
        assert (await call(request_id="c2", wait=0)).run_id == first.run_id
        [approval] = await world.approvals.list()
        await world.approvals.approve(approval.id, by="boss", arguments={"cents": 50})
        await world.wait(first.run_id)
        answer = await call(request_id="c3")
        assert (answer.repeat, (await call(request_id="c2")).result) == (True, answer.result)
    assert (answer.run_id, answer.edited) == (first.run_id, A1 | {"cents": 50})
    assert "A person changed" in answer.text
    assert ledger.payments == [A1 | {"cents": 50}]


async def test_a_read_that_needed_approval_gives_its_result_later_and_is_then_read_anew(
    world, desk, ledger
):
    look = paying(ledger.url, "read")
    look.guard(lambda: ask("It is private."))
    async with desk(look) as call:
        first = await call.waits_for("approval")
        await world.approvals.approve((await world.approvals.list())[0].id, by="boss")
        assert (await call()).result == {"number": 1}
        assert (await call.waits_for("approval")).run_id != first.run_id


async def test_a_persons_no_holds_for_the_session(world, desk, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda: ask("Every payment is reviewed."))
    async with desk(pay) as call:
        await call.waits_for("approval")
        await world.approvals.deny((await world.approvals.list())[0].id, by="boss", why="Fraud.")
        answers = [await call(), await call()]
    assert [*map(error, answers)] == [("refused", "approval_denied")] * 2
    assert answers[0].run_id != answers[1].run_id
    assert await world.approvals.list() == ledger.requests == []


async def test_a_hold_a_pause_and_a_pending_result_are_waiting(world, desk, ledger):
    @tool
    def transfer() -> int | Pending:
        return Pending("t1")

    pay, later = paying(ledger.url), paying(ledger.url, name="later")
    later.guard(lambda ctx: hold("Not yet.", until=ctx.proposed_at + timedelta(days=1)))
    async with desk(pay, later, transfer) as call:
        held = await call.waits_for("hold", "later")
        await world.pause(tool="pay", why="A drill.")
        await call.waits_for("pause")
        await call.waits_for("result", "transfer", {})
        await world.calls.complete("transfer", "t1", 7)
        await world.resume(tool="pay")
        await world.cancel(held.run_id)
        answers = [await call("transfer", {}), await call(), await call("later")]
    assert "a hold to end, at 20" in held.text and "error" not in held.text
    assert [(x.status, x.result) for x in answers] == [
        ("done", 7),
        ("done", {"number": 1}),
        ("refused", None),
    ]


async def test_a_lost_reply_is_unknown_until_an_operator_knows(world, desk, ledger):
    ledger.faults.append("lose")
    async with desk(paying(ledger.url, "write")) as call:
        first, again = await call(), await call(request_id="new")
        assert (first.status, again) == ("unknown", first)
        assert not {"error", "fail"} & {*first.text.replace('"', " ").split()}
        await world.dlq.abort(first.run_id)
        assert await call() == first
        await world.dlq.resolve(first.run_id, {"number": 1})
        assert error(await call()) == ("done", "unverified")
        last = await call()
    assert (last.result, last.repeat, len(ledger.requests)) == ({"number": 1}, True, 1)


async def test_another_spelling_of_a_write_in_doubt_is_never_refused(world, desk, ledger):
    ledger.faults.append("lose")
    pay = paying(ledger.url, "write")
    pay.guard(lambda: deny("It is paid.") if ledger.payments else None)
    async with desk(pay, limits=Limits(blocked_for=0.1)) as call:
        assert (await call()).status == "unknown"
        assert error(await call(arguments=A1 | {"cents": "100"})) == ("waiting", "parked")
    assert len(ledger.requests) == 1


async def test_a_parked_call_that_sent_nothing_waits_and_can_be_skipped(world, desk, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda: 1 / 0)
    async with desk(pay) as call:
        parked = await call()
        await world.dlq.skip(parked.run_id)
        assert [error(parked), error(await call())] == [
            ("waiting", "parked"),
            ("refused", "skipped"),
        ]
        await world.handle(parked.run_id).result()
    assert "Zero" not in parked.text


async def test_a_caller_that_hangs_up_cancels_nothing(desk, ledger):
    ledger.faults.append("delay")
    async with desk(paying(ledger.url, "write", repeatable=True)) as call:
        asking = asyncio.create_task(call())
        await until(ledger.holding.is_set)
        asking.cancel()
        ledger.release.set()
        assert (await call()).result == {"number": 1}
    assert len(ledger.requests) == 1


async def test_a_repeatable_write_is_joined_though_no_record_says_that_its_caller_waits(
    world, desk, ledger
):
    ledger.faults.append("hold")
    async with desk(paying(ledger.url, repeatable=True)) as call:
        first = await call(request_id="c1", wait=0)
        world.sql("UPDATE gateway_calls SET told = NULL")  # as after an outage
        ledger.release.set()
        answers = [await call(request_id="c2") for _ in range(2)]
    assert [(each.run_id, each.repeat) for each in answers] == [(first.run_id, True)] * 2
    assert len(ledger.payments) == 1


@pytest.mark.parametrize("terminated", [False, True])
async def test_a_worker_starts_a_call_whose_caller_could_not(
    world, desk, ledger, monkeypatch, terminated
):
    async def down(*_):
        raise Refused("Temporal says no.")

    if not terminated:
        monkeypatch.setattr(gateways, "begin", down)
    queued = await Desk(world)(wait=0)
    assert error(queued) == ("waiting", "queued")
    if terminated:
        await world.handle(queued.run_id).terminate()
    world.sql("UPDATE gateway_calls SET tried_at = tried_at - interval '1 minute'")
    async with desk(paying(ledger.url)):
        await until(lambda: not world.sql("SELECT FROM gateway_calls WHERE NOT settled"))
    assert len(ledger.payments) == (not terminated)


async def test_a_principal_has_a_limit_of_open_calls(world, desk, ledger):
    pay = paying(ledger.url)
    pay.guard(lambda: ask("Every payment is reviewed."))
    async with desk(pay, max_open_calls=3) as call:
        asking = (call(session=f"s{n}", wait=0) for n in range(8))
        answers = await asyncio.gather(*asking)
        assert sorted(x.status for x in answers) == ["refused"] * 5 + ["waiting"] * 3
        assert {x.feedback.error for x in answers if not x.run_id} == {"too_many_calls"}
        assert (await call(principal={"id": "other"}, wait=0)).status == "waiting"
        await world.cancel(one := next(x.run_id for x in answers if x.run_id))
        await world.reaches(one, "cancelled")
        assert (await call(wait=0)).status == "waiting"


async def test_a_call_can_be_undone_and_made_again(world, desk, ledger):
    pay, voided = paying(ledger.url), []
    pay.undo(lambda order_id: voided.append(order_id))
    async with desk(pay) as call:
        first = await call()
        await world.result(await world.undo(first.run_id))
        assert (voided, (await call()).repeat) == (["A1"], False)
    assert len(ledger.payments) == 2


async def test_a_gateway_and_an_agent_share_a_once_per_write(world, serve, ledger):
    pay = paying(ledger.url, once_per="order_id")
    async with serve(Gateway("desk", tools=[pay]), agent([PAY, "ok"], pay)):
        await world.run("agent", "go")
        call = Desk(world)
        assert (await call()).repeat
        assert error(await call(arguments=A1 | {"cents": 5})) == ("refused", "already_done")
    assert len(ledger.requests) == 1


@pytest.mark.slow
async def test_a_gateway_and_an_agent_are_not_taken_for_each_other(world, serve, ledger, id):
    async with serve(Gateway("desk", tools=[paying(ledger.url)]), talker := agent(["ok"])):
        with pytest.raises(Invalid, match="agent is an agent, not a gateway"):
            await world.call("agent", "pay", A1)
        with pytest.raises(NotFound, match=r"no gateway called .dessk.. It has: desk.$"):
            await world.call("dessk", "pay", A1)
        with pytest.raises(NotFound, match="It has: desk"):
            await world.add_message("dessk", "Hello")
        with pytest.raises(RunFailed, match="is a gateway"):
            await world.run("desk", "go")
        forged = {
            "agent": "desk",
            "input": None,
            "call": {"tool": "pay", "digest": "0", "owner": "0"},
        }
        with pytest.raises(WorkflowFailureError):
            await (await world.start_plainly(forged, id=id)).result()
        with pytest.raises(Refused, match="no model"):
            await world.fork((await Desk(world)()).run_id, 1)
    assert talker.model.heard == []
    assert len(world.sql("SELECT FROM gateway_calls")) == len(ledger.payments) == 1


@pytest.mark.parametrize(
    "wrong",
    [{"session": ""}, {"session": 7}, {"request_id": "a\n"}, {"principal": {"x": 1}}, {"wait": -1}],
)
async def test_a_wrong_request_is_explained(world, wrong):
    with pytest.raises(Invalid):
        await Desk(world)(**wrong)


def test_a_wrong_definition_is_explained():
    @tool
    def pay(ctx: ToolContext) -> None: ...

    for message, make in {
        "has no tools": lambda: Gateway("desk", tools=[]),
        "Gateway `a b`: the name": lambda: Gateway("a b", tools=[pay]),
        "max_open_calls": lambda: Gateway("desk", tools=[pay], max_open_calls=0),
        "sub-agent": lambda: Gateway("desk", tools=[pay]).as_tool("A desk."),
        "cannot check it": lambda: Gateway("desk", tools=[pay]).verify(lambda: None),
    }.items():
        with pytest.raises(DefinitionError, match=message):
            make()
