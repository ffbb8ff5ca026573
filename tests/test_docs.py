"""The docs say what the code does."""

import re
import subprocess
import sys

import pytest

from interlock import Price, Refused
from interlock.core.machine import Reason
from interlock.journal.events import EventType
from interlock.settings import Settings
from interlock.testing import ScriptedModel, call
from tests.diagram import diagram
from tests.support.pages import blocks
from tests.support.processes import ROOT, environment
from tests.surface import recorded

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.md")]


def test_the_readme_shows_the_quickstart_that_the_tests_run():
    assert (ROOT / "examples/quickstart.py").read_text().endswith(blocks("../README", "python")[0])


def test_the_testing_page_passes_in_an_empty_folder(tmp_path):
    (tmp_path / "test_agent.py").write_text(blocks("testing", "python")[0])
    command = [sys.executable, "-m", "pytest", "-q", f"--basetemp={tmp_path / 'tmp'}"]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout


def test_the_diagram_is_the_transition_table():
    assert blocks("concepts", "mermaid") == [diagram()], "make snapshots"


def test_every_reason_has_a_runbook_section_and_every_event_a_row():
    sections = re.findall(r"^## (.*)", (ROOT / "docs/runbook.md").read_text(), re.MULTILINE)
    assert sorted(sections) == sorted(Reason)
    reference = (ROOT / "docs/reference.md").read_text()
    assert [type for type in EventType if f"`{type}`" not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], file


def test_the_readme_lists_every_page_and_the_reference_every_command_and_setting():
    readme, reference = ((ROOT / page).read_text() for page in ("README.md", "docs/reference.md"))
    assert [page.name for page in ROOT.glob("docs/*.md") if f"/{page.name}" not in readme] == []
    commands = {f"`{line.split()[1]}" for line in recorded("commands")} - {"`requires"}
    settings = {f"`INTERLOCK_{name.upper()}`" for name in Settings.model_fields}
    assert [name for name in commands | settings if name not in reference] == []


async def test_the_authority_page_holds_a_large_transfer_for_someone_else(world, serve):
    transfer = call("transfer", account="NL-1234", invoice="INV-7", cents=200_00, memo="hush hush")
    model = ScriptedModel([call("find_payee", name="Acme"), transfer, "Paid."])
    page = {"MODEL": model, "PRICE": Price(input=1, output=1)}
    exec(blocks("authority", "python")[0].replace('"openai:gpt-5"', "MODEL, price=PRICE"), page)
    async with serve(page["agent"]):
        run_id = await world.start("payer", "Pay INV-7", principal={"id": "u7"})
        await world.reaches(run_id, "awaiting_approval")
        [approval] = await world.approvals.list()
        assert approval.arguments["memo"] == "[sensitive]"
        with pytest.raises(Refused, match="Someone else"):
            await world.approvals.approve(approval.id, by="u7")
        await world.approvals.approve(approval.id, by="u8")
        assert await world.result(run_id) == "Paid."
    assert (await world.outputs(run_id, "verdict"))[-1]["shadow"][0]["rule"] == "confirmed"
