"""A dry run is marked, and a variant is rolled back, in the console."""

import pytest

from tests.support import console as support
from tests.support.console import MARKUP, gated
from tests.support.payments import PAY, agent
from tests.support.world import until

browser, console = support.browser, support.console
pytestmark = [pytest.mark.slow, support.needs_chromium]


async def test_a_dry_run_is_marked_and_a_variant_rolled_back(console, world, serve, ledger):
    async with serve(agent([PAY, "Paid."], gated(ledger)), agent(["No."], variant="b")):
        await until(world.agents)
        await console.open("runs")
        await console.button("Start a run").click()
        await console.dialog.get_by_label("Dry run").check()
        await console.submit(Input="go")
        for text in ("This is a dry run.", "A real run would ask: Every", "and did not send it"):
            await console.shows(text)
        await world.rollout("agent", {"b": 100}, why=MARKUP)
        await world.run("agent", "go")
    await console.open("runs", None)
    for text in ("Dry run", "Variant b"):
        await support.expect(console.page.get_by_role("table")).to_contain_text(text)
    await console.open("overview", None)
    await console.shows(MARKUP)
    await console.button("Roll back").click()
    await console.submit()
    await console.tells("Variant b now gets 0%", "good")
    [rollout] = await world.rollouts()
    assert (rollout.shares, rollout.by, ledger.requests) == ({"b": 0}, "root", [])
    for token in ("start", "acme"):  # neither may choose what other people's runs get
        body = {"agent": "agent", "shares": {"b": 5}}
        assert (await console.api.post(token, "/rollout", body)).status_code == 403
    body = {"agent": "agent", "input": "go", "variant": "b"}
    assert (await console.api.post("start", "/runs", body)).status_code == 403
