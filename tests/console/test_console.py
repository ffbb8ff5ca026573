"""The console in headless Chromium. Effects are counted at the ledger."""

import asyncio
import re
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import expect

from interlock import Attachment, Retry, Sensitive, ask, tool
from interlock.console.server import listen, serving
from interlock.console.tokens import local_caller
from interlock.testing import call
from tests.support import console as support
from tests.support.console import ACME, MARKUP, gated, waiting
from tests.support.payer import balances, paid, payer, undone
from tests.support.payer import waiting as deferred
from tests.support.payments import PAY, agent, paying, request

browser, console = support.browser, support.console
pytestmark = support.needs_chromium

ESCAPES = "\x1b[2J\x1b]0;title\x07\u202e"


@pytest.mark.slow
async def test_a_call_arrives_live_and_is_approved(console, world, serve, ledger):
    await console.open("approvals", "acme")
    await console.shows("Nothing waits for approval")
    async with serve(agent([PAY, "Paid."], gated(ledger))):
        run_id = await waiting(world)
        await console.button("Approve").click()
        await expect(console.dialog).to_contain_text('order_id"A1"')
        assert ledger.requests == []
        await console.submit(Why="Looks right.")
        assert await world.result(run_id) == "Paid."
    assert ledger.payments == [{"order_id": "A1", "cents": 100}]
    [decision] = await world.outputs(run_id, "approval")
    assert (decision["by"], decision["why"]) == ("acme", "Looks right.")
    await console.shows("Nothing waits for approval")


@pytest.mark.slow
async def test_an_edit_keeps_hidden_values_and_every_digit(console, world, serve, ledger):
    @tool
    def pay(account: int, pin: Sensitive[str], cents: int) -> dict:
        return request(f"{ledger.url}/pay", {"account": account, "pin": pin, "cents": cents})

    pay.guard(lambda: ask("Every payment is reviewed."))
    account = 2**53 + 1
    async with serve(agent([call("pay", account=account, pin="s3cret", cents=900), "ok"], pay)):
        run_id = await waiting(world)
        await console.open("approvals")
        await console.button("Approve with edits").click()
        await expect(console.dialog.get_by_label("Account")).to_have_value(str(account))
        await console.dialog.get_by_role("button", name="Edit as JSON").click()
        text = await console.dialog.get_by_label("Arguments").input_value()
        assert str(account) in text and "s3cret" not in text
        for wrong, refusal in [
            (text[:-1], "is not JSON"),
            (text, "Nothing was changed"),
            ('{"cents": 5}', "cannot remove"),
            (text.replace("[sensitive]", "[sensitive]!"), "stands for a hidden value"),
        ]:
            await console.submit(Arguments=wrong)
            await expect(console.dialog.get_by_role("alert").last).to_contain_text(refusal)
        console.was_refused(409)
        await console.submit(Arguments=text.replace(str(account), str(account + 2)))
        await world.result(run_id)
    assert ledger.payments == [{"account": account + 2, "pin": "s3cret", "cents": 900}]


@pytest.mark.slow
async def test_a_call_is_denied_by_keyboard_alone(console, world, serve, ledger):
    clerk, keys = agent([PAY, "Not paid."], gated(ledger)), console.page.keyboard
    async with serve(clerk):
        run_id = await waiting(world)
        await console.open("overview")
        await console.tab_to("Approvals")
        await keys.press("Enter")
        await console.shows("Every payment is reviewed.")
        await console.tab_to("Deny")
        await keys.press("Enter")
        await keys.press("Escape")
        await waiting(world)  # an update leaves the focus where it is
        await expect(console.button("Deny")).to_have_count(2)
        await expect(console.button("Deny").first).to_be_focused()
        await keys.press("Shift+Tab")
        await keys.press("Shift+Tab")
        for _ in range(3):  # held down on Approve, it opens the dialog and no more
            await keys.down("Enter")
        await keys.up("Enter")
        await expect(console.dialog.get_by_role("heading")).to_have_text("Approve pay?")
        await keys.press("Escape")
        await console.tab_to("Deny")
        await keys.press("Enter")
        await keys.press("Enter")  # a reason is required
        await keys.type("Wrong order.")
        await keys.press("Enter")
        assert await world.result(run_id) == "Not paid."
    assert ledger.requests == []
    assert "Wrong order." in clerk.model.heard[-1]["message"]
    await expect(console.button("Deny")).to_have_count(1)
    await expect(console.page.get_by_role("main")).to_be_focused()


@pytest.mark.slow
async def test_the_timeline_tells_of_votes(console, world, serve, ledger):
    async with serve(agent([PAY, "Paid."], gated(ledger, approvers=2))):
        run_id = await waiting(world)
        for by in ("ann", "bob"):
            await world.approvals.approve((await world.approvals.list())[0].id, by=by)
        await world.result(run_id)
    await console.open(f"run?id={run_id}")
    await console.shows(re.compile("ann voted for pay.*Votes so far: ann.*bob approved pay"))


