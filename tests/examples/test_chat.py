"""The chat example, as a customer meets it in a browser and on the official AG-UI client."""

import json
import os
import re
import shutil
import signal
from contextlib import suppress
from functools import partial

import httpx2
import pytest
from playwright.async_api import expect

from examples.chat.scripted import POLICY
from tests.chat.clients import PACKAGES, loaded, needs_packages
from tests.support.console import browser as browser
from tests.support.console import needs_chromium
from tests.support.ports import free_port
from tests.support.processes import ROOT, Process, environment
from tests.support.world import until

EXAMPLE = ROOT / "examples/chat"
slow = [pytest.mark.slow, pytest.mark.xdist_group("chat example"), needs_packages]


def story(test):
    for mark in slow:
        test = mark(test)
    return test


class Example:
    def __init__(self, process, url):
        self._process, self.url = process, url

    def kill_the_worker(self):
        os.kill(
            int(re.findall(r"kill -9 (\d+)", self._process.log.read_text())[-1]), signal.SIGKILL
        )

    def refunded(self, customer):
        found = httpx2.get(f"{self.url}/shop/refunds", trust_env=False).json()
        return [each["order_id"] for each in found if each["customer"] == customer]


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("chat"), free_port()
    copy = folder / "examples/chat"
    shutil.copytree(EXAMPLE, copy, ignore=shutil.ignore_patterns("node_modules"))
    (copy / "node_modules").symlink_to(PACKAGES)
    env = {name: value for name, value in environment().items() if name != "MODEL"}
    command = ("-m", "examples.chat", f"--port={port}")
    with Process(*command, env=env, log=folder / "log", cwd=folder) as process:
        try:
            process.wait_for("The chat is at").wait_for("Uvicorn running").wait_for("Serving")
            yield Example(process, f"http://127.0.0.1:{port}")
        finally:
            process.terminate()
            with suppress(TimeoutError):
                process.wait(60)
        assert "Traceback" not in process.log.read_text()


def test_ci_installs_the_versions_that_the_example_pins():
    pinned = json.loads((EXAMPLE / "package.json").read_text())["dependencies"]
    assert {f"{name}@{version}" for name, version in pinned.items()} <= {
        *(ROOT / ".ci/run").read_text().split()
    }


@story
@needs_chromium
async def test_a_customer_confirms_stops_and_reloads_in_a_browser(example, browser):
    page, errors = await browser.new_page(), []
    page.on("pageerror", errors.append)
    reply, button = page.locator("article.assistant").last, partial(page.get_by_role, "button")

    async def say(text):
        await expect(button(name="Stop")).to_be_disabled()
        await page.get_by_label("Message").fill(text)
        await button(name="Send").click()

    await page.goto(example.url)
    await say("Refund A1")
    await expect(reply).to_contain_text("Refund 42.00 for the kettle?")
    customer = (await page.context.cookies())[0]["value"]
    assert example.refunded(customer) == []
    await button(name="Confirm").click()
    await expect(reply).to_contain_text("I have refunded order A1.")

    await say("Refund B2")
    await button(name="Confirm").click()
    await expect(reply).to_contain_text("You can still stop it.")
    await page.reload()
    await expect(reply).to_contain_text("You can still stop it.")
    await button(name="Stop").click()
    await expect(reply).to_contain_text("The call was withdrawn")

    await say("What is your policy?")
    await expect(reply).to_contain_text("You can")
    example.kill_the_worker()
    await page.reload()
    await expect(reply).to_contain_text("You can")
    assert POLICY not in await reply.inner_text()
    await expect(reply).to_have_text(POLICY, timeout=90_000)

    await say("Refund B2")
    await button(name="Confirm").click()
    await expect(reply).to_contain_text("You can still stop it.")
    await page.get_by_label("Message").fill("Wait, don't")
    await button(name="Send").click()
    await expect(reply).to_have_text("All right. I will refund nothing more.")

    looked = "Let me look that up.get_order {0} Done.refund {0} {1}"
    stopped = looked.format("B2", "12900 The call was withdrawn, and changed nothing.Stopped.")
    everything = [
        *("Refund A1", looked.format("A1", "4200 Done.I have refunded order A1.")),
        *("Refund B2", stopped, "What is your policy?", POLICY, "Refund B2", stopped),
        *("Wait, don't", "All right. I will refund nothing more."),
    ]
    for _ in range(2):
        await expect(page.locator("article")).to_have_text(everything)
        await expect(button(name="Stop")).to_be_disabled()
        await page.reload()
    assert (example.refunded(customer), errors) == (["A1"], [])


@story
async def test_the_same_story_on_the_ag_ui_client(example, tmp_path):
    load = partial(loaded, "ag-ui", f"{example.url}/api/chat", tmp_path)
    looked = ["Let me look that up.", "get_order: done"]

    async def is_writing(page):
        return (await page.do("look"))["lines"][-1:] and page.lines[-1].startswith("You can")

    async with load() as page:
        await page.shows()
        await page.do("say", "Refund A1")
        await page.shows("refund: confirm")
        assert example.refunded("ann") == []
        await page.do("answer", True)
        await page.shows("I have refunded order A1.")
        await page.do("say", "Refund B2")
        await page.shows("refund: confirm")
        await page.do("answer", True)
        await page.shows("refund: waiting", busy=True)
    async with load() as page:
        await page.shows("refund: waiting", busy=True)
        await page.do("stop")
        await page.shows("refund: withdrawn")
        await page.do("say", "What is your policy?")
        await until(lambda: is_writing(page))
        example.kill_the_worker()
        assert page.lines[-1] != POLICY
    async with load() as page:
        assert await page.shows(POLICY) == [
            *("Refund A1", *looked, "refund: done", "I have refunded order A1."),
            *("Refund B2", *looked, "refund: withdrawn", "What is your policy?", POLICY),
        ]
    assert example.refunded("ann") == ["A1"]
