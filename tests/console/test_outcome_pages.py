"""After an action, a page says what happened. Effects are counted at the ledger."""

import asyncio
import re

import pytest
from playwright.async_api import expect
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.usage import RequestUsage

from interlock import Budget, Limits, Retry, ask, deny
from interlock.testing import call
from tests.support import console as support
from tests.support.console import ACME, gated, waiting
from tests.support.payments import PAY, agent, paying
from tests.support.world import until

browser, console = support.browser, support.console
pytestmark = [pytest.mark.slow, support.needs_chromium]


def by_order(order):
    return [call("pay", order_id=order, cents=1), "ok"]


async def test_a_cancel_is_marked_and_its_late_write_is_told(console, world, serve, ledger):
    ledger.faults.append("hold")
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write", timeout=8))):
        await console.open("runs")
        run = await world.start("agent", "go")
        await until(ledger.holding.is_set)
        await world.cancel(run, by="ada", why="Wrong order.")
        await console.open(f"run?id={run}", None)
        await console.shows("ada asked the run to stop")
        await world.reaches(run, "cancelled")
        await console.shows("A write is in doubt.")
        await console.open("runs", None)
        await expect(console.page.locator("tbody")).to_contain_text("CancelledWrite in doubt")
        ledger.release.set()
        await expect(console.page.locator("tbody")).not_to_contain_text("in doubt")
    await console.open(f"run?id={run}", None)
    await console.shows("has since been found applied")
    await expect(console.page.locator("main > .notice")).not_to_contain_text("may or may not")
    assert len(ledger.payments) == 1


async def test_a_cancel_shows_while_it_waits_for_a_write(console, world, serve, ledger):
    ledger.faults.append("hold")
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write", timeout=120))):
        run = await world.start("agent", "go")
        await until(ledger.holding.is_set)
        await console.open(f"run?id={run}")
        await console.button("Cancel run").click()
        await console.submit(Why="Wrong order.")
        await console.shows(re.compile(r"Stopping\. root cancelled this run .*Wrong order\."))
        await console.tells("The run is stopping.", "work")
        ledger.release.set()
        await console.tells("The run was cancelled. Its writes: pay applied.", "wait")
    await expect(console.page.get_by_role("heading", level=1)).not_to_contain_text("Stopping")


async def test_a_write_that_an_operator_settles_is_no_longer_in_doubt(
    console, world, serve, ledger
):
    ledger.faults.append("drop")
    async with serve(agent([PAY, "ok"], paying(ledger.url, "write"))):
        run = await world.parked("outcome_unknown")
        await world.dlq.abort(run)
        await console.open(f"run?id={run}")
        await console.shows("A write is in doubt.")
        await console.button("It was not applied").click()
        await console.submit(Why="I looked.")
        await console.tells("The call to pay was not applied.", "wait")
        await console.shows("has since been found not applied")
    assert ledger.payments == []


async def test_an_approval_tells_what_became_of_its_call(console, world, serve, ledger):
    pay = paying(ledger.url, once_per="order_id")
    pay.guard(lambda: ask("Every payment is reviewed."))
    amounts = {"first": 100, "other": 200}
    script = lambda given: [call("pay", order_id="A1", cents=amounts[given]), "ok"]  # noqa: E731
    async with serve(agent(script, pay)):
        for given in amounts:
            await world.wait(await world.start("agent", given, id=f"{world.task_queue}-{given}"))
        await console.open("approvals")
        await console.button("Approve").first.click()
        await console.submit()
        await console.tells("The call to pay was applied.", "good")
        await expect(console.button("Approve")).to_have_count(1)
        await console.button("Approve").click()
        await console.submit()
        await console.tells("The call to pay was stopped, and did not run.", "stop")
        await console.toast.get_by_role("link", name="See the run that made it").click()
        await expect(console.page.get_by_role("heading", level=1)).to_contain_text("-first")
    await console.open("approvals?decided=1", None)
    await expect(console.page.get_by_role("article")).to_contain_text(
        [re.compile("Approved by root.*was stopped"), re.compile("Approved by root.*was applied")]
    )
    assert ledger.payments == [{"order_id": "A1", "cents": 100}]


async def test_an_edit_that_is_asked_about_again_links_to_that(console, world, serve, ledger):
    pay = gated(ledger)
    pay.guard(lambda cents: ask("Large.", approvers=2) if cents > 500 else None)
    async with serve(agent([PAY, "ok"], pay)):
        await waiting(world)
        await console.open("approvals")
        await console.button("Approve with edits").click()
        await console.submit(Cents="900")
        await console.tells("needs a new approval", "wait")
        await console.toast.get_by_role("link", name="See the new approval").click()
        await console.shows("All that wait")
        await expect(console.page.get_by_role("article")).to_contain_text("cents900")
    assert ledger.requests == []


