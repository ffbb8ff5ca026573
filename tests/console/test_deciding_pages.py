"""A page shows enough to decide: whole values, what came before, forms, and a way to find it."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect
from pydantic import BaseModel

from interlock import Limits, Sensitive, ToolError, ask, tool
from interlock.testing import call
from tests.support import console as support
from tests.support.console import ACME, waiting
from tests.support.payments import agent, paying, request
from tests.support.world import until

browser, console = support.browser, support.console
pytestmark = [pytest.mark.slow, support.needs_chromium]


class Receipt(BaseModel):
    number: int
    note: str = ""


async def test_long_values_are_read_whole(console, world, serve):
    @tool(effect="read")
    async def look(pin: Sensitive[str]) -> str:
        return f"{'row ' * 7500}{pin} is the cause"

    look.verify(lambda: False)
    async with serve(agent([call("look", pin="s3cret-pin")], look)):
        run = await world.parked("verification_failed", input=f"{'word ' * 281}END")
    await console.open(f"run?id={run}")
    entries = console.page.get_by_role("listitem")
    for entry, end in (("Started", "END"), ("look returned", "[sensitive] is the cause")):
        await entries.filter(has_text=entry).get_by_role("button", name="Read all").click()
        await expect(entries.filter(has_text=entry)).to_contain_text(end)
    await console.page.get_by_role("article").get_by_role("button", name="Read all").click()
    await expect(console.dialog).to_contain_text("[sensitive] is the cause")
    assert "s3cret" not in await console.page.content()


async def test_an_approver_sees_what_the_run_has_had_already(console, world, serve, ledger):
    @tool
    def pay(order_id: str, cents: int) -> dict:
        return request(f"{ledger.url}/pay", {"order_id": order_id, "cents": cents})

    pay.guard(lambda: ask("Every payment is reviewed."))
    script = [call("pay", cents=cents, order_id="A1") for cents in (900, 500, 500)]
    async with serve(agent([*script, "ok"], pay)):
        await waiting(world)
        await world.approvals.deny((await world.approvals.list())[0].id, by="cy", why="Too much.")
        [second] = await until(world.approvals.list)
        await world.approvals.approve(second.id, arguments={"cents": 300}, by="ann")
        await until(world.approvals.list)
    await console.open("approvals")
    await console.button("Approve").click()
    await expect(console.dialog).to_contain_text('Requesteru7Tenantacmeorder_id"A1"cents500')
    await expect(console.dialog.get_by_role("listitem")).to_contain_text(
        [
            'Deniedpay {order_id: "A1", cents: 900} by cy: Too much.',
            'Editedpay {order_id: "A1", cents: 300} from {order_id: "A1", cents: 500} by ann',
            'Appliedpay {order_id: "A1", cents: 300}',
        ]
    )
    assert ledger.payments == [{"order_id": "A1", "cents": 300}]


async def test_forms_come_from_schemas(console, world, serve, ledger):
    @tool
    def pay(order_id: str, cents: int) -> Receipt:
        return Receipt(**request(f"{ledger.url}/pay", {"order_id": order_id, "cents": cents}))

    class Ticket(BaseModel):
        subject: str
        cents: int

    ledger.faults.append("lose")
    clerk = agent([call("pay", order_id="A1", cents="many")] * 3 + ["Paid."], pay)
    async with serve(clerk, agent(["Typed."], name="typed", input_type=Ticket)):
        await console.open("runs")
        await console.button("Start a run").click()
        await console.dialog.get_by_label("Agent").select_option("typed")
        await console.submit(Subject="Late", Cents="12")
        await console.shows('{cents: 12, subject: "Late"}')
        await console.open("runs", None)
        await console.button("Start a run").click()
        await console.submit(Input="[urgent] Refund A1")
        await console.shows('Started"[urgent] Refund A1"')
        await console.button("Edit call").click()
        await console.submit(Cents="40")
        await console.tells("may or may not have been applied. The run has parked again", "stop")
        await console.button("It was applied").click()
        await console.submit(Number="1", Why="I looked.")
        await console.tells("The call to pay was applied. The run has completed.", "good")
    assert ledger.payments == [{"order_id": "A1", "cents": 40}]


async def test_a_long_run_is_read_by_its_problems_and_its_steps(console, world, serve):
    @tool(effect="read")
    async def look(n: int) -> int:
        if n == 7:
            raise ToolError("No such row.")
        return n

    page = console.page
    script = [call("look", n=n) for n in range(1, 61)]
    async with serve(agent(script, look, limits=Limits(max_steps=50))):
        run = await world.parked("limit_reached")
    step = lambda n: page.get_by_role("heading", name=f"Step {n}", exact=True)  # noqa: E731
    await console.open("dead-letters")
    await page.get_by_role("link", name=re.compile("^Step")).click()
    await expect(step(50)).to_be_in_viewport()
    await page.get_by_label("Go to step").fill("15")
    await page.keyboard.press("Enter")
    await expect(step(15)).to_be_in_viewport()
    await step(30).scroll_into_view_if_needed()
    await page.get_by_role("link", name="Runs").click()
    await expect(console.button("Start a run")).to_be_visible()
    await page.go_back()
    await expect(step(30)).to_be_in_viewport()
    await console.open(f"run?id={run}&problems=1", None)
    await expect(page.locator(".entry")).to_contain_text(["No such row.", "Parked: limit reached"])
    await expect(page.locator(".entry")).to_have_count(2)


async def test_runs_and_writes_are_found(console, world, serve, ledger):
    page, pay = console.page, paying(ledger.url, once_per="order_id")
    async with serve(agent(lambda order: [call("pay", order_id=order, cents=1), "ok"], pay)):
        early = await world.start("agent", "A1", principal={"id": "ann"})
        late = await world.start("agent", "A17", principal=ACME)
        for run in (early, late):
            await world.result(run)
    world.sql(
        "UPDATE workflow_runs SET created_at = now() - interval '3 days' WHERE id = %s", early
    )
    rows = page.locator("tbody tr")
    await console.open("runs")
    await page.get_by_label("Principal").fill("ann")
    await expect(rows).to_have_text([re.compile(early)])
    await page.get_by_role("link", name="Clear filters").click()
    await page.get_by_label("Id begins with").fill(f" {late} ")
    await expect(rows).to_have_text([re.compile(late)])
    await page.get_by_role("link", name="Clear filters").click()
    await page.get_by_label("Started").select_option("range")
    yesterday = datetime.now(UTC) - timedelta(days=1)
    await page.get_by_label("To", exact=True).fill(f"{yesterday:%Y-%m-%dT%H:%M}")
    await expect(rows).to_have_text([re.compile(early)])

    await console.open(f"run?id=%20{late}%20", None)
    await console.shows("Ended as completed")
    console.was_refused(404)
    await page.get_by_role("link", name="Writes").click()
    await expect(rows).to_have_count(2)
    await page.get_by_label("Order id or other key").fill("a17 ")
    await expect(rows).to_have_text([re.compile(f"A17.*Applied{late}")])
