"""The docs say what the code does."""

import re
import subprocess
import sys

import pytest

from interlock.contracts.events import EventType
from interlock.contracts.machine import Reason
from interlock.settings import Settings
from tests.diagram import diagram
from tests.support.pages import PAGES, blocks
from tests.support.processes import ROOT, environment
from tests.surface import ADAPTERS, MODULES


def test_the_readme_shows_the_quickstart_that_the_tests_run():
    assert (ROOT / "examples/quickstart.py").read_text().endswith(blocks("../README", "python")[0])


@pytest.mark.slow
def test_the_testing_page_passes_in_an_empty_folder(tmp_path):
    (tmp_path / "test_agent.py").write_text(blocks("how-to/testing", "python")[0])
    command = [sys.executable, "-m", "pytest", "-q", f"--basetemp={tmp_path / 'tmp'}"]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout


def test_the_examples_import_only_public_names():
    sources = "".join(file.read_text() for file in ROOT.glob("examples/**/*.py"))
    imported = set(re.findall(r"^ *(?:from|import) (interlock\S*)", sources, re.MULTILINE))
    adapters = {name.rpartition(".")[0] for name in ADAPTERS}
    assert {"interlock"} <= imported <= {*MODULES, *adapters}


def test_the_files_that_contributing_names_exist():
    named = re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", (ROOT / "CONTRIBUTING.md").read_text())
    elsewhere = ("static/", "stores/", "queries/", "tools/", "models/", "failures/")
    missing = [n for n in named if not any((at / n).exists() for at in (ROOT, ROOT / "interlock"))]
    assert len(named) > 30 and set(missing) - {"site/"} == {*elsewhere, "tests/releases/VERSION"}


def test_the_diagram_is_the_transition_table():
    assert blocks("internals/state-machine", "mermaid") == [diagram()], "make snapshots"


def test_every_reason_has_a_runbook_section_and_every_event_a_row():
    sections = re.findall(r"^## (.*)", (ROOT / "docs/operate/runbook.md").read_text(), re.MULTILINE)
    assert sorted(sections) == sorted(Reason)
    reference = (ROOT / "docs/reference/journal.md").read_text()
    assert [type for type in EventType if f"`{type}`" not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], file


def test_the_manual_lists_every_page_and_the_reference_every_setting():
    pages = {str(page.relative_to(ROOT / "docs")) for page in ROOT.glob("docs/*/*.md")}
    for listing in ("docs/README.md", "mkdocs.yml"):
        assert set(re.findall(r"[\w-]+/[\w-]+\.md", (ROOT / listing).read_text())) == pages
    settings = (ROOT / "docs/reference/settings.md").read_text()
    assert [x for x in Settings.model_fields if f"`INTERLOCK_{x.upper()}`" not in settings] == []


def test_the_pages_that_the_code_names_exist():
    kinds = ("interlock/**/*.py", "interlock/**/*.js", "benchmarks/**/*.py", "deploy/*.yaml")
    code = "".join(file.read_text() for kind in (*kinds, "*.yml") for file in ROOT.glob(kind))
    named = set(re.findall(r"\bdocs/[\w/-]+\.md", code))
    assert named and [page for page in named if not (ROOT / page).exists()] == []
