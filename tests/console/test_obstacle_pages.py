"""Every page says what holds runs up: a pause, a target, Temporal, or the lack of a worker."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from interlock.testing import call
from tests.support import console as support
from tests.support.console import ACME, MARKUP
from tests.support.payments import PAY, agent, paying
from tests.support.transfers import waits
from tests.support.world import until

browser, console = support.browser, support.console
pytestmark = [pytest.mark.slow, support.needs_chromium]


async def test_a_pause_is_made_seen_everywhere_and_lifted(console, world, serve, ledger):
    page = console.page
    async with serve(agent([PAY, "ok"], paying(ledger.url, timeout=120))):
        ledger.faults.append("hold")
        begun = await world.start("agent", "go")
        await until(ledger.holding.is_set)
        await console.open("overview")
        await page.get_by_role("button", name="Pause").click()
        await console.dialog.get_by_label("Tool").select_option("pay")
        await console.submit(Why=MARKUP)
        await console.tells(f"These writes had begun:pay in {begun}: in flight", "wait")
        ledger.release.set()
        run = await world.start("agent", "go")
        await waits(world, run, "pause")
        for address in ("runs", "writes", "approvals", "dead-letters", f"run?id={begun}"):
            await console.open(address, None)
            await expect(console.banners).to_contain_text("Paused: all tool calls of pay. root")
        await expect(console.banners).to_contain_text(f"1 run waits. Why: {MARKUP}")
        await expect(console.signal).to_have_text("Paused")
        assert (len(ledger.payments), await page.evaluate("window.ran")) == (1, None)
        await page.get_by_role("button", name="Resume").click()
        await console.submit()
        await console.tells("1 run had waited.", "good")
        await world.result(run)
        await expect(console.banners).to_be_empty()
    assert len(ledger.payments) == 2


async def test_a_target_that_is_down_is_named_with_its_waiting_runs(console, world, serve, ledger):
    ledger.fault = lambda _: 503
    pay = paying(ledger.url, target="bank")
    clerk = agent(lambda order: [call("pay", order_id=order, cents=1), "ok"], pay)
    async with serve(clerk, instant=False):
        runs = [await world.start("agent", f"A{n}", principal=ACME) for n in range(19)]
        await console.open("overview")
        await expect(console.banners).to_contain_text(
            re.compile(r"The target bank is down for acme\. It began to fail .*19 runs wait for it")
        )
        await console.shows(re.compile("Working now0.*19 waiting out an outage"))
        assert "waits for the target bank" in (await world.outcome(runs[0], wait=0)).message
        assert (await console.api.get("globex", "/status")).json()["outages"] == []
        assert "target:bank has been down since" in (await world.cli("status")).stdout
        ledger.fault = lambda _: None
        await asyncio.gather(*map(world.result, runs))
        await expect(console.banners).to_be_empty()
    assert len(ledger.payments) == 19


async def test_without_temporal_or_a_worker_runs_cannot_move(
    console, world, spawn, interlock_stack
):
    worker = spawn()
    await console.open("runs")
    await expect(console.signal).to_have_text("Live")
    outage = interlock_stack.outage("temporal")
    await asyncio.to_thread(outage.__enter__)
    try:
        await expect(console.banners).to_contain_text("Runs cannot move. Temporal does not answer.")
        await expect(console.signal).to_have_text("Runs cannot move")
    finally:
        await asyncio.to_thread(outage.__exit__, None, None, None)
    await expect(console.signal).to_have_text("Live")
    worker.kill()
    await expect(console.banners).to_contain_text("Runs cannot move. No worker is running.")


async def test_a_revoked_token_is_signed_out_and_told_why(console, tmp_path):
    await console.open("runs", "view")
    file = tmp_path / "tokens.toml"
    file.write_text(file.read_text().replace('name = "view"', 'name = "view"\nrevoked = "Lost."'))
    await expect(console.page.get_by_role("alert")).to_have_text("This token was revoked. Lost.")
    console.errors = [each for each in console.errors if "status of 401" not in each]
