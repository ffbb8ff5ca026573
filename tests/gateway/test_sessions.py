"""A session is to a gateway's calls what a run is to a model's."""

import asyncio
from datetime import timedelta

import pytest

from interlock import (
    Attachment,
    Gateway,
    Grounded,
    IdInUse,
    Limits,
    Pending,
    Quota,
    Retry,
    Sensitive,
    ToolContext,
    Unavailable,
    ask,
    deny,
    hold,
    tool,
)
from interlock.runs import gateway_requests
from interlock.testing import call as proposal
from tests.support.gateways import A1, B2, capped, error
from tests.support.payments import agent, paying, request
from tests.support.world import until

UNGROUNDED = ("refused", "ungrounded")


def grounded(ledger):
    @tool(effect="read")
    def find(name: str) -> dict:
        return {"account": f"ACC-{len(name)}"}

    @tool
    def pay(order_id: Grounded[str], cents: int) -> dict:
        return request(f"{ledger.url}/pay", {"order_id": order_id, "cents": cents})

    return find, pay


def to(order):
    return A1 | {"order_id": order}


async def test_only_the_users_words_and_results_of_the_same_session_ground_a_value(desk, ledger):
    async with desk(*grounded(ledger)) as call:
        assert [error(await call()) for _ in range(2)] == [UNGROUNDED] * 2  # a call is no message
        await call.hears("Refund order A1, please.")
        await call("find", {"name": "Ada"})
        for elsewhere in (
            {"session": "t"},
            {"principal": {"id": "u"}},
            {"principal": {"tenant": "t"}},
        ):
            for order in ("A1", "ACC-3"):
                assert error(await call(arguments=to(order), **elsewhere)) == UNGROUNDED
        assert error(await call(arguments=to("Ada"))) == UNGROUNDED
        for order in ("A1", "ACC-3"):
            assert (await call(arguments=to(order))).status == "done"
    assert ledger.payments == [to("A1"), to("ACC-3")]


async def test_a_message_is_added_once_for_each_id(desk):
    @tool(effect="read")
    def heard(ctx: ToolContext) -> list[str]:
        assert (ctx.input, ctx.session) == (None, "s")
        return ctx.messages

    async with desk(heard) as call:
        for text, id in [("Hi", "1"), ("Hi", "1"), ("yes", None), ("yes", None)]:
            await call.hears(text, id=id)
        with pytest.raises(IdInUse):
            await call.hears("Bye", id="1")
        assert (await call("heard", {})).result == ["Hi", "yes", "yes"]


async def test_the_same_write_is_recalled_though_its_rule_would_now_deny_it(world, desk, ledger):
    async with desk(capped(paying(ledger.url, "write"), 100)) as call:
        first, again = await call(), await call()
        assert (again.result, again.repeat, first.repeat) == (first.result, True, False)
        assert error(await call(arguments=B2)) == ("refused", "denied")
        assert not (await call(session="another")).repeat
    assert len(ledger.payments) == 2


@pytest.mark.parametrize("between", ["a message", "a write"])
async def test_the_same_write_after_something_else_needs_a_person(world, desk, ledger, between):
    async with desk(paying(ledger.url)) as call:
        first = await call()
        await (call.hears("Again, please.") if between == "a message" else call(arguments=B2))
        await call.waits_for("approval")
        [approval] = await world.approvals.list()
        assert first.run_id in approval.model_dump_json()
        await world.approvals.approve(approval.id, by="boss")
        assert [(await call()).repeat for _ in range(2)] == [False, True]
    assert ledger.payments.count(A1) == 2


async def test_calls_with_no_session_share_one_until_it_has_been_idle_for_an_hour(
    world, desk, ledger
):
    def idle(minutes):
        world.sql("UPDATE sessions SET used_at = now() - make_interval(mins => %s)", minutes)

    pay, gated = paying(ledger.url), paying(ledger.url, name="gated")
    gated.guard(lambda: ask("It is reviewed."))
    async with desk(pay, gated) as call:
        await call(session=None), await call()
        idle(59)
        assert (await call(session=None)).repeat
        waiting = await call.waits_for("approval", "gated", session=None)
        idle(61)
        assert (await call(session=None)).repeat
        await world.cancel(waiting.run_id)
        await world.reaches(waiting.run_id, "cancelled")
        assert error(await call("gated", session=None)) == ("refused", "stopped")
        idle(61)
        assert [(await call(session=name)).repeat for name in (None, "s")] == [False, True]


async def test_a_quota_for_each_run_counts_a_session_with_its_sub_agents(desk, ledger):
    pay = paying(ledger.url, quotas=[Quota(2, per="run")])
    clerk = agent([proposal("pay", **B2), "Paid."], pay, name="clerk")
    async with desk(pay, clerk.as_tool("Pays.")) as call:
        await call()
        assert (await call("clerk", {"input": "Pay B2"})).result == "Paid."
        assert error(await call(arguments=to("C3"))) == ("refused", "quota_exceeded")
        assert (await call(arguments=to("C3"), session="another")).status == "done"