@pytest.mark.slow
async def test_a_paused_run_says_so_and_its_file_is_downloaded(console, world, serve, ledger):
    invoice = Attachment(MARKUP.encode(), "text/plain", "facture é.txt")
    await world.pause(writes=True, why="Month end.", by="ada")
    async with serve(agent([PAY, "Paid."], paying(ledger.url))):
        run_id = await deferred(world, ["Pay this.", invoice], "pause")
    assert "(paused)" in (await world.cli("runs", "list")).stdout
    await console.open(f"run?id={run_id}")
    await console.shows("Paused: Month end. (ada)")
    async with console.page.expect_download() as started:
        await console.button("Download").click()
    download = await started.value
    assert download.suggested_filename == invoice.name
    assert (await download.path()).read_bytes() == invoice.data


@pytest.mark.slow
async def test_a_decision_that_comes_second_is_refused(console, world, serve, ledger):
    async with serve(agent([PAY, "ok"], gated(ledger))):
        run_id = await waiting(world)
        await console.open("approvals")
        await console.button("Approve").click()
        [approval] = await world.approvals.list()
        await world.approvals.deny(approval.id, by="quicker")
        await world.result(run_id)
    await console.submit(Why="Fine by me.")
    await expect(console.dialog.get_by_role("alert")).to_contain_text("denied by quicker")
    await expect(console.dialog.get_by_label("Why")).to_have_value("Fine by me.")
    console.was_refused(409)
    assert ledger.requests == []


@pytest.mark.slow
async def test_dead_letters_are_redriven_singly_and_by_cause(console, world, serve, ledger):
    ledger.fault = lambda _: 503
    pay = paying(ledger.url, retry=Retry(max_attempts=1))
    async with serve(agent(lambda order: [call("pay", order_id=order, cents=1), "ok"], pay)):
        runs = [await world.parked("retries_exhausted", input=order) for order in "ABC"]
        ledger.fault = lambda _: None
        await console.open("dead-letters")
        await expect(console.page.get_by_role("heading", level=2)).to_contain_text("3Retries exh")
        await console.button("Retry").first.click()
        await console.submit()
        await world.reaches(runs[0], "completed")
        assert [each["order_id"] for each in ledger.payments] == ["A"]
        await console.button("Retry all").click()
        await expect(console.dialog.get_by_role("heading")).to_have_text("Retry 2 runs?")
        await console.submit()
        for run_id in runs:
            await world.reaches(run_id, "completed")
    assert sorted(each["order_id"] for each in ledger.payments) == ["A", "B", "C"]
    assert ledger.keys[3] == ledger.keys[0] and len(set(ledger.keys)) == 3
    await console.shows("No dead letters")


@pytest.mark.parametrize(
    "fault, verb, fields",
    [("lose", "It was applied", {"Result": '{"number": 1}'}), ("drop", "It was not applied", {})],
)
@pytest.mark.slow
async def test_an_unknown_write_is_settled(console, world, serve, ledger, id, fault, verb, fields):
    ledger.faults.append(fault)
    async with serve(agent([PAY, "Paid."], paying(ledger.url, "write"))):
        await world.parked("outcome_unknown", id=id)
        await console.open(f"run?id={id}")
        offered = console.page.get_by_role("article").get_by_role("button")
        await expect(offered).to_have_text(["It was applied", "It was not applied", "Abort run"])
        await console.button(verb).click()
        await console.submit(**fields, Why="I looked.")
        await console.shows("Ended as completed")
    assert len(ledger.payments) == 1


@pytest.mark.slow
async def test_waits_are_shown_and_pending_calls_are_settled(console, world, serve, ledger):
    page = console.page
    async with serve(payer(ledger.url)):
        held = await deferred(world, "held", "hold")
        good, bad = [await deferred(world, order, principal=ACME) for order in (MARKUP, "bad")]
        await console.open("overview")
        await console.shows("Working now00 waiting for a user, 3 on hold, paused or pending")
        await console.open("runs", None)
        await expect(page.get_by_role("row").filter(has_text=held)).to_contain_text("On hold")
        await console.open(f"run?id={held}", None)
        await console.shows(re.compile(r"On hold: Not due yet\.Until .* \(in 20 d\)"))
        await expect(page.get_by_role("img", name="guardrail to guardrail")).to_be_visible()

        await console.open(f"run?id={good}", None)
        await expect(page.get_by_role("table", name="Writes")).to_contain_text("payPending")
        await expect(page.get_by_role("table", name="Pending calls")).to_contain_text(MARKUP)
        await console.button("Complete").click()
        await console.submit(Result="7")
        await expect(console.dialog.get_by_role("alert")).to_contain_text("still waits")
        console.was_refused(409)
        await console.submit(Result='{"number": 1}')
        await console.shows("Ended as completed")
        await console.shows("root completed pay")
        await expect(page.get_by_role("table", name="Pending calls")).to_be_hidden()
        assert await page.evaluate("window.ran") is None

        await console.open(f"run?id={bad}", None)
        await console.shows("ref-bad")
        await console.button("Reject").click()
        await console.submit(Why="The account is closed.")
        await expect(page.get_by_role("table", name="Writes")).to_contain_text("Not applied")
        await world.result(bad)
        await world.calls.complete("pay", "ref-bad", {}, tenant="acme")
    await console.shows("Raised an alarm: conflicting outcome")
    await console.button("Close alarm").click()
    await console.submit(Why="The bank did pay.")
    await expect(console.button("Close alarm")).to_be_hidden()
    assert balances(ledger) == {MARKUP: [100], "bad": [100]}


