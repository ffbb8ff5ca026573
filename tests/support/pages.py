"""Running the docs' code."""

import re
from typing import NamedTuple

from tests.support.processes import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/*.md")])
_FENCED = re.compile(
    r'^(?:<!-- ([^\n]*) -->\n+)?```(\w*)(?: title="([^"]*)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE
)


class Block(NamedTuple):
    note: str  # the comment before it
    language: str
    title: str
    text: str


def fenced(file):
    return [*map(Block._make, _FENCED.findall(file.read_text()))]


def blocks(page, language):
    return [each.text for each in fenced(ROOT / "docs" / f"{page}.md") if each.language == language]


def run_block(page, number, **given):
    """Run a page's nth block of Python, with the names that it leaves to the reader."""
    names = {"__name__": __name__, **given}
    exec(blocks(page, "python")[number], names)
    return names