async def test_a_sub_agent_is_grounded_by_the_session_and_not_by_its_task(desk, ledger):
    script = [proposal("pay", **B2), proposal("pay", **A1), "Paid."]
    async with desk(agent(script, *grounded(ledger), name="clerk").as_tool("Pays.")) as call:
        await call.hears("Refund A1")
        await call("clerk", {"input": "Pay B2"})
    assert ledger.payments == [A1]


@pytest.mark.parametrize("asks", ["the session", "the target"])
@pytest.mark.slow
async def test_writes_at_once_are_never_guarded_against_the_same_facts(desk, ledger, asks):
    pay = paying(ledger.url)
    if asks == "the session":
        capped(pay, 300)
    else:
        pay.guard(lambda: deny("Enough.") if len(ledger.payments) >= 3 else None)
    async with desk(pay) as call:
        answers = await asyncio.gather(*(call(arguments=to(f"O{n}"), wait=120) for n in range(8)))
    assert sorted(each.status for each in answers) == ["done"] * 3 + ["refused"] * 5
    assert len(ledger.payments) == 3


async def test_a_write_that_is_approved_later_meets_the_facts_of_then(world, desk, ledger):
    pay = capped(paying(ledger.url), 100)
    pay.guard(lambda order_id: ask("It is reviewed.") if order_id == "A1" else None)
    async with desk(pay) as call:
        await call.waits_for("approval")
        assert (await call(arguments=B2)).status == "done"
        await world.approvals.approve((await world.approvals.list())[0].id, by="boss")
        assert error(await call()) == ("refused", "denied")
    assert ledger.payments == [B2]


async def test_a_write_that_backs_off_loses_its_turn_and_is_guarded_again(world, desk, ledger):
    tried = []

    @tool(retry=Retry(max_attempts=60))
    def pay(order_id: str, cents: int) -> dict:
        tried.append(order_id)
        if order_id == "A1" and not ledger.payments:
            raise Unavailable(retry_after=2)
        return request(f"{ledger.url}/pay", {"order_id": order_id, "cents": cents})

    async with desk(capped(pay, 100)) as call:
        await call(wait=0)
        await until(lambda: tried)
        assert (await call(arguments=B2)).status == "done"
        assert error(await call()) == ("refused", "denied")
    assert ledger.payments == [B2]


@pytest.mark.parametrize("rejected", [False, True])
async def test_a_pending_write_holds_up_only_a_write_whose_rule_asks_for_it(world, desk, rejected):
    sent = []

    @tool(repeatable=True)
    def pay(order_id: str, cents: int, note: str = "") -> int | Pending:
        sent.append(order_id)
        return Pending("t1") if len(sent) == 1 else len(sent)

    pay.guard(shadow=True)(lambda ctx: ctx.last(pay) and None)
    second = A1 | {"note": "again"}
    async with desk(capped(pay, 100, per_order=True)) as call:
        await call.waits_for("result")
        assert (await call(arguments=B2)).status == "done"
        await call.waits_for("write", "pay", second)
        await (
            world.calls.reject("pay", "t1", "No.")
            if rejected
            else world.calls.complete("pay", "t1", 1)
        )
        assert (await call(arguments=second)).status == ("done" if rejected else "refused")
    assert sent == ["A1", "B2"] + ["A1"] * rejected


async def test_a_rule_that_asks_for_a_result_that_was_never_verified_needs_a_person(
    world, desk, ledger
):
    pay = capped(paying(ledger.url), 100)
    pay.verify(lambda: False)
    async with desk(pay) as call:
        first = await call()
        assert first.status == "unknown"
        await call.waits_for("write", "pay", B2)
        await world.dlq.skip(first.run_id)
        assert error(await call()) == ("done", "unverified")
        await call.waits_for("approval", "pay", B2)
    assert ledger.payments == [A1]


@pytest.mark.slow
async def test_an_agent_that_keeps_being_refused_is_told_to_stop_and_alerts_once(
    world, receiver, desk, ledger
):
    pay = paying(ledger.url)
    pay.guard(lambda cents: deny("Too much.") if cents > 100 else None)
    much = A1 | {"cents": 101}
    async with desk(pay) as call:
        await call(arguments=much), await call()
        answers = [await call(arguments=much) for _ in range(5)]
        [letter] = await world.dlq.list()
        await until(lambda: "repeated_refusal:pay" in str(receiver.alerts))
        await call.hears("Try again.")
        assert (await call(arguments=much)).feedback.attempts_left == 2
        await world.dlq.skip(letter.run_id)
    assert [each.feedback.attempts_left for each in answers] == [2, 1, 0, 0, 0]
    assert ["Stop calling" in each.text for each in answers] == [False] * 2 + [True] * 3
    assert (letter.run_id, await world.dlq.list()) == (answers[2].run_id, [])