@pytest.mark.slow
async def test_writes_are_undone_or_recorded_as_reversed(console, world, serve, ledger):
    page = console.page
    writes = page.get_by_role("table", name="Writes")

    async def press(run_id, verb):
        await console.open(f"run?id={run_id}", None)
        await expect(page.get_by_role("heading", level=1)).to_contain_text(run_id)
        await console.button(verb).click()

    async with serve(payer(ledger.url)):
        done, by_hand, stuck = [await paid(world, order) for order in ("done", "hand", "stuck")]
        pending = await deferred(world, "pending")
        await console.open("runs")

        await press(done, "Undo writes")
        await console.submit(Why="Wrong order.")
        await expect(writes).to_contain_text("Undone")
        await expect(console.button("Undo writes")).to_be_hidden()
        await page.get_by_role("link", name=(await world.show(done)).undo).first.click()
        await console.shows(f"This run undoes the writes of {done}")
        await expect(page.get_by_role("img", name="reasoning to completed")).to_be_visible()

        await press(by_hand, "Record a reversal")
        await console.submit(Why="By phone.")
        await expect(writes).to_contain_text("payReversed")

        await press(stuck, "Abort run")
        await console.dialog.get_by_label("Then undo its writes").check()
        await console.submit(Why="No booking.")
        await expect(writes).to_contain_text("Undone")

        await press(pending, "Cancel and undo")
        await console.submit(Why="Too late.")
        await console.shows("Waiting for a write")
        await world.calls.complete("pay", "ref-pending", {})
        assert await undone(world, pending) == ["undone"]
    expected = {order: [100, -100] for order in ("done", "stuck", "pending")}
    assert balances(ledger) == expected | {"hand": [100]}


@pytest.mark.slow
async def test_a_run_is_started_followed_and_ended(console, world, serve, interlock_stack):
    page = console.page
    chat = agent(["Hello.", call("nothing"), "Goodbye."], conversational=True)
    async with serve(chat, agent(["Done."], name="other")):
        await world.run("other", "go", id="a/b?c#d")
        await console.open("runs")
        await console.button("Start a run").click()
        await console.submit(Input="Hi")
        await console.shows("Hello.")
        await console.button("Send a message").click()
        await console.submit(Message="Bye")
        await console.shows("Goodbye.")
        await console.shows(f"Version {chat.version}. Rules: none")
        await console.button("End conversation").click()
        await console.submit()
        await expect(page.get_by_role("img", name="Now completed")).to_be_visible()
    await page.get_by_label("State deltas").check()
    await console.shows("step 1 → 2")

    await page.get_by_role("link", name="Runs").click()
    await expect(page.locator("tbody tr")).to_have_count(2)
    await page.get_by_label("Id begins with").press_sequentially("a/x")
    await console.shows("No run matches")
    await page.get_by_role("link", name="Clear filters").click()
    await expect(page.get_by_label("Id begins with")).to_have_value("")
    await page.get_by_label("Agent").select_option("other")
    await expect(page.locator("tbody tr")).to_have_count(1)
    await page.get_by_role("link", name="a/b?c#d").click()
    await expect(page.get_by_role("link", name="Temporal UI")).to_have_attribute(
        "href", f"{interlock_stack.ui_url}/namespaces/default/workflows/a%2Fb%3Fc%23d"
    )