async def test_retry_all_counts_the_runs_that_a_closed_breaker_let_go(
    console, world, serve, ledger
):
    ledger.fault = lambda _: 503
    pay = paying(ledger.url, retry=Retry(max_attempts=1))
    async with serve(agent(by_order, pay, limits=Limits(outage_wait=3))):
        runs = [await world.start("agent", f"A{n}") for n in range(30)]
        for run in runs:
            assert (await world.wait(run)).reason
        await console.open("dead-letters")
        await console.button("Retry all").click()
        await expect(console.dialog.get_by_role("heading")).to_have_text("Retry 30 runs?")
        ledger.fault = lambda _: None
        await until(lambda: world.sql("SELECT FROM breakers WHERE next_at < now()"))
        while not ledger.payments:  # that closes the breaker, and Interlock retries the others
            await world.dlq.retry(runs[0])
            await world.wait(runs[0])
        await until(
            lambda: world.sql("SELECT FROM dead_letters WHERE resolution->>'by' = 'interlock'")
        )
        await console.submit()
        await expect(console.toast).to_contain_text("Retried 30 runs.")
    assert len({each["order_id"] for each in ledger.payments}) == len(ledger.payments)


async def test_retry_all_tops_up_a_daily_budget_once(console, world, serve):
    reply = ModelResponse([TextPart("ok")], usage=RequestUsage(input_tokens=10, output_tokens=10))
    capped = {"model_settings": {"max_tokens": 2000}, "daily_budget": Budget(tokens=10)}
    async with serve(agent([reply], **capped)):
        for _ in range(3):
            await world.parked("limit_reached", principal=ACME)
        await console.open("dead-letters")
        await console.button("Retry all").click()
        await expect(console.dialog).to_contain_text("a retry adds nothing, and runs park again")
        await console.submit()
        await console.tells("Retried 3 runs. 3 parked again.", "stop")
        await console.open("dead-letters?cause=limit_reached", None)
        await console.button("Retry all").click()
        amount = console.dialog.get_by_label("Add tokens to the daily budget")
        await amount.fill("0")
        await console.submit()
        await expect(console.dialog.get_by_role("alert")).to_have_text(re.compile("^Top up: "))
        console.was_refused(422)
        await amount.fill("9000")
        await console.submit()
        await console.tells("Retried 3 runs. 3 completed.", "good")
    assert world.sql("SELECT extra_tokens FROM budgets") == [(9000,)]


async def test_a_parent_says_that_its_sub_agent_is_parked(console, world, serve, ledger):
    ledger.faults.append("drop")
    payer = agent([PAY, "ok"], paying(ledger.url, "write"), name="payer")
    async with serve(agent([call("payer", input="Pay."), "ok"], payer.as_tool("Pays."))):
        run = await world.start("agent", "go")
        [letter] = await until(world.dlq.list)
    await console.open("runs")
    await console.shows("Sub-agent parkedoutcome unknown")
    await console.open(f"run?id={run}", None)
    await console.shows(f"payer {letter.run_id} is parked: outcome unknown.")
    await console.page.get_by_role("link", name=letter.run_id).first.click()
    await console.shows(f"sub-agent of {run}")
    await console.page.get_by_role("link", name=run, exact=True).click()
    await console.shows("It waits for a sub-agent.")


async def test_an_emptied_page_of_approvals_leads_to_the_first(console, world, serve, ledger):
    async with serve(agent([PAY, "ok"], gated(ledger))):
        await asyncio.gather(*(waiting(world) for _ in range(26)))
        await console.open("approvals")
        await console.page.get_by_role("link", name="Next page").click()
        await expect(console.button("Deny")).to_have_count(1)
        await console.button("Deny").click()
        await console.submit(Why="No.")
        await expect(console.button("Deny")).to_have_count(25)


async def test_every_cause_has_rows_and_a_reason_is_a_filter(console, world, serve):
    pay = paying("")
    pay.guard(lambda: deny("No."))
    async with serve(agent([PAY] * 3, pay), agent([call("nothing")] * 3, name="lost")):
        first = await world.parked("fixation")
        # Alarms, of which one run may have any number.
        world.sql(
            "INSERT INTO dead_letters"
            " (run_id, reason, cause, step, snapshot, automatic, created_at)"
            " SELECT run_id, 'duplicate_effect', 'many', step, snapshot, automatic, created_at"
            " FROM dead_letters, generate_series(1, 110)"
        )
        last = await world.parked("fixation", "lost")
    await console.open("dead-letters")
    await expect(console.page.get_by_role("region", name="fixation:nothing")).to_contain_text(last)
    await console.open("dead-letters?cause=fixation", None)
    await expect(console.page.get_by_role("article")).to_contain_text([first, last])
    await console.open("dead-letters?cause=many&after=5000", None)
    await expect(console.page.get_by_role("article")).to_have_count(25)
