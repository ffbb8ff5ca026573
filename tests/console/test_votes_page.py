"""Votes on the console's approvals page, in a real browser."""

import pytest
from playwright.async_api import expect

from tests.support import console as support
from tests.support.console import MARKUP, gated, waiting
from tests.support.payments import PAY, agent

browser, console = support.browser, support.console
pytestmark = [pytest.mark.slow, support.needs_chromium]


async def test_a_link_leads_to_a_vote_that_is_not_yet_enough(console, world, serve, ledger):
    async with serve(agent([PAY, "ok"], gated(ledger, approvers=3, editable=[]))):
        run = await waiting(world)
        [approval] = await world.approvals.list()
        await world.approvals.approve(approval.id, by=MARKUP, why="Fine.")
        await console.open(f"approvals?id={approval.id}")
        await console.shows(f"{MARKUP}: Fine.")
        await expect(console.button("Approve with edits")).to_have_count(0)
        await console.button("Approve").click()
        await console.submit()
        await console.shows("Voted for pay. It still needs 1 approver")
        await console.shows("You have voted for this call.")
        assert ledger.requests == []
        await world.approvals.approve(approval.id, by="cy")
        await console.shows("Approved by cy")
        await world.result(run)
    assert len(ledger.payments) == 1