@pytest.mark.slow
async def test_the_overview_counts_runs_and_names_the_bottleneck(console, world, serve):
    @tool(effect="read")
    async def look() -> str:
        await asyncio.sleep(0.5)
        return "seen"

    page = console.page
    await console.open("overview")
    await console.shows("No agent worked in this period")
    async with serve(agent([call("look"), "ok"], look)):
        await asyncio.gather(world.run("agent", "one"), world.run("agent", "two"))
    chart = page.get_by_role("slider", name="Runs over time")
    await expect(chart).to_have_attribute("aria-valuetext", re.compile("In all: Completed 2,"))
    await chart.press("Home")
    await expect(chart).to_have_attribute("aria-valuetext", re.compile("From .*: Completed 0,"))
    [stats] = (await world.stats.report()).agents
    await expect(page.get_by_role("table", name="Agents")).to_contain_text(
        re.compile(f"{stats.bottleneck.capitalize()} [0-9]+%")
    )
    await page.get_by_role("link", name="agent", exact=True).click()
    await expect(page.get_by_role("table", name="Tools")).to_contain_text("look2")
    await console.shows("Too few runs to compare")


@pytest.mark.slow
async def test_markup_and_terminal_escapes_stay_text(console, world, serve):
    hostile, page = MARKUP + ESCAPES, console.page

    @tool(effect="read")
    async def look() -> dict:
        return {"onclick": hostile, hostile: [hostile]}

    @tool
    async def pay(note: str) -> str:
        raise RuntimeError(hostile)

    async def is_text(*addresses):
        for address in addresses:
            await console.open(address, None)
            await console.shows("<b>bold</b>")
            assert (
                await page.locator("main :is(img, script, [onclick]), b:text('bold')").all() == []
            )
            assert not set("\x1b\x07\u202e") & set(await page.text_content("body"))
            width = await page.evaluate("document.documentElement.scrollWidth")
            assert width <= 360

    pay.guard(lambda: ask(hostile))
    await page.set_viewport_size({"width": 360, "height": 700})
    await console.open("overview")
    async with serve(agent([[hostile, call("look")], call("pay", note=hostile)], look, pay)):
        run_id = await waiting(world, {"id": MARKUP, "tenant": MARKUP}, id=MARKUP)
        await is_text("approvals", "runs")
        [approval] = await world.approvals.list()
        await world.approvals.approve(approval.id, by=MARKUP, why=hostile)
        await world.reaches(run_id, "dead_lettered")
    await is_text("dead-letters", f"run?deltas=1&id={run_id}")
    result = page.get_by_role("listitem").filter(has_text="look returned")
    await expect(result).to_contain_text("<b>bold</b>ESC[2JESC]0;titleBELU+202E")
    assert await page.evaluate("window.ran") is None


@pytest.mark.slow
async def test_a_token_is_offered_only_what_it_may_do(console, world, serve, ledger):
    page = console.page
    async with serve(
        agent([PAY, "ok"], gated(ledger, not_by_requester=True)),
        agent([call("nothing")] * 3, name="stuck"),
    ):
        run_id = await waiting(world, {"id": "acme", "tenant": "acme"})
        await world.parked("fixation", "stuck", principal=ACME)
    await console.open("overview", None)
    await console.sign_in("ilk_wrong")
    await console.shows("That token is not known.")
    await console.sign_in(console.api.tokens["operate"])
    await console.shows("The console needs the role view.")
    await console.button("Sign out").click()

    offers = {
        "view": [[], [], [], []],
        "acme": [
            ["Deny"],  # it is the requester
            ["Retry", "Edit call", "Skip call", "Abort run"],
            ["Start a run"],
            ["Cancel run", "Deny"],
        ],
    }
    pages = {
        "approvals": "Every payment",
        "dead-letters": "Fixation",
        "runs": run_id,
        f"run?id={run_id}": "Timeline",
    }
    for token, buttons in offers.items():
        await console.sign_in(console.api.tokens[token])
        await console.shows("tenant acme")
        for (address, loaded), expected in zip(pages.items(), buttons, strict=True):
            await console.open(address, None)
            await console.shows(loaded)
            await expect(page.get_by_role("main").get_by_role("button")).to_have_text(expected)
        await page.get_by_role("button", name="Sign out").click()

    await console.sign_in(console.api.tokens["globex"])
    await console.shows("Not found")
    console.errors = [each for each in console.errors if "status of 404" not in each]
    assert [url for url in console.urls if "ilk_" in url] == []


@pytest.mark.slow
async def test_it_catches_up_after_its_server_was_away(console, world, serve):
    def server(port):
        listener = listen("127.0.0.1", port, local_caller())
        return serving(listener, world.client, local_caller())

    async with AsyncExitStack() as first:
        console.api.url = await first.enter_async_context(server(0))
        await console.open("runs", None)  # no tokens, so no signing in
        await console.shows("No runs yet")
    await console.shows("Reconnecting")
    await console.shows("This page is out of date.")
    async with serve(agent(["ok"])):
        await world.run("agent", "go", id="meanwhile")
    async with server(int(console.api.url.rpartition(":")[2])):
        await console.shows("meanwhile")
        await expect(console.page.get_by_text("This page is out of date.")).to_be_hidden()
        await console.page.close()
    console.errors = [each for each in console.errors if "net::ERR_" not in each]