async def test_a_sensitive_value_stays_hidden_in_the_later_calls_of_its_session(
    world, desk, ledger
):
    @tool(effect="read")
    def card() -> Sensitive[str]:
        return "4111-2222-3333"

    async with desk(card, paying(ledger.url)) as call:
        number = (await call("card", {})).result
        await call(arguments=A1 | {"note": f"Card {number}"})
    assert number == "4111-2222-3333"
    shown = str(world.sql("SELECT input_payload, output_payload FROM workflow_events"))
    assert "Card [sensitive]" in shown and number not in shown


async def test_a_file_of_one_call_is_in_reach_of_the_next(desk):
    @tool(effect="read")
    def scan() -> Attachment:
        return Attachment(b"An invoice", "text/plain", "a.txt")

    @tool(effect="read")
    def size(ctx: ToolContext, file: Attachment) -> list[int]:
        return [len(file.data), len(ctx.last(scan).data)]

    async with desk(scan, size) as call:
        file = (await call("scan", {})).result
        assert (await call("size", {"file": file})).result == [10, 10]
        assert (await call("size", {"file": file}, session="another")).status == "refused"


async def test_a_backtest_judges_each_call_by_what_its_session_had_then(world, desk, ledger):
    async with desk(paying(ledger.url)) as call:
        ids = [(await call(arguments=to(order))).run_id for order in "ABC"]
    stricter = Gateway("desk", tools=[capped(paying(ledger.url), 200)])
    found = await world.backtest([stricter])
    assert (found.calls, [(x.run_id, x.now) for x in found.changes]) == (3, [(ids[2], "deny")])


async def test_the_statistics_count_its_calls(world, desk, ledger):
    async with desk(capped(paying(ledger.url), 100)) as call:
        await call(), await call(arguments=B2)
    totals = (await world.stats.overview()).totals
    assert (totals.completed, totals.tool_calls, totals.denials) == (2, 2, 1)


async def test_pruning_spares_a_session_in_use_and_never_frees_a_write(world, desk, ledger):
    def age():
        world.sql("UPDATE workflow_runs SET updated_at = updated_at - interval '2 days'")

    async with desk(*grounded(ledger)) as call:
        await call.hears("Refund A1 for Ada Lovelace", id="m")
        await call(request_id="c1"), await call(arguments=B2, request_id="c2")
        await call("find", {"name": "Ada Lovelace"}, request_id="c3")
    age()
    assert (await world.audit.prune(timedelta(days=1))).runs == 0
    world.sql("UPDATE sessions SET used_at = used_at - interval '2 days'")
    assert (await world.audit.prune(timedelta(days=1))).runs == 3
    for table in ("session_entries", "gateway_calls", "calls", "sessions"):
        assert "Lovelace" not in str(world.sql(f"SELECT * FROM {table}"))
    async with desk(*grounded(ledger)) as call:
        assert (await call(request_id="c1")).result == {"number": 1}
        assert error(await call(arguments=B2, request_id="c2")) == ("refused", "pruned")
        assert error(await call("find", {"name": "Ada Lovelace"}, request_id="c3")) == (
            "done",
            "pruned",
        )
        await call.hears("Refund A1 for Ada Lovelace", id="m")
        assert (await call()).repeat
        await call.waits_for("approval", "pay", A1 | {"cents": 5})
    assert len(ledger.requests) == 1


async def test_a_full_session_is_refused(desk, ledger, monkeypatch):
    monkeypatch.setattr(gateway_requests, "MAX_SESSION_ENTRIES", 2)
    async with desk(paying(ledger.url)) as call:
        await call.hears("Hello"), await call()
        assert error(await call(arguments=B2)) == ("refused", "session_full")


async def test_a_slow_rule_runs_again_if_a_write_was_sent_meanwhile(desk):
    sent, looked, go_on = [], asyncio.Event(), asyncio.Event()

    @tool
    async def pay(order_id: str, cents: int) -> int | Pending:
        sent.append(order_id)
        return Pending(order_id)

    @pay.guard
    async def only_one(order_id: str):
        paid = len(sent)
        if order_id == "B2":
            looked.set()
            await go_on.wait()
        return deny("One is enough.") if paid else None

    async with desk(pay, limits=Limits(hook_timeout=60)) as call:
        slow = asyncio.create_task(call(arguments=B2, wait=60))
        await looked.wait()
        await call.waits_for("result")
        go_on.set()
        assert error(await slow) == ("refused", "denied")
    assert sent == ["A1"]


