"""The console in headless Chromium. Import the fixtures `browser` and `console` to use it."""

import re
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from interlock import ask
from tests.support.api import served
from tests.support.payments import paying

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")

ACME = {"id": "u7", "tenant": "acme"}
MARKUP = '<img src="x" onerror="window.ran = 1"><script>window.ran = 1</script></p><b>bold</b>'
FOR_PROGRAMS = r"`|body\.\w+:|Idempotency-Key|--\w+"

expect.set_options(timeout=45_000)  # only stops a hang


@pytest.fixture(scope="module")
async def browser():
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=CHROMIUM)


class Console:
    """A page, and all that it has complained of or fetched."""

    def __init__(self, page, api):
        self.page, self.api = page, api
        self.errors, self.urls = [], []
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda sent: self.urls.append(sent.url))

    async def open(self, address, token="root"):
        await self.page.goto(f"{self.api.url}/#/{address}")
        if token:
            await self.sign_in(self.api.tokens[token])
            await expect(self.signal).to_have_text(re.compile("Live|Paused|Runs cannot move"))

    async def sign_in(self, secret):
        await expect(self.page.get_by_label("Token")).to_be_focused()
        self.was_refused(401)
        await self.page.keyboard.insert_text(secret)
        await self.page.keyboard.press("Enter")

    def was_refused(self, status):
        """Chromium logs every answer that is not a success."""
        self.errors.remove(next(each for each in self.errors if f"status of {status}" in each))

    def button(self, name):
        return self.page.get_by_role("main").get_by_role("button", name=name, exact=True)

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    @property
    def signal(self):
        return self.page.locator(".live")

    @property
    def banners(self):
        return self.page.get_by_role("status", name="What holds runs up")

    @property
    def toast(self):
        """The latest."""
        return self.page.locator("#toasts > *").last

    async def tells(self, text, tone):
        await expect(self.toast).to_contain_text(text)
        await expect(self.toast).to_have_attribute("data-tone", tone)

    async def submit(self, **fields):
        for label, text in fields.items():
            await self.dialog.get_by_role("textbox", name=re.compile(f"^{label}")).fill(text)
        await self.dialog.get_by_role("button").last.click()

    async def shows(self, text):
        await expect(self.page.locator("body")).to_contain_text(text)

    async def tab_to(self, name):
        for _ in range(40):
            await self.page.keyboard.press("Tab")
            if (await self.page.evaluate("document.activeElement.innerText") or "").startswith(
                name
            ):
                return
        pytest.fail(f"Tab never reaches {name}")


@pytest.fixture
async def console(browser, world, interlock_stack, tmp_path):
    async with (
        served(world.client, tmp_path, interlock_stack.ui_url) as api,
        await browser.new_context() as context,
    ):
        context.set_default_timeout(45_000)
        console = Console(await context.new_page(), api)
        yield console
        if not console.page.is_closed():  # a page speaks to people, not to programs
            shown = await console.page.locator("main:not(.gate), #toasts").all_inner_texts()
            assert re.findall(FOR_PROGRAMS, " ".join(shown)) == []
        assert console.errors == []
        assert [url for url in console.urls if not url.startswith(console.api.url)] == []


def gated(ledger, **options):
    pay = paying(ledger.url, "write")
    pay.guard(lambda: ask("Every payment is reviewed.", **options))
    return pay


async def waiting(world, principal=ACME, **options):
    run_id = await world.start("agent", "go", principal=principal, **options)
    assert (await world.wait(run_id)).phase == "awaiting_approval"
    return run_id