async def test_writes_that_wait_for_their_target_or_in_a_sub_agent_hold_up_no_other(desk, ledger):
    tried = []

    @tool
    def down(n: int):
        tried.append(n)
        raise Unavailable(retry_after=600)

    held = paying(ledger.url, name="held")
    held.guard(lambda ctx: hold("Later.", until=ctx.proposed_at + timedelta(days=1)))
    clerk = agent([proposal("held", **B2)], held, name="clerk").as_tool("Pays.")
    async with desk(down, clerk, paying(ledger.url)) as call:
        await asyncio.gather(*(call("down", {"n": n}, wait=0) for n in range(2)))
        await call("clerk", {"input": "Pay"}, wait=0)
        await until(lambda: len(tried) == 2)
        assert (await call()).status == "done"


async def test_a_session_is_not_idle_until_an_outcome_that_was_promised_is_fetched(
    world, desk, ledger
):
    ledger.faults.append("lose")
    async with desk(paying(ledger.url, "write")) as call:
        first = await call(session=None)
        await world.dlq.resolve(first.run_id, {"number": 1})
        await world.wait(first.run_id)
        world.sql("UPDATE sessions SET used_at = now() - interval '2 days'")
        assert [(await call(session=None)).result for _ in range(2)] == [{"number": 1}] * 2
    assert len(ledger.requests) == 1


async def test_a_read_that_nobody_fetched_is_not_given_out_for_long(world, desk, ledger):
    async with desk(paying(ledger.url, "read")) as call:
        ledger.faults.append("hold")
        first = await call(wait=0)
        ledger.release.set()
        await world.wait(first.run_id)
        world.sql("UPDATE workflow_runs SET ended_at = now() - interval '2 minutes'")
        assert (await call()).result == {"number": 2}


async def test_an_undone_write_is_no_fact_and_no_answer(world, desk, ledger):
    pay, ship = paying(ledger.url), paying(ledger.url, name="ship")
    pay.undo(lambda: None)
    ship.guard(lambda ctx: None if ctx.last(pay) else deny("It is not paid."))
    async with desk(pay, ship) as call:
        ledger.faults.append("hold")
        paid = await call(wait=0)
        ledger.release.set()
        await world.wait(paid.run_id)
        assert (await call("ship")).status == "done"
        await world.result(await world.undo(paid.run_id))
        assert error(await call("ship", B2)) == ("refused", "denied")
        assert (await call()).result == {"number": 3}


async def test_undoing_the_first_of_two_identical_writes_does_not_free_a_third(world, desk, ledger):
    pay = paying(ledger.url)
    pay.undo(lambda: None)
    async with desk(pay) as call:
        first = await call()
        await call.hears("Once more.")
        await call.waits_for("approval")
        await world.approvals.approve((await world.approvals.list())[0].id, by="boss")
        assert (await call()).result == {"number": 2}
        await world.result(await world.undo(first.run_id))
        third = await call()
    assert (third.result, third.repeat, len(ledger.payments)) == ({"number": 2}, True, 2)


async def test_an_undone_write_leaves_the_sessions_that_recalled_it(world, desk, ledger):
    pay, ship = paying(ledger.url, once_per="order_id"), paying(ledger.url, name="ship")
    pay.undo(lambda: None)
    ship.guard(lambda ctx: None if ctx.last(pay) else deny("It is not paid."))
    async with desk(pay, ship) as call:
        paid = await call()
        assert (await call(session="t")).repeat
        await world.result(await world.undo(paid.run_id))
        assert error(await call("ship", session="t")) == ("refused", "denied")


async def test_a_parked_write_keeps_no_turn_though_its_attempt_is_open(world, desk, ledger):
    ledger.faults.append("lose")
    async with desk(paying(ledger.url, "write")) as call:
        assert (await call()).status == "unknown"
        [ended] = world.sql("SELECT ending, ended_at FROM attempts")
        # A killed worker leaves its attempt like this.
        world.sql("UPDATE attempts SET ending = NULL, ended_at = NULL")
        assert (await call(arguments=B2)).status == "done"
        world.sql("UPDATE attempts SET ending = %s, ended_at = %s WHERE ending IS NULL", *ended)


async def test_a_worker_drops_what_it_cached_of_entries_that_the_journal_has_lost(
    world, desk, ledger
):
    async with desk(*grounded(ledger)) as call:
        await call.hears("Refund A1")
        assert error(await call(arguments=B2)) == UNGROUNDED
        world.sql(
            "DELETE FROM session_entries; UPDATE sessions SET entries = 0"
        )  # as a restore does
        await call.hears("Refund B2")
        assert [(await call(arguments=each)).status for each in (A1, B2)] == ["refused", "done"]
